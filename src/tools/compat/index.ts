// All that exists only so that Cua Driver's agents and scripts run unchanged. Only the registry imports it.
import { SidehandError } from '../../contract/errors.js';
import type { Tool } from '../tool.js';
import { appExtensions, getAccessibilityTree } from './apps.js';
import { browserExtensions } from './browser.js';
import { getConfig, setConfig } from './config.js';
import { getAgentCursorState, setAgentCursorEnabled, setAgentCursorMotion, setAgentCursorTheme } from './cursor.js';
import { extend, type Extension } from './extension.js';
import { getGuide } from './guide.js';
import { checkPermissions, healthReport } from './health.js';
import { historyQuery, historyStatus, keptInHistory } from './history.js';
import { inputExtensions, mouseButtonDown, mouseButtonUp, mouseDrag } from './input.js';
import { clickMouse, dragMouse, moveMouse, screenshot } from './older-names.js';
import { recordingExtensions } from './recording.js';
import { browserSelect } from './select.js';
import { getSessionState, sessionExtensions, withinCaptureScope } from './sessions.js';
import { runSteps } from './steps.js';
import { windowExtensions } from './windows.js';

export { refusedTools } from './refusals.js';

export const ALIASES = new Map([['cua_run_task', 'run_task']]);

export const compatTools = [
  browserSelect,
  runSteps,
  getGuide,
  mouseButtonDown,
  mouseDrag,
  mouseButtonUp,
  getAccessibilityTree,
  checkPermissions,
  healthReport,
  getConfig,
  setConfig,
  getSessionState,
  setAgentCursorEnabled,
  setAgentCursorMotion,
  setAgentCursorTheme,
  getAgentCursorState,
  historyStatus,
  historyQuery,
  screenshot,
  moveMouse,
  clickMouse,
  dragMouse,
] as const;

const EXTENSIONS = [
  ...appExtensions,
  ...browserExtensions,
  ...inputExtensions,
  ...recordingExtensions,
  ...sessionExtensions,
  ...windowExtensions,
];

const SCOPED_READS = new Set(['get_window_state', 'get_desktop_state', 'verify_state']);

const actionKeys: Extension = {
  keys: ({ effect, route, delivery, delivered_count }) =>
    effect && delivery
      ? {
          summary: `${effect as string} through ${route as string}`,
          delivery: { ...delivery, ...(delivered_count !== undefined && { delivered_count }) },
        }
      : {},
};

/** Cua Driver's native tools give an error's code at the top. */
const errorCode: Extension = {
  run: (args, { call }, core) =>
    core(args).catch((error: unknown) => {
      if (error instanceof SidehandError) call.report({ code: error.code });
      throw error;
    }),
};

/** The tool, taking Cua Driver's arguments and returning its keys as well. */
export function withCompat(tool: Tool): Tool {
  const { name, kind, area, input, observed } = tool;
  const acts = kind === 'action' && observed !== false;
  const isScoped = SCOPED_READS.has(name) || (acts && 'delivery_mode' in input.shape);
  const layers = [
    area === 'native' && isScoped && withinCaptureScope(name),
    ...EXTENSIONS.flatMap(([extended, parts]) => (extended === name ? [parts] : [])),
    acts && actionKeys,
    acts && keptInHistory(tool),
    area === 'native' && errorCode,
  ];
  return layers.filter((layer) => layer !== false).reduce(extend, tool);
}
