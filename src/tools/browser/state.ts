import { z } from 'zod';
import { cursorOf } from '../../browser/observe/continuations.js';
import { awaitDocument, awaitFramesParsed } from '../../browser/tab/loading.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { staleRef } from '../../browser/errors.js';
import { pageChanges } from '../../browser/observe/changes.js';
import { takeScreenshot } from '../../browser/observe/screenshot.js';
import { takeSnapshot, type Snapshot } from '../../browser/observe/snapshot.js';
import { listTabs } from '../../browser/act/tabs.js';
import type { Tab } from '../../browser/tab/tab.js';
import { SNAPSHOT_PARSE_MS } from '../../browser/timing.js';
import { invalidArguments } from '../../contract/errors.js';
import { resolveLeading, withTargets } from '../../browser/locate/locator.js';
import { LIMITS } from '../../contract/limits.js';
import { imageFields } from '../../contract/result.js';
import { defineTool, toolInput } from '../tool.js';
import { desktopFor } from './desktop.js';
import { locatorOf, look, searchFor } from './locate.js';
import {
  changesSchema,
  findArgument,
  foundFields,
  scopeArguments,
  snapshotFields,
  tabArguments,
  tabsSchema,
} from './shapes.js';
import { pageLines, tabLines } from './text.js';

function asDomRefs({ refs, snapshot, ...rest }: Snapshot): Omit<Snapshot, 'content_refs'> & { truncated: boolean } {
  return {
    page: rest.page,
    outline: rest.outline,
    snapshot: { ...snapshot, format: 'dom_refs_v1' },
    refs: refs.map((entry) => ({ ...entry, node: entry.role, label: entry.name })),
    truncated: !snapshot.complete,
  };
}

export const getBrowserState = defineTool({
  name: 'get_browser_state',
  description:
    'Snapshot a tab as an outline with refs; older refs go stale. query, scope_ref, continuation and screenshots keep them. With pid: bind a browser window.',
  kind: 'read',
  area: 'browser',
  listed: 'always',
  input: toolInput({
    query: z.string().max(1_000).optional(),
    ...scopeArguments,
    locate: z.array(findArgument.unwrap()).max(LIMITS.fields).optional().meta({ unlisted: true }),
    changed_since: z.number().optional().meta({ unlisted: true }),
    continuation: z.string().optional(),
    max_nodes: z.number().int().positive().max(LIMITS.maxNodes).optional(),
    include_screenshot: z.boolean().optional(),
    screenshot_of: z.enum(['viewport', 'full_page', 'scope']).optional().describe('scope: the scope_ref element'),
    include_boxes: z.boolean().optional().describe('Add positions'),
    snapshot_format: z.enum(['semantic_v2', 'dom_refs_v1']).optional(),
    pid: z.number().int().positive().optional(),
    window_id: z.number().int().positive().optional(),
    ...tabArguments,
  }),
  output: z.object({
    mode: z.enum(['bind', 'snapshot']),
    target_id: z.string(),
    tab_id: z.string().optional(),
    window_id: z.number().optional(),
    binding_quality: z.enum(['exact', 'heuristic']).optional(),
    mutation_allowed: z.boolean().optional(),
    tabs: tabsSchema.optional(),
    ...snapshotFields,
    ...foundFields,
    truncated: z.boolean().optional(),
    changes: changesSchema.optional(),
    screenshot: z
      .object({
        width: z.number(),
        height: z.number(),
        viewport_css_width: z.number(),
        viewport_css_height: z.number(),
        pixel_to_css_scale_x: z.number(),
        pixel_to_css_scale_y: z.number(),
        origin: z.object({ x: z.number(), y: z.number() }).optional().describe("The picture's corner in the viewport"),
        shows_secret: z.boolean().optional().describe("The page's text shows a secret: do not keep the picture"),
      })
      .optional(),
    ...imageFields,
  }),
  async run(args, context) {
    const { session, call } = context;
    const { pid, window_id, target_id, tab_id, continuation, scope_ref, screenshot_of } = args;
    const locator = locatorOf(args, 'scope', 'scope');
    if (screenshot_of === 'scope' && locator === undefined)
      throw invalidArguments('screenshot_of:"scope" needs scope_ref or scope.');
    if ((pid ?? window_id) !== undefined && (target_id ?? tab_id) === undefined) {
      // Loaded late, as it brings the CDP client, which a launch loads while its browser starts.
      const { bind } = await import('../../browser/bind.js');
      const binding = await bind(session, call, await desktopFor(session)(), args);
      return {
        mode: 'bind' as const,
        target_id: binding.id,
        window_id: binding.windowId,
        binding_quality: 'exact' as const,
        mutation_allowed: true,
        tabs: await listTabs(binding, call.deadline),
      };
    }
    const bindings = bindingsOf(session);
    const continues = (one: Tab): boolean => cursorOf(one.refs, continuation ?? '') !== undefined;
    if (continuation !== undefined && !bindings.tabs().some(continues))
      throw staleRef('the continuation is not from a current snapshot');
    const tab = continuation === undefined ? bindings.locate(args, [scope_ref]) : bindings.tab(args, continues);
    return look(context, tab, async (visit) => {
      const where = { mode: 'snapshot' as const, target_id: bindings.of(tab, target_id).id, tab_id: tab.id };
      if (args.locate) {
        await resolveLeading(
          visit,
          args.locate.map((wanted, index) => searchFor(wanted, 'any', `locate[${index}]`)),
        );
        return where;
      }
      if (args.changed_since !== undefined) {
        const changes = await pageChanges({ visit, targets: [], revealed: false }, { since: args.changed_since });
        return { ...where, changes };
      }
      await awaitDocument(visit, SNAPSHOT_PARSE_MS);
      await awaitFramesParsed(visit);
      const query = args.query?.trim() || undefined;
      const wantsPicture = args.include_screenshot === true || screenshot_of !== undefined;
      const { snapshot, pictured } = await withTargets(visit, [locator], async ([scope]) => ({
        snapshot: await takeSnapshot(visit, { ...args, query, scope_ref: scope?.ref, keepsRefs: wantsPicture }),
        pictured: screenshot_of === 'scope' ? scope : undefined,
      }));
      const picture = wantsPicture
        ? await takeScreenshot(visit, { target: pictured, fullPage: screenshot_of === 'full_page' })
        : undefined;
      return { ...where, ...(args.snapshot_format === 'dom_refs_v1' ? asDomRefs(snapshot) : snapshot), ...picture };
    });
  },
  text: ({ mode, target_id, binding_quality, tabs, screenshot, ...result }) => [
    mode === 'bind' && `target ${target_id} ${binding_quality}`,
    ...tabLines(tabs),
    ...pageLines(result),
    screenshot &&
      `screenshot ${screenshot.width}x${screenshot.height} of a ${screenshot.viewport_css_width}x${screenshot.viewport_css_height} viewport`,
    screenshot?.origin &&
      `its corner is at ${screenshot.origin.x},${screenshot.origin.y}, and a pixel is ${+screenshot.pixel_to_css_scale_x.toFixed(3)} CSS pixels`,
  ],
});
