import { z } from 'zod';
import { ignore } from '../../contract/debug.js';
import { briefly } from '../../contract/deadline.js';
import { LIMITS } from '../../contract/limits.js';
import { Call, type Arguments } from '../../session/call.js';
import type { Session } from '../../session/session.js';
import { count } from '../native/shapes.js';
import { getRecordingState, latestRecorder, startRecording, stopRecording } from '../recording/recording.js';
import { replayTrajectory } from '../recording/replay.js';
import { extension, type Extension, type NamedExtension } from './extension.js';

const TREE_MS = 1_000;

function stateKeys(
  state: { recording?: boolean; turn_count?: number; video_path?: string; last_error?: string },
  label: string,
): Record<string, unknown> {
  const { recording, turn_count: turns = 0, video_path: video = null, last_error = null } = state;
  if (recording === undefined) return {};
  return {
    enabled: recording,
    owner: recording ? label : null,
    next_turn: recording ? turns + 1 : 1,
    video_active: recording && video !== null,
    last_video_path: recording ? null : video,
    last_error,
  };
}

/** The roles and labels in the window that an action names. Values are left out, as they may be anyone's secrets. */
async function treeOf(session: Session, args: Arguments, timeoutMs: number): Promise<object | undefined> {
  const { findTargetWindow } = await import('../../native/apps/windows.js');
  const { look } = await import('../../native/state/look.js');
  return briefly(async (deadline) => {
    const caller = { session, host: session.host, call: new Call(deadline) };
    const { entries, complete } = await look(caller, await findTargetWindow(caller, args));
    const elements = entries.map(({ role, label, depth, states }) => ({ role, label, depth, ...states }));
    return session.host.secrets.redact({ elements, truncated: !complete });
  }, timeoutMs).catch(ignore("reading a window's state"));
}

const stateOfRecording: Extension = { keys: (state, _args, { label }) => stateKeys(state, label) };

export const recordingExtensions: NamedExtension[] = [
  extension(startRecording, {
    arguments: {
      include_accessibility_tree: z
        .boolean()
        .optional()
        .describe("Also keep a native window's tree around each action"),
      state_timeout_ms: count
        .max(LIMITS.callMs / 2)
        .optional()
        .describe('The time for reading each tree'),
    },
    async run(args, context, core) {
      const state = await core(args);
      const { state_timeout_ms: timeoutMs, include_accessibility_tree: withTrees = timeoutMs !== undefined } = args;
      if (withTrees)
        latestRecorder(context)!.readState = (action) => treeOf(context.session, action, timeoutMs ?? TREE_MS);
      return state;
    },
  }),
  ...[startRecording, stopRecording, getRecordingState].map(({ name }): NamedExtension => [name, stateOfRecording]),
  extension(replayTrajectory, {
    keys({ turns = [], succeeded = 0, failed = 0 }, { dir, stop_on_error = true }) {
      const { turn, tool, error } = turns.find((one) => one.error) ?? {};
      return {
        directory: dir,
        attempted: succeeded + failed,
        stop_on_error,
        first_failure: error && { turn, tool, error: error.message },
        turns: turns.map((one) => ({
          ...one,
          ok: one.status === 'ok',
          result_summary: one.error?.message ?? one.status,
        })),
      };
    },
  }),
];
