// Guards a row's input in an app, and gathers the evidence for its verdict. An app shows no requests, so only its windows tell.
import { setTimeout as delay } from 'node:timers/promises';
import { SidehandError } from '../../contract/errors.js';
import { described } from '../../contract/names.js';
import { cut, quote } from '../../contract/text.js';
import { isNegated } from '../../language/negation.js';
import { wasRefused } from '../../library/caller.js';
import { inWords, type Predicate } from '../../library/predicates.js';
import { namesIn } from '../check/shape.js';
import { bothSignsHold, signsOf } from '../commit/confirmation.js';
import { DryRunStop, type RowJournal } from '../commit/row-guard.js';
import type { CommitEvidence } from '../commit/verdict.js';
import type { Step, StepOf } from '../file/flow.js';
import { stepTitle } from '../file/step-title.js';
import { allSteps, confirmationsIn } from '../file/tree.js';
import type { Scope } from '../rows/scope.js';
import type { App, View } from './app.js';
import { stateOf, type AppFields, type HeldField } from './fields.js';
import { QUIET_MS, until } from './finding.js';
import { judge, newLines, withoutTimes, wordsOf, type Judgement } from './reading.js';

/** How long a message from before the commit gets to go away. Status bars keep one for a few seconds. */
const FADE_MS = 6_000;
/** Setting one field may reset another, which resets a third. */
const MOST_ROUNDS = 3;
const SENT_INPUT = new Set<Step['action']>(['click', 'double_click', 'press', 'menu']);

/** The app still shows something of an earlier row. Starting it anew would cure that, as a new page does. */
export class Leftover extends SidehandError {
  constructor(message: string, hint: string) {
    super('expectation_failed', `Not sent: ${message}`, hint);
  }
}

export interface Turn<Kind extends Step = Step> {
  step: Kind;
  scope: Scope;
  later: Step[];
  timeoutMs: number;
}

/** An input whose target has been found in `view`. */
export interface Aimed {
  view: View;
  send: () => Promise<unknown>;
  /** It only turns to another page of the same form. */
  onlyShows?: boolean;
}

export interface CommitRules {
  marksCommits: boolean;
  dryRun: boolean;
  /** A `Leftover` will be answered by a new start, so none is waited for to go away. */
  mayRestart: boolean;
  /** The fields that earlier rows have set in this stage. */
  earlier: HeldField[];
}

interface Sent {
  step: Step;
  evidence: CommitEvidence;
  before: View;
  hadValues: boolean;
}

const usesRow = ({ argument }: StepOf<'expect'>): boolean => namesIn(argument).length > 0;

/** The error for an expect that has not come to hold. */
export function unmet(view: View, predicates: Predicate[]): SidehandError {
  const [first] = predicates.filter((one) => !judge(view, [one]).holds);
  const note = view.find(({ complete }) => !complete)?.note;
  const message = first
    ? `Timed out waiting for ${inWords(first)}.`
    : 'The app shows what it showed before the commit.';
  return new SidehandError('expectation_failed', message, note ?? 'Look at the app, or allow more time.');
}

export class AppCommits {
  /** The last commit, until an expect has judged it, and the expects that may. In a stage that marks none, any may. */
  open: (Sent & { confirmations?: Step[] }) | undefined;
  private sent: Sent[] = [];
  private hasValues = false;

  constructor(
    private readonly app: App,
    private readonly fields: AppFields,
    private readonly rules: CommitRules,
    private readonly journal: RowJournal,
  ) {}

  get evidence(): CommitEvidence[] {
    return this.sent.map(({ evidence }) => evidence);
  }

  /** Whether a step may put the row into the app. Even unsaved, it would be stored by the next row's Save. */
  mayEnter({ commit }: Step): boolean {
    const isMarkedOpen = this.open?.confirmations !== undefined;
    return commit ?? (!isMarkedOpen && (!this.rules.marksCommits || this.fields.held.length > 0));
  }

  /** Sends an input that may enter the row, once the row's fields are as it set them and the journal knows of it. */
  async guard(turn: Turn, aim: () => Promise<Aimed>): Promise<void> {
    const { step, later } = turn;
    const { fields, rules, journal } = this;
    const { view, send, onlyShows } = await this.ready(turn, aim);
    if (onlyShows && !step.commit) {
      await send();
      fields.follow(await this.app.view());
      return;
    }
    if (rules.dryRun) throw new DryRunStop();
    this.hasValues ||= fields.held.length > 0 || step.action === 'paste';
    const sent: Sent = { step, evidence: { writes: [] }, before: view, hadValues: this.hasValues };
    const earlier = this.open;
    const withdraw = (): void => {
      this.sent = this.sent.filter((one) => one !== sent);
      this.open = earlier;
      journal.update();
    };
    await journal.beforeInput();
    this.sent.push(sent);
    if (step.commit) this.open = { ...sent, confirmations: confirmationsIn(later) };
    else if (!rules.marksCommits) this.open = sent;
    await send().catch((error: unknown) => {
      if (wasRefused(error)) withdraw();
      throw error;
    });
    if (step.commit) fields.held = [];
    else if (step.action === 'paste') return;
    else if (!fields.follow(await this.app.view()) && rules.marksCommits) withdraw();
  }

  private async ready(turn: Turn, aim: () => Promise<Aimed>): Promise<Aimed> {
    for (let round = 0; ; round++) {
      const aimed = await aim();
      const changed = this.fields.changedIn(aimed.view);
      const [first] = changed;
      if (first && round >= MOST_ROUNDS) {
        const shown = quote(cut(stateOf(first, aimed.view)?.shown ?? '', 80));
        const message = `Not sent: the app keeps changing ${described(first.wanted)}, which now holds ${shown}.`;
        throw new SidehandError('expectation_failed', message, 'Look at the form, and at the order of its fields.');
      }
      for (const field of changed) await this.fields.setAgain(field, turn.timeoutMs);
      if (first) continue;
      if (turn.step.commit ?? this.fields.held.length > 0) this.requireNoEarlierValue(turn, aimed.view);
      const obstacle = this.decidedAlready(turn, aimed.view);
      if (!obstacle) return aimed;
      const mayFade =
        obstacle instanceof Leftover && round <= MOST_ROUNDS && !(this.rules.mayRestart && this.sent.length === 0);
      const hasFaded = (view: View): boolean => !this.decidedAlready(turn, view);
      if (!mayFade || !hasFaded(await until(this.app, hasFaded, Math.min(turn.timeoutMs, FADE_MS)))) throw obstacle;
    }
  }

  /** A form that is not emptied between rows would give this row the last one's value, in a field that it leaves out. */
  private requireNoEarlierValue({ later }: Turn, view: View): void {
    const own = new Set(this.fields.all.map(({ wanted }) => described(wanted)));
    const toCome = allSteps(later);
    for (const field of this.rules.earlier) {
      const state = !own.has(described(field.wanted)) && !toCome.includes(field.step) && stateOf(field, view);
      if (!state || !state.isSame || state.shown === field.original) continue;
      const message = `${described(field.wanted)} still holds ${quote(cut(state.shown, 80))} from an earlier row.`;
      throw new Leftover(message, 'Set it in every row, or begin with a step that empties the form.');
    }
  }

  /** An expect that holds before the commit proves nothing, unless its message has a number, and so will differ. */
  private decidedAlready({ step, scope, later }: Turn, view: View): SidehandError | undefined {
    for (const expect of step.commit ? confirmationsIn(later) : []) {
      const { success, rejection } = signsOf(expect, scope);
      const { holds, witnesses } = judge(view, success);
      const cause = `the expect at line ${expect.line} holds already, so it could not show that the commit went through.`;
      const hint =
        "Expect something that only this row's commit brings, such as its own values in a message or a list.";
      if (holds === undefined) return unmet(view, success);
      if (holds && usesRow(expect)) return new Leftover(cause, 'The app may have this row already.');
      const earlierValues = this.rules.earlier.map(({ value }) => value.text).filter(({ length }) => length > 2);
      const varies = (line: string): boolean =>
        /\d/.test(withoutTimes(line)) || earlierValues.some((text) => line.includes(text));
      if (holds && !witnesses.some(varies)) return new Leftover(cause, hint);
      const mayRestart = this.rules.mayRestart && this.sent.length === 0 && this.rules.earlier.length > 0;
      if (mayRestart && rejection.length > 0 && judge(view, rejection).holds)
        return new Leftover('an earlier rejection is still shown.', '');
    }
    return undefined;
  }

  isJudgedBy(expect: Step): boolean {
    return this.open !== undefined && (this.open.confirmations?.includes(expect) ?? this.open.hadValues);
  }

  /** Waits for the expect of the open commit, or its `rejected`. What was shown before the commit is neither. */
  async confirm({ step, scope, later, timeoutMs }: Turn<StepOf<'expect'>>): Promise<void> {
    const { app } = this;
    const { evidence, before } = this.open as Sent;
    const { success, rejection } = signsOf(step, scope);
    const isSuccess = arrivalOf(success, before);
    const isRejection = arrivalOf(rejection, before);
    const signsIn = (view: View): 'confirmed' | 'rejected' | 'both' | 'none' => {
      const isRejected = isRejection(view);
      if (isSuccess(view)) return isRejected ? 'both' : 'confirmed';
      return isRejected ? 'rejected' : 'none';
    };
    const endAt = performance.now() + timeoutMs;
    let view;
    let sign;
    do {
      view = await until(app, (now) => signsIn(now) !== 'none', endAt - performance.now());
      sign = signsIn(view);
      if (sign === 'none' || (sign === 'confirmed' && judge(view, success).witnesses.length > 0)) break;
      // A dialog closes a moment before an error opens, and a rejected row is entered again: so look once more.
      await delay(QUIET_MS);
      view = await app.view();
      sign = signsIn(view) === sign ? sign : undefined;
    } while (sign === undefined);

    evidence.words = wordsOf(view, before) || undefined;
    if (sign === 'none') throw unmet(view, success);
    if (sign === 'both') throw bothSignsHold();
    const { witnesses } = judge(view, sign === 'confirmed' ? success : rejection);
    if (app.owesMessage && witnesses.length > 0 && !(sign === 'confirmed' && usesRow(step)))
      evidence.doubt = "An earlier commit got no answer from the app, so this message may have been that row's.";
    app.owesMessage = false;
    if (sign === 'rejected') evidence.reason = `The app rejected it${evidence.words ? `: ${evidence.words}` : '.'}`;
    else evidence.doubt ??= this.doubtWording(success, witnesses) ?? doubtDialog(view, before, success, later);
    if (sign === 'confirmed' && !evidence.doubt) this.confirmUnmarked();
    evidence.sign = sign;
    this.open = undefined;
  }

  /** "Could not be saved" has the text "saved", and proves nothing. */
  private doubtWording(success: Predicate[], witnesses: string[]): string | undefined {
    const values = this.fields.all.map(({ value }) => value.text);
    for (const { text, absent } of success.flatMap((one) => (one.absent ? [] : (one.any ?? one)))) {
      const lines = text === undefined || absent ? [] : witnesses.filter((line) => line.includes(text));
      if (text !== undefined && lines[0] && lines.every((line) => isNegated(text, line, values)))
        return `The app has ${quote(text)} only in ${quote(cut(lines[0], 200))}. If that means success, expect it with text_is.`;
    }
    return undefined;
  }

  /** A step that the flow does not mark has no sign of its own. A later proof, or a value that is read, is its sign. */
  confirmUnmarked(): void {
    for (const { step, evidence } of this.sent) if (!step.commit) evidence.sign ??= 'confirmed';
    this.hasValues = false;
    if (!this.open?.confirmations) this.open = undefined;
  }

  /** Judges the inputs that no expect has judged. `isWhole`: every step ran. */
  end(isWhole: boolean): void {
    for (const { step, evidence, hadValues } of this.sent) {
      if (evidence.sign ?? step.commit) continue;
      const where = `Line ${step.line} of the flow, ${stepTitle(step)},`;
      if (isWhole && (!hadValues || step.action === 'paste')) evidence.sign = 'confirmed';
      else if (isWhole) evidence.doubt = `${where} has no proof. Give it "commit: true", and an expect.`;
      else evidence.doubt = `${where} may have put the row into the app. If it cannot, give it "commit: false".`;
    }
    if (this.open?.confirmations && !this.open.evidence.sign) this.app.owesMessage = true;
  }

  /** Someone else's input may have entered the row. */
  doubtAll(step: Step, doubt: string): void {
    this.sent.push({ step, evidence: { writes: [], sign: 'confirmed', doubt }, before: [], hadValues: true });
  }
}

/** Tells, view by view, whether the predicates have come to hold since `before`, or hold by a new message. */
function arrivalOf(predicates: Predicate[], before: View): (view: View) => boolean {
  let known: Judgement = judge(before, predicates);
  return (view) => {
    const now = judge(view, predicates);
    if (now.holds === false) known = now;
    return (
      predicates.length > 0 &&
      now.holds === true &&
      (known.holds === false || newLines(known.witnesses, now.witnesses).length > 0)
    );
  };
}

/** A message box that the flow neither expects nor answers may say that something went wrong. */
function doubtDialog(view: View, before: View, success: Predicate[], later: Step[]): string | undefined {
  const opened = view.filter(
    ({ is_dialog, window_id }) => is_dialog && !before.some((one) => one.window_id === window_id),
  );
  const isExpected = success.some((one) => judge(opened, [one]).witnesses.length > 0);
  const words = isExpected ? '' : wordsOf(opened);
  const [next] = allSteps(later).filter(({ action }) => SENT_INPUT.has(action));
  return words && !next
    ? `The app opened a dialog that says ${words}. If it should, add a step that answers it.`
    : undefined;
}
