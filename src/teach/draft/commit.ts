// Decides which steps are commits, by the writes that the site accepted, and adds an expect after each.
import { quote } from '../../contract/text.js';
import { complaintIn, fixedParts, isAnnounced, likelySigns, movedOn, patternOf, proofOf } from './proof.js';
import { NONE, YES, type Answer, type Asker } from './questions.js';
import { entriesOf, fieldsOf, subjectOf, submits, type DraftStep, type Predicate } from './step.js';
import { stepLabel, titleOf } from './title.js';
import { longestOf } from './words.js';

const CAN_COMMIT = new Set<DraftStep['action']>([
  'click',
  'double_click',
  'press',
  'navigate',
  'upload',
  'fill',
  'type',
  'menu',
]);
const TAKE_SOMETHING = new Set<DraftStep['action']>(['download', 'read', 'copy', 'raw']);
/** A placeholder that never matches. The row then ends as unknown, so it is neither counted as done nor sent twice. */
const NO_PROOF = { text: 'WHAT THE SITE SHOWS ONCE THE ROW IS SAVED' };

const enters = (step: DraftStep): boolean => step.action === 'upload' || entriesOf(step).length > 0;
const figuresIn = (url: string): string[] => URL.parse(url)?.pathname.match(/\d+/g) ?? [];

/** Whether the step led to an address with one more number in it, which is probably a new record's id. */
const madeRecord = (step: DraftStep): boolean =>
  movedOn(step) && figuresIn(step.ledTo ?? '').length > figuresIn(step.url).length;

/** Cuts numbers that vary, such as a reference, out of an expected text. The row's own values become columns later. */
function generalized(predicate: Predicate, values: string[]): Predicate {
  const { text } = predicate;
  if (typeof text !== 'string') return predicate;
  const withoutValues = values.reduce((rest, value) => rest.replaceAll(value, ''), text);
  return /\d/.test(withoutValues) ? { ...predicate, text: longestOf(fixedParts(text, values)) ?? text } : predicate;
}

export class Commits {
  private readonly entered: string[];
  /** Every value that varies from row to row: the cells, and what was entered. */
  private readonly values: string[];

  /** `cells` are the row's values. */
  constructor(
    private readonly steps: DraftStep[],
    private readonly cells: string[],
    private readonly asker: Asker,
    private readonly doubts: string[],
    private readonly stage: number,
  ) {
    this.entered = entriesOf(steps).flatMap(({ kind, values }) => (kind === 'checkbox' ? [] : values));
    this.values = [...cells, ...this.entered];
  }

  /** The steps with their commits marked, and an expect after each. */
  mark(): DraftStep[] {
    const commits = this.find();
    return this.steps.flatMap((step, index): DraftStep[] => {
      if (step.action === 'expect' && this.cells.length > 0)
        return [{ ...step, predicates: step.predicates.map((one) => generalized(one, this.cells)) }];
      if (!commits.includes(step)) return [step];
      const commit = { ...step, commit: true, rejected: this.wasRefused(step) || undefined };
      if (this.steps[index + 1]?.action === 'expect') return [commit];
      const id = `${step.id}:proof`;
      const predicates = this.proof(commit, id);
      if (!predicates && this.cells.length === 0) {
        this.doubts.push(
          `Before you run this over rows, add "commit: true" to ${titleOf(step)}, and an expect after it.`,
        );
        return [step];
      }
      const complaint = commit.rejected ? complaintIn(step.shown, this.values) : undefined;
      const refusal = complaint && patternOf(complaint, this.values);
      if (commit.rejected)
        this.doubts.push(`The site refused the first row${complaint ? `: ${quote(complaint)}` : '.'}`);
      const { tab, ledTo = step.url, block } = step;
      const expect = { action: 'expect', id, predicates: predicates ?? [NO_PROOF], tab, url: ledTo, block } as const;
      return [
        commit,
        { ...expect, refusal: refusal && step.textBefore !== undefined ? { text_is: refusal } : undefined },
      ];
    });
  }

  /** Whether a write was only a search sent by POST: the next step picks a result, or edits a prefilled form. */
  private isSearch(step: DraftStep): boolean {
    const index = this.steps.indexOf(step);
    const next = this.steps.slice(index + 1).find((one) => one.action !== 'fill' || enters(one));
    const typed = this.steps.slice(0, index).findLast(enters);
    if (!next || !typed || entriesOf(typed).length > 2) return false;
    if (isAnnounced(step, this.values) && !this.steps.slice(index + 1).some(({ wrote }) => wrote)) return false;
    const { cells, withins = [] } = subjectOf(next) ?? {};
    return (
      Boolean(cells) ||
      withins.length > 0 ||
      fieldsOf(next).some(({ offered, kind }) => kind === 'text' && offered?.[0])
    );
  }

  private find(): DraftStep[] {
    const able = this.steps.filter((step) => CAN_COMMIT.has(step.action) && !step.optional && step.commit !== false);
    const all = able.filter(({ wrote }) => wrote);
    const lastSent = all.findLast(submits);
    // Ignore fields and uploads that are sent ahead of their form: the site keeps them only once the form is sent.
    const sent = all.filter((step) => submits(step) || !lastSent || all.indexOf(step) > all.indexOf(lastSent));
    const writes = sent.filter(
      (step) => step === sent.at(-1) || !this.isSearch(step) || (isAnnounced(step, this.values) && movedOn(step)),
    );
    const saved = writes.filter(
      (step) => isAnnounced(step, this.values) || (madeRecord(step) && step.writes?.some((one) => one.carries_input)),
    );
    const last = writes.at(-1);
    const takes = (from: number): boolean =>
      this.steps
        .slice(from)
        .some((step) => TAKE_SOMETHING.has(step.action) && !(step.action === 'raw' && 'app' in step.step));
    const id = this.stage > 0 ? `commit-${this.stage + 1}` : 'commit';
    const given = this.asker.answers[id];
    if (last && !given) {
      // If the site announces saves, an earlier write with no announcement was only a page of a wizard.
      if (saved.length > 0) return writes.filter((step) => step === last || saved.includes(step));
      if (writes.length === 1 && !takes(this.steps.indexOf(last))) return [last];
    }
    const likely = (last ? writes : able.filter(submits)).toReversed();
    // With no write seen, the site may still save by GET, a socket or local storage, unless the job only reads.
    if (!last && (likely.length === 0 || takes(0))) return [];
    if (this.cells.length === 0) {
      if (!last) this.doubts.push('No step was seen to change anything on the site, so none is marked as the commit.');
      return last ? [last] : [];
    }
    const answers: Answer[] = likely.map((step) => ({ kind: 'step', id: step.id ?? '', label: stepLabel(step) }));
    const answer = this.asker.ask({ id, kind: 'saving_step', answers: [...answers, NONE] });
    if (!answer) return [];
    return able.filter((step) => saved.includes(step) || (answer.kind === 'step' && answer.id === step.id));
  }

  private wasRefused(step: DraftStep): boolean {
    const { writes = [], shown } = step;
    if (writes.length > 0 && writes.every(({ outcome }) => outcome === 'refused')) return true;
    const message = complaintIn(shown, this.values);
    if (message === undefined) return Boolean(step.rejected) && complaintIn(shown) === undefined;
    // The new record's page may show a warning beside the success message.
    const isGood = isAnnounced({ ...step, rejected: undefined }, this.values);
    if (isGood && movedOn(step)) return false;
    if (this.cells.length === 0 || (!isGood && shown?.some(({ isError }) => isError))) return true;
    const answers = isGood ? [YES, NONE] : [NONE, YES];
    const id = `${step.id}:saved`;
    return this.asker.ask({ id, kind: 'was_saved', step: stepLabel(step), message, answers })?.kind !== 'yes';
  }

  private proof(commit: DraftStep, id: string): Predicate[] | undefined {
    const given = this.asker.answers[id];
    if (given?.kind === 'text') return [{ text_is: given.text }];
    const sure = commit.rejected ? undefined : proofOf(commit, this.values, this.entered);
    if (sure ?? (this.cells.length === 0 || this.asker.questions.some(({ kind }) => kind === 'was_saved'))) return sure;
    // Offer the apparent complaint too, since the person may have answered that the row was saved.
    const doubted = patternOf(complaintIn(commit.shown, this.values) ?? '', this.values);
    const texts = commit.rejected ? [] : [...(doubted ? [doubted] : []), ...likelySigns(commit, this.values)];
    const answers = texts.map((text): Answer => ({ kind: 'text', text }));
    this.asker.questions.push({ id, kind: 'success_sign', step: stepLabel(commit), answers });
    return undefined;
  }
}
