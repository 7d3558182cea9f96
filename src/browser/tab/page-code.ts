// Gets Sidehand's code into a document's isolated world.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packageFile } from '../../contract/package.js';
import type { CdpSession } from '../protocol/connection.js';
import { installHooks } from '../page/act/hooks.js';
import { createPatches } from '../page/act/patches.js';
import { watchPromise } from '../page/act/promises.js';
import { runInEachDocument } from '../protocol/print.js';
import { callFunction, createIsolatedWorld, runInWorldOfEachDocument } from '../protocol/runtime.js';
import { allowSignals } from '../protocol/signals.js';

const WORLD_NAME = `sidehand-${randomUUID()}`;

/** The name of the events by which the hooks and the isolated world talk. A page cannot guess it. */
export const HOOK_CHANNEL = randomUUID();
export const HOOKS_SOURCE = `() => (${String(installHooks)})(${JSON.stringify(HOOK_CHANNEL)}, ${String(createPatches)}, ${String(watchPromise)})`;

let bundle: string | undefined;

function starter(): string {
  bundle ??= readFileSync(packageFile('dist/page.js'), 'utf8');
  return `function () { if (!globalThis.sidehand?.api) {${bundle}} return sidehand }`;
}

/** Frames that shared a world would share its wrappers, whose prototypes come from whichever frame made them. */
const worldNameOf = (frameId: string): string => `${WORLD_NAME}-${frameId}`;

/** Sending the code takes ten times as long as starting it, so a tab keeps it for all its documents. */
export function preloadPageCode(cdp: CdpSession, mainFrameId: string): void {
  runInWorldOfEachDocument(cdp, worldNameOf(mainFrameId), `globalThis.startSidehand = ${starter()}`);
  // Ahead of the page's scripts, the hooks get the browser's own functions and not those of Zone.js or Sentry.
  runInEachDocument(cdp, `(${HOOKS_SOURCE})()`);
}

/** Returns the world's context, and the handle of the object that takes calls. */
export async function startPageCode(
  cdp: CdpSession,
  frameId: string,
): Promise<{ contextId: number; objectId: string | undefined }> {
  const contextId = await createIsolatedWorld(cdp, frameId, worldNameOf(frameId));
  allowSignals(cdp, contextId);
  // Unlike an expression, a function is compiled once for all the documents of a process.
  const run = async (functionDeclaration: string): Promise<string | undefined> =>
    (await callFunction(cdp, { functionDeclaration, executionContextId: contextId })).objectId;
  const preloaded = await run(`() => typeof startSidehand === 'function' && startSidehand()`);
  return { contextId, objectId: preloaded ?? (await run(starter())) };
}
