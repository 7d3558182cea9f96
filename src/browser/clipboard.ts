// A browser's own clipboard, reached from a page of Sidehand's, so that no site gains a right to it.
import { ignore } from '../contract/debug.js';
import type { Clipboard } from '../contract/clipboard.js';
import type { Deadline } from '../contract/deadline.js';
import type { Browser } from './tab/browser.js';
import { unavailable } from './errors.js';
import type { Tab } from './tab/tab.js';
import { grantPermission } from './protocol/browser.js';
import { serveEmptyPages } from './protocol/fetch.js';
import { loadUrl } from './protocol/navigation.js';
import { evaluate, ScriptError } from './protocol/runtime.js';
import { CLIPBOARD_PAGE } from './tab/interception.js';

/** MIME types to their content, with an image in base64. */
type Forms = Record<string, string | undefined>;

const WRITE = `async (forms) => navigator.clipboard.write([new ClipboardItem(Object.fromEntries(Object.entries(forms).map(([type, data]) =>
  [type, new Blob([type === 'image/png' ? Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)) : data], { type })])))])`;
const READ = `async () => {
  const [item] = await navigator.clipboard.read({ unsanitized: ['text/html'] });
  const base64 = (blob) => new Promise((resolve) => Object.assign(new FileReader(), { onload: (event) => resolve(event.target.result.split(',')[1]) }).readAsDataURL(blob));
  return Object.fromEntries(await Promise.all((item?.types ?? []).map(async (type) => {
    const blob = await item.getType(type);
    return [type, await (type === 'image/png' ? base64(blob) : blob.text())];
  })));
}`;

/** Where nobody sees the tab, it stays open for the next call. */
const keptPages = new WeakMap<Browser, Promise<Tab>>();

async function openPage(browser: Browser): Promise<Tab> {
  const origin = new URL(CLIPBOARD_PAGE).origin;
  const grants = ['clipboard-read', 'clipboard-write'].map((name) => grantPermission(browser.cdp, name, origin));
  const [tab] = await Promise.all([browser.openTab({ helper: true }), ...grants]);
  tab.wake();
  await serveEmptyPages(tab.cdp);
  await loadUrl(tab.cdp, CLIPBOARD_PAGE);
  return tab;
}

async function inPage(browser: Browser, deadline: Deadline, code: string, argument?: Forms): Promise<Forms> {
  const opening = keptPages.get(browser) ?? openPage(browser);
  const keeps = browser.facts.headless;
  if (keeps) keptPages.set(browser, opening);
  try {
    const { cdp } = await deadline.race(opening);
    const expression = `(${code})(${JSON.stringify(argument)})`;
    return (await deadline.waitFor(
      "the browser's clipboard",
      evaluate(cdp, expression, { userGesture: true }),
    )) as Forms;
  } catch (error) {
    keptPages.delete(browser);
    if (!(error instanceof ScriptError)) throw error;
    throw unavailable(`The browser's clipboard refused: ${error.thrown}`, 'Check the content, and try again.');
  } finally {
    if (keptPages.get(browser) !== opening)
      opening.then((tab) => tab.destroy(), ignore("opening the clipboard's page"));
  }
}

export function browserClipboard(browser: Browser): Clipboard {
  return {
    async read(deadline) {
      const { 'text/plain': text, 'text/html': html, 'image/png': png } = await inPage(browser, deadline, READ);
      return { text, html, png: png === undefined ? undefined : Buffer.from(png, 'base64') };
    },
    async write({ text, html, png }, deadline) {
      await inPage(browser, deadline, WRITE, {
        'text/plain': text,
        'text/html': html,
        'image/png': png && Buffer.from(png).toString('base64'),
      });
    },
  };
}
