// From a tool's arguments to a walk through the pages of a list.
import { z } from 'zod';
import type { Wanted } from '../../browser/locate/find.js';
import { withTargets, type Locator } from '../../browser/locate/locator.js';
import { explainAbsence, findList } from '../../browser/observe/lists.js';
import type { Inputs } from '../../browser/observe/open-list.js';
import { ListWalker } from '../../browser/observe/paging.js';
import type { Changes } from '../../browser/observe/updates.js';
import type { Tab } from '../../browser/tab/tab.js';
import { Visit } from '../../browser/tab/visit.js';
import { SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import type { ToolContext } from '../tool.js';
import { searchFor } from './locate.js';
import { findArgument } from './shapes.js';

export const pagesArgument = z.coerce
  .string<'all' | number | `${number}`>()
  .regex(/^(all|\d+)$/i, 'expected "all" or a number')
  .optional()
  .describe('"all" or a number: follows Next, Load more or scrolling');
export const nextArgument = findArgument.describe('The control for that, if not plain');

/** Undefined where none are asked for: a model may give 0 for that. */
export function pageCount(pages: string | undefined): number | undefined {
  return pages?.toLowerCase() === 'all' ? Infinity : Number(pages) || undefined;
}

interface WalkRequest {
  scope: Locator | undefined;
  format?: 'table' | 'records';
  pages: number;
  next?: Wanted | string;
}

/** Pages are turned through the tools, so the policy applies. The call's `changes` say where that led. */
export function inputsFor({ call, invoke }: ToolContext, tab: Tab): Inputs {
  const send = async (tool: string, args: object): Promise<{ effect?: string }> => {
    const timeout_ms = Math.max(1, Math.min(LIMITS.longCallMs, call.deadline.remaining));
    const result = await invoke(tool, { ...args, new_page_outline: false, timeout_ms });
    const { navigation, tabs_opened, downloads } = (result as { changes?: Changes }).changes ?? {};
    if (navigation ?? tabs_opened ?? downloads) call.report({ changes: { navigation, tabs_opened, downloads } });
    if (result.status !== 'ok') throw SidehandError.from(result.error);
    return result as { effect?: string };
  };
  return {
    async press(ref, value) {
      const { effect } = await (value === undefined
        ? send('browser_click', { ref })
        : send('browser_fill', { fields: [{ ref, value }] }));
      return effect !== 'suspected_noop';
    },
    open: async (url) => void (await send('browser_navigate', { url, tab_id: tab.id })),
  };
}

export async function walkerFor(context: ToolContext, tab: Tab, request: WalkRequest): Promise<ListWalker> {
  const { call } = context;
  const { scope, format, pages } = request;
  const next = request.next === undefined ? undefined : searchFor(request.next, 'click', 'next').wanted;
  const list = await Visit.run(tab, call, (visit) =>
    withTargets(visit, [scope], ([target]) => findList(visit, target, format)).catch((error: unknown) =>
      explainAbsence(visit, error),
    ),
  );
  return new ListWalker(tab, call, list, { pages, next, inputs: inputsFor(context, tab) });
}
