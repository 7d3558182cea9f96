import { quote } from '../contract/text.js';
import { desktopOf } from '../native/platform/index.js';
import { readUntil } from '../contract/poll.js';
import type { Runtime } from '../runtime/runtime.js';
import { watchBackground } from './background.js';
import { check, contradiction, skipped, succeeded, type Finding } from './finding.js';
import { startTestSite, TITLES, type TestSite } from './site.js';

// eslint-disable-next-line local/no-word-lists -- a text to type
const NOTE = 'Grüße, 你好 & 42';
/** A browser builds the accessibility tree of its own window only when first asked for it. */
const CHROME_MS = 10_000;

interface BrowserWindow {
  pid: number;
  window_id: number;
}

async function refOf(runtime: Runtime, name: string): Promise<string> {
  const { refs = [] } = await succeeded(runtime.call('get_browser_state', {}));
  const found = refs.find((one) => 'name' in one && one.name === name);
  if (!found) throw contradiction(`The snapshot lacks ${quote(name)}.`);
  return found.ref;
}

async function drivePage(runtime: Runtime, site: TestSite): Promise<string> {
  await succeeded(runtime.call('browser_type', { ref: await refOf(runtime, 'Note'), text: NOTE }));
  const expect = [{ title_contains: TITLES.received }];
  await succeeded(runtime.call('browser_click', { ref: await refOf(runtime, 'Send'), expect }));
  if (site.notes.join('\n') !== NOTE) throw contradiction(`The site received ${JSON.stringify(site.notes)}.`);
  return 'typed and clicked, and the site received the text once';
}

/** Finds tabs by their titles, as every other label in the browser's window depends on the person's language. */
async function driveChrome(runtime: Runtime, site: TestSite, window: BrowserWindow): Promise<string> {
  await succeeded(runtime.call('browser_tabs', { action: 'open', url: `${site.url}second` }));
  const tabs = async () => (await succeeded(runtime.call('browser_tabs', { action: 'list' }))).tabs;
  const other = (await tabs()).findLast(({ active }) => !active);
  if (!other) throw contradiction('The browser has no second tab.');

  const look = async () => {
    const state = await succeeded(runtime.call('get_window_state', window));
    return { state, tab: state.elements.find(({ role, label }) => role === 'tab' && label.includes(other.title)) };
  };
  const { state, tab } = await readUntil(look, (found) => found.tab !== undefined, CHROME_MS);
  if (!tab) throw contradiction(`The browser's tabs are not in its accessibility tree. ${state.note ?? ''}`.trim());
  await succeeded(runtime.call('click', { element_token: tab.element_token }));

  // A browser that does not say which tab is active puts its title on the window.
  const isSelected = async () =>
    (await tabs()).find(({ tab_id }) => tab_id === other.tab_id)?.active ??
    (await look()).state.title.startsWith(other.title);
  if (!(await readUntil(isSelected, Boolean, CHROME_MS))) throw contradiction('The tab was pressed, and not selected.');
  return 'selected a tab through accessibility, and the browser agreed';
}

/** Drives a browser through the tools, as a caller would. `parts` says what this machine has. */
export async function selfTest(runtime: Runtime, parts: Finding[]): Promise<Finding[]> {
  const has = (part: string): boolean => parts.some(({ name, status }) => name === part && status === 'ok');
  const skipAll = (reason: string, ...names: string[]): Finding[] => names.map((name) => skipped(name, reason));
  if (!has('browser')) return skipAll('There is no browser.', 'page', 'chrome', 'background');
  const headless = runtime.host.settings.headless ?? !has('display');
  const site = await startTestSite();
  try {
    const judge = headless ? undefined : await watchBackground(await desktopOf(runtime.host));
    let window: Partial<BrowserWindow> = {};
    const page = await check('page', async () => {
      const prepared = await succeeded(
        runtime.call('browser_prepare', { allow_launch: true, headless, url: site.url }),
      );
      window = { pid: prepared.prepared_pid, window_id: prepared.window_id };
      return drivePage(runtime, site);
    });
    if (!judge) return [page, ...skipAll('The browser has no window.', 'chrome', 'background')];
    const obstacle = page.status !== 'ok' ? 'The page failed.' : !has('accessibility') && 'There is no accessibility.';
    const chrome = obstacle
      ? skipped('chrome', obstacle)
      : await check('chrome', () => {
          const { pid, window_id } = window;
          if (!pid || !window_id) throw contradiction("The browser's window was not found on the desktop.");
          return driveChrome(runtime, site, { pid, window_id });
        });
    return [page, chrome, await judge(window.pid)];
  } finally {
    site.close();
  }
}
