// What a request's method and body say that it is for. Its address is never asked: a path is the site's own business.
import { createHash } from 'node:crypto';
import { isFields, leavesOf, parseJson, withPlainKeys, type Fields } from './json.js';

export type Intent =
  /** Its protocol says that it changes nothing. */
  | 'read'
  /** It calls a procedure that is named like a read. */
  | 'lookup'
  /** It asks for a page of a list, or holds nothing but search terms. */
  | 'query'
  /** It has the form of a known analytics or error report. */
  | 'report'
  /** Its protocol says that it changes something. */
  | 'change'
  | 'unknown';

export interface Payload {
  intent: Intent;
  /** Tells apart the calls that go to one address: a procedure's name, or else the names of the fields. */
  operation: string;
  /** Its top level, by plain keys. */
  fields: Fields;
  /** The values in it, decoded. */
  values: string[];
  fingerprint: string;
}

const set = (names: string): ReadonlySet<string> => new Set(names.split(' '));

/** https://www.iana.org/assignments/http-methods */
export const SAFE_METHODS = set('GET HEAD OPTIONS PROPFIND QUERY REPORT SEARCH');

// Parts of identifiers in programs, which are English in every country.
const READ_VERBS = set('get read search list find fetch query count load lookup onchange autocomplete poll');
const WRITE_VERBS = set(
  'create write save set add new insert update edit delete remove unlink mark post put send submit store and or next lock',
);
const PROCEDURE_KEYS = ['method', 'methodname', 'operationname', 'action', 'cmd'];
const SEARCH_KEYS = set(
  'q query search searchtext searchterm term keyword keywords filter filters where sort page cursor',
);
/** Where a page of a list starts, and how long it is. */
const PAGE_STARTS = set('page pageno pagenum pagenumber pageindex current offset skip startrow draw');
const PAGE_SIZES = set('size pagesize perpage limit rows take endrow length');
/** The fields that each of these always has: Segment, PostHog, Amplitude, Matomo, Sentry, OpenTelemetry and others. */
const REPORT_FORMS = [
  'anonymousid messageid',
  'writekey sentat',
  'apikey batch',
  'apikey events',
  'distinctid event',
  'idsite rec',
  'v tid cid',
  'n u d',
  'ikey time data',
  'sentat sdk',
  'eventid sentat',
  'resourcespans',
  'resourcemetrics',
  'resourcelogs',
  'notifier events',
  'cspreport',
].map((form) => form.split(' '));

function multipartEntries(body: string, boundary: string): [string, string][] {
  return body.split(`--${boundary}`).flatMap((part): [string, string][] => {
    const [, name, value = ''] = /; name="([^"]*)"[^]*?\r\n\r\n([^]*)\r\n$/.exec(part) ?? [];
    return name === undefined ? [] : [[name, /; filename="([^"]*)"/.exec(part)?.[1] ?? value]];
  });
}

function fieldsFrom(entries: Iterable<[string, string]>): Fields {
  const values = new Map<string, string[]>();
  for (const [name, value] of entries) values.set(name, [...(values.get(name) ?? []), value]);
  return Object.fromEntries([...values].map(([name, all]) => [name, all.length === 1 ? all[0] : all]));
}

/** JSON, whatever type it is sent as, the first line of several in JSON, a form, or XML-RPC's method. */
function decode(body: string, contentType: string, boundary: string | undefined): unknown {
  if (boundary) return fieldsFrom(multipartEntries(body, boundary));
  const json = parseJson(body) ?? parseJson(body.split('\n', 1)[0] ?? '');
  if (json !== undefined) return json;
  if (body.startsWith('<')) return { methodName: /<methodName>([^<]+)/.exec(body)?.[1], body };
  const isForm = contentType.includes('urlencoded') || /^[\w.%[\]-]+=/.test(body);
  return isForm ? fieldsFrom(new URLSearchParams(body)) : body;
}

/** https://spec.graphql.org/October2021/#sec-Language.Operations */
function graphqlIntent({ query }: Fields): Intent | undefined {
  if (typeof query !== 'string') return undefined;
  const document = query.replace(/"(?:[^"\\]|\\.)*"|#.*/g, '');
  if (!/^\s*((query|mutation|subscription|fragment)\b[^{]*)?\{[^]*\}\s*$/.test(document)) return undefined;
  return /(^|\})\s*mutation\b[^{}]*\{/.test(document) ? 'change' : 'read';
}

/** Odoo names the procedure among the parameters of one that is always `call`. */
function procedureOf(fields: Fields): string | undefined {
  const names = [isFields(fields.params) && fields.params.method, ...PROCEDURE_KEYS.map((key) => fields[key])];
  return names.find((name): name is string => typeof name === 'string' && /^[\w.:/-]{1,120}$/.test(name));
}

function isNamedLikeRead(procedure: string): boolean {
  const name = (procedure.split(/[.:/]/).at(-1) ?? '').replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();
  const parts = name.replace(/^web_/, '').replace('on_change', 'onchange').split(/[_-]/);
  const [first = '', last = ''] = [parts[0], parts.at(-1)];
  // What follows `onchange` is a field's name. At the end, `list` and `count` are as often nouns.
  if (first === 'onchange') return true;
  const hasReadVerb = READ_VERBS.has(first) || ['get', 'search', 'query'].includes(last);
  return hasReadVerb && !parts.some((part) => WRITE_VERBS.has(part));
}

function intentOfCall(fields: Fields): Intent {
  const keys = Object.keys(fields);
  const all = isFields(fields.properties) ? { ...withPlainKeys(fields.properties), ...fields } : fields;
  if (REPORT_FORMS.some((form) => form.every((key) => key in all))) return 'report';
  const byGraphql = graphqlIntent(fields);
  if (byGraphql) return byGraphql;
  const procedure = procedureOf(fields);
  if (procedure !== undefined && isNamedLikeRead(procedure)) return 'lookup';
  // The commands of ASP.NET's GridView, which posts the whole form to turn a page.
  if (typeof fields.eventargument === 'string' && /^(Page|Sort)\$/.test(fields.eventargument)) return 'lookup';
  const isPaged = keys.some((key) => PAGE_STARTS.has(key)) && keys.some((key) => PAGE_SIZES.has(key));
  return isPaged || (keys.length > 0 && keys.every((key) => SEARCH_KEYS.has(key))) ? 'query' : 'unknown';
}

/** A batch is what all of its calls are, or else may be anything. */
function intentOf(method: string, calls: Fields[]): Intent {
  if (SAFE_METHODS.has(method)) return 'read';
  const intents = new Set(calls.map(intentOfCall));
  if (method !== 'POST' || intents.has('change')) return 'change';
  const [only = 'unknown'] = intents;
  return intents.size === 1 ? only : 'unknown';
}

export function payloadOf(method: string, url: string, body = '', contentType = ''): Payload {
  const boundary = /boundary="?([^";]+)/i.exec(contentType)?.[1];
  const decoded = decode(body, contentType, boundary);
  const calls = [decoded].flat().filter(isFields).map(withPlainKeys);
  const [fields = {}] = calls;
  // A boundary, and a remote call's number, differ between two sendings of one write.
  const isNumbered = isFields(decoded) && 'method' in decoded && 'params' in decoded;
  const content = isNumbered ? JSON.stringify({ ...decoded, id: 0 }) : boundary ? body.replaceAll(boundary, '') : body;
  return {
    intent: intentOf(method, calls),
    operation: procedureOf(fields) ?? graphqlIntent(fields) ?? Object.keys(fields).sort().join().slice(0, 200),
    fields,
    values: leavesOf(decoded),
    fingerprint: createHash('sha256').update(`${method} ${url}\n${content}`).digest('hex').slice(0, 16),
  };
}
