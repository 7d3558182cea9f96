// What an action runs in the page's main world: the hooks, and a search for listeners.
import { ignore } from '../../contract/debug.js';
import { listenerTypesOn } from '../protocol/dom.js';
import { HOOKS_SOURCE } from '../tab/page-code.js';
import type { World } from '../tab/world.js';

const installed = new WeakMap<World, Promise<unknown>>();

/** Installs the hooks once for each document. If that fails, the page code reports that it cannot follow causes. */
export function ensureHooks(world: World): Promise<unknown> {
  const installing =
    installed.get(world) ?? world.callInPagesOwnWorld(HOOKS_SOURCE, []).catch(ignore('installing the hooks'));
  installed.set(world, installing);
  return installing;
}

/** The event path of the last input. Undefined if it may enter a shadow root. Sent to the page as source. */
function pathOfInput(): EventTarget[] | undefined {
  const elements = [...document.querySelectorAll(':hover,:focus-within')];
  const leadsFurther = elements.some((element) => element.shadowRoot !== null || element.localName.includes('-'));
  return leadsFurther ? undefined : [window, document, ...elements];
}

/** False only if no script of the page can have heard the input. */
export async function mayHaveBeenHeard(world: World): Promise<boolean> {
  const path = await world.callInPagesOwnWorld(String(pathOfInput), []);
  const types = path ? await listenerTypesOn(world, path) : undefined;
  return (
    types?.some((type) => /click|menu|^(pointer|mouse|key|drag|drop|wheel|submit|input|change)/.test(type)) ?? true
  );
}
