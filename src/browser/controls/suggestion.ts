// Text inputs that offer suggestions without any ARIA for it. The page may record a choice only when one is clicked.
import type { Action } from '../act/action.js';
import { unlessGone } from '../errors.js';
import type { Suggestions } from '../page/controls/suggestion.js';
import { timeLeft } from '../tab/loading.js';
import { RECHECK_MS } from '../timing.js';
import { wantedText, type Field } from './field.js';
import { Widget } from './widget.js';

const WAITING_SHARE = 0.6;

async function pickFrom(widget: Widget, { match, offers, missing }: Suggestions): Promise<void> {
  const { field, page, id } = widget;
  field.freeText = offers && !match;
  field.missing = field.freeText ? missing : undefined;
  if (!match) return;
  await widget.click(match.id);
  field.picked = true;
  // It may show the whole label, or only its code or its name.
  const held = (await widget.textIn(id).catch(unlessGone)) ?? '';
  if (held !== '' && match.label.includes(held)) field.plan.expected = [held];
  // Or it empties its input, and shows the choice as a select does.
  if (held === '') Object.assign(field.plan, { kind: 'choice', expected: [match.label] });
  // Reading it as a list fails the fill if it has kept an older choice beside the new one.
  field.several ||= held === '';
  const after = await page.suggestionsFor(id, match.label).catch(unlessGone);
  if (after?.offers) await widget.clickAway();
}

/** `since`: when the text went in. A request that the page has sent since then may be for the suggestions. */
export async function takeSuggestion(action: Action, field: Field, since: number): Promise<void> {
  const { visit } = action;
  const widget = new Widget(action, field);
  const giveUpAt = performance.now() + timeLeft(visit) * WAITING_SHARE;
  for (;;) {
    await widget.settleValues();
    const isAsking = visit.tab.traffic.pending(since).some(({ role }) => role !== 'own');
    const found = await widget.page.suggestionsFor(widget.id, wantedText(field));
    if (found.match || !isAsking || performance.now() > giveUpAt)
      return pickFrom(widget, { ...found, offers: found.offers || isAsking });
    await widget.page.nextMutation(RECHECK_MS);
  }
}

/** Whether a list still offers the field's text after a blur, which means that nothing has been chosen yet. */
export async function awaitsPick(action: Action, field: Field): Promise<boolean> {
  if (!field.droppedOnLeaving || field.picked || field.secret || !field.plan.mayBeMasked) return false;
  const asking = action.page(field.world).suggestionsFor(field.plan.id, wantedText(field));
  const { offers, match } = (await asking.catch(unlessGone)) ?? {};
  return offers === true && match !== undefined;
}

/** Types again by keys, for a field that lost its text on blur or showed its list only then. True if it sent input. */
export async function lookUpAgain(action: Action, field: Field): Promise<boolean> {
  if (field.picked || field.secret || !field.plan.mayBeMasked || !field.firstRead) return false;
  const widget = new Widget(action, field);
  const look = (): Promise<Suggestions> => widget.page.suggestionsFor(widget.id, wantedText(field));
  const isDropped = await field.droppedOnLeaving;
  if (field.freeText || (!isDropped && !(await look()).match)) return false;
  await action.direct(field.world);
  await widget.type(widget.id, wantedText(field), 'keystrokes');
  await widget.settleValues();
  const found = await widget.waitFor('suggestions to appear', look, ({ match }) => match !== undefined);
  // A second blur with the text in it could repeat the first one's effect, such as adding a scanned item.
  if (isDropped && !found.match) await widget.type(widget.id, '');
  await pickFrom(widget, found);
  return true;
}
