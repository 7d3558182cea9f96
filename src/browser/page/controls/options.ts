import { SidehandError } from '../../../contract/errors.js';
import { containsName, plainText as plain } from '../../../contract/names.js';
import { cut, foldSpace, quote } from '../../../contract/text.js';
import { answerIn, type Value } from '../../../language/value.js';
import { isDisabled } from '../dom/roles.js';
import { idOf } from '../locate/registry.js';
import { unavailable, type Parts } from './kind.js';
import { sameLabel } from './labels.js';

export interface Option {
  element: Element;
  label: string;
  value?: string;
  /** The first line of an option that has several. */
  title?: string;
}

const CANDIDATES_LISTED = 12;

function listed(options: Option[]): string {
  const names = options
    .slice(0, CANDIDATES_LISTED)
    .map(
      ({ label, value }) =>
        quote(cut(label, 60)) + (value && value !== label ? ` (value ${quote(cut(value, 40))})` : ''),
    );
  return (
    names.join(', ') + (options.length > CANDIDATES_LISTED ? ` and ${options.length - CANDIDATES_LISTED} more` : '')
  );
}

/** "4 - Sales", "[4] Sales", "4: Sales" and "4. Sales" have the code 4. */
const LEADING_CODE = /^(?:[[(]([^\s\])]+)[\])]\s*|([\p{Lu}\d][\p{Lu}\d./_-]*?)(?:\s+[-–—|]|[:.)])\s+)(?=\S)/u;

const codeOf = (label: string): string | undefined =>
  LEADING_CODE.exec(label.normalize('NFKC'))?.slice(1).find(Boolean);
const isFigure = (text = ''): boolean => /^\d+$/.test(text);

/** Whether the text stands in the label as a word or a number of its own. "DE" is no word of "Île de France". */
function mentions(label: string, wanted: string): boolean {
  const wordsOf = (text: string): string =>
    ` ${(/\p{Ll}/u.test(wanted) ? plain(text) : text.normalize('NFKC')).match(/\p{L}+|\d+/gu)?.join(' ')} `.replace(
      / 0+(?=\d)/g,
      ' ',
    );
  return /[\p{L}\d]/u.test(wanted) && wordsOf(label).includes(wordsOf(wanted));
}

function ambiguous(wanted: string, matches: Option[]): SidehandError {
  return new SidehandError(
    'target_ambiguous',
    `${quote(wanted)} matches several options: ${listed(matches)}.`,
    "Give a label or value that only one of them has, or click the option's ref.",
    { candidates: matches.slice(0, CANDIDATES_LISTED).map(({ label, value }) => ({ label, value })) },
  );
}

/** A value is often a database's id, which nobody sees. It counts only where no label could be meant. */
function byValue(options: Option[], wanted: string): Option[] {
  const exact = options.filter(({ value }) => value === wanted);
  const matches = exact.length > 0 ? exact : options.filter(({ value }) => value && plain(value) === plain(wanted));
  if (matches.length === 0 || matches.some(({ label }) => mentions(label, wanted))) return matches;
  const rivals = options.filter(({ label }) => mentions(label, wanted));
  if (rivals.length > 0) throw ambiguous(wanted, [...rivals, ...matches]);
  // Where labels are numbered, a number is one of theirs, even if that one is missing.
  return isFigure(wanted) && matches.some(({ label }) => isFigure(codeOf(label) ?? label)) ? [] : matches;
}

/** The one option with this label, value or code. A prefix is never enough: "Guinea" is not "Guinea-Bissau". */
export function pickOption(options: Option[], wanted: string): Option | undefined {
  const exactly = foldSpace(wanted);
  const loosely = plain(wanted);
  const strategies: (() => Option[])[] = [
    () => options.filter(({ label }) => label === exactly),
    () => options.filter(({ label }) => plain(label) === loosely),
    () => options.filter(({ title }) => title !== undefined && plain(title) === loosely),
    () => options.filter(({ label }) => sameLabel(label, wanted)),
    // A cascader's search lists whole paths.
    () =>
      options.filter(
        ({ label, element }) =>
          element.matches('[role^=menuitem],li:not([role])') && plain(label).endsWith(` / ${loosely}`),
      ),
    () => byValue(options, wanted),
    () => options.filter(({ label }) => loosely !== '' && plain(codeOf(label) ?? '') === loosely),
  ];
  for (const strategy of strategies) {
    const [first, ...others] = strategy();
    if (!first) continue;
    // Lists repeat their common choices at the top.
    if (others.every(({ label, value }) => value !== undefined && value === first.value && label === first.label))
      return first;
    throw ambiguous(wanted, [first, ...others]);
  }
  return undefined;
}

export function noSuchOption(
  options: Option[],
  wanted: string,
): { code: 'target_not_found'; message: string; hint: string } {
  const near = options.filter(({ label }) => containsName(label, wanted));
  const offer =
    options.length > 0
      ? `The ${near.length > 0 ? 'nearest' : 'options'} are ${listed(near.length > 0 ? near : options)}.`
      : 'None is on offer.';
  return {
    code: 'target_not_found',
    message: `There is no option ${quote(wanted)}. ${offer}`,
    hint:
      options.length > 0 ? "Give an option's whole label, or its value." : 'Click the field, and then what it shows.',
  };
}

/** A cell that says yes or no picks the option that says the same in the page's words. */
function byAnswer(options: Option[], answer?: boolean): Option | undefined {
  const [option, other] = options.filter(({ label }) => answer !== undefined && answerIn(label) === answer);
  return other || !options.some(({ label }) => answerIn(label) === !answer) ? undefined : option;
}

export function planOptions(options: Option[], values: string[], cell?: Value): Parts {
  const chosen: Option[] = [];
  for (const value of values) {
    const option = pickOption(options, value) ?? byAnswer(options, cell?.answer);
    if (!option) return { parts: [], expected: [], notYet: noSuchOption(options, value) };
    if (isDisabled(option.element))
      throw unavailable(`The option ${quote(option.label)} is disabled.`, 'Choose another.');
    chosen.push(option);
  }
  return { parts: chosen.map(({ element }) => idOf(element)), expected: chosen.map(({ label }) => label) };
}
