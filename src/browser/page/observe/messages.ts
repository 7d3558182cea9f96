// What a page says about what was just done: its alerts, notices and the errors at its fields.
import { withoutMarks } from '../../../contract/names.js';
import { foldSpace } from '../../../contract/text.js';
import { nameOf } from '../dom/names.js';
import { FIELDS, roleOf } from '../dom/roles.js';
import { validationOf } from '../dom/state.js';
import { visibleText } from '../dom/text.js';
import { ancestors, descendants, hasArea, lineage } from '../dom/tree.js';
import { pageRoot } from './list.js';

const WORDS = ['error', 'invalid', 'danger', 'warning', 'alert', 'flash', 'toast', 'snackbar', 'validation', 'notice'];
const MARKED = ['[role=alert],[role=status]', ...WORDS.map((word) => `[class*=${word} i],[id*=${word} i]`)].join();
const NO_MESSAGES = `button,a,label,th,${FIELDS}`;
const LEVELS_TO_FIELD = 3;
const LONGEST_CHARS = 1_000;

const labelOf = (field: Element): string => withoutMarks(nameOf(field, roleOf(field)));

/** The field beside a message, if there is just one. */
function fieldBeside(message: Element): Element | undefined {
  for (const at of ancestors(message, LEVELS_TO_FIELD)) {
    const [field, other] = descendants(at, FIELDS).filter(hasArea);
    if (field) return other || at.matches('form,body') ? undefined : field;
  }
  return undefined;
}

export function messages(): string[] {
  const root = pageRoot();
  const marked = descendants(root, MARKED).filter(
    (element) => !element.matches(NO_MESSAGES) && !element.querySelector(FIELDS) && hasArea(element),
  );
  const all = new Set(marked);
  const outermost = marked.filter((element) => !lineage(element).some((at) => at !== element && all.has(at)));
  const said = outermost.map((element) => ({ field: fieldBeside(element), text: foldSpace(visibleText(element)) }));
  for (const field of descendants(root, '[aria-invalid=true]').filter(hasArea)) {
    const text = validationOf(field) ?? '';
    if (!said.some((one) => one.field === field || one.text === text)) said.push({ field, text });
  }
  return said
    .filter(({ text }) => /[\p{L}\d]/u.test(text) && text.length < LONGEST_CHARS)
    .map(({ field, text }) => (field && labelOf(field) ? `${labelOf(field)}: ${text}` : text));
}
