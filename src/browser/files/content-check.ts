// Checks that a download is what its name says. After a session has expired, a link may lead to a sign-in page, an error
// or an empty response, which the browser saves under the file's name.
import { createReadStream } from 'node:fs';
import { STATUS_CODES } from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { cut, quote } from '../../contract/text.js';
import { hasWord } from '../../language/words.js';
import { messageIn, refusalInBody } from '../requests/answer.js';
import { parseJson } from '../requests/json.js';
import type { Failure } from './download-failure.js';

/** `office`: the old formats, which systems also export as HTML, XML or text. */
type Format = 'pdf' | 'archive' | 'picture' | 'office' | 'table' | 'json' | 'xml' | 'page' | 'text';

const EXTENSIONS: Record<Format, string> = {
  pdf: 'pdf',
  archive: 'zip gz tgz 7z rar xlsx xlsm docx pptx odt ods odp epub',
  picture: 'png jpg jpeg gif webp tif tiff bmp heic avif',
  office: 'xls doc rtf',
  table: 'csv tsv',
  json: 'json',
  xml: 'xml svg',
  page: 'html htm xhtml',
  text: 'txt log md',
};
/** https://mimesniff.spec.whatwg.org/#matching-a-mime-type-pattern */
const SIGNATURES: [Format, starts: string[]][] = [
  ['pdf', ['%PDF-']],
  ['archive', ['PK\x03\x04', '\x1f\x8b\x08']],
  ['picture', ['\x89PNG', '\xff\xd8\xff', 'GIF87a', 'GIF89a']],
];
const BINARY = new Set<Format | undefined>(['pdf', 'archive', 'picture']);
const NOUNS: Partial<Record<Format, string>> = { pdf: 'a PDF', archive: 'an archive', picture: 'a picture' };
const PROLOGUE = /^(\s|<\?xml[^>]*>|<!--[^]*?-->)*/;
const HTML_START = /^<(!doctype html|html|head|title|body|script|meta|link|style|form|div|h1|p|br|b|center|pre)[\s>/]/i;
const HTTP_REASONS = Object.entries(STATUS_CODES).flatMap(([status, reason]) =>
  Number(status) >= 400 ? [reason] : [],
);
const HTTP_ERROR = new RegExp(`^(\\d{3}\\W*)?(${HTTP_REASONS.join('|')})\\b`, 'i');
const HEAD_BYTES = 256 * 1024;
/** A longer text is content, whatever words it has. */
const MESSAGE_CHARS = 300;
const SIGN_IN_HINT = 'Check that the session is still signed in, and what the link leads to.';

function formatOf(name: string): Format | undefined {
  const extension = path.extname(name).slice(1).toLowerCase();
  return (Object.keys(EXTENSIONS) as Format[]).find((format) => EXTENSIONS[format].split(' ').includes(extension));
}

function pageInstead(html: string, format: Format | undefined, isNamedByCaller: boolean): string | undefined {
  if (format === 'page' && isNamedByCaller) return undefined;
  if (/<input\b[^<>]*\btype\s*=\s*["']?password/i.test(html)) return 'a web page that asks for a sign-in';
  if (format === undefined || format === 'page' || format === 'text') return undefined;
  const isExport = format === 'office' && /<table\b|urn:schemas-microsoft-com|<p\b[^]*<p\b/i.test(html);
  return isExport ? undefined : 'a web page';
}

function errorInstead(text: string, format: Format | undefined): string | undefined {
  if (format === undefined || format === 'text' || format === 'page') return undefined;
  const isShort = text.length <= MESSAGE_CHARS;
  const isJson = /^[{[]/.test(text) && parseJson(text) !== undefined;
  // A JSON array holds records, any of which may have a field called "error".
  const isRefusal =
    isJson && text.startsWith('{') && text.length <= 10 * MESSAGE_CHARS && refusalInBody(text, {}) !== undefined;
  const isMarkup = /^<[a-z!][^<>\n]*>/i.test(text);
  const isLine = isShort && !isJson && !isMarkup && !(format === 'table' && /[,;\t\n]/.test(text));
  const soundsLikeError = isLine && (hasWord('refusal', text) || hasWord('signIn', text) || HTTP_ERROR.test(text));
  const isWrong =
    isRefusal ||
    soundsLikeError ||
    (isJson && format !== 'json') ||
    (isMarkup && format !== 'xml' && format !== 'office' && !/^<svg\b/.test(text)) ||
    /^<Error>/.test(text);
  return isWrong ? `the message ${quote(cut(messageIn(text) || text, 120))}` : undefined;
}

function whatInstead(head: Buffer, format: Format | undefined, isNamedByCaller: boolean): string | undefined {
  const start = head.toString('latin1', 0, 1024);
  const [signed] = SIGNATURES.find(([, starts]) => starts.some((one) => start.startsWith(one))) ?? [];
  if (signed) return signed !== format && (BINARY.has(format) || format === 'table') ? NOUNS[signed] : undefined;
  // PDF readers accept a few lines before the header, where servers leave their warnings.
  if (format === 'pdf' && start.includes('%PDF-')) return undefined;
  const text = head.toString().replace(PROLOGUE, '').trimEnd();
  if (text === '' && head.length < HEAD_BYTES) return format === undefined || format === 'text' ? undefined : 'nothing';
  if (HTML_START.test(text) && !(format === 'xml' && !/^<(!doctype html|html|script)/i.test(text)))
    return pageInstead(text, format, isNamedByCaller);
  return errorInstead(text, format);
}

/** Judges by the caller's name for the file if that has a known extension, and else by the site's. */
export async function whyNotAsNamed(file: string, suggested: string, given = ''): Promise<Failure | undefined> {
  const head = await buffer(createReadStream(file, { end: HEAD_BYTES - 1 }));
  const name = formatOf(given) ? given : suggested;
  const instead = whatInstead(head, formatOf(name), name === given);
  return instead ? { message: `The site sent ${instead} in place of ${quote(name)}.`, hint: SIGN_IN_HINT } : undefined;
}
