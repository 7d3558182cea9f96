// One field of a fill: how it is found, entered and judged.
import { ignore } from '../../contract/debug.js';
import { hasCode, SidehandError, type ErrorBody } from '../../contract/errors.js';
import type { FieldKind } from '../../contract/field-kinds.js';
import { described } from '../../contract/names.js';
import type { Effect } from '../../contract/result.js';
import type { Value } from '../../language/value.js';
import type { Action } from '../act/action.js';
import { DocumentGone, incomplete } from '../errors.js';
import { findNow, type Located, type Wanted as WantedElement } from '../locate/find.js';
import { reportFound, resolve, type Locator, type Resolved } from '../locate/locator.js';
import { timeLeft } from '../tab/loading.js';
import { networkWork } from '../tab/activity.js';
import { DEPENDENT_FIELD_MS, RECHECK_MS } from '../timing.js';
import { withPlainBreaks } from './compare.js';
import { fillField, planField, readBack, refuseIfNotYet, type ReadBack, type Wanted } from './enter.js';
import type { Field } from './field.js';

export interface FieldRequest {
  locator: Locator;
  value?: string;
  values?: string[];
  secret?: string;
  meaning?: Omit<Value, 'text'>;
}

export interface FieldResult extends Partial<Omit<ReadBack, 'match'>> {
  /** Absent for a field that was never found. */
  ref?: string;
  /** For a field that was given by name. */
  name?: string;
  kind?: FieldKind;
  status: 'ok' | 'refused' | 'failed';
  effect: Effect;
  reformatted?: boolean;
  /** A picker kept the text, though none of its options was picked. */
  free_text?: boolean;
  /** It failed, and holds again what it held before. `value` is what it had made of the new value. */
  restored?: boolean;
  error?: ErrorBody;
}

/** The share of a call's remaining time that may go into waiting for a field. The rest is for reading back. */
const WAITING_SHARE = 0.8;

export class Job {
  readonly result: FieldResult;
  readonly wanted: Wanted;
  target: Resolved | undefined;
  /** The field that input was last sent to. */
  tried: Field | undefined;
  /** The field that its value went into. */
  entered: Field | undefined;
  /** The field to read it back from: that one, or the one in its place after a reload. */
  field: Field | undefined;
  /** Input was sent for it. */
  sent = false;
  /** The page reloaded in reply to its value. */
  causedReload = false;

  constructor(
    private readonly action: Action,
    readonly request: FieldRequest,
  ) {
    const { locator, value, values, secret, meaning } = request;
    this.wanted = {
      values: values ?? (value === undefined ? undefined : [value]),
      several: values !== undefined,
      secret,
      meaning: meaning && value !== undefined ? { ...meaning, text: withPlainBreaks(value) } : undefined,
    };
    this.result = {
      ...(typeof locator === 'string' ? { ref: locator } : { name: locator.wanted.name }),
      status: 'refused',
      effect: 'refused',
    };
  }

  /** How the caller named it. */
  get label(): string {
    const { locator } = this.request;
    return typeof locator === 'string' ? locator : described(locator.wanted);
  }

  get isByName(): boolean {
    return typeof this.request.locator !== 'string';
  }

  aimAt(target: Resolved): void {
    this.target = target;
    if (this.isByName) Object.assign(this.result, { ref: target.ref, name: target.name });
  }

  /** How to look for it. A ref whose document has gone is looked for as it was described. */
  get description(): WantedElement {
    const { locator } = this.request;
    const { role, name, context } = this.target ?? {};
    return typeof locator === 'string' ? { role, name: name ?? '', within: context, purpose: 'told' } : locator.wanted;
  }

  adopt(located: Located): void {
    const { locator } = this.request;
    if (typeof locator !== 'string') reportFound(this.action.visit, locator.argument, located);
    this.aimAt(located);
  }

  /** One look for it in the page as it is now. */
  async relocate(): Promise<Resolved | undefined> {
    const { description } = this;
    const located = description.name === '' ? undefined : await findNow(this.action.visit, description, 'fill');
    if (located) this.adopt(located);
    return located;
  }

  /** Plans it without giving it the focus. */
  plan(target: Resolved): Promise<Field> {
    return planField(this.action, target, this.wanted, { typing: false });
  }

  async enter(): Promise<void> {
    const { action, result } = this;
    const field = await this.planInTurn();
    Object.assign(result, { status: 'failed', effect: 'unknown', error: undefined });
    this.sent = true;
    this.tried = field;
    this.field = undefined;
    await fillField(action, field).catch(async (error: unknown) => {
      if (!action.visit.signal.aborted)
        result.value = (await readBack(action, field).catch(ignore('reading a failed field')))?.value;
      throw error;
    });
    this.entered = field;
    this.field = field;
    Object.assign(result, { status: 'ok', effect: 'unverifiable' });
    // A choice often reveals, enables or loads the fields after it.
    if (field.plan.kind !== 'select') return;
    await action.settle(field.world, 'input');
    this.causedReload ||= field.world.ended.aborted;
    // Asked now, because filling the next field may add fields too.
    field.actedAsMenu = action.page(field.world).actedAsMenu(field.plan.id).catch(ignore('checking a select', false));
  }

  /** Notes why it could not be entered. */
  fail(error: SidehandError): void {
    const { result } = this;
    const wasSent = result.status === 'failed';
    if (wasSent && error instanceof DocumentGone) Object.assign(result, { status: 'ok', effect: 'unverifiable' });
    else if (!this.sent) Object.assign(result, { error: error.toBody(), effect: 'refused' });
    else Object.assign(result, { error: error.toBody(), status: 'failed', effect: 'partial' });
  }

  /** Its field has left the page for good. */
  forgetReading(): void {
    this.target = undefined;
    if (this.result.status === 'ok') this.result.effect = 'unverifiable';
  }

  async readBack(): Promise<void> {
    const { field, result } = this;
    const read = field && (await readBack(this.action, field));
    if (!read) return;
    const { match, ...held } = read;
    Object.assign(result, held, {
      kind: field.plan.kind,
      status: 'ok',
      effect: field.freeText ? 'unverifiable' : 'confirmed',
      error: undefined,
      reformatted: match === 'reformatted' || undefined,
      free_text: field.freeText || undefined,
    });
    if (match !== 'different') return;
    result.free_text = undefined;
    if (field.missing) this.fail(SidehandError.from(field.missing));
    else
      this.fail(
        incomplete('The field does not hold the value.', 'See its `value`, and fill it again if that can help.'),
      );
  }

  private async planInTurn(): Promise<Field> {
    const { visit } = this.action;
    const { locator } = this.request;
    for (let again = false; ; again = true) {
      if (typeof locator !== 'string' && (again || !this.target)) {
        const wait_ms = Math.min(locator.wanted.wait_ms ?? Infinity, timeLeft(visit) * WAITING_SHARE);
        this.aimAt(await resolve(visit, { ...locator, wanted: { ...locator.wanted, wait_ms } }));
      }
      const { target } = this;
      if (!target) throw new DocumentGone();
      try {
        return await this.planWhenReady(target);
      } catch (error) {
        if (!hasCode(error, 'browser_ref_stale') || timeLeft(visit) <= 0) throw error;
        if (this.isByName) continue;
        // A stale ref is looked for again only if this fill's own input made the page reload.
        if (!(error instanceof DocumentGone) || !visit.call.sent) throw error;
        if (!(await this.relocate())) throw error;
      }
    }
  }

  private async planWhenReady(found: Resolved): Promise<Field> {
    const { action } = this;
    const { visit, startedAt } = action;
    const lastMoment = performance.now() + timeLeft(visit) * WAITING_SHARE;
    let giveUpAt = Math.min(lastMoment, performance.now() + DEPENDENT_FIELD_MS);
    let target = found;
    for (;;) {
      const field = await planField(action, target, this.wanted, { typing: false, follow: true, replace: true });
      // A field may be enabled at any time, but a missing option is awaited only while the page is fetching something.
      if (field.plan.notYet?.code === 'browser_action_unavailable') giveUpAt = lastMoment;
      else if (field.plan.notYet && networkWork(visit.tab, startedAt).length > 0)
        giveUpAt = Math.min(lastMoment, performance.now() + DEPENDENT_FIELD_MS);
      if (!field.plan.notYet || performance.now() >= giveUpAt) {
        refuseIfNotYet(field);
        return field;
      }
      // An earlier choice may have hidden it, and shown another field with the same name.
      const other = this.isByName ? await this.relocate() : undefined;
      if (other && other.ref !== target.ref) target = other;
      else await action.page(target.world).nextMutation(Math.min(RECHECK_MS, giveUpAt - performance.now()));
    }
  }
}
