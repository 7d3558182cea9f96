// Which addresses a flow can open again for another row.
import { literalPattern } from '../../../contract/whole-text.js';
import { entriesOf, type DraftStep } from '../step.js';

const withoutOrigin = (url: string): string => url.replace(/^\w+:\/\/[^/]*/, '');
const pathOf = (url: string): string[] =>
  withoutOrigin(url)
    .replace(/\?[^#]*/g, '')
    .split(/[/#!]/);
const queryOf = (url: string): [string, string][] => [...new URLSearchParams(/\?([^#]*)/.exec(url)?.[1])];

/** The address that a step led to, without an anchor or a flash message in its query. */
export function plainAddress({ view, shown = [] }: DraftStep): string {
  const isMessage = (pair: string): boolean => {
    const [[, value] = ['', '']] = new URLSearchParams(pair);
    return /\s/.test(value.trim()) && shown.some(({ text, notice }) => notice && value.includes(text));
  };
  const withoutMessages = (query: string): string =>
    query
      .split('&')
      .filter((pair) => !isMessage(pair))
      .join('&');
  return (view?.url ?? '')
    .replace(/#(?![!/]).*/, '')
    .replace(/(?<=\?)[^#]*/, withoutMessages)
    .replace(/\?$/, '');
}

/** Whether loading the address that the step led to shows the same page again. `before` are the steps before it. */
export function isReloadable(step: DraftStep, before: DraftStep[]): boolean {
  const { view, ledTo, writes = [] } = step;
  if (!view || (!ledTo && step.action !== 'navigate')) return false;
  if (view.url === step.url && writes.length === 0 && step.action !== 'navigate') return false;
  if (writes.some(({ url, redirected }) => !redirected && view.url.startsWith(url))) return false;
  const onItsPage = before.slice(before.findLastIndex((one) => one.ledTo ?? one.action === 'navigate') + 1);
  const inUrl = [...queryOf(view.url).map(([, value]) => value), ...pathOf(view.url).map(decoded)]
    .join('\n')
    .toLowerCase();
  // A search's terms must be in the address. The values of a form that saved and redirected need not be.
  const sought = writes.some(({ redirected }) => redirected) ? [] : entriesOf([...onItsPage, step]);
  return sought.every(
    ({ kind, values, spellings = [] }) =>
      kind === 'checkbox' || [...values, ...spellings].some((text) => inUrl.includes(text.toLowerCase())),
  );
}

function decoded(piece: string): string {
  return new URLSearchParams(`piece=${piece}`).get('piece') ?? piece;
}

export interface OwnPart {
  /** The pattern for a `read` step's `url`. */
  pattern: string;
  value: string;
  /** The address with `placeholder` for that part. */
  with(placeholder: string): string;
}

/**
 * The parts of an address that are particular to this record, such as its id. `common` are addresses that every row
 * visits. In a list's query only ids count, as other numbers are page sizes or filters.
 */
export function ownParts(url: string, common: string[], isList: boolean): OwnPart[] {
  const known = new Set(common.flatMap(pathOf));
  const words = common.map(withoutOrigin).join(' ');
  const isOwn = (piece: string): boolean => /\d/.test(piece.replace(/\{\{.*?\}\}|%[\dA-F]{2}/gi, ''));
  const start = url.length - withoutOrigin(url).length;
  const pieces = [...url.matchAll(/(?<=[/#!])[^/?&#]+|(?<=[?&]([^=&#]*)=)[^&#]+/g)].filter(
    ({ index }) => index > start,
  );
  const own = pieces.filter(([piece, key]) => {
    if (!isOwn(piece)) return false;
    if (key === undefined) return !known.has(piece);
    const isCommon = common.flatMap(queryOf).some((pair) => pair.join('=') === `${key}=${piece}`);
    return !isCommon && (!isList || /id$/i.test(key));
  });
  const inPath = own.filter(([, key]) => key === undefined);
  return (inPath.length > 0 ? inPath : own).map(({ 0: piece, 1: key, index }) => {
    const [, word = ''] = /^(\p{L}+[-_]?)\d+$/u.exec(piece) ?? [];
    const at = index + (words.includes(word) ? word.length : 0);
    const before = key === undefined ? withoutOrigin(url.slice(0, at)) : `${key}=${url.slice(index, at)}`;
    return {
      pattern: `${literalPattern(before)}*`,
      value: decoded(url.slice(at, index + piece.length)),
      with: (placeholder) => url.slice(0, at) + placeholder + url.slice(index + piece.length),
    };
  });
}
