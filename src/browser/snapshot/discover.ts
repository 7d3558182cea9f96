// Asks CDP for what script cannot see in a document: closed shadow roots, listeners and ElementInternals.
import type { Protocol } from 'devtools-protocol';
import type { States } from '../page/types.js';
import type { World } from '../tab/world.js';

interface SerializedNode {
  value?: { backendNodeId: number; localName?: string; mode?: string; shadowRoot?: SerializedNode | null };
}

/** Above this many elements, listeners are looked for once and not on every call. */
const LARGE_PAGE = 8_000;
const NESTED_ROOTS = 8;
const MOST_AT_ONCE = 400;
const CLICKS = /^(click|dblclick|mousedown|mouseup|pointerdown|pointerup)$/;
const AX_STATES = /^(checked|disabled|expanded|pressed|selected|readonly|required)$/;

const knownListeners = new WeakMap<World, Set<number>>();
/** Custom elements of these names were found to have no role of their own. */
const plainTags = new WeakMap<World, Set<string>>();

function setFor<T>(sets: WeakMap<World, Set<T>>, world: World): Set<T> {
  const set = sets.get(world) ?? new Set<T>();
  sets.set(world, set);
  return set;
}

/** A node may go between being found and being asked about. */
async function anyOf(lessons: Promise<unknown>[]): Promise<boolean> {
  return (await Promise.allSettled(lessons)).some((lesson) => lesson.status === 'fulfilled' && lesson.value !== false);
}

async function learnListeners(world: World): Promise<boolean> {
  if (knownListeners.has(world) && (await world.call('elementCount')) > LARGE_PAGE) return false;
  const known = setFor(knownListeners, world);
  const { objectId = '' } = await world.callWithNodes('document', []);
  const { listeners } = await world.send('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true });
  const kinds = new Map<number, 'click' | 'drop'>();
  for (const { type, backendNodeId: node } of listeners) {
    if (node === undefined || known.has(node) || kinds.size >= MOST_AT_ONCE) continue;
    if (type === 'drop') kinds.set(node, 'drop');
    else if (CLICKS.test(type) && !kinds.has(node)) kinds.set(node, 'click');
  }
  return anyOf(
    [...kinds].map(async ([node, kind]) => {
      known.add(node);
      return (await world.callWithNodes('learnListener', [await world.adopt(node), { value: kind }])).value as boolean;
    }),
  );
}

function statesOf({ properties = [] }: Protocol.Accessibility.AXNode): States {
  const stated = properties.filter(({ name }) => AX_STATES.test(name));
  return Object.fromEntries(stated.map(({ name, value }) => [name, value.value === 'mixed' ? 'mixed' : String(value.value) === 'true']));
}

async function learnInternals(world: World, tag: string, hosts: number[]): Promise<boolean> {
  const learn = async (backendNodeId: number): Promise<boolean> => {
    const [node] = (await world.send('Accessibility.getPartialAXTree', { backendNodeId, fetchRelatives: false })).nodes;
    if (!node || node.ignored || node.role?.type !== 'role' || /^(generic|none)$/.test(String(node.role.value))) return false;
    const facts = [node.role.value, node.name?.value ?? '', statesOf(node)].map((value: unknown) => ({ value }));
    await world.callWithNodes('learnInternals', [await world.adopt(backendNodeId), ...facts]);
    return true;
  };
  const plain = setFor(plainTags, world);
  if (plain.has(tag)) return false;
  if (await anyOf(hosts.slice(0, 2).map(learn))) return anyOf([...hosts.slice(2).map(learn), Promise.resolve(true)]);
  plain.add(tag);
  return false;
}

export async function discoverHosts(world: World, depth = 0): Promise<boolean> {
  const serializationOptions = { serialization: 'deep', maxDepth: 2, additionalParameters: { includeShadowTree: 'all', maxNodeDepth: 0 } } as const;
  const { deepSerializedValue } = await world.callWithNodes('suspects', [], { serializationOptions });
  const hosts = ((deepSerializedValue?.value ?? []) as SerializedNode[]).flatMap(({ value }) => value ?? []);
  const closed = hosts.flatMap(({ shadowRoot }) => (shadowRoot?.value?.mode === 'closed' ? [shadowRoot.value.backendNodeId] : []));
  const byTag = new Map<string, number[]>();
  for (const { localName = '', backendNodeId } of hosts) if (localName.includes('-')) byTag.set(localName, [...(byTag.get(localName) ?? []), backendNodeId]);
  const learned = await anyOf([
    ...closed.map(async (root) => world.callWithNodes('learnClosedRoot', [await world.adopt(root)])),
    ...[...byTag].map(([tag, nodes]) => learnInternals(world, tag, nodes)),
  ]);
  if (closed.length > 0 && depth < NESTED_ROOTS) await discoverHosts(world, depth + 1);
  return learned;
}

export async function discover(world: World): Promise<void> {
  await Promise.all([learnListeners(world), discoverHosts(world)]);
}
