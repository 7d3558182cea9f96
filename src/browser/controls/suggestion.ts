// Look-ups that say nothing of being one. A page may record a choice only when its suggestion is clicked.
import type { Action } from '../act/action.js';
import { unlessGone } from '../errors.js';
import type { Suggestions } from '../page/controls/suggestion.js';
import type { Field } from './field.js';
import { Widget } from './widget.js';

const textOf = ({ plan }: Field): string => plan.expected[0] ?? '';

async function pickFrom(widget: Widget, { match, offers, missing }: Suggestions): Promise<void> {
  const { field, page, id } = widget;
  field.freeText = offers && !match;
  field.missing = field.freeText ? missing : undefined;
  if (!match) return;
  await widget.click(match.id);
  field.picked = true;
  // It may show the whole label, or only its code or its name.
  const [held = ''] = (await page.readField([id], 'text').catch(unlessGone))?.values ?? [];
  if (held !== '' && match.label.includes(held)) field.plan.expected = [held];
}

export async function takeSuggestion(action: Action, field: Field): Promise<void> {
  const widget = new Widget(action, field);
  await action.settleValues(field.world);
  await pickFrom(widget, await widget.page.suggestionsFor(widget.id, textOf(field)));
}

/** For a field that lost its text on being left, or whose list came only then. True if it sent input. */
export async function lookUpAgain(action: Action, field: Field): Promise<boolean> {
  if (field.picked || field.secret || !field.plan.mayBeMasked || !field.firstRead) return false;
  const widget = new Widget(action, field);
  const look = (): Promise<Suggestions> => widget.page.suggestionsFor(widget.id, textOf(field));
  if (field.freeText || (!(await field.droppedOnLeaving) && !(await look()).offers)) return false;
  await action.direct(field.world);
  await widget.type(widget.id, textOf(field), 'keystrokes');
  await action.settleValues(field.world);
  const found = await widget.waitFor('suggestions to appear', look, ({ match }) => match !== undefined);
  // Leaving it with the text again could repeat what that set off, such as adding a scanned item.
  if (!found.match) await widget.type(widget.id, '');
  await pickFrom(widget, found);
  return true;
}
