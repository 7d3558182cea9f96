// Reads an action's target for a recording. It uses no tool, because a snapshot would make refs and tokens stale.
import { ownsTabs } from '../../browser/tab/facts.js';
import { takeScreenshot } from '../../browser/observe/screenshot.js';
import type { Tab } from '../../browser/tab/tab.js';
import { Visit } from '../../browser/tab/visit.js';
import { briefly, within } from '../../contract/deadline.js';
import type { ActionRequest } from '../../native/action/action.js';
import type { NativeScene } from '../../native/scene.js';
import { aimOf, isPageTool, watchOutcome } from '../../recordings/history.js';
import type { Scene, SceneReader } from '../../recordings/recorder.js';
import { Call, type Arguments } from '../../session/call.js';
import type { Session } from '../../session/session.js';
import { capturePng } from '../../browser/protocol/capture.js';

const PICTURE_MS = 3_000;

/** Masking secrets takes the tab's lock, so there is no picture while another call holds it. */
async function maskedPictureOf(tab: Tab): Promise<Buffer | undefined> {
  if (tab.lock.isHeld) return undefined;
  const { image, screenshot } = await briefly(
    (deadline) => Visit.run(tab, new Call(deadline), (visit) => takeScreenshot(visit)),
    PICTURE_MS,
  );
  return screenshot.shows_secret ? undefined : Buffer.from(image.data, 'base64');
}

/** A tab draws nothing while it shows a dialog or waits for its next page. */
async function pictureOf(tab: Tab): Promise<Buffer | undefined> {
  const isBlocked = tab.dialog !== undefined || tab.frames.main.progress === 'fetching';
  if (isBlocked || !tab.browser.session.host.policy.allowsUrl(tab.url)) return undefined;
  if (!tab.browser.session.host.secrets.isEmpty) return maskedPictureOf(tab);
  if (ownsTabs(tab.browser.facts)) tab.wake();
  const picture = await within(PICTURE_MS, capturePng(tab.cdp));
  return picture === undefined ? undefined : Buffer.from(picture, 'base64');
}

/** Nothing is pictured or filmed while a person has taken the session over. */
async function unlessPersonTypes(session: Session, taking: Promise<Buffer | undefined>): Promise<Buffer | undefined> {
  const picture = await taking;
  return session.control.driver === 'person' ? undefined : picture;
}

async function pageScene(session: Session, tool: string, args: Arguments): Promise<Scene | undefined> {
  if (tool === 'browser_tabs' && args.action === 'open') return undefined;
  const { tab, elements } = aimOf(session, tool, args);
  const page = { tab_id: tab.id, url: tab.url, title: await tab.title() };
  return {
    page,
    elements,
    picture: () => unlessPersonTypes(session, pictureOf(tab)),
    watchOutcome: () => watchOutcome(tab),
  };
}

async function nativeScene(session: Session, args: ActionRequest): Promise<Scene> {
  const { readNativeScene } = await import('../../native/scene.js');
  const look = (address: ActionRequest): Promise<NativeScene> =>
    briefly((deadline) => readNativeScene(session, address, deadline), PICTURE_MS);
  const { window, element, intoPassword, png } = await look(args);
  const unused = [png];
  return {
    window: window && { app_name: window.app_name, title: window.title },
    elements: element ? { element: { role: element.role, name: element.label, password: element.secure } } : {},
    intoPassword,
    async picture() {
      const picture = unused.pop() ?? (await look({ window_id: window?.window_id, scope: args.scope })).png;
      // Any window may show a page that was given a secret, and nothing says where.
      return session.secretEntered || session.control.driver === 'person' ? undefined : picture;
    },
  };
}

export function sceneReaderFor(session: Session): SceneReader {
  return (tool, args) => (isPageTool(tool) ? pageScene(session, tool, args) : nativeScene(session, args));
}
