// What a person, a model or an agent did, in the one form that a flow is drafted from.
import { described, type Description } from '../../contract/names.js';

export type Target = Description;

export interface Subject {
  /** The plainest target that singles the element out. */
  target: Target;
  role?: string;
  /** Other texts of its row or card that would do as `within`. */
  withins?: string[];
  /** No description singles it out. */
  unsure?: boolean;
}

export interface Field extends Subject {
  /** `option` is a radio button whose group has no name. An input's type stands for itself, such as `date`. */
  kind: string;
  values: string[];
  /** Other spellings of the value: an option's code, or the text as it was typed. */
  spellings?: string[];
  /** The name of the secret that stands for its value. */
  secret?: string;
  /** It was left as the page offered it, so it is in the flow only if a column is meant for it. */
  untouched?: boolean;
  /** It is a picker, and was left with text that is none of its options. */
  freeText?: boolean;
}

export type Predicate = Record<string, unknown>;

export type Deed =
  | { action: 'navigate'; to: string | { history: string; resubmit?: true } }
  | { action: 'fill'; fields: Field[] }
  | { action: 'type'; field: Field }
  | { action: 'click' | 'double_click' | 'right_click' | 'hover' | 'copy'; on: Subject }
  | { action: 'press'; key: string; on?: Subject }
  | { action: 'upload'; on: Subject; files: string[] }
  | { action: 'download'; on: Subject; as?: string }
  | { action: 'expect'; predicates: Predicate[] }
  | { action: 'ask'; message: string; until?: Predicate[] }
  | { action: 'close_tab' };

export interface HttpSignIn {
  origin: string;
  username: string;
  /** The name of the secret that stands for the password. */
  secret: string;
}

export const HTTP_SECRET = 'HTTP_PASSWORD';

export interface ShownText {
  text: string;
  /** It is in an alert, a status or a message box. */
  notice?: boolean;
}

export interface Circumstances {
  tab: string;
  /** Of the tab, as the step began. */
  url: string;
  /** Of the frame that its element is in. */
  frameUrl?: string;
  /** The URL that it took the tab to. */
  ledTo?: string;
  /** It sent a request that changes something. */
  wrote?: boolean;
  /** The site refused that request, or the form. */
  rejected?: boolean;
  dialog?: 'accept' | 'dismiss' | { accept: string };
  httpSignIn?: HttpSignIn;
  openedTabs?: string[];
  /** The page's text as the step began, where that is known. */
  textBefore?: string;
  /** The text that appeared after it. */
  shown?: ShownText[];
  /** Its element is in a banner about cookies. */
  inCookieBanner?: boolean;
  /** That banner was not there yet when the page had loaded. */
  comesLate?: boolean;
  /** The browser keeps the answer to that banner. */
  isRemembered?: boolean;
  optional?: boolean;
  timeoutMs?: number;
  commit?: boolean;
  /** Some rows have no value for it. */
  empty?: 'keep';
}

export type DraftStep = Deed & Circumstances;

export function fieldsOf(step: DraftStep): Field[] {
  return step.action === 'fill' ? step.fields : step.action === 'type' ? [step.field] : [];
}

export function subjectOf(step: DraftStep): Subject | undefined {
  return 'on' in step ? step.on : undefined;
}

export function sameTarget(one: Target | undefined, other: Target | undefined): boolean {
  return described(one ?? {}) === described(other ?? {});
}

/** Whether it is the kind of step that sends a form. */
export function submits(step: DraftStep): boolean {
  return step.action === 'click' || (step.action === 'press' && step.key.endsWith('Enter'));
}

/** A URL without its query, but with a route in its fragment. */
export function pageOf(url: string): string {
  return url.replace(/\?[^#]*/, '').replace(/#(?![!/]).*|\?.*/, '');
}
