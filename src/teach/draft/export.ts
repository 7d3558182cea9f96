import path from 'node:path';
import { readTrajectory } from '../../recordings/trajectory.js';
import { draftFlow, type Draft } from './draft.js';
import { stepsOfTurns } from './from-turns.js';

/** A recording as a flow, with its values as they were. */
export function exportRecording(folder: string): Draft {
  const { steps, doubts } = stepsOfTurns(readTrajectory(folder).turns);
  return draftFlow(steps, { name: path.basename(path.resolve(folder)), doubts });
}
