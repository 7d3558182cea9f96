import { discoverHosts } from '../locate/discover.js';
import type { FormLine } from '../page/observe/form-lines.js';
import type { Target } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { inEachFrame, inScope } from './content.js';

interface FormLines {
  world: World;
  lines: FormLine[];
  unknown: string[];
}

/** The repeated rows of fields in a form, such as an order's items: in `scope`, or in the first document that has any. */
export async function findFormLines(visit: Visit, columns: string[], scope?: Target): Promise<FormLines> {
  const inWorld = async (world: World): Promise<FormLines> => {
    await visit.wait(discoverHosts(world));
    return { world, ...(await visit.page(world).formLines(columns, scope?.id)) };
  };
  const own = await inScope(visit, scope, inWorld);
  if (scope || own.lines.length > 0) return own;
  return (await inEachFrame(visit, inWorld)).find(({ lines }) => lines.length > 0) ?? own;
}
