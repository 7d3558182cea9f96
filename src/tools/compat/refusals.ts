import { z } from 'zod';
import { unsupported } from '../../contract/errors.js';
import type { Tool } from '../tool.js';

const OUR_WAY = {
  page: 'Use get_browser_state or browser_read to read, and browser_click or browser_type to act. No tool runs scripts.',
  run_script:
    'Use batch or run_steps for a fixed list of steps. For loops and branches, write a flow and call run_flow.',
  parse_visual_regions: 'Use get_window_state for the controls and their frames, and zoom to look closer.',
  install_ffmpeg: "Install ffmpeg with the system's package manager. start_recording finds it on the PATH.",
  parallel_mouse_drag: 'Use drag, or mouse_button_down, mouse_drag and mouse_button_up, one drag after another.',
  escalate_session: 'Give scope:"desktop" or delivery_mode:"foreground" on the call that needs it.',
};

/** Cua Driver's tools that Sidehand does without. They are in no list. */
export const refusedTools = Object.entries(OUR_WAY).map(([name, hint]): Tool => ({
  name,
  description: `Not supported. ${hint}`,
  input: z.looseObject({}),
  output: z.object({}),
  kind: 'read',
  area: 'session',
  listed: 'all',
  run: () => Promise.reject(unsupported(`Sidehand has no ${name}.`, hint)),
  text: () => [],
}));
