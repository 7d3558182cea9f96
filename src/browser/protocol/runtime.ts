// Running script in a page.
import type { Protocol } from 'devtools-protocol';
import { ignore } from '../../contract/debug.js';
import type { CdpSession, Sender } from './connection.js';

export type RemoteObject = Protocol.Runtime.RemoteObject;
export type CallArgument = Protocol.Runtime.CallArgument;
export type FunctionCall = Protocol.Runtime.CallFunctionOnRequest;

export class ScriptError extends Error {
  constructor(readonly thrown: string) {
    super(`Reading the page failed: ${thrown}`);
  }
}

function resultOf({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): RemoteObject {
  if (!exceptionDetails) return result;
  throw new ScriptError(exceptionDetails.exception?.description?.split('\n')[0] ?? exceptionDetails.text);
}

/** The value of an expression among the page's own scripts. A promise is awaited. */
export async function evaluate(page: Sender, expression: string, { userGesture = false } = {}): Promise<unknown> {
  const request = { expression, awaitPromise: true, returnByValue: true, userGesture };
  return resultOf(await page.send('Runtime.evaluate', request)).value as unknown;
}

/** The handle of an expression's value: in the page's own world, unless a context is given. */
export async function evaluateHandle(
  page: Sender,
  expression: string,
  where: { contextId?: number; objectGroup?: string } = {},
): Promise<string> {
  return resultOf(await page.send('Runtime.evaluate', { expression, ...where })).objectId ?? '';
}

export async function callFunction(page: Sender, call: FunctionCall): Promise<RemoteObject> {
  return resultOf(await page.send('Runtime.callFunctionOn', call));
}

/** Resolves once the page's main thread is free. */
export async function ping(page: Sender): Promise<true> {
  await page.send('Runtime.evaluate', { expression: '0' });
  return true;
}

/** Ends the script that is running, or else the next one to run. The browser passes this on even to a frozen page. */
export function terminateScript(page: CdpSession): void {
  page.post('Runtime.terminateExecution');
}

/** Returns the id of the world's context. */
export async function createIsolatedWorld(page: Sender, frameId: string, worldName: string): Promise<number> {
  return (await page.send('Page.createIsolatedWorld', { frameId, worldName })).executionContextId;
}

export function releaseHandles(page: CdpSession, objectGroup: string): void {
  page.post('Runtime.releaseObjectGroup', { objectGroup });
}

/** Runs a script in the present document and at the start of each later one. Returns the function that stops that. */
export function runInEveryDocument(page: CdpSession, source: string): () => void {
  const adding = page.send('Page.addScriptToEvaluateOnNewDocument', { source }).catch(ignore('adding a script'));
  page.post('Runtime.evaluate', { expression: source });
  return () => void adding.then((script) => script && page.post('Page.removeScriptToEvaluateOnNewDocument', script));
}

/** Runs a script in an isolated world at the start of each later document, in every frame of the page's process. */
export function runInWorldOfEachDocument(page: CdpSession, worldName: string, source: string): void {
  page.post('Page.addScriptToEvaluateOnNewDocument', { source, worldName });
}
