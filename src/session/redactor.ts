import { escapeHtml, escapeRegExp, mapStrings } from '../contract/text.js';

/** Keys whose values are Sidehand's own words, the caller's labels or a picture, and never a page's text. */
const OWN_KEYS =
  /^(status|effect|route|mode|code|tool|secret|session|role|actions|frame|visibility|kind|state|format|data|mime_type|sha256|continuation|id|\w*ref|\w+_(id|token|at))$/;
/** Keys whose values are our own lines, with the page's text in quotes. */
const COMPOSED_KEYS = new Set(['outline', 'tree_markdown', 'hint']);
const QUOTATION = /"(?:[^"\\\n]|\\.)*"/g;
const REF = /\bp\d{6,}:\d+\b/g;

/** A secret shorter than this occurs in other words by chance, so it counts only as a word by itself. */
const DISTINCTIVE_LENGTH = 6;
/** Where text was cut short, this many characters from a secret's start count as the secret. */
const PIECE_LENGTH = 4;
const LONGEST_PATTERN = 200;
const WORD_CHARACTER = /[\p{Script=Latin}\p{N}]/u;
const ENTITIES: Record<string, string> = {
  '&': 'amp',
  '<': 'lt',
  '>': 'gt',
  '"': 'quot',
  "'": 'apos',
  '\u00a0': 'nbsp',
};
/** What a page puts into a long word so that it can break. */
const INVISIBLE = '[\\u00ad\\u200b-\\u200d\\u2060]*';
/** A tag of a static copy, which escapes the brackets in text and attributes. */
const TAG = /<[^<>]*>/g;

type Span = [start: number, end: number];
type Found = { start: number; end: number; label: string };

const anyCase = (hex: string): string => hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);

/** A character reference. In a frame's `srcdoc` its own ampersand is escaped, once for each frame around it. */
function references(unit: string): string {
  const code = unit.codePointAt(0) ?? 0;
  const names = [`#0*${code}`, `#[xX]0*${anyCase(code.toString(16))}`, ENTITIES[unit] ?? []].flat().join('|');
  return `&(?:amp;|#38;)*(?:${names});`;
}

/** One character, or a run of white space, as it stands in plain text, a URL, JSON, CSS, Markdown or HTML. */
function spellings(unit: string): string {
  if (/^\s/.test(unit))
    return `(?:\\s|\\+|%20|%2520|%2B|%0A|%0D|%09|%C2%A0|\\\\[nrt]|${references(' ')}|${references('\u00a0')})+`;
  const percent = anyCase(Buffer.from(unit).toString('hex').replace(/../g, '%$&'));
  const inScript = unit.split('').map((half) => `\\\\+u${anyCase(half.charCodeAt(0).toString(16).padStart(4, '0'))}`);
  const inStyle = `\\\\+x?0*${anyCase((unit.codePointAt(0) ?? 0).toString(16))} ?`;
  const encoded = [percent.replaceAll('%', '%(?:25)*'), references(unit), inScript.join(''), inStyle].join('|');
  const forms = [...new Set([unit, unit.normalize('NFD')])].map(escapeRegExp).join('|');
  return `(?:${encoded}|${/\w/.test(unit) && unit !== '_' ? '' : '\\\\{0,3}'}(?:${forms}))`;
}

/** Finds one secret in text, however it was quoted or cut. */
class Finder {
  private readonly isShort: boolean;
  private readonly units: RegExp[];
  private readonly opening: RegExp;
  /** The whole secret as one pattern, which can backtrack. That is needed if the secret itself holds, say, `%25`. */
  private readonly entire: RegExp | undefined;

  /** A one-time code's digits may occur in other numbers, so it matches only whole and as a word by itself. */
  constructor(
    private readonly value: string,
    private readonly isCode = false,
  ) {
    this.isShort = isCode || value.length < DISTINCTIVE_LENGTH;
    // A page's style can change the letter case of what it shows.
    const flags = this.isShort ? 'u' : 'iu';
    const sources = (value.match(/\s+|./gsu) ?? []).map(
      (unit, index) => (index > 0 ? INVISIBLE : '') + spellings(unit),
    );
    this.units = sources.map((source) => new RegExp(source, `y${flags}`));
    this.entire =
      /[%&\\]/.test(value) && sources.length <= LONGEST_PATTERN ? new RegExp(sources.join(''), `y${flags}`) : undefined;
    this.opening = new RegExp(sources.slice(0, PIECE_LENGTH).join(''), `g${flags}`);
  }

  /** `cutAtEnds` is for text that may begin or end in the middle of the secret with nothing to mark it. */
  spansIn(text: string, cutAtEnds: boolean): Span[] {
    const spans: Span[] = [];
    this.opening.lastIndex = 0;
    for (let found = this.opening.exec(text); found; found = this.opening.exec(text)) {
      const { end, whole } = this.follow(text, found.index);
      const isCut = text.startsWith('…', end) || text.startsWith('...', end) || (cutAtEnds && end === text.length);
      const counts = (whole || (isCut && !this.isCode)) && (!this.isShort || this.standsAlone(text, found.index, end));
      if (counts) spans.push([found.index, end]);
      this.opening.lastIndex = counts ? end : found.index + String.fromCodePoint(found[0].codePointAt(0) ?? 0).length;
    }
    if (this.isCode) return spans;
    const resumptions = [...text.matchAll(/…/g)].map(({ index }) => index + 1);
    return [...spans, ...[...resumptions, ...(cutAtEnds ? [0] : [])].flatMap((start) => this.tailAt(text, start))];
  }

  private follow(text: string, start: number): { end: number; whole: boolean } {
    if (this.entire) this.entire.lastIndex = start;
    if (this.entire?.test(text)) return { end: this.entire.lastIndex, whole: true };
    let end = start;
    for (const unit of this.units) {
      unit.lastIndex = end;
      if (!unit.test(text)) return { end, whole: false };
      end = unit.lastIndex;
    }
    return { end, whole: true };
  }

  private tailAt(text: string, start: number): Span[] {
    for (let length = this.value.length - 1; length >= DISTINCTIVE_LENGTH; length--) {
      if (text.startsWith(this.value.slice(-length), start)) return [[start, start + length]];
    }
    return [];
  }

  private standsAlone(text: string, start: number, end: number): boolean {
    const afterEscape = /(\\[nrt]|%[\dA-F]{2})$/.test(text.slice(Math.max(0, start - 3), start));
    return (afterEscape || !WORD_CHARACTER.test(text.charAt(start - 1))) && !WORD_CHARACTER.test(text.charAt(end));
  }
}

function replaceSpans(text: string, spans: Found[]): string {
  let redacted = '';
  let done = 0;
  for (const { start, end, label } of spans) {
    if (end <= done) continue;
    redacted += text.slice(done, Math.max(done, start)) + label;
    done = end;
  }
  return redacted + text.slice(done);
}

const unescapeHtml = (text: string): string =>
  text.replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)));

/** Takes secrets out of results, and leaves the keys, handles and fixed words that callers depend on. */
export class Redactor {
  private readonly secrets: { label: string; finder: Finder }[];

  constructor(secrets: { name: string; value: string; isCode?: boolean }[]) {
    this.secrets = secrets
      .filter(({ value }) => value.trim() !== '')
      .map(({ name, value, isCode }) => ({ label: `[secret:${name}]`, finder: new Finder(value.trim(), isCode) }));
  }

  redact<T>(data: T): T {
    if (this.secrets.length === 0) return data;
    return mapStrings(data, (text, key) => {
      if (OWN_KEYS.test(key)) return text;
      if (!COMPOSED_KEYS.has(key)) return this.redactText(text, key === 'value' || key === 'text');
      return text.replace(
        QUOTATION,
        (quotation, at: number) => `"${this.redactText(quotation.slice(1, -1), text.endsWith('value=', at))}"`,
      );
    });
  }

  /** A static copy of a page, where a secret may also run across tags, as the matches of a search do. */
  redactCopy(html: string): string {
    if (this.secrets.length === 0) return html;
    const framed = (attribute: string, escaped: string): string => {
      const inner = unescapeHtml(escaped);
      const redacted = this.redactCopy(inner);
      return redacted === inner ? attribute : ` srcdoc="${escapeHtml(redacted)}"`;
    };
    const whole = this.redactText(html.replace(/ srcdoc="([^"]*)"/g, framed), false);
    const texts = whole.split(TAG);
    const spans = this.spansIn(texts.join(''), false);
    if (spans.length === 0) return whole;
    const tags = whole.match(TAG) ?? [];
    let offset = 0;
    const redacted = texts.map((text, index) => {
      const from = offset;
      offset += text.length;
      const own = spans
        .filter(({ start, end }) => start < offset && end > from)
        .map(({ start, end, label }) => ({ start: start - from, end: end - from, label: start < from ? '' : label }));
      return replaceSpans(text, own) + (tags[index] ?? '');
    });
    return redacted.join('');
  }

  redactText(text: string, cutAtEnds: boolean): string {
    return replaceSpans(text, this.spansIn(text, cutAtEnds));
  }

  private spansIn(text: string, cutAtEnds: boolean): Found[] {
    const found = this.secrets
      .flatMap(({ label, finder }) => finder.spansIn(text, cutAtEnds).map(([start, end]) => ({ start, end, label })))
      .sort((a, b) => a.start - b.start || b.end - a.end);
    if (found.length === 0) return found;
    const refs = [...text.matchAll(REF)].map(({ 0: ref, index }): Span => [index, index + ref.length]);
    return found.filter(({ start, end }) => !refs.some(([from, to]) => from <= start && end <= to));
  }
}
