// The values that a row has set, which must still be in their fields when it is submitted.
import { isDeepStrictEqual } from 'node:util';
import { hasCode, SidehandError } from '../../contract/errors.js';
import type { Description } from '../../contract/names.js';
import { cut, foldSpace, quote } from '../../contract/text.js';
import { CallError } from '../../library/caller.js';
import { isAbsence } from '../../library/operation.js';
import type { ActOptions, Tab } from '../../library/tab.js';
import type { ToolPayload } from '../../tools/registry.js';
import { pageText } from '../steps/page-words.js';

export type FieldChange = ToolPayload<'browser_changed_fields'>['fields'][number];

export interface HeldField {
  tab: Tab;
  ref: string;
  name: string;
  /** What the flow calls it, by which it is found again once it has been redrawn. A line's field has none. */
  target?: Description;
  /** It holds text that a later step may complete, by picking a suggestion. */
  isDraft: boolean;
  /** A click on a box or a radio button set it, or an upload, so the commit's writes need not hold a text of it. */
  by?: 'click' | 'choice' | 'upload';
  /** Whether the page has taken its value out of it for good, as an uploader does. */
  isTaken?(): Promise<boolean>;
  /** Sets it again, and holds it anew. */
  set(options: ActOptions): Promise<unknown>;
}

interface Held extends HeldField {
  /** A click or key has followed, so a field of this name may now belong to another form. */
  isPast?: boolean;
  /** The address of the page on which it was set, without its query. */
  path: string | undefined;
}

/** Setting one field may reset another, which resets a third. */
const MOST_ROUNDS = 3;
/** A shorter text could be on the page by chance. */
const DISTINCTIVE_CHARS = 3;

const pathOf = ({ tools }: Tab): string | undefined => tools.navigation?.url.replace(/\?[^#]*/, '');

/** The fields for which an action was refused, if that is why. */
export function changesIn(error: unknown): FieldChange[] | undefined {
  return error instanceof CallError ? (error.detail?.changed_fields as FieldChange[] | undefined) : undefined;
}

export class RowFields {
  /** Every text that the row has entered. */
  readonly values: string[] = [];
  /** Whether any has been set since the last commit. */
  hasValues = false;
  private held: Held[] = [];
  private path: string | undefined;
  /** The radio buttons that the last restore has clicked again. */
  private reclicked: string[] = [];

  /** A step is about to set fields. Setting one may lead to another page. */
  beginIn(tab: Tab): void {
    this.path = pathOf(tab);
  }

  hold(field: HeldField): void {
    this.hasValues ||= field.by === undefined;
    const isSame = ({ ref, target }: Held): boolean =>
      ref === field.ref || (target !== undefined && isDeepStrictEqual(target, field.target));
    const index = this.held.findIndex(isSame);
    this.held.splice(index < 0 ? this.held.length : index, 1, { ...field, path: this.path });
  }

  refsIn(tab: Tab): string[] {
    return this.held.filter((field) => field.tab === tab).map(({ ref }) => ref);
  }

  /** Stops watching the fields, as they have been submitted. */
  release(): void {
    this.held = [];
    this.hasValues = false;
  }

  async changes(tab: Tab): Promise<FieldChange[]> {
    const refs = this.refsIn(tab);
    return refs.length > 0 ? (await tab.tools.call('browser_changed_fields', { refs })).fields : [];
  }

  /** Sets again what has changed. `round` counts the earlier tries before the same step. */
  async restore(changes: FieldChange[], round: number, options: ActOptions): Promise<void> {
    // If clicking a radio button again undid another of the row's fields, the row meant that one to replace it.
    const replaced = round > 0 ? this.reclicked : [];
    if (changes.some(({ ref }) => !replaced.includes(ref))) for (const ref of replaced) this.drop(ref);
    this.reclicked = changes.flatMap(({ ref }) =>
      this.held.some((one) => one.ref === ref && one.by === 'choice') ? ref : [],
    );
    for (const { ref, state, value = '' } of changes) {
      const field = this.held.find((one) => one.ref === ref);
      if (!field) continue;
      if (await field.isTaken?.()) {
        this.drop(ref);
        continue;
      }
      if (state === 'changed' && round >= MOST_ROUNDS) {
        const message = `Not sent: the page keeps changing ${quote(field.name)}${field.by ? '' : `, which now holds ${quote(cut(value, 80))}`}.`;
        throw new SidehandError('expectation_failed', message, 'Look at the form, and at the order of its fields.');
      }
      if (state === 'gone') this.drop(ref);
      if (state === 'changed') await field.set(options);
      else if (field.target && !field.isPast && field.path === pathOf(field.tab) && round < MOST_ROUNDS)
        await setIfThere(field, options);
    }
  }

  /**
   * After a click or key that is no commit. It may have led on from a field, picked a suggestion for it, or moved its
   * value into a list and emptied it for the next. Any other change is undone before the next click.
   */
  async follow(tab: Tab, result: unknown): Promise<void> {
    for (const field of this.held) field.isPast = true;
    const changes = await this.changes(tab).catch((error: unknown) => {
      if (hasCode(error, 'browser_tab_not_found')) return [];
      throw error;
    });
    const fold = (text = ''): string => foldSpace(text).toLowerCase();
    const changed = changes.filter(({ state }) => state === 'changed');
    const values = changed.map(({ filled }) => fold(filled)).filter(Boolean);
    const news = fold((result as { changes?: { outline?: string } } | undefined)?.changes?.outline);
    const shown = values.length > 0 ? fold((await pageText(tab)).lines.join(' ')) : '';
    const wereMoved = values.some((value) => value.length >= DISTINCTIVE_CHARS && `${news} ${shown}`.includes(value));
    for (const { ref, state, filled, value } of changes) {
      const isDraft = this.held.some((field) => field.ref === ref && field.isDraft);
      const wasCompleted = fold(filled) !== '' && fold(value).includes(fold(filled));
      if (state === 'gone' || wereMoved || isDraft || wasCompleted) this.drop(ref);
    }
  }

  private drop(ref: string): void {
    this.held = this.held.filter((field) => field.ref !== ref);
  }
}

async function setIfThere(field: HeldField, options: ActOptions): Promise<void> {
  await field.set({ ...options, appearMs: 0 }).catch((error: unknown) => {
    if (!isAbsence(error)) throw error;
  });
}
