// What a document shows once it has changed, from which a flow's check is drafted.
import { withoutMarks } from '../../../contract/names.js';
import { foldSpace } from '../../../contract/text.js';
import { DEMONSTRATION_VIEW_MS } from '../../timing.js';
import { columnHeaderOf, TABLES } from '../dom/columns.js';
import { nameOf } from '../dom/names.js';
import { FIELDS, HEADINGS, isFieldRendered, roleOf } from '../dom/roles.js';
import { hasWords, visibleText } from '../dom/text.js';
import { descendants, isRendered, shownChildren } from '../dom/tree.js';
import { beside, fieldValue } from '../observe/labelled.js';
import { isSecret } from './fields.js';
import { tableViewOf } from './lists.js';
import type { PageView } from './reports.js';
import { send } from './send.js';

const MOST = { labels: 400, fields: 150, tables: 8, headings: 20, chars: 30_000, valueChars: 2_000, labelChars: 60 };
const INLINE = /^([^:：\d]{1,40})(?::\s|：)\s*(\S.*)$/;

let hasChanged = true;
let timer: ReturnType<typeof setTimeout> | undefined;

export const hasOwnText = (element: Element): boolean =>
  [...shownChildren(element)].some((node) => node instanceof Text && hasWords(node.data));

/** The elements that show a text of their own, in the page's order. */
export const textHolders = (): Element[] =>
  descendants(document.body, ':not(script,style,option,textarea)').filter((one) => hasOwnText(one) && isRendered(one));

export function labelledValues(text: string): PageView['values'] {
  const inFields = descendants(document.body, FIELDS)
    .filter((field) => isFieldRendered(field) && !isSecret(field) && !columnHeaderOf(field))
    .slice(0, MOST.fields)
    .map((field) => ({ label: nameOf(field, roleOf(field)), value: fieldValue(field)?.value, inField: true }));
  const byMarkup = textHolders()
    .filter(
      (label) => !label.closest('a[href],button,table:has(> thead)') && label.textContent.length < 5 * MOST.labelChars,
    )
    .slice(0, MOST.labels)
    .map((element) => {
      const label = foldSpace(visibleText(element));
      const hasField = element instanceof HTMLLabelElement && element.control !== null;
      return { label, value: hasField ? undefined : beside(element, label)?.value };
    });
  const inline = text.split(/[\n\t]/).map((cell) => {
    const [, label = '', value] = INLINE.exec(cell.trim()) ?? [];
    return { label, value };
  });
  return [...inFields, ...byMarkup, ...inline].flatMap(({ label, value, ...more }) =>
    value !== undefined && /[\p{L}#№]/u.test(label) && label.length <= MOST.labelChars
      ? { label: withoutMarks(foldSpace(label)), value: value.slice(0, MOST.valueChars), ...more }
      : [],
  );
}

function placeAmongFrames(): string {
  const indexes: number[] = [];
  for (let own: Window = self; own !== own.parent; own = own.parent) {
    const { parent } = own;
    indexes.unshift(Array.from({ length: parent.length }, (_, index) => parent[index]).indexOf(own));
  }
  return indexes.join('.');
}

export function reportView(): void {
  if (!hasChanged || !document.body) return;
  hasChanged = false;
  const text = visibleText(document.documentElement).slice(0, MOST.chars);
  const view: PageView = {
    text,
    isFile: !/html/.test(document.contentType) || undefined,
    headings: descendants(document.body, HEADINGS)
      .filter(isRendered)
      .slice(0, MOST.headings)
      .map((heading) => foldSpace(visibleText(heading))),
    values: labelledValues(text),
    tables: descendants(document.body, TABLES)
      .filter(isRendered)
      .flatMap((table) => tableViewOf(table) ?? [])
      .slice(0, MOST.tables),
    asksPassword: descendants(document.body, 'input[type=password]').some(isRendered) || undefined,
  };
  send({ report: 'view', view, frame: placeAmongFrames() });
}

export function noteChange(): void {
  hasChanged = true;
  timer ??= setTimeout(() => {
    timer = undefined;
    reportView();
  }, DEMONSTRATION_VIEW_MS);
}
