import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { mapStrings, quote } from '../../contract/text.js';
import { descriptionIn, type Description } from '../../contract/names.js';
import { LIMITS } from '../../contract/limits.js';
import { unredacted } from '../../contract/redacted.js';
import type { Answer } from '../../library/caller.js';
import { isAbsence } from '../../library/operation.js';
import type { Changes, SignInAnswer } from '../../library/tab-caller.js';
import type { ActOptions, Tab } from '../../library/tab.js';
import { askPerson } from './asking.js';
import { predicatesOf } from './conditions.js';
import { awaitSign } from '../commit/confirmation.js';
import { fill, lines, type } from './filling.js';
import { awaitFinished, requireServed, Unserved } from './finished-page.js';
import {
  oneDeadline,
  type LeafName,
  type LeafStep,
  type Performer,
  type StepContext,
  type StepPlace,
} from './performer.js';
import type { Flow } from '../file/flow.js';
import { hasAction } from '../file/tree.js';
import { readPart } from './read-part.js';
import { copy, paste } from './pasting.js';
import { download, pdf, screenshot, table } from './saving.js';
import { Failure } from './step-log.js';
import { click, upload } from './switching.js';
import { withRowValues } from './targets.js';

function checkPage({ http_status: status = 200, url = '', retry_after_ms }: Answer<'browser_navigate'>): void {
  if (status >= 400)
    throw new Unserved(`${url} returned HTTP ${status}.`, 'Check the URL and the site.', status, retry_after_ms);
}

/** A value counts only from a page that has finished: until then it may be a placeholder, or the last record's. */
async function finalValue(from: Description, { tab, target, options, since }: StepContext): Promise<string> {
  const clock = oneDeadline(options);
  await awaitFinished(tab, options.timeoutMs);
  const value = await tab.read(target(from), clock()).catch(async (error: unknown) => {
    if (isAbsence(error)) await requireServed(tab, since);
    throw error;
  });
  await requireServed(tab, since);
  return unredacted(value);
}

/** Loads a page anew, whether or not the one that is open asks to stay. */
export async function openPage(tab: Tab, url: string, timeoutMs?: number, credentials?: SignInAnswer): Promise<void> {
  // Going to a URL with a # may only scroll the open page, which would keep the last row's form.
  if (url.includes('#')) await tab.goto('about:blank', { timeoutMs, dialog: 'accept' });
  checkPage(await tab.goto(url, { timeoutMs, dialog: credentials ?? 'accept' }));
}

const PERFORMERS: { [Name in LeafName]: Performer<Name> } = {
  async navigate(to, { tab, scope, base, options }) {
    const result = await tab.goto(typeof to === 'string' ? scope.url(to, base) : to, options);
    checkPage(result);
    return result;
  },
  fill,
  lines,
  type,
  click,
  double_click: (on, { tab, target, options }) => tab.pointer('double_click', target(on), options),
  right_click: (on, { tab, target, options }) => tab.pointer('right_click', target(on), options),
  hover: (on, { tab, target, options }) => tab.pointer('hover', target(on), options),
  press: (given, { tab, scope, target, options }) =>
    tab.press(scope.text(given.key), { ...options, on: 'on' in given && given.on ? target(given.on) : undefined }),
  upload,
  download,
  table,
  pdf,
  screenshot,
  async read({ from, as, ...part }, context) {
    context.scope.read[as] = await (from ? finalValue(from, context) : readPart(part, context));
  },
  copy: ({ from }, context) => copy(from, context, () => finalValue(from, context)),
  paste,
  async expect(argument, { tab, scope, step, options }) {
    if (tab.tools.dialogs === undefined && tab.tools.alerts.length === 0)
      return tab.expect(predicatesOf(argument, scope), options);
    await awaitSign(
      { ...step, action: 'expect', argument, rejected: undefined },
      tab,
      scope,
      options.timeoutMs ?? LIMITS.callMs,
    );
  },
  ask: (message, { tab, scope, step }) =>
    askPerson(tab, scope.text(message), step.until && predicatesOf(step.until, scope), step.timeout_ms),
  menu: () => Promise.reject(invalidArguments('menu is for an app.')),
  fail(message, { scope }) {
    throw new Failure(scope.text(message));
  },
  async tab(wanted, { tab, tabs, scope, options }) {
    if (wanted === 'first') {
      tabs.length = 1;
    } else if (wanted === 'close') {
      if (tabs.length === 1) throw invalidArguments("The flow's first tab cannot be closed.", 'Remove the step.');
      await tabs.pop()?.close();
    } else {
      const rendered = mapStrings(wanted, (text) => scope.text(text));
      tabs.push(await tab.other(rendered, options));
    }
  },
};

/** Does what the step says, and returns the tool's result where there is one. */
function perform(step: LeafStep, place: StepPlace, options: ActOptions, flow: Flow): Promise<unknown> {
  const target = (written: Description): Description => {
    const current = place.repairs?.targetFor(step, written) ?? written;
    const whole = descriptionIn({ ...current, within: current.within ?? step.within });
    return withRowValues(place.inRow?.(whole) ?? whole, place.scope);
  };
  const performer = PERFORMERS[step.action] as Performer<LeafName>;
  const keepsEmpty = (step.empty ?? flow.empty) === 'keep';
  const pastes = step.action === 'copy' && hasAction((flow.whole ?? flow).steps, 'paste');
  return performer(step.argument, {
    ...place,
    tab: place.tabs.at(-1) as Tab,
    step,
    options,
    target,
    keepsEmpty,
    pastes,
  });
}

export const SKIPPED = Symbol('skipped');

/** Takes a step. Returns `SKIPPED` if it is optional, and the page lacks its element once it has finished. */
export async function takeStep(step: LeafStep, place: StepPlace, flow: Flow, timeoutMs?: number): Promise<unknown> {
  const tab = place.tabs.at(-1) as Tab;
  const attempt = async (appearMs?: number): Promise<unknown> => {
    const inRow = await place.listed?.holder(step, tab);
    return perform(step, { ...place, inRow }, { timeoutMs, appearMs }, flow).catch((error: unknown) => {
      if (step.optional && isAbsence(error)) return SKIPPED;
      throw error;
    });
  };
  let result = await attempt(step.optional ? (step.timeout_ms ?? 0) : undefined);
  if (result === SKIPPED) {
    await awaitFinished(tab, flow.timeoutMs);
    result = await attempt(0);
  }
  if (result === SKIPPED) await requireServed(tab, place.since);
  const { dialog } = (result as { changes?: Changes } | undefined)?.changes ?? {};
  if (!dialog) return result;
  throw new SidehandError(
    'browser_dialog_open',
    `The page opened the ${dialog.kind} ${quote(dialog.message)}.`,
    'If it should, add "dialog: accept" or "dialog: dismiss" to the step.',
  );
}
