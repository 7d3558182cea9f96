// Finds the proof of a commit: what the site showed after it, with wildcards for what varies from row to row.
import { foldSpace } from '../../contract/text.js';
import { literalPattern } from '../../contract/whole-text.js';
import { monthNamed, weekdaysNamed } from '../../language/locale.js';
import { foldWords, hasWord, isWord, wordsFor } from '../../language/words.js';
import { pageOf, subjectOf, type DraftStep, type Predicate, type ShownText } from './step.js';
import { isTelling, longestOf, wholeWords } from './words.js';

const BREAK = '\0';
const QUOTED = /([“"«„「『‘‚])[^”"»“」』’‘]*([”"»“」』’‘])|(?<![\p{L}\p{N}])(')[^']*(')(?![\p{L}\p{N}])/gu;
/** Email addresses, and numbers, codes or times with any AM or PM after them. */
const FIGURES = /[\w.+-]+@[\w.-]*\w|(?:[a-z\d]+[-_./:,])*[a-z]*\d[a-z\d]*(?:[-_./:,][a-z\d]+)*(?: ?[ap]\.?m\b)?/gi;
/** A message's close button may or may not be on the same line of text, depending on the layout. */
const CLOSE_BUTTON = /^\s*[×✕✖✗]\s*|\s*[×✕✖✗]\s*$/g;
/** Shorter words can match the start of a weekday by chance. */
const WEEKDAY_CHARS = 6;
const FEWEST_LETTERS = 2;
const MOST_OFFERED = 5;
const SUCCESS = ['successfully', 'success', 'carriedOut'] as const;

const letters = (text: string): number => text.match(/\p{L}/gu)?.length ?? 0;

/** Replaces the row's values by BREAK. A value such as "saved" is kept, since its wildcard would match "failed" too. */
function withoutValues(text: string, values: string[]): string {
  return values
    .map(foldSpace)
    .filter((value) => value.length > 1 && !SUCCESS.some((concept) => isWord(concept, value)))
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, value) => rest.replace(wholeWords(value), BREAK), foldSpace(text));
}

const tellsSuccess = (text: string): boolean =>
  !isWord('confirm', text) && SUCCESS.some((concept) => hasWord(concept, text));
const tellsFailure = (text: string): boolean =>
  (['refusal', 'complaint', 'negation', 'failure'] as const).some((concept) => hasWord(concept, text));
const isPassing = (text: string): boolean =>
  /(…|\.\.\.)$/.test(text) || wordsFor('working').some((word) => foldWords(text).startsWith(word));

/** Replaces the names in dates by BREAK: a month before a number, and a weekday. */
function withoutDateNames(text: string): string {
  return text.replace(/(\p{L}{3,})(\.?,? (?=\d))?/gu, (whole, word: string, beforeNumber = '') =>
    (beforeNumber && monthNamed(word)) || (word.length >= WEEKDAY_CHARS && weekdaysNamed(word).length > 0)
      ? BREAK + String(beforeNumber)
      : whole,
  );
}

/** Replaces everything that varies from row to row by BREAK. */
function skeleton(text: string, values: string[]): string {
  return withoutDateNames(withoutValues(text, values))
    .replace(QUOTED, `$1$3${BREAK}$2$4`)
    .replace(FIGURES, BREAK)
    .replace(/\0(?:[\s,.:/_-]*\0)+/g, BREAK);
}

/** The stretches of a text that are the same for every row. */
export function fixedParts(text: string, values: string[]): string[] {
  return skeleton(text, values)
    .split(BREAK)
    .map((part) => part.replace(/^[^\p{L}]+|[^\p{L}]+$/gu, ''))
    .filter((part) => letters(part) >= FEWEST_LETTERS);
}

/** The whole message, for `text_is`. Undefined if too little of it is fixed. */
export function patternOf(text: string, values: string[]): string | undefined {
  const pattern = literalPattern(skeleton(text.replace(CLOSE_BUTTON, ''), values)).replaceAll(BREAK, '*');
  return letters(pattern) >= FEWEST_LETTERS ? pattern : undefined;
}

const complains = ({ text, isError }: ShownText, values: string[]): boolean =>
  // The star of a required field is often red.
  (Boolean(isError) && !/^[*＊]|[*＊]$/.test(text)) || tellsFailure(skeleton(text, values));

/**
 * The site's error message, if any. `values` are masked first, so a customer called "Error Ltd" is not taken for one.
 */
export function complaintIn(shown: ShownText[] = [], values: string[] = []): string | undefined {
  // An empty list announces "No data" as a status, which reads like a failure.
  const isOfEmptyList = ({ text, isError }: ShownText): boolean => !isError && hasWord('noResults', text);
  return shown.find((line) => line.notice && complains(line, values) && !isOfEmptyList(line))?.text;
}

/** The lines that could be the site's success message, the likeliest first. */
function goodNews({ shown = [] }: DraftStep, values: string[]): (ShownText & { score: number })[] {
  return shown
    .filter((line) => !complains(line, values) && !isPassing(line.text) && patternOf(line.text, values))
    .map((line) => {
      const own = skeleton(line.text, values);
      const wording = 4 * +tellsSuccess(own) + +hasWord('successfully', own);
      const markup = Math.max(line.isSuccess ? 6 : 0, line.notice ? 2 : 0);
      return { ...line, score: wording + markup - (line.again ? 1 : 0) };
    })
    .sort((a, b) => b.score - a.score);
}

/** Whether the site answered the step with a success message. */
export function isAnnounced(step: DraftStep, values: string[] = []): boolean {
  return !step.rejected && goodNews(step, values).some(({ notice, score }) => notice && score > 2);
}

const wasRedirected = ({ writes, ledTo }: DraftStep): boolean =>
  ledTo !== undefined && (!writes || writes.some(({ redirected, url }) => redirected || pageOf(url) !== pageOf(ledTo)));

/** Whether it led to another page. A refused form comes back at its own address or at the one that it was sent to. */
export const movedOn = (step: DraftStep): boolean =>
  wasRedirected(step) && pageOf(step.ledTo ?? '') !== pageOf(step.url);

/** The longest stretch of the new address that no row changes, if the old address lacks it. */
function newAddress({ url, ledTo = '' }: DraftStep, values: string[]): string | undefined {
  if (!URL.canParse(ledTo)) return undefined;
  const varies = (segment: string): boolean =>
    /\d|%/.test(segment) ||
    values.some((value) => value && segment.toLowerCase() === value.toLowerCase().replace(/\W+/g, '-'));
  const parts = pageOf(ledTo)
    .slice(new URL(ledTo).origin.length)
    .replace(/[^/]+/g, (segment) => (varies(segment) ? BREAK : segment))
    .split(BREAK);
  return longestOf(parts.filter((part) => letters(part) >= FEWEST_LETTERS && !url.includes(part)));
}

/** A message from an outline may be split or cut short, so match it whole only if its full line is known. */
function messagePredicate({ text }: ShownText, step: DraftStep, values: string[]): Predicate {
  const lines = step.textBefore === undefined ? (step.textAfter?.split(/[\n\t]/) ?? []) : [text];
  const line = lines.find((one) => foldSpace(one).includes(text));
  if (line !== undefined) return { text_is: patternOf(line, values) };
  return { text: longestOf(fixedParts(text, values)) };
}

/** Predicates that surely tell a saved row from a refused one. `values` vary by row, and `entered` were typed. */
export function proofOf(commit: DraftStep, values: string[], entered: string[]): Predicate[] | undefined {
  const { shown = [], textBefore = '' } = commit;
  // A message box alone is not enough, as it may hold a refusal in words that our lists lack.
  const message = goodNews(commit, values).find(
    ({ notice, score, again }) => score > 2 || (notice && !again && movedOn(commit)),
  );
  if (message?.notice) return [messagePredicate(message, commit, values)];

  // Require the value as a whole line or cell, since a refusal such as "Ann exists already" contains it too.
  const shownBack = longestOf(
    entered.filter(
      (value) => isTelling(value) && !textBefore.includes(value) && shown.some(({ text }) => text === value),
    ),
  );
  const back = shownBack === undefined ? [] : [{ text_is: literalPattern(shownBack) }];
  // On a record's own page, "Created by Ann" reads like success, but the new address is the better proof.
  const isPlain =
    message && (!movedOn(commit) || hasWord('successfully', message.text) || shown.length <= MOST_OFFERED);
  if (isPlain) return [messagePredicate(message, commit, values)];
  if (!movedOn(commit)) return back.length > 0 && !shown.some(({ notice }) => notice) ? back : undefined;
  const address = newAddress(commit, values);
  const { name, role } = { ...subjectOf(commit), ...subjectOf(commit)?.target };
  const isGone =
    commit.action === 'click' && name && !commit.view?.text.includes(name) && !shown.some(({ text }) => text === name);
  const signs = [
    ...(address ? [{ url_contains: address }] : []),
    ...(isGone && !address ? [{ role: role ?? subjectOf(commit)?.role, name, absent: true }] : []),
    // Expect the value only on the record's own page if possible: a list may have it on a later page.
    ...(/\d/.test(new URL(commit.ledTo ?? '', commit.url).pathname) || !(address ?? isGone) ? back : []),
  ];
  return signs.length > 0 ? signs : undefined;
}

/** The messages to offer the person when there is no sure proof. */
export function likelySigns(commit: DraftStep, values: string[]): string[] {
  const patterns = goodNews(commit, values).flatMap(({ text }) => patternOf(text, values) ?? []);
  return [...new Set(patterns)].slice(0, MOST_OFFERED);
}
