// Names what has left the page. A list that reuses its nodes removes the last one, whichever record went.
import { cut } from '../../../contract/text.js';
import { countsOf } from '../collections.js';
import { lineage, parentOf } from '../dom/tree.js';
import type { PageChanges } from '../types.js';
import type { Reported } from './reported.js';

const GONE_LISTED = 3;
const NAMES_FOR_A_CONTAINER = 3;
const NAME_CHARS = 120;
/** These are reported when they close, whatever they held. */
const LAYERS = new Set(['dialog', 'alertdialog', 'menu', 'alert', 'progressbar', 'iframe']);

/** `reworded`: what nodes that are still there said before. `shown`: what those, and new nodes, say now. */
export function goneOf(removed: Reported[], reworded: Reported[], shown: string[]): PageChanges['gone'] {
  const unmatched = countsOf(shown);
  const isLost = ({ wording }: Reported): boolean => {
    const left = unmatched.get(wording) ?? 0;
    unmatched.set(wording, left - 1);
    return wording !== '' && left <= 0;
  };
  const lost = new Set([...removed, ...reworded].filter(isLost));
  const overwritten = reworded.filter((one) => lost.has(one));

  const nodes = new Set(removed.map(({ node }) => node));
  // The nearest removed node around it. Its reported parent may not be that, as a report leaves containers out.
  const holderOf = ({ node, parent }: Reported): Node | undefined => {
    const above = parent && nodes.has(parent) ? undefined : parentOf(node);
    return (above ? lineage(above) : [parent]).find((at) => at && nodes.has(at));
  };
  const children = Map.groupBy(removed, holderOf);
  const named = (one: Reported): Reported[] => (one.name ? [one] : (children.get(one.node) ?? []).flatMap(named));

  const outermost = (children.get(undefined) ?? []).filter(({ kind }) => kind !== 'run');
  /** What a reused node with the same role said before it was overwritten. */
  const takeOverwritten = ({ role }: Reported): Reported[] => {
    const at = overwritten.findIndex((one) => one.role === role);
    return at < 0 ? [] : overwritten.splice(at, 1);
  };
  const gone = outermost.flatMap((one) => {
    const parts = named(one);
    const moved = parts.filter((part) => !lost.has(part));
    const names = [...moved.flatMap(takeOverwritten), ...parts.filter((part) => lost.has(part))];
    const isWorthTelling = one.kind === 'control' ? one.role !== 'generic' : LAYERS.has(one.role);
    if (names.length === 0 && (parts.length > 0 || !isWorthTelling)) return [];
    const name = names.slice(0, NAMES_FOR_A_CONTAINER).map((part) => part.name);
    const weight = LAYERS.has(one.role) ? 2 : Number(one.kind === 'group');
    return [{ role: one.role, name: cut(name.join(' '), NAME_CHARS), weight }];
  });
  return gone
    .sort((a, b) => b.weight - a.weight)
    .slice(0, GONE_LISTED)
    .map(({ role, name }) => ({ role, name }));
}
