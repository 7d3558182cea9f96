// The keys of Cua Driver's page and clipboard results that ours have under other names.
import { bindingsOf } from '../../browser/tab/bindings.js';
import { SidehandError } from '../../contract/errors.js';
import { deliveryModeSchema } from '../../contract/result.js';
import { desktopOf } from '../../native/platform/index.js';
import { clipboardRead, clipboardWrite } from '../browser/clipboard.js';
import { browserDialog } from '../browser/dialog.js';
import { browserNavigate } from '../browser/navigate.js';
import { browserPrepare } from '../browser/prepare.js';
import { getBrowserState } from '../browser/state.js';
import { browserType } from '../browser/type.js';
import { browserSetInputFiles } from '../browser/upload.js';
import type { ToolContext } from '../tool.js';
import { extension, without, type Extension, type NamedExtension } from './extension.js';

const CLIPBOARD_KEYS = { supported: true, privacy_sensitive: true, content_redacted_from_telemetry: true };

/** What Cua Driver may do to reach a browser, and Sidehand never does. */
const NEVER_DONE = Object.fromEntries(
  `restarted_browser copied_profile_data changed_preferences opened_setup_page closed_setup_page
  focused_setup_address_field enabled_remote_debugging foregrounded_window injected_global_input
  used_bounded_pixel_fallback restored_frontmost_app`
    .split(/\s+/)
    .map((key) => [key, false]),
);

function handlesOf(args: { target_id?: string; tab_id?: string }, { session }: ToolContext): Record<string, unknown> {
  const bindings = bindingsOf(session);
  try {
    const tab = bindings.tab(args);
    return { target_id: bindings.of(tab, args.target_id).id, tab_id: tab.id };
  } catch (error) {
    // The action may have closed its tab, or opened a second one.
    if (error instanceof SidehandError) return {};
    throw error;
  }
}

const withoutHandles: Extension['forText'] = (result) => without(result, ['target_id', 'tab_id']);

export const browserExtensions: NamedExtension[] = [
  extension(browserPrepare, {
    arguments: {
      delivery_mode: deliveryModeSchema.optional().describe('Ignored: attaching brings no browser to the front'),
    },
    keys({ target_id: id, prepared_pid: pid }, { strategy, allow_launch, pid: asked, window_id }) {
      if (!id) return {};
      const launched = (asked ?? window_id) === undefined || (!strategy && allow_launch === true);
      return {
        prepared: true,
        action: launched ? 'launched_isolated_browser' : 'attached',
        message: launched ? 'Launched a separate browser.' : 'Bound a running browser.',
        attachment: strategy ?? null,
        endpoint_ownership: {
          method: launched ? 'spawned_by_driver' : 'listening_socket_pid',
          owner_pid: pid,
          detail: null,
        },
        side_effects: { launched_browser: launched, ...NEVER_DONE },
      };
    },
  }),
  extension(getBrowserState, {
    async keys({ mode, window_id: id, page, snapshot, screenshot }, _args, { session }) {
      if (mode === 'bind') {
        const windows = id === undefined ? [] : await (await desktopOf(session)).windows.list();
        return { binding_route: 'native_cdp_window', native_title: windows.find((one) => one.id === id)?.title };
      }
      const { width: screenshot_width, height: screenshot_height } = screenshot ?? {};
      const picture = screenshot && {
        screenshot: { ...screenshot, mime_type: 'image/png' },
        screenshot_width,
        screenshot_height,
        screenshot_mime_type: 'image/png',
      };
      return { snapshot_id: snapshot?.id, url: page?.url, ...picture };
    },
  }),
  extension(browserNavigate, {
    keys: ({ effect, changes }, args, context) =>
      effect ? { ...handlesOf(args, context), refs_invalidated: changes?.navigation !== undefined } : {},
    forText: withoutHandles,
  }),
  extension(browserDialog, {
    keys: (_result, args, context) => handlesOf(args, context),
    forText: withoutHandles,
  }),
  extension(browserSetInputFiles, {
    keys: ({ effect }, args, context) => (effect ? { ...handlesOf(args, context), ref: args.ref } : {}),
    forText: withoutHandles,
  }),
  extension(browserType, {
    keys({ delivery, effect, delivered_count }, { text }) {
      const count = effect === 'confirmed' && text !== undefined ? [...text].length : delivered_count;
      return delivery && count !== undefined ? { delivery: { ...delivery, delivered_count: count } } : {};
    },
  }),
  extension(clipboardRead, { keys: ({ types }) => (types ? CLIPBOARD_KEYS : {}) }),
  extension(clipboardWrite, {
    keys: ({ types }, { image_path: image, file_path: file }) =>
      types ? { ...CLIPBOARD_KEYS, written_type: image ? 'image' : file ? 'file_url' : 'text' } : {},
  }),
];
