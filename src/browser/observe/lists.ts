// Which list of a page a read means.
import { SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { discoverHosts } from '../locate/discover.js';
import type { Target } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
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

async function asList(visit: Visit, { world, id }: Target): Promise<List> {
  return { world, handle: await visit.page(world).tableHandle(id) };
}

async function findCards(visit: Visit, world: World, id?: number): Promise<List | undefined> {
  await visit.wait(discoverHosts(world));
  const handle = await visit.page(world).cardsHandle(id);
  return handle && { world, handle };
}

/** A table, or else lines of boxes that are laid out as one, under a line of captions. */
export async function findTableOrLines(
  visit: Visit,
  world: World,
  id?: number,
): Promise<{ list: List; table?: Target }> {
  const table = await findTable(visit, world, id);
  const list = await (table ? asList(visit, table) : findCards(visit, world, id));
  if (list && (table ?? list.handle.cards?.captions)) return { list, table };
  throw new SidehandError('target_not_found', 'There is no table there.', 'Read it as records, text or markdown.');
}

/** Without a format: the table if there is one, else the cards. */
export function findList(visit: Visit, scope: Target | undefined, format?: 'table' | 'records'): Promise<List> {
  const inWorld = async (world: World): Promise<List> => {
    if (format === 'table') return (await findTableOrLines(visit, world, scope?.id)).list;
    // A header names its table. The cells beside it are alike, but no records.
    const wantsCards = format && !(scope && (await visit.page(world).isInColumnHeader(scope.id)));
    const table = wantsCards ? undefined : await findTable(visit, world, scope?.id);
    const list = await (table ? asList(visit, table) : findCards(visit, world, scope?.id));
    if (list) return list;
    throw new SidehandError('target_not_found', 'There are no repeated cards or list items there.', 'Read it as text.');
  };
  return scope ? inWorld(scope.world) : visit.inMain(inWorld);
}
