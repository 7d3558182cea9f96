import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { reserve } from '../browser/files/save.js';
import { invalidArguments, SidehandError } from '../contract/errors.js';
import { mapStrings, quote } from '../contract/text.js';
import type { Field } from '../library/fields.js';
import { described, type Description } from '../library/match.js';
import type { Predicate } from '../library/predicates.js';
import type { ActOptions, Tab } from '../library/tab.js';
import type { Step, StepOf } from './flow.js';
import { csvOf } from './results.js';
import type { ActionName, FieldValue } from './schema.js';
import type { Scope } from './scope.js';

/** Where the steps of a row stand. */
export interface Place {
  /** The first tab, then each one that a `tab` step went on to. */
  tabs: Tab[];
  scope: Scope;
  /** What relative URLs are relative to. */
  base: string;
}

interface StepContext extends Place {
  tab: Tab;
  options: ActOptions;
  /** A target of the step, with the row's values in it. */
  target: (written: Description) => Description;
}

type Performer<Name extends ActionName> = (
  argument: StepOf<Name>['argument'],
  context: StepContext,
) => Promise<unknown>;

function fieldValue(written: FieldValue, scope: Scope): Field['value'] {
  if (typeof written === 'string') return (kind) => scope.forField(written, kind);
  if (!Array.isArray(written)) return written;
  return written.flatMap((item) => scope.text(item).split('\n')).filter(Boolean);
}

export function predicatesOf(step: Pick<StepOf<'expect'>, 'argument'>, scope: Scope): Predicate[] {
  return mapStrings(step.argument, (text, key) => {
    const rendered = scope.text(text);
    if (rendered || key === 'value') return rendered;
    throw invalidArguments(`${text} is empty, so there is nothing to expect.`, 'Mend the row.');
  }) as Predicate[];
}

function checkPage({ http_status: status = 200, url = '' }: { http_status?: number; url?: string }): void {
  if (status < 400) return;
  throw new SidehandError(
    'browser_navigation_failed',
    `${url} answered HTTP ${status}.`,
    'Check the URL and the site.',
  );
}

/** Leaves the page that is open, whether or not it asks to stay. */
export async function openPage(tab: Tab, url: string, timeoutMs?: number): Promise<void> {
  checkPage(await tab.goto(url, { timeoutMs, dialog: 'accept' }));
}

/** Where a file of the row goes. Its folder is made. */
function outputPlace(scope: Scope, template: string): path.ParsedPath {
  const place = path.parse(scope.outputFile(template));
  mkdirSync(place.dir, { recursive: true });
  return place;
}

const PERFORMERS: { [Name in ActionName]: Performer<Name> } = {
  async navigate(to, { tab, scope, base, options }) {
    const result = await tab.goto(typeof to === 'string' ? scope.url(to, base) : to, options);
    checkPage(result);
    return result;
  },
  async fill(written, { tab, scope, target, options }) {
    const list = Array.isArray(written) ? written : Object.entries(written).map(([name, value]) => ({ name, value }));
    const fields = list.map(({ value, ...where }) => ({ ...target(where), value: fieldValue(value, scope) }));
    // Caught here, a row that the form would reject never reaches its commit, and so stays safe to enter again.
    const rejected = (await tab.fill(fields, options)).find(({ validation }) => validation);
    if (!rejected) return;
    const message = `The page rejects ${quote(rejected.name)}: ${quote(String(rejected.validation).replace(/\.$/, ''))}.`;
    throw new SidehandError('browser_input_incomplete', message, 'Mend the row.');
  },
  type: ({ into, text }, { tab, scope, target, options }) =>
    tab.type(target(into), scope.text(text), { ...options, mode: 'keystrokes', replace: true }),
  click: (on, { tab, target, options }) => tab.click(target(on), options),
  double_click: (on, { tab, target, options }) => tab.pointer('double_click', target(on), options),
  right_click: (on, { tab, target, options }) => tab.pointer('right_click', target(on), options),
  hover: (on, { tab, target, options }) => tab.pointer('hover', target(on), options),
  press: (given, { tab, scope, target, options }) =>
    tab.press(scope.text(given.key), { ...options, on: 'on' in given && given.on ? target(given.on) : undefined }),
  async upload({ to, files }, { tab, scope, target, options }) {
    const paths = files.flatMap((template) => scope.inputFiles(template));
    if (paths.length > 0) return tab.upload(target(to), paths, options);
    const hint = `If a row may have none, add when: "${files[0]}" to the step.`;
    throw new SidehandError('file_not_found', 'The row names no file.', hint);
  },
  download({ from, as }, { tab, scope, target, options }) {
    const { dir, base } = outputPlace(scope, as ?? 'any');
    return tab.download(target(from), { ...options, folder: dir, name: as && base });
  },
  async read({ from, as }, { tab, scope, target, options }) {
    scope.read[as] = await tab.read(target(from), options);
  },
  copy: ({ from }, { tab, target, options }) => tab.copy(target(from), options),
  async table({ from, as }, { tab, scope, target, options }) {
    const { dir, base } = outputPlace(scope, as);
    const csv = csvOf(await tab.table(target(from), options));
    writeFileSync(await reserve(dir, base), csv);
  },
  expect: (argument, { tab, scope, options }) => tab.expect(predicatesOf({ argument }, scope), options),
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

/** Does what the step says, and answers the tool's result where there is one. */
export function perform(step: Step, place: Place, options: ActOptions): Promise<unknown> {
  const target = ({ role, name, within = step.within }: Description): Description =>
    mapStrings({ role, name, within }, (text) => {
      const rendered = place.scope.text(text);
      if (rendered) return rendered;
      throw invalidArguments(`${text} is empty, so it names nothing.`, 'Mend the row.');
    });
  const performer = PERFORMERS[step.action] as Performer<ActionName>;
  return performer(step.argument, { ...place, tab: place.tabs.at(-1) as Tab, options, target });
}

/** A step in a few words, such as `click "Submit"`. */
export function stepTitle({ action, argument }: Step): string {
  if (typeof argument === 'string') return `${action} ${argument}`;
  if (action === 'fill') {
    const names = Array.isArray(argument) ? argument.map(({ name, role }) => name ?? role) : Object.keys(argument);
    return names.length > 3 ? `fill ${names.length} fields` : `fill ${names.join(', ')}`;
  }
  if (action === 'expect') {
    const texts = argument.map(({ absent, ...rest }) => (absent ? 'no ' : '') + quote(Object.values(rest).join(' ')));
    return `expect ${texts.join(', ')}`;
  }
  const parts = argument as Partial<Record<'from' | 'to' | 'into', Description>> & Description & { key?: string };
  return `${action} ${parts.key ?? described(parts.from ?? parts.to ?? parts.into ?? parts)}`.trim();
}
