// The two things that an action needs from among the page's own scripts.
import { ignore } from '../../contract/debug.js';
import { listenerTypesOn } from '../protocol/dom.js';
import { HOOKS_SOURCE } from '../tab/page-code.js';
import type { World } from '../tab/world.js';

const installed = new WeakMap<World, Promise<unknown>>();

/** Once for each document, which may have had them from its start. Where it fails, the page reports that it cannot follow causes. */
export function ensureHooks(world: World): Promise<unknown> {
  const installing =
    installed.get(world) ?? world.callInPagesOwnWorld(HOOKS_SOURCE, []).catch(ignore('installing the hooks'));
  installed.set(world, installing);
  return installing;
}

/** Is sent as source. Undefined where the path leads into a shadow root, which may be closed. */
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
