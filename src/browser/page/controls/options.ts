import { SidehandError } from '../../../contract/errors.js';
import { containsName, plainText as plain } from '../../../contract/names.js';
import { cut, foldSpace, quote } from '../../../contract/text.js';
import { answerIn, type Value } from '../../../language/value.js';
import { unavailable } from '../../errors.js';
import { isDisabled } from '../dom/roles.js';
import { idOf } from '../locate/registry.js';
import type { Parts } from './kind.js';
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
  const nameOf = ({ label, value }: Option): string =>
    quote(cut(label, 60)) + (value && value !== label ? ` (value ${quote(cut(value, 40))})` : '');
  const more = options.length > CANDIDATES_LISTED ? ` and ${options.length - CANDIDATES_LISTED} more` : '';
  return options.slice(0, CANDIDATES_LISTED).map(nameOf).join(', ') + more;
}

/** "4 - Sales", "[4] Sales", "4: Sales" and "4. Sales" have the code 4. */
const LEADING_CODE = /^(?:[[(]([^\s\])]+)[\])]\s*|([\p{Lu}\d][\p{Lu}\d./_-]*?)(?:\s+[-–—|]|[:.)])\s+)(?=\S)/u;

const codeOf = (label: string): string | undefined =>
  LEADING_CODE.exec(label.normalize('NFKC'))?.slice(1).find(Boolean);
const isFigure = (text = ''): boolean => /^\d+$/.test(text);

/** Whether the text is a whole word or number in the label. Upper-case text keeps its case: "DE" is not in "Île de France". */
function mentions(label: string, wanted: string): boolean {
  const wordsOf = (text: string): string => {
    const words = (/\p{Ll}/u.test(wanted) ? plain(text) : text.normalize('NFKC')).match(/\p{L}+|\d+/gu);
    return ` ${words?.join(' ')} `.replace(/ 0+(?=\d)/g, ' ');
  };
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

/** An option's value is often a database id that nobody sees, so it counts only where no label could be meant. */
function byValue(options: Option[], wanted: string): Option[] {
  const exact = options.filter(({ value }) => value === wanted);
  const matches = exact.length > 0 ? exact : options.filter(({ value }) => value && plain(value) === plain(wanted));
  if (matches.length === 0 || matches.some(({ label }) => mentions(label, wanted))) return matches;
  const rivals = options.filter(({ label }) => mentions(label, wanted));
  if (rivals.length > 0) throw ambiguous(wanted, [...rivals, ...matches]);
  // Where labels start with numbers, a number refers to a label and not to an id, even if no label has it.
  return isFigure(wanted) && matches.some(({ label }) => isFigure(codeOf(label) ?? label)) ? [] : matches;
}

/** The one option with this label, value or code. A prefix is never enough: "Guinea" is not "Guinea-Bissau". */
export function pickOption(options: Option[], wanted: string): Option | undefined {
  const exactly = foldSpace(wanted);
  const loosely = plain(wanted);
  // A cascader's search lists whole paths.
  const endsPath = ({ label, element }: Option): boolean =>
    element.matches('[role^=menuitem],li:not([role])') && plain(label).endsWith(` / ${loosely}`);
  const strategies: (() => Option[])[] = [
    () => options.filter(({ label }) => label === exactly),
    () => options.filter(({ label }) => plain(label) === loosely),
    () => options.filter(({ title }) => title !== undefined && plain(title) === loosely),
    () => options.filter(({ label }) => sameLabel(label, wanted)),
    () => options.filter(endsPath),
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

export function noSuchOption(options: Option[], wanted: string): NonNullable<Parts['notYet']> {
  const code = 'target_not_found';
  const missing = `There is no option ${quote(wanted)}.`;
  if (options.length === 0)
    return { code, message: `${missing} None is on offer.`, hint: 'Click the field, and then what it shows.' };
  const near = options.filter(({ label }) => containsName(label, wanted));
  const offer = near.length > 0 ? `The nearest are ${listed(near)}.` : `The options are ${listed(options)}.`;
  return { code, message: `${missing} ${offer}`, hint: "Give an option's whole label, or its value." };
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
