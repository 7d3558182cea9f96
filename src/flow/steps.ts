import { invalidArguments, SidehandError } from '../contract/errors.js';
import { mapStrings } from '../contract/text.js';
import { descriptionIn, type Description } from '../contract/names.js';
import type { Predicate } from '../library/predicates.js';
import type { SignInAnswer } from '../library/tab-caller.js';
import type { ActOptions, Tab } from '../library/tab.js';
import { askPerson } from './asking.js';
import { fill, lines } from './filling.js';
import type { StepOf } from './flow.js';
import type { LeafName, LeafStep, Performer, Place } from './performer.js';
import { download, pdf, screenshot, table } from './saving.js';
import type { Scope } from './scope.js';
import { withRowValues } from './targets.js';

export function predicatesOf(written: StepOf<'expect'>['argument'], scope: Scope): Predicate[] {
  return written.map((one) => withRowValues(one as Predicate, scope));
}

function checkPage({ http_status: status = 200, url = '' }: { http_status?: number; url?: string }): void {
  if (status < 400) return;
  throw new SidehandError(
    'browser_navigation_failed',
    `${url} returned HTTP ${status}.`,
    'Check the URL and the site.',
  );
}

/** Loads a page anew, whether or not the one that is open asks to stay. */
export async function openPage(tab: Tab, url: string, timeoutMs?: number, credentials?: SignInAnswer): Promise<void> {
  // To a URL with a #, a browser may go without loading it, and a single-page app would keep the last row's form.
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
  async type({ into, text }, { tab, scope, target, options, keepsEmpty }) {
    const how = { mode: 'keystrokes', replace: true } as const;
    if (typeof text !== 'string')
      return tab.tools.call('browser_type', { find: target(into), ...text, ...how, timeout_ms: options.timeoutMs });
    return keepsEmpty && scope.isBlank(text)
      ? undefined
      : tab.type(target(into), scope.text(text), { ...options, ...how });
  },
  click: (on, { tab, target, options }) => tab.click(target(on), options),
  double_click: (on, { tab, target, options }) => tab.pointer('double_click', target(on), options),
  right_click: (on, { tab, target, options }) => tab.pointer('right_click', target(on), options),
  hover: (on, { tab, target, options }) => tab.pointer('hover', target(on), options),
  press: (given, { tab, scope, target, options }) =>
    tab.press(scope.text(given.key), { ...options, on: 'on' in given && given.on ? target(given.on) : undefined }),
  async upload({ to, files }, { tab, scope, target, options, keepsEmpty }) {
    const paths = files.flatMap((template) => scope.inputFiles(template));
    if (paths.length > 0) return tab.upload(target(to), paths, options);
    if (keepsEmpty) return undefined;
    const hint = 'If a row may have none, add "empty: keep" to the step.';
    throw new SidehandError('file_not_found', 'The row names no file.', hint);
  },
  download,
  table,
  pdf,
  screenshot,
  async read({ from, as }, { tab, scope, target, options }) {
    scope.read[as] = await tab.read(target(from), options);
  },
  copy: ({ from }, { tab, target, options }) => tab.copy(target(from), options),
  expect: (argument, { tab, scope, options }) => tab.expect(predicatesOf(argument, scope), options),
  ask: (message, { tab, scope, step }) =>
    askPerson(tab, scope.text(message), step.until && predicatesOf(step.until, scope), step.timeout_ms),
  fail(message, { scope }) {
    throw new SidehandError('expectation_failed', scope.text(message), '');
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
export function perform(step: LeafStep, place: Place, options: ActOptions, keepsEmpty: boolean): Promise<unknown> {
  const target = (written: Description): Description => {
    const current = place.repairs?.targetFor(step, written) ?? written;
    return withRowValues(descriptionIn({ ...current, within: current.within ?? step.within }), place.scope);
  };
  const performer = PERFORMERS[step.action] as Performer<LeafName>;
  return performer(step.argument, { ...place, tab: place.tabs.at(-1) as Tab, step, options, target, keepsEmpty });
}
