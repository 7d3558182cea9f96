// Pagination in URLs: whether a link leads to the next page of a list, to an earlier one, or holds a cursor.
import { isWord } from '../language/words.js';

export interface AddressStep {
  /** `far` is more than a page on. `unclear` differs in a number that may or may not be a page's. */
  leads: 'nowhere' | 'on' | 'far' | 'back' | 'cursor' | 'unclear' | 'elsewhere';
  /** The parameter that changes, and whether its name is one that programs give to a page, an offset or a cursor. */
  key?: string;
  isNamed?: boolean;
  /** The number that it counts to. */
  to?: number;
}

type KeyKind = 'page' | 'offset' | 'cursor' | 'after' | 'before';

/** Names in code, and so the same in every language. */
const KEY_KINDS: [KeyKind, RegExp][] = [
  ['page', /^(p|pg|pn)$|page(d|no|num|number|index|nr)?$/],
  ['offset', /(offset|skip|startwith|startat|startrow|startindex|limitstart)$/],
  ['after', /(after|next|nexttoken|continue|continuation)$/],
  ['before', /(before|prev|previous|until)$/],
  ['cursor', /(cursor|pagetoken|marker)$/],
];
const DATE = /^\d{4}-\d\d(-\d\d)?$/;

function kindOf(key: string): KeyKind | undefined {
  const plain = key.toLowerCase().replace(/[^\p{L}]/gu, '');
  if (plain.endsWith('perpage')) return undefined;
  return isWord('page', plain) ? 'page' : KEY_KINDS.find(([, pattern]) => pattern.test(plain))?.[0];
}

const numberIn = (value: string | undefined): number => (/^\d{1,9}$/.test(value ?? '') ? Number(value) : NaN);

const looksLikeToken = (value = ''): boolean => value.length >= 6 && /\d|[a-z][A-Z]/.test(value) && !DATE.test(value);

/** The parameters of an address and of the route in its fragment. The numbers in its path count among them. */
function partsOf(address: string): { path: string; values: Map<string, string> } {
  const url = new URL(address);
  const [route = '', routeQuery = ''] = /^#[^/!]*=/.test(url.hash) ? ['', url.hash.slice(1)] : url.hash.split('?');
  const values = new Map<string, string>();
  for (const [key, value] of [...url.searchParams, ...new URLSearchParams(routeQuery)])
    if (value) values.set(key, values.has(key) ? `${values.get(key)},${value}` : value);
  const path = (url.pathname + (route.includes('/') ? route : '')).replace(
    /(?:[-_/](page|p|seite|pagina))?[-_/]?(\d{1,6})(?=\/?$|\.\w+$)/,
    (_, word: string | undefined, digits: string) => {
      values.set(word ? '/page' : '/', digits);
      return '';
    },
  );
  return { path: url.origin + path.replace(/\/(index\.\w+)?$/, ''), values };
}

/** Where a change in a numeric parameter leads. `shown` is the number of records on this page. */
function counted(key: string, from: string | undefined, to: string | undefined, shown: number): AddressStep['leads'] {
  const kind = kindOf(key);
  const step = numberIn(to ?? '0') - numberIn(from ?? '0');
  if (step === 0) return 'nowhere';
  if (step < 0) return kind || to === undefined || step === -1 || -step >= shown ? 'back' : 'unclear';
  // A first page often goes without its number, which may be 0 or 1. An unknown name that is set to 1 is a switch.
  const steps = from === undefined ? [2, shown, shown + 1] : [1, shown];
  if (kind === 'page') return step <= (from === undefined ? 2 : 1) ? 'on' : 'far';
  if (kind === 'offset' || (steps.includes(step) && to !== '1')) return 'on';
  return to === '1' && key.length > 2 && from === undefined ? 'elsewhere' : 'unclear';
}

/** Every link beside a list is compared with the same address. */
let latest: { address: string; parts: ReturnType<typeof partsOf> } | undefined;

/** `edges` is the text of the page's first and last records, from which a cursor is often made. */
export function stepBetween(here: string, there: string, shown: number, edges = ''): AddressStep {
  if (latest?.address !== here) latest = { address: here, parts: partsOf(here) };
  const from = latest.parts;
  const to = partsOf(there);
  if (from.path !== to.path) return { leads: 'elsewhere' };
  const changed = [...new Set([...from.values.keys(), ...to.values.keys()])].filter(
    (key) => from.values.get(key) !== to.values.get(key),
  );
  const key = changed.find((one) => kindOf(one) && to.values.has(one)) ?? changed.find(kindOf) ?? changed[0];
  if (key === undefined) return { leads: 'nowhere' };
  const kind = kindOf(key);
  const was = from.values.get(key);
  const value = to.values.get(key);
  const step = { key, isNamed: kind !== undefined };
  const others = changed.filter((one) => one !== key && !kindOf(one));
  const isBackward = others.some((one) => kindOf(to.values.get(one) ?? '') === 'before');
  if (value !== undefined && (kind === 'before' || isBackward)) return { ...step, leads: 'back' };
  // A link to the next page may spell out defaults. One that sorts or filters starts again, with other values.
  const onlyAdds = others.every((one) => !from.values.has(one));
  const isNumeric = kind !== 'after' && kind !== 'cursor' && [was, value].every((one) => numberIn(one ?? '0') >= 0);
  if (isNumeric) {
    const leads = counted(key, was, value, shown);
    if (others.length === 0 || (kind && onlyAdds && leads === 'on' && value !== '1'))
      return { ...step, leads, to: numberIn(value ?? '0') };
    const isCounting = changed.some(
      (one) => numberIn(to.values.get(one)) === shown + numberIn(from.values.get(one) ?? '0'),
    );
    return { ...step, leads: !kind && isCounting ? 'unclear' : 'elsewhere' };
  }
  if (value === undefined && others.length > 0) return { ...step, leads: 'elsewhere' };
  if (value === undefined && kind) return { ...step, leads: 'back' };
  // A link that drops a plain text from the address clears a filter.
  if (value === undefined) return { ...step, leads: looksLikeToken(was) ? 'cursor' : 'elsewhere' };
  if (kind === 'after') return { ...step, leads: 'on' };
  const isToken = looksLikeToken(value) || edges.includes(value);
  if (kind === 'cursor' || kind === 'offset' || (isToken && others.length === 0)) return { ...step, leads: 'cursor' };
  return { ...step, leads: /\d/.test(value) && !DATE.test(value) && others.length === 0 ? 'unclear' : 'elsewhere' };
}

/** The names of the parameters by which an address asks for a later page. `also` is known to be one. */
function pagingKeys(address: string, also?: string): string[] {
  return [...partsOf(address).values].flatMap(([key, value]) => {
    const kind = kindOf(key);
    const isLater = kind === 'page' || kind === 'offset' ? numberIn(value) > 0 : kind === 'cursor';
    return isLater || key === also ? key : [];
  });
}

export const asksForPage = (address: string): boolean => pagingKeys(address).length > 0;

/** Whether an address names a page after the first. Without a pager, ?p=7 or /page/7 is as likely a record's id. */
export function namesLaterPage(address: string, hasPager: boolean): boolean {
  return [...partsOf(address).values].some(([key, value]) => {
    const kind = kindOf(key);
    if (kind === 'page') return numberIn(value) > 1 && (hasPager || !/^(\w|\/page)$/.test(key));
    // Some lists count their records from 1.
    return kind === 'offset' ? numberIn(value) > 1 : kind === 'cursor' && value.length > 2;
  });
}

/** The same address without its page, offset or cursor. Undefined if it has none. */
export function firstPageOf(address: string, also?: string): string | undefined {
  const keys = pagingKeys(address, also);
  const url = new URL(address);
  for (const key of keys) url.searchParams.delete(key);
  if (keys.includes('/page')) url.pathname = url.pathname.replace(/\/(page|seite|pagina)\/\d+(?=\/?$)/, '');
  return keys.length > 0 && url.href !== address ? url.href : undefined;
}
