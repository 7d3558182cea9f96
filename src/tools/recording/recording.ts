import { z } from 'zod';
import { invalidArguments } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { quote } from '../../contract/text.js';
import type { Recorder } from '../../recordings/recorder.js';
import type { Resource } from '../../session/scope.js';
import type { Session } from '../../session/session.js';
import { sessionsOf } from '../../session/sessions.js';
import { defineTool, toolInput, type Lines, type ToolContext } from '../tool.js';

/** A session's latest recording. It ends with the session at the latest. */
const RECORDING: Resource<{ latest?: Recorder }, Session> = {
  create: () => ({}),
  release: ({ latest }) => latest?.stop(),
  describe: ({ latest }) => ({ recording: latest?.active ?? false }),
};

const output = z.object({
  recording: z.boolean(),
  output_dir: z.string().optional(),
  turn_count: z.number().optional(),
  video_path: z.string().optional(),
  video_error: z.string().optional(),
  last_error: z.string().optional(),
});
type State = z.output<typeof output>;

function stateOf(recorder: Recorder | undefined): State {
  if (!recorder) return { recording: false };
  const { active, folder, turns, video, problem } = recorder;
  return {
    recording: active,
    output_dir: folder,
    turn_count: turns,
    video_path: video?.problem ? undefined : video?.file,
    video_error: video?.problem,
    last_error: problem,
  };
}

function text({ recording, output_dir, turn_count, video_path, video_error, last_error }: Partial<State>): Lines {
  return [
    recording !== undefined && (recording ? 'recording' : 'not recording'),
    output_dir && `${turn_count} actions in ${quote(output_dir)}`,
    video_path && `video ${quote(video_path)}`,
    video_error && `no video: ${video_error}`,
    last_error && `not all was written: ${last_error}`,
  ];
}

export const latestRecorder = ({ host, label }: ToolContext): Recorder | undefined =>
  sessionsOf(host).find(label)?.peek(RECORDING)?.latest;

const common = { area: 'recording', listed: 'all', output, text } as const;

export const startRecording = defineTool({
  ...common,
  name: 'start_recording',
  description: "Write each of this session's actions to a new folder, with its result and pictures before and after.",
  kind: 'control',
  paths: { output_dir: 'write' },
  input: toolInput({ output_dir: z.string(), record_video: z.boolean().optional() }),
  async run({ output_dir, record_video }, { session }) {
    const [{ Recorder }, { sceneReaderFor }] = await Promise.all([
      import('../../recordings/recorder.js'),
      import('./scene.js'),
    ]);
    const held = session.use(RECORDING);
    if (held.latest?.active) {
      throw invalidArguments(
        `This session is being recorded in ${quote(held.latest.folder)}.`,
        'Call stop_recording first.',
      );
    }
    const recorder = new Recorder(output_dir, session, sceneReaderFor(session));
    held.latest = recorder;
    if (record_video) await recorder.film();
    return stateOf(recorder);
  },
});

export const stopRecording = defineTool({
  ...common,
  name: 'stop_recording',
  description: 'Stop recording, and finish the video.',
  kind: 'control',
  timeoutMs: LIMITS.longCallMs,
  input: toolInput({}),
  async run(_args, context) {
    const recorder = latestRecorder(context);
    await recorder?.stop();
    return stateOf(recorder);
  },
});

export const getRecordingState = defineTool({
  ...common,
  name: 'get_recording_state',
  description: 'Whether this session is being recorded, where, and how many actions so far.',
  kind: 'read',
  input: toolInput({}),
  run: (_args, context) => Promise.resolve(stateOf(latestRecorder(context))),
});
