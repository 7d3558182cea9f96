import { getRecordingState, startRecording, stopRecording } from './recording.js';
import { replayTrajectory } from './replay.js';

export const recordingTools = [startRecording, stopRecording, getRecordingState, replayTrajectory] as const;
