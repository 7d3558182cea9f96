// Starts a download by a click or from a URL, and waits for the file.
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { ignore } from '../../contract/debug.js';
import { within } from '../../contract/deadline.js';
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import type { Call } from '../../session/call.js';
import type { Action } from './action.js';
import { timeLeft } from '../tab/loading.js';
import type { Browser } from '../tab/browser.js';
import { outsideScope } from '../errors.js';
import { pressTarget } from './click.js';
import type { ResponseRule } from '../tab/interception.js';
import type { Target } from '../tab/refs.js';
import type { Tab } from '../tab/tab.js';
import { hasContent } from '../tab/traffic.js';
import { downloadsOf, type Destination, type Download } from '../files/downloads.js';
import { safeName, saveFile, type SavedFile } from '../files/save.js';
import { DOWNLOAD_AFTER_NAVIGATION_MS, FRAME_RESPONSE_MS, SHOWN_FILE_MS } from '../timing.js';
import { loadUrl } from '../protocol/navigation.js';
import { evaluate } from '../protocol/runtime.js';
import { saveShown, shownFiles } from '../page/act/shown-file.js';
import { checkedUrl } from './navigate.js';
import { withPickers } from './pickers.js';

const WEB_PAGE = /^(text\/html|application\/xhtml)/i;

function failed(message: string, hint = 'Look at the page, then try again.'): SidehandError {
  return new SidehandError('browser_download_failed', message, hint);
}

export async function checkDestination({ folder, name }: Destination): Promise<void> {
  if (name !== undefined && name !== safeName(name))
    throw invalidArguments(
      `${quote(name)} is not a plain file name.`,
      `Give a name such as ${quote(safeName(path.basename(name)))}.`,
    );
  const found = folder === undefined ? undefined : await stat(folder).catch(ignore('looking for the folder'));
  if (found && !found.isDirectory()) throw invalidArguments('destination_root is a file, not a folder.');
}

/** The addresses of the files that the tab displays. Empty while its page is loading. */
async function filesShownIn({ cdp }: Tab): Promise<string[]> {
  return (
    (await within(
      FRAME_RESPONSE_MS,
      evaluate(cdp, `(${String(shownFiles)})()`).catch(ignore('looking for a shown file', [])) as Promise<string[]>,
    )) ?? []
  );
}

/** True if it is now being saved. */
async function saveShownFile({ cdp }: Tab, source: string): Promise<boolean> {
  const saving = evaluate(cdp, `(${String(saveShown)})(${JSON.stringify(source)})`, { userGesture: true });
  return (await saving.catch(ignore('saving a shown file'))) === true;
}

/**
 * The one file that the tab or a popup has come to show. An <embed> cannot be made to download, and neither a blob nor a
 * file from a service worker's own store passes any rule.
 */
async function newlyShown(
  { visit, mark }: Action,
  before: string[],
): Promise<{ tab: Tab; source: string } | undefined> {
  const opened = visit.tab.events.since(mark, 'popup_opened').map(({ tabId }) => tabId);
  const tabs = [visit.tab, ...visit.tab.browser.tabs.filter(({ id }) => opened.includes(id))];
  const shown = await visit.wait(
    Promise.all(tabs.map(async (tab) => (await filesShownIn(tab)).map((source) => ({ tab, source })))),
  );
  const [only, ...more] = shown.flat().filter(({ tab, source }) => tab !== visit.tab || !before.includes(source));
  if (more.length > 0)
    throw failed(`The click led to ${more.length + 1} embedded files.`, 'Download one by its own link or url.');
  return only;
}

export async function startByClick(
  browser: Browser,
  action: Action,
  target: Target,
  destination: Destination,
): Promise<Download> {
  const { visit } = action;
  const { tab } = visit;
  const downloads = downloadsOf(browser);
  const started = (): Download | undefined => downloads.since(tab, action.mark)[0];
  const saveFiles: ResponseRule = (response) => {
    const type = response.header('content-type');
    return hasContent(response.status) && type && !WEB_PAGE.test(type) ? 'save' : 'show';
  };
  const hasEnded = (): boolean => started() !== undefined || action.blockedUrl !== undefined;
  /** Returns a file that is shown, and that only its own server can give. */
  const clickAndWait = async (): Promise<string | undefined> => {
    const before = await visit.wait(filesShownIn(tab));
    await pressTarget(action, target);
    const { status = 0, error } = action.leftPage ? tab.traffic.document : {};
    if (!started() && (error ?? status >= 400))
      throw failed(`The click led to an error page (${error ?? `HTTP ${status}`}).`);
    if (!started() && tab.events.latest(action.mark, 'file_chooser')?.backendNodeId !== undefined) return undefined;
    const giveUpAt = performance.now() + timeLeft(visit, action.leftPage ? DOWNLOAD_AFTER_NAVIGATION_MS : Infinity);
    return visit.waitFor('a download to start', async () => {
      // A page may show a preview of the file that it is about to download.
      while (!(await visit.until(hasEnded, Math.min(SHOWN_FILE_MS, giveUpAt - performance.now())))) {
        if (performance.now() >= giveUpAt) break;
        const shown = await newlyShown(action, action.leftPage ? [] : before);
        if (!shown || hasEnded()) continue;
        if (!(await visit.wait(saveShownFile(shown.tab, shown.source)))) return shown.source;
        await visit.until(hasEnded, timeLeft(visit));
      }
      return undefined;
    });
  };
  action.targets.push(target);
  const elsewhere = await downloads.claim(tab, destination, () =>
    browser.requests.withRule(tab, saveFiles, () => withPickers(visit, target.world, 'download', clickAndWait)),
  );
  const download = started();
  if (download) return download;
  if (elsewhere)
    return startByUrl(browser, visit.call, checkedUrl(browser.session.host.policy, elsewhere), destination, tab);
  throw action.blockedUrl
    ? outsideScope(action.blockedUrl)
    : failed('The click started no download.', 'See `changes`: the page may want another step first.');
}

/** In a tab of its own, so the caller's page stays as it is whatever the server sends. */
export async function startByUrl(
  browser: Browser,
  call: Call,
  url: string,
  destination: Destination,
  from?: Tab,
): Promise<Download> {
  const { deadline } = call;
  const downloads = downloadsOf(browser);
  const helper = await deadline.race(browser.openTab({ helper: true }));
  const mark = helper.events.mark();
  let objection: SidehandError | undefined;
  const saveAll: ResponseRule = (response) => {
    const status = response.status ?? 0;
    if (status === 0 || (status >= 300 && status < 400)) return 'show';
    const wantsPage =
      !response.wasRedirected &&
      /^(\.[xs]?html?)?$/i.test(path.posix.extname(destination.name ?? new URL(url).pathname));
    const isPage =
      WEB_PAGE.test(response.header('content-type') ?? '') &&
      !/^attachment/i.test(response.header('content-disposition') ?? '');
    if (!hasContent(status))
      objection = failed(
        `The server responded with HTTP ${status}.`,
        'Check the URL, and that the session is signed in.',
      );
    else if (isPage && !wantsPage)
      objection = failed(
        'The server responded with a web page, not the file.',
        'Open the URL with browser_navigate: it may want a sign-in.',
      );
    return objection ? 'drop' : 'save';
  };
  try {
    return await downloads.claim(helper, destination, () =>
      browser.requests.withRule(helper, saveAll, async () => {
        call.sending('trusted_input');
        const { errorText, isDownload } = await deadline.waitFor(
          'the server to respond',
          loadUrl(helper.cdp, url, from?.url.startsWith('http') ? from.url : undefined),
        );
        const blocked = helper.events.latest(mark, 'url_blocked');
        if (blocked) throw outsideScope(blocked.url);
        if (objection) throw objection;
        const [shown] = isDownload || errorText ? [] : await deadline.race(filesShownIn(helper));
        if (!isDownload && !(shown && (await deadline.race(saveShownFile(helper, shown)))))
          throw failed(
            `The file could not be fetched: ${errorText || 'the browser showed it instead'}.`,
            'Check the URL.',
          );
        const hasStarted = (): boolean => downloads.since(helper, mark).length > 0;
        await deadline.waitFor('a download to start', browser.changed.until(hasStarted, deadline.signal));
        return downloads.since(helper, mark)[0] as Download;
      }),
    );
  } finally {
    helper.destroy();
  }
}

/** Waits for the file. A `destination` that is given late moves it there. */
export async function awaitFile(
  browser: Browser,
  call: Call,
  download: Download,
  destination: Destination = {},
): Promise<SavedFile & { download_id: string }> {
  call.report({ download_id: download.id });
  const { folder = download.destination.folder, name = download.destination.name } = destination;
  download.destination = { folder, name };
  await call.deadline.waitFor(
    `the rest of the file. It goes on arriving: wait for it with download_id ${download.id}`,
    browser.changed.until(() => download.state !== 'in_progress', call.deadline.signal),
  );
  downloadsOf(browser).markReported(download);
  const { file } = download;
  if (!file) throw failed(download.failure?.message ?? 'The download failed.', download.failure?.hint);
  const elsewhere = destination.folder !== undefined && destination.folder !== path.dirname(file.path);
  const renamed = destination.name !== undefined && !file.name.startsWith(path.parse(destination.name).name);
  if (elsewhere || renamed)
    download.file = await saveFile(file.path, folder ?? path.dirname(file.path), name ?? download.name);
  return { ...(download.file ?? file), download_id: download.id };
}
