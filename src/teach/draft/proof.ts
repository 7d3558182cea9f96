// What shows that a commit went through: what the site then showed, less the parts that change from row to row.
import { foldSpace } from '../../contract/text.js';
import { monthNamed, weekdaysNamed } from '../../language/locale.js';
import { foldWords, hasWord, isWord, wordsFor } from '../../language/words.js';
import { pageOf, subjectOf, type DraftStep, type Predicate, type ShownText } from './step.js';

/** Quotations, addresses, and words with digits, with the AM that goes with them. */
const VARYING = /[“"«„][^”"»“]*[”"»“]|\S+@\S+|\S*\d\S*( ?[ap]\.?m\.?\b)?/gi;
/** A shorter word may only happen to begin a weekday. */
const WEEKDAY_CHARS = 6;
const SHORTEST = 2;
const LONGEST = 80;
const BREAK = '\0';

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const letters = (text: string): number => text.match(/\p{L}/gu)?.length ?? 0;

/** Finds a value where it stands as whole words. */
export function wholeWords(value: string): RegExp {
  return new RegExp(`(?<![\\p{L}\\p{N}])${escaped(value)}(?![\\p{L}\\p{N}])`, 'giu');
}

const tellsSuccess = (text: string): boolean =>
  !isWord('confirm', text) &&
  (['successfully', 'success', 'carriedOut'] as const).some((concept) => hasWord(concept, text));
const tellsFailure = (text: string): boolean => hasWord('refusal', text) || hasWord('complaint', text);
const isPassing = (text: string): boolean =>
  /(…|\.\.\.)$/.test(text) || wordsFor('working').some((word) => foldWords(text).startsWith(word));

/** A month beside a number, and a weekday, are parts of a date. */
function withoutDateNames(text: string): string {
  return text.replace(/(\p{L}{3,})(\.?,? (?=\d))?/gu, (whole, word: string, beforeNumber?: string) =>
    (beforeNumber && monthNamed(word)) || (word.length >= WEEKDAY_CHARS && weekdaysNamed(word).length > 0)
      ? BREAK
      : whole,
  );
}

const isSuccess = ({ text }: ShownText): boolean => tellsSuccess(text) && !tellsFailure(text) && !isPassing(text);

export function saysSuccess({ shown = [], rejected }: DraftStep): boolean {
  return !rejected && shown.some((line) => isSuccess(line) && (line.notice ?? hasWord('successfully', line.text)));
}

/** The site's complaint about a step, if it made one. */
export function complaintIn(shown: ShownText[] = []): string | undefined {
  return shown.find(({ text, notice }) => notice && tellsFailure(text))?.text;
}

/** The stretches of a text that are the same for every row. */
export function fixedParts(text: string, values: string[]): string[] {
  const longestFirst = values.filter(Boolean).toSorted((a, b) => b.length - a.length);
  const withoutValues = longestFirst.reduce(
    (rest, value) => rest.replace(wholeWords(foldSpace(value)), BREAK),
    foldSpace(text),
  );
  return withoutDateNames(withoutValues)
    .replace(VARYING, BREAK)
    .split(BREAK)
    .map((part) => part.replace(/^[^\p{L}]+|[^\p{L}]+$/gu, ''))
    .filter((part) => letters(part) >= SHORTEST)
    .map((part) => (part.length > LONGEST ? part.slice(0, LONGEST).replace(/\s+\S*$/, '') : part));
}

function bestMessage({ shown = [], textBefore = '' }: DraftStep, values: string[]): string | undefined {
  const before = foldSpace(textBefore).toLowerCase();
  const scored = shown
    .filter(({ text }) => !tellsFailure(text) && !isPassing(text))
    .flatMap(({ text, notice }) =>
      fixedParts(text, values)
        .filter((part) => !before.includes(part.toLowerCase()) && (notice || tellsSuccess(part)))
        .map((part) => ({
          part,
          score: (tellsSuccess(part) ? 4 : 0) + (notice ? 2 : 0) + (hasWord('successfully', part) ? 1 : 0),
        })),
    );
  return scored.toSorted((a, b) => b.score - a.score || b.part.length - a.part.length)[0]?.part;
}

/** The longest stretch of the new address that no row changes, if the old address lacks it. */
function newAddress({ url, ledTo }: DraftStep, values: string[]): string | undefined {
  if (!ledTo || !URL.canParse(ledTo)) return undefined;
  const varies = (segment: string): boolean =>
    /\d|%/.test(segment) ||
    values.some((value) => value && segment.toLowerCase() === value.toLowerCase().replace(/\W+/g, '-'));
  return pageOf(ledTo)
    .slice(new URL(ledTo).origin.length)
    .replace(/[^/]+/g, (segment) => (varies(segment) ? BREAK : segment))
    .split(BREAK)
    .filter((part) => letters(part) >= SHORTEST && !url.includes(part))
    .toSorted((a, b) => b.length - a.length)[0];
}

export interface Proof {
  predicate: Predicate;
  /** Why it may not be enough. */
  weakness?: string;
}

/** `values` change from row to row. The first of `keyValues` that the site shows back is proof too. */
export function proofOf(commit: DraftStep, values: string[], keyValues: string[]): Proof | undefined {
  const message = bestMessage(commit, values);
  if (message) return { predicate: { text: message } };

  const { shown = [], textBefore = '' } = commit;
  const address = newAddress(commit, values);
  const shownBack = keyValues.find(
    (value) => value.length > 2 && !textBefore.includes(value) && shown.some(({ text }) => text.includes(value)),
  );
  const button = commit.action === 'click' ? subjectOf(commit)?.target : undefined;
  // A form that comes back with errors shows the row's values too, but keeps its address and its button.
  const buttonWent =
    commit.ledTo &&
    button?.name &&
    !shown.some(({ text }) => text === button.name) &&
    pageOf(commit.ledTo) !== pageOf(commit.url);
  const weakness = 'the site showed no message that says so';
  if (address) return { predicate: { url_contains: address, text: shownBack }, weakness };
  if (shownBack) return { predicate: { text: shownBack }, weakness };
  if (buttonWent) return { predicate: { role: subjectOf(commit)?.role, name: button.name, absent: true }, weakness };
  const [anyText] =
    commit.textBefore === undefined
      ? []
      : shown
          .filter(({ text }) => !tellsFailure(text) && !isPassing(text))
          .flatMap(({ text }) => fixedParts(text, values))
          .filter((part) => !textBefore.toLowerCase().includes(part.toLowerCase()));
  return anyText
    ? { predicate: { text: anyText }, weakness: 'that is only the first new text on the page' }
    : undefined;
}
