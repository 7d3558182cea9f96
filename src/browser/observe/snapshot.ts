import { LIMITS } from '../../contract/limits.js';
import { cut } from '../../contract/text.js';
import { targetOf } from '../tab/bindings.js';
import { staleRef } from '../errors.js';
import type { Budget } from '../page/types.js';
import type { Visit } from '../tab/visit.js';
import { addBoxes } from './positions.js';
import { collect, collectMore, type Collected } from './collect.js';
import { viewOf, type View } from './outline.js';
import { continuationFor, cursorOf } from './continuations.js';

export interface SnapshotRequest {
  query?: string;
  scope_ref?: string;
  continuation?: string;
  max_nodes?: number;
  include_boxes?: boolean;
  /** The refs that the caller has stay good. */
  keepsRefs?: boolean;
}

export interface Snapshot extends View {
  page: { url: string; title: string };
  snapshot: {
    id: string;
    format: 'semantic_v2' | 'dom_refs_v1';
    complete: boolean;
    continuation?: string;
    selected_nodes: number;
    node_budget: number;
    omitted: Collected['omitted'];
  };
}

const URL_CHARS = 2_000;
const TITLE_CHARS = 300;
const CHARS_FOR_A_NODE = 400;
const QUERY_BUDGET = { nodes: 100, chars: 5_000 };

function budgetFor({ max_nodes, query }: SnapshotRequest): Budget {
  if (max_nodes !== undefined) return { nodes: max_nodes, chars: max_nodes * CHARS_FOR_A_NODE };
  return query ? QUERY_BUDGET : { nodes: LIMITS.nodes, chars: LIMITS.resultChars };
}

async function pageFacts(visit: Visit): Promise<Snapshot['page']> {
  const title = await visit.inMain((world) => visit.page(world).title());
  return { url: cut(visit.tab.url, URL_CHARS), title: cut(title, TITLE_CHARS) };
}

/** Reads the URL and title in the same round trip as `read`, and again if the document was replaced meanwhile. */
export async function withPageFacts<T>(visit: Visit, read: () => Promise<T>): Promise<[T, Snapshot['page']]> {
  const { main } = visit.tab.frames;
  const { documents } = main;
  const [value, page] = await Promise.all([read(), pageFacts(visit)]);
  return [value, main.documents === documents ? page : await pageFacts(visit)];
}

function collectFor(visit: Visit, request: SnapshotRequest, budget: Budget): Promise<Collected> {
  const { tab } = visit;
  const { query, scope_ref, continuation } = request;
  if (continuation !== undefined) {
    const cursor = cursorOf(tab.refs, continuation);
    if (!cursor) throw staleRef('the continuation is not from a current snapshot');
    return collectMore(visit, cursor, budget);
  }
  if (scope_ref !== undefined) {
    const { world, id } = targetOf(tab, scope_ref);
    return collect(visit, world, { budget, query, scope: id });
  }
  return visit.inMain((world) => {
    if (!query && !request.keepsRefs) tab.startSnapshot();
    return collect(visit, world, { budget, query });
  });
}

export async function takeSnapshot(visit: Visit, request: SnapshotRequest = {}): Promise<Snapshot> {
  const budget = budgetFor(request);
  const [{ lines, omitted, partial, cursor }, page] = await withPageFacts(visit, () =>
    collectFor(visit, request, budget),
  );
  const { refs } = visit.tab;
  if (request.include_boxes) await addBoxes(visit, lines);
  const view = viewOf(lines, refs, request.query !== undefined || cursor?.query !== undefined);
  return {
    page,
    snapshot: {
      id: refs.id,
      format: 'semantic_v2',
      complete: !cursor && !partial,
      continuation: cursor && continuationFor(refs, cursor),
      selected_nodes: view.refs.length + view.content_refs.length,
      node_budget: budget.nodes,
      omitted,
    },
    ...view,
  };
}
