// Tries a drafted flow, and enters nothing: a dry run of the second row, and the check on the first.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { SidehandError } from '../../contract/errors.js';
import { loadFlow } from '../../flow/file/load.js';
import type { CheckResult, Outcome } from '../../flow/journal/journal.js';
import { runFlow, type RunOptions } from '../../flow/run.js';
import type { Client } from '../../tools/client.js';
import type { Draft } from '../draft/draft.js';

/** Why a part of the trial was left out. */
export type Untried = 'open_questions' | 'needs_person' | 'no_second_row' | 'no_check' | 'not_entered';

export type Attempt =
  | { result: 'passed' }
  /** `error` is in the words of a run's results. */
  | { result: 'failed'; error: string; check?: CheckResult }
  | { result: 'untried'; why: Untried };

export interface Trial {
  /** Nothing failed, and no question is open. */
  ok: boolean;
  dryRun: Attempt;
  check: Attempt;
}

export const untried = (why: Untried): Trial => ({
  ok: why !== 'open_questions',
  dryRun: { result: 'untried', why },
  check: { result: 'untried', why },
});

export interface TrialOptions extends Omit<RunOptions, 'flow' | 'out' | 'client'> {
  /** Makes the client, which may also write in that folder. */
  clientFor(folder: string): Client;
}

export async function tryDraft(draft: Draft, options: TrialOptions): Promise<Trial> {
  const folder = mkdtempSync(path.join(tmpdir(), 'sidehand-trial-'));
  const client = options.clientFor(folder);
  const flow = path.join(folder, 'flow.yaml');
  const attempt = async (row: number, how: Partial<RunOptions>): Promise<Attempt> => {
    const inputs = Object.fromEntries(draft.rows.columns.map(({ name, cells }) => [name, cells[row] ?? '']));
    const out = path.join(folder, String(row));
    try {
      const summary = await runFlow({ ...options, ...how, rows: undefined, inputs, flow, out, client });
      const { error = summary.stopped ?? '', check }: Partial<Outcome> = summary.row ?? {};
      return summary.ok ? { result: 'passed' } : { result: 'failed', error, check };
    } catch (error) {
      if (error instanceof SidehandError) return { result: 'failed', error: error.message };
      throw error;
    }
  };
  try {
    writeFileSync(flow, draft.yaml);
    const hasSecond = (draft.rows.columns[0]?.cells.length ?? 0) > 1;
    const dryRun: Attempt = hasSecond ? await attempt(1, { dryRun: true }) : untried('no_second_row').dryRun;
    const why = !loadFlow(flow).check ? 'no_check' : draft.entered ? undefined : 'not_entered';
    const check = why ? untried(why).check : await attempt(0, { checkOnly: true });
    return { ok: dryRun.result !== 'failed' && check.result !== 'failed', dryRun, check };
  } finally {
    await client.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
