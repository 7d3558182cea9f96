// What a person, a model or an agent did, in the one form that a flow is drafted from.
import type { FieldReading, KeptList, PageView, ShownText, Subject } from '../../browser/page/demonstration/reports.js';
import type { FieldKind } from '../../contract/field-kinds.js';
import { described, type Description } from '../../contract/names.js';
import type { Write } from '../../contract/writes.js';

export type { ShownText, Subject };

export interface EnteredField extends FieldReading {
  /** Questions and edits refer to the field by this. */
  id?: string;
  /** The name of the secret that stands for its value. */
  secret?: string;
  /** For line items: the row that the value came from, and the columns that match this field in every line. */
  row?: number;
  fits?: string[];
}

export type Predicate = Record<string, unknown>;

export type Deed =
  | { action: 'navigate'; to: string | { history: string; resubmit?: true } }
  | { action: 'fill'; fields: EnteredField[] }
  | { action: 'lines'; fields: EnteredField[]; add?: Subject }
  | { action: 'type'; field: EnteredField }
  | { action: 'click' | 'double_click' | 'right_click' | 'hover' | 'copy' | 'paste'; on: Subject }
  | { action: 'menu'; path: string[] }
  | { action: 'press'; key: string; on?: Subject }
  | { action: 'upload'; on: Subject; files: string[] }
  | { action: 'download'; on: Subject; as?: string }
  | { action: 'expect'; predicates: Predicate[] }
  | { action: 'ask'; message: string; until?: Predicate[] }
  /** From here on, `value` is the column `as`. It is read from `on`, or is the `part` of a text or of the address. */
  | { action: 'read'; on?: Subject; part?: { text: string } | { url: string }; as: string; value: string }
  /** `step` goes into the flow unchanged. */
  | { action: 'raw'; step: Record<string, unknown>; title: string }
  | { action: 'close_tab' };

/** Consecutive steps with the same block object are written inside one `each` or `if`. */
export type Block = { each: true } | { if: Predicate };

export interface HttpSignIn {
  origin: string;
  /** Undefined if it was not seen, or `userSecret` stands for it. */
  username?: string;
  userSecret?: string;
  /** The name of the secret that stands for the password. */
  secret: string;
}

export const HTTP_SECRET = 'HTTP_PASSWORD';

export interface Circumstances {
  /** Questions and edits refer to the step by this. */
  id?: string;
  tab: string;
  /** The tab's URL as the step began. */
  url: string;
  /** The URL of the frame that its element is in. */
  frameUrl?: string;
  /** The URL that it took the tab to. */
  ledTo?: string;
  /** It sent a request that changes something. */
  wrote?: boolean;
  writes?: Write[];
  /** The site refused that request, or the form. */
  rejected?: boolean;
  dialog?: 'accept' | 'dismiss' | { accept: string };
  httpSignIn?: HttpSignIn;
  openedTabs?: string[];
  /** The page's text as the step began, where that is known. */
  textBefore?: string;
  /** The page's whole text afterwards, for when `shown` has only fragments of lines. */
  textAfter?: string;
  /** The text that appeared after it. */
  shown?: ShownText[];
  /** What the tab showed last before the next step, and at which address. */
  view?: PageView & { url: string };
  /** The language that its page declares. */
  language?: string;
  /** On a raw step: the list that was pointed at, to be saved or to give the rows. */
  list?: KeptList & { use: 'table' | 'rows' };
  /** On a read: the person only copied the value, so the step is dropped unless a later one uses it. */
  copied?: boolean;
  /** Its element is in a banner about cookies. */
  inCookieBanner?: boolean;
  /** That banner was not there yet when the page had loaded. */
  comesLate?: boolean;
  /** The browser keeps the answer to that banner. */
  isRemembered?: boolean;
  optional?: boolean;
  timeoutMs?: number;
  commit?: boolean;
  block?: Block;
  /** On an expect: what the site shows when it refuses a row. */
  refusal?: Predicate;
  /** An empty cell leaves the field unchanged. */
  empty?: 'keep';
}

export type DraftStep = Deed & Circumstances;

/** All that a flow is drafted from. It is plain data with no secret's value, so it can be stored and drafted again. */
export interface Shown {
  steps: DraftStep[];
  doubts: string[];
}

/** The kind of entry for a tool's kind of field. A radio button that is turned on is itself the chosen option. */
export function entryKind(kind: FieldKind | undefined, role?: string): EnteredField['kind'] {
  switch (kind) {
    case 'toggle':
      return role === 'radio' ? 'option' : 'checkbox';
    case 'select':
    case 'choice':
    case 'group':
      return 'choice';
    case 'number':
    case 'slider':
      return 'number';
    default:
      return 'text';
  }
}

export function fieldsOf(step: DraftStep): EnteredField[] {
  return 'fields' in step ? step.fields : step.action === 'type' ? [step.field] : [];
}

/** The fields that were set, without those that were left as the page offered them. */
export function entriesOf(steps: DraftStep | DraftStep[]): EnteredField[] {
  const fields = [steps].flat().flatMap(fieldsOf);
  return fields.filter(({ untouched }) => !untouched);
}

/** Undefined unless the step opens an address, as opposed to going back or forward. */
export function addressOpenedBy(step: DraftStep | undefined): string | undefined {
  return step?.action === 'navigate' && typeof step.to === 'string' ? step.to : undefined;
}

export function subjectOf(step: DraftStep): Subject | undefined {
  return 'on' in step ? step.on : undefined;
}

export function sameTarget(one: Description | undefined, other: Description | undefined): boolean {
  return described(one ?? {}) === described(other ?? {});
}

export function sameField(one: EnteredField, other: EnteredField): boolean {
  if (!one.line || !other.line) return sameTarget(one.target, other.target);
  return (['group', 'index', 'name'] as const).every((key) => one.line?.[key] === other.line?.[key]);
}

export function beginsStage(step: DraftStep): boolean {
  return step.action === 'raw' && ('site' in step.step || 'app' in step.step);
}

/** The steps of each site, which begin with the step that goes there. */
export function byStage(steps: DraftStep[]): DraftStep[][] {
  const starts = steps.flatMap((step, index) => (index === 0 || beginsStage(step) ? index : []));
  return starts.map((start, index) => steps.slice(start, starts[index + 1]));
}

/** Whether it is the kind of step that sends a form. */
export function submits(step: DraftStep): boolean {
  return (
    step.action === 'click' ||
    step.action === 'menu' ||
    (step.action === 'press' && /Enter$|^(ctrl|cmd|mod)\+s$/i.test(step.key))
  );
}

export const originOf = (url = ''): string => URL.parse(url)?.origin ?? '';

/** A URL without its query, but with a route in its fragment. */
export function pageOf(url: string): string {
  return url.replace(/\?[^#]*/, '').replace(/#(?![!/]).*|\?.*/, '');
}
