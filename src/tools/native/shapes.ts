// Arguments, result keys and lines of text that several native tools share.
import { z } from 'zod';
import { actionFields, deliveryModeSchema } from '../../contract/result.js';
import { cut, quote } from '../../contract/text.js';
import { describeRect } from '../../native/geometry.js';
import { changesSchema, type Picture, type WindowInfo } from '../../native/results.js';
import { seenBy, type ElementAddress } from '../../native/state/seen.js';
import type { Lines, ToolContext } from '../tool.js';

export const whole = z.number().refine(Number.isInteger, 'expected a whole number');
export const count = whole.refine((value) => value > 0, 'expected a number above 0');

export const windowArguments = { pid: count.optional(), window_id: count.optional() };

export const inputArguments = { ...windowArguments, delivery_mode: deliveryModeSchema.optional() };

export const elementArguments = {
  element_token: z.string().optional(),
  element_index: whole.optional(),
  snapshot_id: z.string().optional(),
};

export const scopeArgument = { scope: z.enum(['window', 'desktop']).optional() };

export const pointArguments = {
  x: z.number().optional(),
  y: z.number().optional(),
  capture_id: z.string().optional(),
  ...scopeArgument,
};

export const actionSchema = z.object({
  ...actionFields,
  focus_restored: z.boolean().optional(),
  changes: changesSchema.optional(),
});

export function windowLine(window: WindowInfo): string {
  const { pid, window_id: id, app_name: app, title, bounds, state, owner_window_id: owner } = window;
  const notes = [!window.is_on_screen && 'hidden', state !== 'normal' && state, owner && `dialog of ${owner}`];
  return [`pid ${pid} window_id ${id}`, quote(app), quote(title), describeRect(bounds), ...notes]
    .filter(Boolean)
    .join(' ');
}

export function pictureLine({ capture_id: id, screenshot }: Partial<Picture>): string | undefined {
  const saved = screenshot?.path ? ` saved to ${quote(screenshot.path)} sha256 ${screenshot.sha256}` : '';
  return screenshot && `Screenshot ${id} ${screenshot.width}x${screenshot.height}${saved}`;
}

export function actionLines({ changes, focus_restored, delivery }: Partial<z.output<typeof actionSchema>>): Lines {
  return [
    focus_restored && delivery?.mode === 'background' && 'The app took the focus; it was given back.',
    focus_restored === false && 'The focus could not be given back.',
    ...(changes?.windows_opened ?? []).map((window) => `Opened: ${windowLine(window)}`),
    changes?.windows_closed && `Closed: window_id ${changes.windows_closed.join(', ')}`,
    changes?.title !== undefined && `Title: ${quote(changes.title)}`,
    changes?.tree_markdown,
    changes?.more !== undefined && `${changes.more} more changed: call get_window_state.`,
    changes?.removed !== undefined && `${changes.removed} elements went away.`,
  ];
}

/** What the definitions of all input tools share. */
export const inputTool = { kind: 'action', area: 'native', output: actionSchema, text: actionLines } as const;

/** The target of an action, as a person who is asked for consent would know it. */
export function targetWords(args: ElementAddress & { pid?: number; scope?: string }, { session }: ToolContext): string {
  const found = args.element_token || args.snapshot_id ? seenBy(session).element(args) : undefined;
  if (found)
    return `the ${found.entry.role} ${quote(cut(found.entry.label, 80))} in ${quote(cut(found.snapshot.title, 80))}`;
  if (args.scope === 'desktop') return 'the desktop';
  const title = [...seenBy(session).snapshots.values()].find(({ pid }) => pid === args.pid)?.title;
  return title === undefined ? `a window of process ${args.pid ?? 'unknown'}` : `the window ${quote(cut(title, 80))}`;
}
