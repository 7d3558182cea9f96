// What a flow could take in a way that is not meant, and is refused before the first row.
import { invalidArguments, messageOf } from '../../contract/errors.js';
import { cut, mapStrings, quote } from '../../contract/text.js';
import { localeNamed } from '../../language/locale.js';
import { answerIn } from '../../language/value.js';
import { doubtAsText } from '../../language/written.js';
import { Columns, type NotationOptions } from './columns.js';
import { columnKey, mistakesIn, type Flow, type Step } from '../file/flow.js';
import { formatter } from '../file/formats.js';
import type { Table } from '../../documents/sheets/table.js';
import { isPattern, placeholdersOf, solePlaceholder } from '../file/template.js';
import { allSteps } from '../file/tree.js';

/** A column that the flow also enters, and in which nothing says no, is only filled or empty. */
function refuseDoubtfulWhen({ when = '', line }: Step, flow: Flow, columns: Columns): void {
  const name = solePlaceholder(when)?.name;
  if (!name || flow.reads.map(columnKey).includes(columnKey(name))) return;
  let other: string | undefined;
  let no: string | undefined;
  for (const text of columns.valuesOf(name)) {
    const answer = answerIn(text);
    if (answer === undefined) other ??= text;
    else if (text && !answer) no ??= text;
  }
  const isOwn = (template = ''): boolean => columnKey(solePlaceholder(template)?.name ?? '') === columnKey(name);
  const uses = flow.columns.filter((use) => columnKey(use.name) === columnKey(name));
  const isEntered = uses.length > allSteps(flow.steps).filter((step) => isOwn(step.when)).length;
  if (other === undefined || (isEntered && no === undefined)) return;
  throw invalidArguments(
    `The when at line ${line} takes yes or no, but ${quote(name)} also holds ${quote(cut(other, 40))}${no ? `, so ${quote(no)} may be a value too` : ''}.`,
    `To skip only empty cells, write if: { filled: '{{${name}}}' } with a then. Else write yes or no in every row.`,
  );
}

/** Of the fields of a fill, only the page can tell whether their format is known. A `type` step converts nothing. */
function refuseDoubtfulTyping(step: Step, columns: Columns): void {
  const sole = step.action === 'type' && typeof step.argument.text === 'string' && solePlaceholder(step.argument.text);
  if (!sole || sole.format) return;
  for (const text of columns.valuesOf(sole.name)) {
    const doubt = doubtAsText(columns.parse(sole.name, text));
    if (doubt)
      throw invalidArguments(`The type at line ${step.line} enters ${quote(sole.name)}. ${doubt.message}`, doubt.hint);
  }
}

function refuseDoubtfulFormats({ argument, line }: Step, flow: Flow, locale?: string): void {
  mapStrings(argument, (template) => {
    try {
      for (const { format } of placeholdersOf(template)) if (isPattern(format)) formatter(format, locale);
    } catch (error) {
      throw mistakesIn(flow.file, [{ line, message: messageOf(error) }], 'Fix the flow, or give --locale.');
    }
    return template;
  });
}

/** The columns of these rows, as this flow and these options read them. */
export function columnsFor(flow: Flow, table: Table, options: NotationOptions & { reportOnly?: boolean }): Columns {
  const { dateOrder, decimal, locale: given = flow.locale } = options;
  const locale = given && localeNamed(given);
  if (given && !locale) throw invalidArguments(`There is no locale ${quote(given)}.`, 'Write it like de-DE or en-GB.');
  const columns = new Columns(table, { dateOrder, decimal, locale });
  for (const step of options.reportOnly ? [] : allSteps(flow.steps)) {
    refuseDoubtfulFormats(step, flow, locale);
    refuseDoubtfulWhen(step, flow, columns);
    refuseDoubtfulTyping(step, columns);
  }
  return columns;
}
