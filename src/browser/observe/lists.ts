// Finds the table or the cards that a read refers to.
import { hasCode, SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { discoverHosts } from '../locate/discover.js';
import { workUnderWay } from '../tab/activity.js';
import type { Target } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { inScope } from './content.js';
import type { List } from './open-list.js';

const TABLES_LISTED = 8;

async function tablesIn(visit: Visit, world: World, id?: number): Promise<Target[]> {
  await visit.wait(discoverHosts(world));
  const { tables, frames } = await visit.page(world).tablesIn(id);
  const framed = await Promise.all(
    (tables.length > 0 && id !== undefined ? [] : frames).map(async (holder) => {
      const frame = await visit.frameIn(world, holder);
      return (frame && (await visit.inFrame(frame, (inner) => tablesIn(visit, inner)))) ?? [];
    }),
  );
  return [...tables.map((table) => ({ world, id: table })), ...framed.flat()];
}

/** The one table at, around or inside an element, or in a document and its frames. */
async function findTable(visit: Visit, world: World, id?: number): Promise<Target | undefined> {
  const tables = await tablesIn(visit, world, id);
  if (tables.length <= 1) return tables[0];
  const candidates = await Promise.all(
    tables.slice(0, TABLES_LISTED).map(async (table) => {
      const { entry, start } = await visit.page(table.world).describeTable(table.id);
      return { ref: visit.tab.refs.refFor(table.world, entry), role: entry.role, name: start };
    }),
  );
  const listed = candidates.map(({ ref, name }) => `${ref} ${quote(name)}`).join(', ');
  throw new SidehandError(
    'target_ambiguous',
    `There are ${tables.length} tables: ${listed}${tables.length > TABLES_LISTED ? ' and more' : ''}.`,
    'Give the scope_ref of one, or one of its column headers as the scope.',
    { candidates },
  );
}

/** The table as a list, or without one the cards in the same place. */
async function listOf(visit: Visit, table: Target | undefined, world: World, id?: number): Promise<List | undefined> {
  if (table) return { world: table.world, handle: await visit.page(table.world).tableHandle(table.id) };
  await visit.wait(discoverHosts(world));
  const handle = await visit.page(world).recordsHandle(id);
  return handle && { world, handle };
}

/** A table, or else rows of plain boxes that are laid out like one, under a row of captions. */
export async function findTableOrLines(
  visit: Visit,
  world: World,
  id?: number,
): Promise<{ list: List; table?: Target }> {
  const table = await findTable(visit, world, id);
  const list = await listOf(visit, table, world, id);
  if (list && (table ?? list.handle.cards?.captions)) return { list, table };
  throw new SidehandError('target_not_found', 'There is no table there.', 'Read it as records, text or markdown.');
}

/** Without a format: the table if there is one, else the cards. */
export function findList(visit: Visit, scope: Target | undefined, format?: 'table' | 'records'): Promise<List> {
  return inScope(visit, scope, async (world) => {
    if (format === 'table') return (await findTableOrLines(visit, world, scope?.id)).list;
    // A column header as the scope means its table. The header cells look alike too, but are not records.
    const wantsCards = format && !(scope && (await visit.page(world).isInColumnHeader(scope.id)));
    const table = wantsCards ? undefined : await findTable(visit, world, scope?.id);
    const list = await listOf(visit, table, world, scope?.id);
    if (list) return list;
    throw new SidehandError('target_not_found', 'There are no repeated cards or list items there.', 'Read it as text.');
  });
}

/** Many sites draw nothing for an empty list. If the page is at rest and says so, the error gets `is_empty`. */
export async function explainAbsence(visit: Visit, error: unknown): Promise<never> {
  const { traffic, frames } = visit.tab;
  if (!hasCode(error, 'target_not_found') || frames.main.progress !== 'idle') throw error;
  const [words, work] = await Promise.all([
    visit.inMain((world) => visit.page(world).wordsOfEmptyList()),
    workUnderWay(visit),
  ]);
  const hasFailed = (traffic.document.status ?? 200) >= 400 || traffic.failedReadsSince(0).length > 0;
  if (words === undefined || work.length > 0 || hasFailed) throw error;
  const message = `${error.message} The page says that its list is empty: ${quote(words)}.`;
  throw new SidehandError(error.code, message, error.hint, { ...error.detail, is_empty: true });
}
