// What the body of an answer says: that the request was turned down, in one of the known forms, and in which words.
import { decodeHTML } from 'entities/decode';
import { foldSpace } from '../../contract/text.js';
import { hasWord } from '../../language/words.js';
import type { Headers, Response } from '../protocol/network.js';
import { isFields, leavesOf, parseJson, withPlainKeys, type Fields } from './json.js';

const SUCCESS_FLAGS = ['success', 'ok', 'issuccess', 'succeeded'];
const ERROR_KEYS = ['errors', 'error', 'usererrors', 'exception', 'exc'];
/** Zero is the only success in these. */
const ERROR_CODES = ['errcode', 'errorcode', 'errno'];
const CODES = ['code', 'status', 'statuscode', 'result'];
const FAILING_STATES = new Set(['error', 'err', 'fail', 'failed', 'failure', 'ko', 'nok', 'invalid', 'denied']);
const NO_ERRORS = new Set(['', '0', 'ok', 'no', 'none', 'null', 'false', 'success']);
const MESSAGE_KEYS = ['message', 'msg', 'errmsg', 'errormessage', 'errordescription', 'detail', 'info', 'reason'];
/** Where JSON-RPC and ASP.NET put what a procedure returned. */
const WRAPPERS = ['result', 'd'];
/** SOAP, XML-RPC, JSF and ASP.NET's UpdatePanel. Each captures the server's words. */
const FAULTS = [
  /^\s*<[^]{0,2000}?<(?:\w+:)?Fault[\s>][^]*?<(?:faultstring|\w+:Text)[^>]*>([^<]*)/,
  /<methodResponse>\s*<fault>[^]*?<string>([^<]*)/,
  /<partial-response[^>]*>\s*<error>[^]*?<error-message>(?:<!\[CDATA\[)?([^<\]]*)/,
  /^\d+\|error\|\d+\|([^|]*)/,
];

function isError(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).some(isError);
  return typeof value === 'string' ? !NO_ERRORS.has(value.toLowerCase()) : Boolean(value);
}

function numberIn(value: unknown): number | undefined {
  const isNumeric = typeof value === 'number' || (typeof value === 'string' && /^-?\d+$/.test(value));
  return isNumeric ? Number(value) : undefined;
}

function isFailingCode(key: string, fields: Fields): boolean {
  const value = fields[key];
  const code = numberIn(value);
  if (value === false) return key === 'status';
  if (code === undefined) return typeof value === 'string' && FAILING_STATES.has(value.toLowerCase());
  // A number in `result` is as often the id of what was made.
  if (key === 'result' || (code >= 200 && code < 300)) return false;
  if (code < 0 || (code >= 400 && code < 600)) return true;
  // Sites disagree on whether 0 or 1 is success, and some have a round number for it, such as 10000.
  const message = MESSAGE_KEYS.flatMap((name) => leavesOf(fields[name])).join(' ');
  if (hasWord('refusal', message)) return true;
  if (/^[012]0*$/.test(String(code)) || hasWord('success', message)) return false;
  return key === 'code' && message !== '' && !isError(fields.data);
}

/** `asked`: the request's fields. A record that is sent back may have a code, a status or an error of its own. */
function refusalIn(value: unknown, asked: Fields): Fields | undefined {
  if (!isFields(value)) return undefined;
  const given = withPlainKeys(value);
  const fields = Object.fromEntries(
    Object.entries(given).filter(
      ([key, one]) => typeof one === 'object' || leavesOf(asked[key])[0] !== leavesOf(one)[0] || !(key in asked),
    ),
  );
  const flag = SUCCESS_FLAGS.map((key) => fields[key]).find((one) => one !== undefined);
  if (flag === false || flag === 0 || flag === 'false') return fields;
  const isRemoteCall = 'jsonrpc' in given || 'params' in asked;
  const hasMessage = MESSAGE_KEYS.some((key) => key in fields);
  const isRecord = Boolean(given.id) && !isRemoteCall;
  const errors = ERROR_KEYS.some((key) => isError(fields[key]));
  if (errors && flag !== true && (!isRecord || hasMessage || Object.keys(given).length === 2)) return fields;
  if (flag === undefined && (!isRecord || hasMessage)) {
    if (ERROR_CODES.some((key) => isError(numberIn(fields[key]) ?? fields[key]) && numberIn(fields[key]) !== 200))
      return fields;
    if (CODES.some((key) => isFailingCode(key, fields))) return fields;
  }
  const returned = WRAPPERS.map((key) => fields[key]).map((one) => (typeof one === 'string' ? parseJson(one) : one));
  // GraphQL's mutations report what a person got wrong in their own results.
  const mutated = 'query' in asked && isFields(fields.data) ? Object.values(fields.data) : [];
  return [...returned, ...mutated].map((inner) => refusalIn(inner, {})).find(Boolean);
}

/** The sentence that is meant for a person, if there is a field for it, or else all that is said. */
function wordsIn(value: unknown): string {
  if (Array.isArray(value)) return value.map(wordsIn).filter(Boolean).join('; ');
  if (!isFields(value)) return typeof value === 'string' ? value : '';
  const fields = withPlainKeys(value);
  // Odoo's outer message is always the same.
  const inner = isFields(fields.data) ? fields.data.message : undefined;
  const message = [inner, ...[...MESSAGE_KEYS, 'title'].map((key) => fields[key])].map(wordsIn).find(Boolean);
  const details = ERROR_KEYS.map((key) => wordsIn(fields[key])).find(Boolean);
  if (message ?? details) return [...new Set([message, details])].filter(Boolean).join(' ');
  return Object.entries(value)
    .flatMap(([key, one]) => (wordsIn(one) ? `${key}: ${wordsIn(one)}` : []))
    .join('; ');
}

function textOfMarkup(markup: string): string {
  const shown = markup.replace(/<(script|style|svg|nav|header|title)\b[^]*?<\/\1\s*>|<!--[^]*?-->/gi, ' ');
  const start = [/<[^<>]+role=["']?alert/i, /<main\b/i].map((mark) => shown.search(mark)).find((at) => at >= 0);
  return decodeHTML(shown.slice(start).replace(/<[^<>]*>/g, ' '));
}

/** The server's own words in the body of a refusal. */
export function messageIn(body: string): string {
  const json = parseJson(body);
  if (json !== undefined) return foldSpace(wordsIn(json));
  return foldSpace(/^\s*</.test(body) ? textOfMarkup(body) : body);
}

/** Undefined unless the body is a refusal. Then its words, which may be none. */
export function refusalInBody(body: string, asked: Fields): string | undefined {
  const json = parseJson(body);
  if (json === undefined) {
    const fault = FAULTS.map((form) => form.exec(body)?.[1]).find((words) => words !== undefined);
    return fault && foldSpace(decodeHTML(fault));
  }
  const refusal = [json]
    .flat()
    .map((one) => refusalIn(one, asked))
    .find(Boolean);
  return refusal && foldSpace(wordsIn(refusal));
}

/** Whether it is a list of results, alone or in an envelope. */
export function holdsList(body: string): boolean {
  const isList = (value: unknown, depth: number): boolean => {
    if (!isFields(value)) return Array.isArray(value);
    const inner = Object.entries(withPlainKeys(value)).filter(([key]) => !ERROR_KEYS.includes(key));
    return depth > 0 && !('id' in value) && inner.some(([, one]) => isList(one, depth - 1));
  };
  return isList(parseJson(body), 2);
}

/** https://www.rfc-editor.org/rfc/rfc9110#field.retry-after. A date is measured by the server's own clock. */
export function retryAfterMs({ 'retry-after': after, date }: Headers): number | undefined {
  if (after === undefined) return undefined;
  const now = Date.parse(date ?? '') || Date.now();
  const ms = /^\s*\d+(\.\d+)?\s*$/.test(after) ? Number(after) * 1000 : Date.parse(after) - now;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** Of a body that is still coming in. Undefined where nothing tells. */
export function isWholeBody(text: string, { headers, mimeType }: Response): boolean | undefined {
  const length = headers['content-encoding'] ? undefined : headers['content-length'];
  if (length !== undefined) return Buffer.byteLength(text) >= Number(length);
  if (text === '') return false;
  return mimeType.endsWith('json') || /^\s*[{[]/.test(text) ? parseJson(text) !== undefined : undefined;
}
