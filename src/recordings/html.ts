import { escapeHtml } from '../contract/text.js';

/** Markup that we wrote. Anything else that goes into a page is escaped. */
export class Html {
  constructor(readonly source: string) {}
}

type Content = Html | string | number | false | undefined | Content[];

function sourceOf(content: Content): string {
  if (content instanceof Html) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  if (content === false || content === undefined) return '';
  return escapeHtml(String(content));
}

export function markup(fixed: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(fixed.map((text, index) => text + sourceOf(contents[index])).join(''));
}
