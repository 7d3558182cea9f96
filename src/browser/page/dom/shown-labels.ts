// What a person sees as a field's label, where its accessible name is something else.
import { isBareSelect } from './bare-select.js';
import { labelBeside, tidy } from './captions.js';
import { spokenText } from './icons.js';
import { FIELDS, labelsOf } from './roles.js';
import { visibleText } from './text.js';
import { contains, lineage, referenced, rootOf } from './tree.js';

const MAY_DIFFER = 'input,select,textarea,button,[role],[aria-haspopup]';

const REQUIRED = ':required,[aria-required=true]';

/**
 * A label without its "required" mark, in any language. The mark is an ending that all required fields' labels share,
 * and no others have.
 */
function withoutSharedMark(field: Element): string {
  const [label] = field.matches(REQUIRED) ? labelsOf(field) : [];
  const text = label ? spokenText(label) : '';
  const mark = /[(（[][^(（[]+$/.exec(text)?.[0] ?? [...(label?.children ?? [])].map(spokenText).findLast(Boolean);
  if (!mark || !text.endsWith(mark)) return '';
  const fields = [...(field.closest('form') ?? document).querySelectorAll(FIELDS)].filter(
    (one) => !one.matches('[type=radio],[type=checkbox]') && labelsOf(one).length > 0,
  );
  const marked = fields.filter((one) => labelsOf(one).some((own) => spokenText(own).endsWith(mark)));
  const isMark = marked.length > 1 && fields.every((one) => one.matches(REQUIRED) === marked.includes(one));
  return isMark ? text.slice(0, -mark.length) : '';
}

/** A name may include the field's value, or be a hint such as "Select date". A label may point at a group. */
export function shownLabelsOf(field: Element): string[] {
  if (isBareSelect(field)) return [labelBeside(field)];
  if (!field.matches(MAY_DIFFER)) return [];
  const root = rootOf(field);
  const pointing = field.id ? [...root.querySelectorAll(`label[for="${CSS.escape(field.id)}"]`)] : [];
  const outer = referenced(field, 'aria-labelledby').filter((label) => !contains(field, label));
  const host = lineage(field).find((at) => at.shadowRoot === root);
  return [
    ...[...labelsOf(field), ...pointing, ...outer].map((label) => tidy(spokenText(label))),
    tidy(host?.getAttribute('label')),
    withoutSharedMark(field),
    // A label may go on with a description.
    ...labelsOf(field).map((label) => tidy(visibleText(label).match(/\S.*/)?.[0])),
    field.matches(`${FIELDS},[aria-haspopup]`) && labelsOf(field).length === 0 ? labelBeside(field) : '',
  ].filter(Boolean);
}
