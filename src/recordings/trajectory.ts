// A recording on disk: recording.json, and a folder turn-00001, turn-00002… for each action.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { invalidArguments, SidehandError } from '../contract/errors.js';
import type { Description } from '../contract/names.js';

export const RECORDING_VERSION = 1;
export const RECORDING_FILES = {
  manifest: 'recording.json',
  action: 'action.json',
  video: 'video.mp4',
  report: 'report.html',
};
export const MOMENTS = ['before', 'after'] as const;
/** Stands for text that was typed into a password field. */
export const WITHHELD = '[password]';

const version = z.literal(RECORDING_VERSION);
const manifestSchema = z.object({ version, session: z.string(), started_at: z.string() });
export type Manifest = z.infer<typeof manifestSchema>;

const elementSchema = z.object({
  role: z.string(),
  name: z.string(),
  context: z.string().optional(),
  password: z.boolean().optional(),
  /** The roles of the other elements of this name that the caller had been told of. */
  namesakes: z.array(z.string()).optional(),
});
export type RecordedElement = z.infer<typeof elementSchema>;

const turnSchema = z.object({
  version,
  tool: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  /** Absent if the runtime ended during the action. */
  result: z
    .looseObject({
      status: z.enum(['ok', 'refused', 'failed']),
      effect: z.string().optional(),
      error: z.looseObject({ code: z.string(), message: z.string(), hint: z.string() }).optional(),
      tab_id: z.string().optional(),
      changes: z
        .looseObject({
          dialog: z.looseObject({ kind: z.string() }).optional(),
          navigation: z.looseObject({ url: z.string(), title: z.string().optional() }).optional(),
          tabs_opened: z.array(z.looseObject({ tab_id: z.string() })).optional(),
        })
        .optional(),
    })
    .optional(),
  /** The predicates of each browser_verify that held after it. */
  verified: z.array(z.array(z.record(z.string(), z.unknown()))).optional(),
  /** It sent a request that may have changed something on the site. */
  wrote: z.boolean().optional(),
  /** The URL that it took its tab to. */
  led_to: z.string().optional(),
  start_ms: z.number(),
  duration_ms: z.number(),
  /** Where it began. */
  page: z.object({ tab_id: z.string(), url: z.string(), title: z.string() }).optional(),
  window: z.object({ app_name: z.string(), title: z.string() }).optional(),
  /** For an action in a window: the control as a flow would name it, and the window's text. */
  native: z
    .object({
      app_name: z.string(),
      pid: z.number(),
      control: z
        .object({
          target: z.custom<Description>(),
          role: z.string(),
          value: z.string().optional(),
          password: z.boolean().optional(),
        })
        .optional(),
      before: z.array(z.string()),
      after: z.array(z.string()),
    })
    .optional(),
  /** What each ref in the arguments stood for. A native action's element is under `element`. */
  elements: z.record(z.string(), elementSchema),
});
export type Turn = z.infer<typeof turnSchema>;
export type StoredTurn = Turn & { number: number; folder: string };

export interface Trajectory {
  manifest: Manifest;
  turns: StoredTurn[];
}

export function turnFolder(folder: string, number: number): string {
  return path.join(folder, `turn-${String(number).padStart(5, '0')}`);
}

function readJson<T>(file: string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    throw invalidArguments(
      `${file} is damaged, or is not in version ${RECORDING_VERSION} of the recording format.`,
      'Use the Sidehand that wrote it, or record again.',
    );
  }
}

export function readTrajectory(folder: string): Trajectory {
  const manifestFile = path.join(folder, RECORDING_FILES.manifest);
  if (!existsSync(manifestFile)) {
    throw new SidehandError('file_not_found', `There is no recording in ${folder}.`, 'Give the folder it was made in.');
  }
  const manifest = readJson(manifestFile, manifestSchema);
  const turns = readdirSync(folder)
    .filter((name) => /^turn-\d+$/.test(name) && existsSync(path.join(folder, name, RECORDING_FILES.action)))
    .map((name) => ({
      ...readJson(path.join(folder, name, RECORDING_FILES.action), turnSchema),
      number: Number(name.slice('turn-'.length)),
      folder: path.join(folder, name),
    }));
  return { manifest, turns: turns.sort((a, b) => a.number - b.number) };
}
