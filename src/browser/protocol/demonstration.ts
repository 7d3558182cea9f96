// The CDP events and commands for recording what a person does in a page.
import type { CdpSession } from './connection.js';
import { onPaused } from './fetch.js';
import { callFunction, evaluate, evaluateHandle } from './runtime.js';

/** Enough of a request's body to tell a GraphQL query from a mutation. */
const BODY_BYTES = 16_384;

export interface PersonListener {
  /** The recorder's isolated world was created in a document. It may not have sent a message yet. */
  worldCreated(context: number): void;
  /** That world was destroyed, or without a `context` all of them. */
  worldsGone(context?: number): void;
  /** `context` identifies the document that sent it. */
  message(json: string, context: number): void;
  dialogClosed(accepted: boolean, promptText?: string): void;
  /** The address bar, a bookmark, Back or Reload: no page asked for it. A script's `history.back()` looks the same. */
  ownNavigation(frameId: string, url: string): void;
  chooserOpened(backendNodeId: number): void;
  /** A request went out with the user name of an HTTP sign-in. */
  signedInAs(username: string): void;
}

function usernameIn(authorization = ''): string | undefined {
  const [, basic, digest] = /^(?:Basic (.+)|Digest .*?username="([^"]*)")/.exec(authorization) ?? [];
  return basic ? Buffer.from(basic, 'base64').toString().split(':')[0] : digest;
}

/** Runs `source` in a world of each document, present and future, with a function named `channel` that sends messages. */
export async function listenToPerson(
  page: CdpSession,
  channel: string,
  source: string,
  on: PersonListener,
): Promise<void> {
  const asked = new Set<string>();
  let isPrompt = false;
  page.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
    if (name === channel) on.message(payload, executionContextId);
  });
  page.on('Runtime.executionContextCreated', ({ context }) => context.name === channel && on.worldCreated(context.id));
  page.on('Runtime.executionContextDestroyed', ({ executionContextId }) => on.worldsGone(executionContextId));
  page.on('Runtime.executionContextsCleared', () => on.worldsGone());
  page.on('Page.javascriptDialogOpening', ({ type }) => void (isPrompt = type === 'prompt'));
  page.on('Page.javascriptDialogClosed', ({ result, userInput }) =>
    on.dialogClosed(result, isPrompt && result ? userInput : undefined),
  );
  page.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
    if (disposition === 'currentTab') asked.add(frameId);
  });
  page.on('Page.frameNavigated', ({ frame }) => asked.delete(frame.id));
  page.on('Page.frameStoppedLoading', ({ frameId }) => asked.delete(frameId));
  page.on('Page.frameStartedNavigating', ({ frameId, url, navigationType }) => {
    if (!asked.has(frameId) && navigationType !== 'sameDocument') on.ownNavigation(frameId, url);
  });
  page.on('Page.fileChooserOpened', ({ backendNodeId }) => backendNodeId && on.chooserOpened(backendNodeId));
  page.on('Network.requestWillBeSentExtraInfo', ({ headers }) => {
    const username = usernameIn(headers.Authorization ?? headers.authorization);
    if (username) on.signedInAs(username);
  });
  await Promise.all([
    page.send('Page.enable', { enableFileChooserOpenedEvent: true }),
    page.send('Network.enable', { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: BODY_BYTES }),
    page.send('Runtime.enable'),
    page.send('Runtime.addBinding', { name: channel, executionContextName: channel }),
    page.send('Page.addScriptToEvaluateOnNewDocument', { source, worldName: channel, runImmediately: true }),
  ]);
}

/** Where the File that an expression gives is on the disk. */
export async function pathOfFile(page: CdpSession, context: number, expression: string): Promise<string> {
  const objectId = await evaluateHandle(page, expression, { contextId: context });
  return (await page.send('DOM.getFileInfo', { objectId })).path;
}

/** Calls a function in a document's world, with a node as `this`. */
export async function callOnNode(
  page: CdpSession,
  context: number,
  backendNodeId: number,
  functionDeclaration: string,
): Promise<void> {
  const { object } = await page.send('DOM.resolveNode', { backendNodeId, executionContextId: context });
  await callFunction(page, { objectId: object.objectId, functionDeclaration });
}

/** False if the tab's history has no earlier entry with this address. */
export async function goBackTo(page: CdpSession, url: string): Promise<boolean> {
  const { entries, currentIndex } = await page.send('Page.getNavigationHistory');
  const entry = entries.slice(0, currentIndex).findLast((one) => one.url === url);
  if (entry) await page.send('Page.navigateToHistoryEntry', { entryId: entry.id });
  return entry !== undefined;
}

/** Marks the element that an expression gives, in the browser's own layer above the page. */
export async function outline(page: CdpSession, context: number, expression: string): Promise<void> {
  const [objectId] = await Promise.all([
    evaluateHandle(page, expression, { contextId: context }),
    page.send('DOM.enable', {}),
    page.send('Overlay.enable'),
  ]);
  const tint = { r: 37, g: 99, b: 235, a: 0.22 };
  const highlightConfig = { contentColor: tint, paddingColor: tint, borderColor: { ...tint, a: 0.8 } };
  await page.send('Overlay.highlightNode', { objectId, highlightConfig });
}

export function removeOutline(page: CdpSession): void {
  page.post('Overlay.disable');
}

/** Loads a page that Sidehand serves itself, with a function named `channel` that sends messages. */
export async function showOwnPage(
  page: CdpSession,
  url: string,
  html: string,
  channel: string,
  hear: (json: string) => void,
): Promise<void> {
  onPaused(page, (paused) => paused.serve(html));
  page.on('Runtime.bindingCalled', ({ name, payload }) => name === channel && hear(payload));
  await Promise.all([
    page.send('Fetch.enable', {}),
    page.send('Runtime.enable'),
    page.send('Runtime.addBinding', { name: channel }),
  ]);
  await page.send('Page.navigate', { url });
  await callAsPerson(page, `document.readyState === 'complete' || new Promise((loaded) => (onload = () => loaded()))`);
}

/** Evaluates an expression in the page's own world, as if a click had asked for it. */
export function callAsPerson(page: CdpSession, expression: string): Promise<unknown> {
  return evaluate(page, expression, { userGesture: true });
}
