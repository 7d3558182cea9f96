// Look-ups that say nothing of being one. A page may record a choice only when its suggestion is clicked.
import type { Action } from '../act/action.js';
import { unlessGone } from '../errors.js';
import type { Suggestions } from '../page/controls/suggestion.js';
import { timeLeft } from '../tab/loading.js';
import { RECHECK_MS } from '../timing.js';
import type { Field } from './field.js';
import { Widget } from './widget.js';

const WAITING_SHARE = 0.6;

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
  // Or it empties its input, and shows the choice as a select does.
  if (held === '') Object.assign(field.plan, { kind: 'choice', expected: [match.label] });
  // Read as a list, it cannot hide an older choice that it has kept.
  field.several ||= held === '';
  const after = await page.suggestionsFor(id, match.label).catch(unlessGone);
  if (after?.offers) await widget.clickAway();
}

/** `since`: when its text went in. What the page has asked its server since then may be the suggestions. */
export async function takeSuggestion(action: Action, field: Field, since: number): Promise<void> {
  const { visit } = action;
  const widget = new Widget(action, field);
  const giveUpAt = performance.now() + timeLeft(visit) * WAITING_SHARE;
  for (;;) {
    await action.settleValues(field.world);
    const isAsking = visit.tab.traffic.pending(since).some(({ role }) => role !== 'own');
    const found = await widget.page.suggestionsFor(widget.id, textOf(field));
    if (found.match || !isAsking || performance.now() > giveUpAt)
      return pickFrom(widget, { ...found, offers: found.offers || isAsking });
    await widget.page.nextMutation(RECHECK_MS);
  }
}

/** Whether a list still offers the text of a field that was left, and so waits for a pick. */
export async function awaitsPick(action: Action, field: Field): Promise<boolean> {
  if (!field.droppedOnLeaving || field.picked || field.secret || !field.plan.mayBeMasked) return false;
  const asking = action.page(field.world).suggestionsFor(field.plan.id, textOf(field));
  const { offers, match } = (await asking.catch(unlessGone)) ?? {};
  return offers === true && match !== undefined;
}

/** For a field that lost its text on being left, or whose list came only then. True if it sent input. */
export async function lookUpAgain(action: Action, field: Field): Promise<boolean> {
  if (field.picked || field.secret || !field.plan.mayBeMasked || !field.firstRead) return false;
  const widget = new Widget(action, field);
  const look = (): Promise<Suggestions> => widget.page.suggestionsFor(widget.id, textOf(field));
  const isDropped = await field.droppedOnLeaving;
  if (field.freeText || (!isDropped && !(await look()).match)) return false;
  await action.direct(field.world);
  await widget.type(widget.id, textOf(field), 'keystrokes');
  await action.settleValues(field.world);
  const found = await widget.waitFor('suggestions to appear', look, ({ match }) => match !== undefined);
  // Leaving it with the text again could repeat what that set off, such as adding a scanned item.
  if (isDropped && !found.match) await widget.type(widget.id, '');
  await pickFrom(widget, found);
  return true;
}
