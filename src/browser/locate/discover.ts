// Asks CDP for what script cannot see in a document: closed shadow roots, listeners and ElementInternals.
import { ignore } from '../../contract/debug.js';
import type { States } from '../page/types.js';
import type { World } from '../tab/world.js';
import { accessibilityNode, type AccessibilityNode } from '../protocol/dom.js';

interface SerializedNode {
  value?: { backendNodeId: number; localName?: string; mode?: string; shadowRoot?: SerializedNode | null };
}

/** Above this many elements, listeners are looked for once and not on every call. */
const LARGE_PAGE = 8_000;
const NESTED_ROOTS = 8;
const MOST_AT_ONCE = 400;
/** A framework's root listens to every event that there is, and that says nothing about the root itself. */
const FRAMEWORK_ROOT = 80;
const CLICKS = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);
const AX_STATES = new Set(['checked', 'disabled', 'expanded', 'pressed', 'selected', 'readonly', 'required']);

/** What has been learned of one document. */
class Knowledge {
  hasBeenAsked = false;
  isLarge = false;
  readonly listeners = new Set<number>();
  /** Custom elements of these names were found to have no role of their own. */
  readonly plainTags = new Set<string>();
  readonly withInternals = new Set<number>();
}

const knowledge = new WeakMap<World, Knowledge>();

function knownOf(world: World): Knowledge {
  const known = knowledge.get(world) ?? new Knowledge();
  knowledge.set(world, known);
  return known;
}

/** A node may go between being found and being asked about. */
async function survivors<T>(answers: Promise<T>[]): Promise<T[]> {
  return (await Promise.allSettled(answers)).flatMap((answer) => (answer.status === 'fulfilled' ? [answer.value] : []));
}

async function learnListeners(world: World): Promise<boolean> {
  const state = knownOf(world);
  const known = state.listeners;
  const asking = state.isLarge ? undefined : world.listeners();
  state.hasBeenAsked = true;
  // The count is for the next time, so nothing waits for it.
  world.call('elementCount').then((count) => (state.isLarge = count > LARGE_PAGE), ignore('counting elements'));
  if (!asking) return false;
  const nodes = { click: new Set<number>(), drop: new Set<number>() };
  const listeners = await asking;
  const counts = new Map<number | undefined, number>();
  for (const { backendNodeId: node } of listeners) counts.set(node, (counts.get(node) ?? 0) + 1);
  for (const { type, backendNodeId: node } of listeners) {
    if ((counts.get(node) ?? 0) >= FRAMEWORK_ROOT) continue;
    if (node === undefined || known.has(node) || nodes.click.size >= MOST_AT_ONCE) continue;
    if (type === 'drop' || CLICKS.has(type)) nodes[type === 'drop' ? type : 'click'].add(node);
  }
  for (const [kind, found] of Object.entries(nodes)) {
    for (const node of found) known.add(node);
    const elements = await survivors([...found].map((node) => world.adopt(node)));
    if (elements.length > 0) await world.callWithNodes('learnListeners', [{ value: kind }, ...elements]);
  }
  return nodes.click.size + nodes.drop.size > 0;
}

function statesOf({ properties = [] }: AccessibilityNode): States {
  const stated = properties.filter(({ name }) => AX_STATES.has(name));
  return Object.fromEntries(
    stated.map(({ name, value }) => [name, value.value === 'mixed' ? 'mixed' : String(value.value) === 'true']),
  );
}

async function learnInternals(world: World, backendNodeId: number): Promise<boolean> {
  const node = await accessibilityNode(world, backendNodeId);
  if (!node || node.ignored || node.role?.type !== 'role' || ['generic', 'none'].includes(String(node.role.value)))
    return false;
  const facts = [node.role.value, node.name?.value ?? '', statesOf(node)].map((value: unknown) => ({ value }));
  await world.callWithNodes('learnInternals', [await world.adopt(backendNodeId), ...facts]);
  knownOf(world).withInternals.add(backendNodeId);
  return true;
}

/** Their states change with no trace in the DOM. */
export async function refreshInternals(world: World): Promise<void> {
  const known = knownOf(world).withInternals;
  await Promise.all(
    [...known].slice(-MOST_AT_ONCE).map((node) => learnInternals(world, node).catch(() => known.delete(node))),
  );
}

async function learnTag(world: World, tag: string, hosts: number[]): Promise<void> {
  const learn = (node: number): Promise<boolean> => learnInternals(world, node);
  const plain = knownOf(world).plainTags;
  if (plain.has(tag)) return;
  if ((await survivors(hosts.slice(0, 2).map(learn))).includes(true)) await survivors(hosts.slice(2).map(learn));
  else plain.add(tag);
}

export async function discoverHosts(world: World, depth = 0): Promise<boolean> {
  if (!(await world.call('findSuspects'))) return false;
  const serializationOptions = {
    serialization: 'deep',
    maxDepth: 2,
    additionalParameters: { includeShadowTree: 'all', maxNodeDepth: 0 },
  } as const;
  const { deepSerializedValue } = await world.callWithNodes('takeSuspects', [], { serializationOptions });
  const hosts = ((deepSerializedValue?.value ?? []) as SerializedNode[]).flatMap(({ value }) => value ?? []);
  const closed = hosts.flatMap(({ shadowRoot }) =>
    shadowRoot?.value?.mode === 'closed' ? [shadowRoot.value.backendNodeId] : [],
  );
  const byTag = new Map<string, number[]>();
  for (const { localName = '', backendNodeId } of hosts)
    if (localName.includes('-')) byTag.set(localName, [...(byTag.get(localName) ?? []), backendNodeId]);
  await Promise.allSettled([
    ...closed.map(async (root) => world.callWithNodes('learnClosedRoot', [await world.adopt(root)])),
    ...[...byTag].map(([tag, nodes]) => learnTag(world, tag, nodes)),
  ]);
  if (closed.length > 0 && depth < NESTED_ROOTS) await discoverHosts(world, depth + 1);
  return closed.length > 0;
}

/** True if the document may now read differently. */
export async function discover(world: World): Promise<boolean> {
  const learned = await Promise.all([learnListeners(world), discoverHosts(world), refreshInternals(world)]);
  return learned.includes(true) || knownOf(world).withInternals.size > 0;
}

/** Once a document is known there is seldom more to learn, so `read` runs at the same time, and again if need be. */
export async function withDiscovery<T>(world: World, read: () => Promise<T>): Promise<T> {
  if (!knownOf(world).hasBeenAsked) return discover(world).then(read);
  const [learned, answer] = await Promise.all([discover(world), read()]);
  return learned ? read() : answer;
}
