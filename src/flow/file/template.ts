import { invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { requirePattern } from './formats.js';

/** `{{name}}`, `{{name | split}}`, `{{name | text}}`, or `{{name | format}}` with a spreadsheet's date or number format. */
export interface Placeholder {
  name: string;
  format?: string;
}
export type Lookup = (placeholder: Placeholder) => string;

export const BUILT_IN_NAMES = ['$row', '$today', '$line', '$ext'];

const LITERAL_BRACES = '{{"{{"}}';

/** Text that a flow reads as itself. */
export function literal(text: string): string {
  return text.replaceAll('{{', LITERAL_BRACES);
}

/** Whether it is a spreadsheet's format, and not one of ours. */
export function isPattern(format?: string): format is string {
  return format !== undefined && format !== 'split' && format !== 'text';
}

function parse(template: string): (string | Placeholder)[] {
  return template.split(/(\{\{"\{\{"\}\}|\{\{[^{}]*\}\})/).map((part, index) => {
    if (part === LITERAL_BRACES) return '{{';
    if (index % 2 === 0) {
      if (part.includes('{{')) throw invalidArguments(`${quote(template)} has a {{ with no }} to close it.`);
      return part;
    }
    const [name, format] = part
      .slice(2, -2)
      .split('|')
      .map((piece) => piece.trim());
    if (!name) throw invalidArguments(`${part} names no column.`);
    if (isPattern(format)) requirePattern(format);
    return { name, format };
  });
}

export function placeholdersOf(template: string): Placeholder[] {
  return parse(template).filter((part) => typeof part !== 'string');
}

/** The placeholder, if the template is nothing else. */
export function solePlaceholder(template: string): Placeholder | undefined {
  const [only, ...others] = parse(template).filter((part) => part !== '');
  return typeof only === 'object' && others.length === 0 ? only : undefined;
}

/** What the flow's author wrote before the first value. */
export function fixedStart(template: string): string {
  const parts = parse(template);
  const firstValue = parts.findIndex((part) => typeof part !== 'string');
  return parts
    .slice(0, firstValue < 0 ? undefined : firstValue)
    .filter((part) => typeof part === 'string')
    .join('');
}

/** One pass, so a value that looks like a template stays as it is. */
export function render(template: string, lookup: Lookup): string {
  if (!template.includes('{{')) return template;
  return parse(template)
    .map((part) => (typeof part === 'string' ? part : lookup(part)))
    .join('');
}

/** Each value stays inside the part of the URL that it was written in. */
export function renderUrl(template: string, lookup: Lookup, base?: string): string {
  const url = render(template, (placeholder) => encodeURIComponent(lookup(placeholder).toWellFormed()));
  const movesAround = (text: string): number =>
    text
      .replace(/[?#].*/s, '')
      .split('/')
      .filter((segment) => /^\.{0,2}$/.test(segment)).length;
  if (movesAround(url) > movesAround(render(template, () => 'x'))) {
    throw invalidArguments(
      `A value that is empty or only dots would lead ${quote(template)} to another page.`,
      'Correct the row.',
    );
  }
  return new URL(url, base).href;
}

export function checkUrlTemplate(template: string, base?: string): void {
  const [one, other] = ['1', '2'].map((value) => render(template, () => value)) as [string, string];
  if (!URL.canParse(one, base) || !/^(https?|about):$/.test(new URL(one, base).protocol)) {
    throw invalidArguments(`${quote(template)} must start with http:// or https://.`);
  }
  if (!URL.canParse(other, base) || new URL(one, base).origin !== new URL(other, base).origin) {
    throw invalidArguments(`A value cannot choose the site in ${quote(template)}. Use it in the path or the query.`);
  }
}
