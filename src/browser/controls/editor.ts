// Rich-text and code editors.
import type { Action } from '../act/action.js';
import { insertText, pressKey, typeKeys } from '../act/keyboard.js';
import { unlessGone } from '../errors.js';
import {
  readAndCompare,
  wantedText,
  type Control,
  type Field,
  type Reading,
  type Technique,
  type TypingMode,
} from './field.js';
import { matchTyped } from './text.js';

type Route = TypingMode | 'paste';

const MANY_LINES = 100;

async function send(action: Action, { world, plan }: Field, text: string, route: Route): Promise<void> {
  const { visit } = action;
  const page = action.page(world);
  if (route === 'paste') {
    visit.call.sending('synthetic_events');
    if (await page.pasteInto(plan.id, text)) return;
    if (text.split('\n', MANY_LINES).length === MANY_LINES && (await page.insertBlocks(plan.id, text))) return;
  }
  await (route === 'keystrokes' ? typeKeys : insertText)(visit, text);
}

async function enterInEditor(action: Action, field: Field, technique: Technique, route: Route): Promise<void> {
  const { replace, placement = {} } = technique;
  const { visit } = action;
  const page = action.page(field.world);
  const text = wantedText(field);
  const isEmpty = text === '';
  field.editorText = undefined;
  field.caret = await page.placeInEditor(field.plan.id, replace, placement);
  if (field.caret.rewrites) return send(action, field, field.caret.before + text + field.caret.after, 'paste');
  if (replace && field.caret.selected) {
    // The editor's own Select All also covers the lines that it has not rendered.
    await pressKey(visit, 'Mod+A');
    await page.nextFrame();
  }
  if (field.caret.selected && (replace || (isEmpty && placement.instead_of !== undefined))) {
    await pressKey(visit, 'Backspace');
    await page.nextFrame();
  }
  if (!isEmpty) await send(action, field, text, route);
}

async function read(action: Action, field: Field): Promise<Reading | undefined> {
  const { world, plan, caret } = field;
  const reading = await readAndCompare(action, field, ([held = '']) => matchTyped(field, held));
  if (!reading) return undefined;
  const [shown = ''] = reading.values;
  if (field.editorText?.shown !== shown)
    field.editorText = { shown, account: await action.page(world).accountOfEditor(plan.id).catch(unlessGone) };
  const { account } = field.editorText;
  if (!account) return reading;
  const { text } = account;
  if (!caret?.somewhere) return { ...reading, values: [text], match: matchTyped(field, text) };
  // Only the rendered text is known from before, as asking for all of it could have lost the selection.
  const isBeforeCaret = shown !== caret.before && text.endsWith(wantedText(field), account.caret);
  return { ...reading, values: [text], match: isBeforeCaret ? 'exact' : reading.match };
}

/** Editors indent after a typed line break and close a typed bracket, but take a paste as it is. */
function routesFor(text: string, mode: TypingMode | undefined): Route[] {
  const isLines = text.includes('\n');
  if (mode === 'keystrokes' && !isLines) return ['keystrokes'];
  return isLines || /^[([{"'`]$/.test(text) ? ['paste', 'insert_text'] : ['insert_text', 'paste'];
}

/** Text that an editor does not take is entered once more in another way, if that loses nothing. */
async function set(action: Action, field: Field, technique: Technique): Promise<void> {
  for (const [attempt, route] of routesFor(wantedText(field), technique.mode).entries()) {
    await enterInEditor(action, field, attempt > 0 ? { replace: true } : technique, route);
    await action.settle(field.world);
    const { before, after, somewhere } = field.caret ?? {};
    const wasEmptied = technique.replace || (before === '' && after === '' && !somewhere);
    if ((await read(action, field))?.match !== 'different' || !wasEmptied) return;
  }
}

export const editor: Control = { set, read };
