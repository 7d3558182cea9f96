// A lesson whose questions are open is kept beside its flow, so that they can be answered later.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { invalidArguments } from '../../contract/errors.js';
import { stemOf, type NextRunOptions } from '../draft/files.js';
import type { Answers } from '../draft/questions.js';
import type { Shown } from '../draft/step.js';

const VERSION = 1;

export interface Unfinished {
  /** The flow as it was written. */
  yaml: string;
  shown: Shown;
  answers: Answers;
  options: NextRunOptions & { name?: string };
  secretsFile?: string;
}

const fileOf = (flow: string): string => `${stemOf(flow)}.questions.json`;

export function keepUnfinished(flow: string, unfinished: Unfinished): void {
  // It holds the text of the pages that were shown.
  writeFileSync(fileOf(flow), JSON.stringify({ version: VERSION, ...unfinished }), { mode: 0o600 });
}

export function dropUnfinished(flow: string): void {
  rmSync(fileOf(flow), { force: true });
}

function parsed(file: string): (Unfinished & { version?: unknown }) | null {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Unfinished | null;
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

export function readUnfinished(flow: string): Unfinished {
  const file = fileOf(flow);
  const byHand = 'If it has open questions, correct it by hand and delete them, or show the job again.';
  if (!existsSync(flow)) throw invalidArguments(`There is no file ${flow}.`, 'Give the flow that was recorded.');
  if (!existsSync(file)) throw invalidArguments(`No questions are kept for ${flow}: there is no ${file}.`, byHand);
  const kept = parsed(file);
  if (kept?.version !== VERSION) throw invalidArguments(`${file} is not as Sidehand wrote it.`, byHand);
  if (kept.yaml !== readFileSync(flow, 'utf8'))
    throw invalidArguments(`${flow} has been changed, and answers would undo that.`, byHand);
  return kept;
}
