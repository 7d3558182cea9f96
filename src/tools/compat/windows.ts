// Cua Driver's arguments and keys for the tools that look at windows and the screen.
import { z } from 'zod';
import { invalidArguments } from '../../contract/errors.js';
import { agentCursor } from '../../native/agent-cursor.js';
import { desktopOf } from '../../native/platform/index.js';
import type { ElementInfo, Picture, WindowInfo } from '../../native/results.js';
import { seenBy } from '../../native/state/seen.js';
import type { Session } from '../../session/session.js';
import { listWindows } from '../native/apps.js';
import { getCursorPosition, getDesktopState, getScreenSize, zoom } from '../native/screen.js';
import { bringToFront, getWindowState, verifyState } from '../native/windows.js';
import type { ToolContext } from '../tool.js';
import { captureMode, configOf, imageSide } from './config.js';
import { extension, PLATFORM, type NamedExtension } from './extension.js';

/** Cua Driver reports each platform's own role names. These differ from ARIA's by more than spaces. */
const ARIA_ROLES: Record<string, string> = {
  'push button': 'button',
  'toggle button': 'button',
  'radio button': 'radio',
  'page tab': 'tab',
  'table cell': 'cell',
  'table row': 'row',
  'password text': 'textbox',
  entry: 'textbox',
  label: 'text',
  statictext: 'text',
  textfield: 'textbox',
  textarea: 'textbox',
  edit: 'textbox',
  radiobutton: 'radio',
  popupbutton: 'combobox',
  hyperlink: 'link',
};

export function ariaRole(given: string): string {
  const role = given.replace(/^AX/, '').toLowerCase();
  return ARIA_ROLES[role] ?? role.replaceAll(' ', '');
}

export function windowKeys(window: WindowInfo): WindowInfo & { minimized: boolean | null } {
  return { ...window, ...window.bounds, minimized: window.state ? window.state === 'minimized' : null };
}

function pictureKeys({ screenshot }: Partial<Picture>): Record<string, unknown> {
  if (!screenshot) return {};
  return {
    screenshot_width: screenshot.width,
    screenshot_height: screenshot.height,
    screenshot_scale: screenshot.scale,
    screenshot_mime_type: 'image/png',
    screenshot_file_path: screenshot.path,
    screenshot_frame_valid: true,
  };
}

/** The call's own limit, else the lower of the older argument and the setting. 0 is no limit. */
function sideLimit(context: ToolContext, own?: number, older?: number): number | undefined {
  const configured = configOf(context).max_image_dimension;
  if (own !== undefined) return own || Infinity;
  return configured === undefined ? older : Math.min(configured || Infinity, older ?? Infinity);
}

function elementKeys(session: Session, windowId: number, elements: ElementInfo[]): object[] {
  const entries = seenBy(session).snapshots.get(windowId)?.entries ?? [];
  const indexes = new Map(entries.map((entry, index) => [entry, index]));
  return elements.map((element) => {
    const { depth, parent, actions = [] } = entries[element.element_index] ?? {};
    const frame = element.frame && { ...element.frame, w: element.frame.width, h: element.frame.height };
    return {
      ...element,
      depth,
      unlabelled: element.label === '' || undefined,
      parent_index: parent && indexes.get(parent),
      actions: actions.map((action) => (action === 'press' ? 'click' : action)),
      frame,
      screenshot_frame: frame,
    };
  });
}

const windowState = extension(getWindowState, {
  arguments: {
    capture_mode: captureMode,
    include_accessibility_tree: z.boolean().optional().describe('false: only a screenshot, and tokens stay valid'),
    max_image_dimension: imageSide,
    max_dimension: imageSide,
    display_only: z.boolean().optional().describe('With no tree: x,y keep meaning the picture before this one'),
    since: z
      .string()
      .optional()
      .describe('Ignored: the whole tree is returned, and each action returns what it changed'),
    tree_format: z.enum(['markdown', 'elements', 'both']).optional().describe('Ignored: both are returned'),
    full_output: z.boolean().optional().describe('Ignored'),
    verbose: z.boolean().optional().describe('Ignored'),
  },
  async run(args, context, core) {
    const max_image_dimension = sideLimit(context, args.max_image_dimension, args.max_dimension);
    if (args.include_accessibility_tree !== false) {
      const wantsPicture = (args.capture_mode ?? configOf(context).capture_mode ?? 'ax') !== 'ax';
      const earlier = new Map(seenBy(context.session).snapshots);
      const state = await core({ include_screenshot: wantsPicture, ...args, max_image_dimension });
      const replaced = earlier.get(state.window_id);
      return { ...state, invalidated_snapshot_ids: replaced && [replaced.id] };
    }
    if (args.include_screenshot === false && !args.screenshot_out_file) {
      throw invalidArguments('include_accessibility_tree and include_screenshot are both false.');
    }
    const { findWindow } = await import('../../native/apps/windows.js');
    const { windowPicture } = await import('../../native/state/state.js');
    const seen = seenBy(context.session);
    const aimedBy = args.display_only ? seen.latestCapture((await findWindow(context, args)).id) : undefined;
    const picture = await windowPicture(context, { ...args, max_image_dimension });
    if (aimedBy) seen.addCapture(aimedBy);
    return { ...picture };
  },
  keys(state, { since }, { session }) {
    const { window_id: id, title, bounds, elements, tree_markdown: tree, complete, note } = state;
    if (id === undefined) return {};
    const window = { window_title: title, window_bounds: bounds, coordinate_frame: 'window', ...pictureKeys(state) };
    if (!elements) return window;
    const degraded = state.total_element_count === 0;
    return {
      ...window,
      tree_markdown: tree?.replace(/^( *- )(.* \[s\d+:(\d+)\])$/gm, '$1[$3] $2'),
      elements: elementKeys(session, id, elements),
      tree_format: 'both',
      // We never return a diff. This is what Cua Driver returns when it falls back to a whole tree.
      ...(since && { since, since_status: 'unknown_snapshot' }),
      element_count: elements.length,
      returned_element_count: elements.length,
      elements_complete: complete,
      truncated: !complete,
      truncation_reason: complete ? undefined : note,
      degraded,
      degraded_reason: degraded ? note : undefined,
    };
  },
  // Each token ends in its index already.
  forText: (state) => ({
    ...state,
    tree_markdown: (state.tree_markdown as string | undefined)?.replace(/^( *- )\[\d+\] /gm, '$1'),
  }),
});

const verification = extension(verifyState, {
  arguments: { include_screenshot: z.boolean().optional().describe('Adds a picture of the window at the end') },
  translate(args) {
    for (const selector of args.expect.map(({ element }) => element?.selector)) {
      if (selector?.role) selector.role = ariaRole(selector.role);
    }
    return args;
  },
  async run(args, context, core) {
    const { call, invoke } = context;
    const start = performance.now();
    const result = await core(args).finally(() => call.report({ elapsed_ms: Math.round(performance.now() - start) }));
    if (!args.include_screenshot) return result;
    const { pid, window_id } = args;
    const pictured = await invoke('get_window_state', { pid, window_id, include_accessibility_tree: false });
    const { image, capture_id, screenshot } = pictured as Partial<Picture>;
    return { ...result, image, capture_id, screenshot };
  },
  keys({ expect }, _args, { call }) {
    if (!expect) return {};
    const predicates = expect.map(({ status, observed }, index) => ({
      index,
      status,
      observed_json: JSON.stringify(observed),
      unknown_reason: status === 'unknown' ? 'observation_unavailable' : null,
    }));
    return { predicates, stable: !call.deadline.signal.aborted };
  },
});

export const windowExtensions: NamedExtension[] = [
  windowState,
  verification,
  extension(listWindows, {
    arguments: { app: z.string().optional().describe('The same as app_name') },
    run: ({ app, ...args }, _context, core) => core({ app_name: app, ...args }),
    keys: ({ windows }) => ({ windows: windows?.map(windowKeys) }),
  }),
  extension(bringToFront, {
    async run(args, { session }, core) {
      const before = await (await desktopOf(session)).focus.active();
      return { ...(await core(args)), platform: PLATFORM, prior_active: before ?? null };
    },
  }),
  extension(getDesktopState, {
    arguments: { max_image_dimension: imageSide },
    async run(args, context, core) {
      const state = await core({ ...args, max_image_dimension: sideLimit(context, args.max_image_dimension) });
      const { bounds } = seenBy(context.session).latestCapture(undefined)!;
      return {
        ...state,
        ...pictureKeys(state),
        windows: state.windows.map(windowKeys),
        display: 'primary',
        platform: PLATFORM,
        screen_width: bounds.width,
        screen_height: bounds.height,
        scale_factor: 1,
        frame_scale: bounds.width / state.screenshot.width,
        agent_overlay_capture: { status: context.session.peek(agentCursor)?.visible ? 'excluded' : 'not_present' },
      };
    },
  }),
  extension(zoom, {
    keys: ({ screenshot }) =>
      screenshot ? { width: screenshot.width, height: screenshot.height, format: 'png', mime_type: 'image/png' } : {},
  }),
  // Screenshots and positions are in one unit, whatever the display's scale.
  extension(getScreenSize, { keys: () => ({ scale_factor: 1 }) }),
  extension(getCursorPosition, { keys: ({ x }) => ({ available: x !== undefined, source: PLATFORM }) }),
];
