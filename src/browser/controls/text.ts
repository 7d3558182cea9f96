// Inputs and text areas.
import type { Action } from '../act/action.js';
import { insertAsTyped, pressKey, typeKeys } from '../act/keyboard.js';
import { unlessGone } from '../errors.js';
import { compareText, isTakenOtherwise, type Match } from './compare.js';
import { readAndCompare, wantedText, type Control, type Field, type Reading, type TypingMode } from './field.js';
import { awaitsPick } from './suggestion.js';

/** Masks are short. A long text that did not go in whole will not do so key by key. */
const MASKED_CHARS = 64;
/** The browser lays a textarea out again for each line that it inserts, which takes quadratic time. */
const MANY_LINES = 100;
const TAGGED_CHARS = 500;

const piecesOf = (text: string, separator: RegExp): string[] =>
  text
    .split(separator)
    .map((piece) => piece.trim())
    .filter(Boolean);

export function matchTyped({ plan, caret }: Field, shown: string): Match {
  const [typed = ''] = plan.expected;
  const { before = '', after = '', somewhere } = caret ?? {};
  // Editors turn spaces into no-break ones to keep them from collapsing.
  const plain = (text: string): string => (plan.kind === 'editor' ? text.replaceAll('\u00a0', ' ') : text);
  const match = compareText(plain(before + typed + after), plain(shown));
  if (match !== 'exact' && somewhere) {
    // The caret's place was unknown, so look for any place where the typed text accounts for the change.
    const held = plain(shown);
    const text = plain(typed);
    for (let at = held.indexOf(text); at >= 0 && text; at = held.indexOf(text, at + 1)) {
      const head = held.slice(0, at);
      const tail = held.slice(at + text.length);
      const kept = caret?.selected ? before.startsWith(head) && before.endsWith(tail) : head + tail === plain(before);
      if (kept) return 'exact';
    }
  }
  // Added indentation or line breaks change what a text means.
  return match === 'reformatted' && (plan.kind === 'editor' || shown.includes('\n')) ? 'different' : match;
}

async function enterInInput(action: Action, field: Field, replace: boolean, mode?: TypingMode): Promise<void> {
  const { visit } = action;
  const text = wantedText(field);
  field.caret ??= await action.page(field.world).focusField(field.plan.id, replace);
  if (field.caret.appending) field.caret = await action.page(field.world).keepCaretAtEnd(field.plan.id);
  if (field.caret.selected && (text === '' || mode === 'keystrokes')) await pressKey(visit, 'Backspace');
  if (mode !== 'keystrokes' && text.split('\n', MANY_LINES).length === MANY_LINES) {
    visit.call.sending('dom');
    if (await action.page(field.world).insertLines(field.plan.id, text)) return;
  }
  if (text !== '') await (mode === 'keystrokes' ? typeKeys : insertAsTyped)(visit, text);
}

/** A mask may build its value from key events, so this types by keys where that could help and loses nothing. */
async function retypeByKeys(action: Action, field: Field): Promise<boolean> {
  const { plan, caret } = field;
  // Only inputs have masks. A textarea that stays empty has passed its text on to an editor.
  if (!plan.mayBeMasked) return false;
  if (caret?.before !== '' || caret.after !== '' || wantedText(field).length > MASKED_CHARS) return false;
  // Only a field that never took its text: one that the page changed afterwards would be changed again.
  if (field.firstRead && (await field.firstRead)?.match !== 'different') return false;
  const held = (await action.page(field.world).readField([plan.id], 'text'))?.values[0] ?? '';
  if ((await consumed(action, field, held)).length > 0) return false;
  field.caret = undefined;
  field.plan.id = await action.page(field.world).follow(plan.id);
  await action.direct(field.world);
  await enterInInput(action, field, true, 'keystrokes');
  return true;
}

/** A field that does not say that it is for numbers may still drop full-width digits. True if it typed again. */
export async function retypeNarrow(action: Action, { world, plan, caret }: Field): Promise<boolean> {
  const [typed = ''] = plan.expected;
  const narrow = typed.normalize('NFKC');
  if (plan.kind !== 'text' || caret?.before || narrow === typed || !/^[\d.,-]+$/.test(narrow)) return false;
  await action.direct(world);
  await enterInInput(action, { world, plan: { ...plan, expected: [narrow] } }, true);
  return true;
}

/** The pieces of the text that the page has taken out of the field and made into tags. */
async function consumed(action: Action, { world, plan, secret }: Field, held: string): Promise<string[]> {
  const [typed = ''] = plan.expected;
  if (secret || held.length >= typed.length || typed.length > TAGGED_CHARS) return [];
  const pieces = [...new Set([...piecesOf(typed, /[,;]/), ...piecesOf(typed, /[,;\s]/)])];
  return (await action.page(world).consumedBy(plan.id, pieces).catch(unlessGone)) ?? [];
}

async function read(action: Action, field: Field): Promise<Reading | undefined> {
  const [reading, isUnpicked] = await Promise.all([
    readAndCompare(action, field, ([held = '']) => matchTyped(field, held)),
    awaitsPick(action, field),
  ]);
  if (!reading) return undefined;
  if (isUnpicked) return { ...reading, match: 'different' };
  const typed = wantedText(field);
  const {
    values: [held = ''],
    maxLength,
    now,
  } = reading;
  if (reading.match !== 'different') {
    const isMisread = field.caret?.before === '' && isTakenOtherwise(typed, held, now);
    return isMisread ? { ...reading, match: 'different' } : reading;
  }
  if (held.length === maxLength && (field.caret?.before ?? '').length + typed.length > maxLength)
    return { ...reading, validation: reading.validation ?? `The field takes at most ${maxLength} characters.` };
  const tags = await consumed(action, field, held);
  const isWhole = [/[,;]/, /[,;\s]/].some((separator) =>
    piecesOf(typed, separator).every((piece) => tags.includes(piece) || piece === held.trim()),
  );
  return tags.length > 0 && isWhole
    ? { ...reading, values: [...tags, held.trim()].filter(Boolean), match: 'reformatted' }
    : reading;
}

export const text: Control = {
  set: (action, field, { replace, mode }) => enterInInput(action, field, replace, mode),
  read,
  repair: retypeByKeys,
};
