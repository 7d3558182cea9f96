// The tools that a model is offered, and their results as it sees them.
import type { InlineImage, Result } from '../../contract/result.js';
import type { View } from '../model/conversation.js';
import type { OfferedTool } from '../model/model.js';
import type { Tool, Toolbox } from '../../tools/tool.js';

/** The task's browser is chosen for it, and nobody may be there to hand it over to. */
const WITHHELD_TOOLS = ['browser_prepare', 'browser_hand_over'];
/** A model needs these to find and work an app, although MCP hosts do not list them. */
const EXTRA_NATIVE_TOOLS = ['list_apps', 'hotkey'];
const WITHHELD_ARGUMENTS = ['session', 'target_id'];

export function suitsTask(tool: Tool, withDesktop: boolean): boolean {
  if (tool.area === 'native') return withDesktop && (tool.listed !== 'all' || EXTRA_NATIVE_TOOLS.includes(tool.name));
  return (
    tool.name === 'batch' ||
    (tool.area === 'browser' && tool.listed === 'always' && !WITHHELD_TOOLS.includes(tool.name))
  );
}

export function offerOf(toolbox: Toolbox, tool: Tool): OfferedTool {
  const { name, description, inputSchema } = toolbox.listing(tool);
  const properties = Object.entries(inputSchema.properties ?? {}).filter(([key]) => !WITHHELD_ARGUMENTS.includes(key));
  return { name, description, inputSchema: { ...inputSchema, properties: Object.fromEntries(properties) } };
}

interface Shown {
  image?: InlineImage;
  screenshot?: { shows_secret?: boolean };
  outline?: string;
  tree_markdown?: string;
  changes?: { outline?: string; navigation?: object };
}

export function viewOf(toolbox: Toolbox, tool: string, args: Record<string, unknown>, result: Result): View {
  const { image, screenshot, outline, tree_markdown: tree, changes } = result as Shown;
  const text = toolbox.render(tool, result);
  const snapshots = [outline, tree, changes?.outline].filter((part): part is string => Boolean(part));
  const isWhole = Boolean(outline ?? tree) && !(args.query ?? args.scope ?? args.scope_ref ?? args.continuation);
  return {
    text,
    summary: snapshots.length > 0 ? snapshots.reduce((rest, part) => rest.replace(part, ''), text).trim() : undefined,
    replaces: isWhole || Boolean(changes?.navigation && changes.outline),
    images: image && !screenshot?.shows_secret ? [image] : undefined,
  };
}
