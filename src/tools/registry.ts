import type { z } from 'zod';
import type { Result } from '../contract/result.js';
import { browserTools } from './browser/index.js';
import { compatTools, withCompat } from './compat/index.js';
import { nativeTools } from './native/index.js';
import { getRecordingState, startRecording, stopRecording } from './recording/recording.js';
import { replayTrajectory } from './recording/replay.js';
import { batch } from './session/batch.js';
import { endSession, getSession, listSessions, startSession } from './session/sessions.js';
import type { Tool } from './tool.js';

const sessionTools = [batch, startSession, endSession, getSession, listSessions] as const;
const recordingTools = [startRecording, stopRecording, getRecordingState, replayTrajectory] as const;
const definitions = [...browserTools, ...sessionTools, ...nativeTools, ...recordingTools, ...compatTools] as const;

/** A layer above this one adds the types of its tools here. runtime/registry.ts lists the tools themselves. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- it is there to be extended
export interface HigherTools {}

type AnyDefinition = (typeof definitions)[number] | HigherTools[keyof HigherTools];
type Definition<Name> = Extract<AnyDefinition, { name: Name }>;

export type ToolName = AnyDefinition['name'];
export type ToolArguments<Name extends ToolName> = z.input<Definition<Name>['input']>;
export type ToolPayload<Name extends ToolName> = z.output<Definition<Name>['output']>;
export type ToolResult<Name extends ToolName> = Result<ToolPayload<Name>>;

export const BASIC_TOOLS: readonly Tool[] = (definitions as readonly unknown[] as readonly Tool[]).map(withCompat);

export function isDestructive(tool: Tool): boolean {
  return tool.destructive ?? tool.kind === 'action';
}
