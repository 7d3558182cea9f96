// Tries a drafted flow, and enters nothing: a dry run of the second row, and the check on the first.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { SidehandError } from '../../contract/errors.js';
import { onlyCopiesOut } from '../../flow/check/shape.js';
import { loadFlow } from '../../flow/file/load.js';
import type { CheckResult, Outcome } from '../../flow/journal/journal.js';
import { runFlow, type RunOptions } from '../../flow/run.js';
import type { Host } from '../../session/host.js';
import type { Settings } from '../../session/settings.js';
import type { Client } from '../../tools/client.js';
import type { Draft } from '../draft/draft.js';
import { firstRowOf } from '../draft/rows.js';

/** Why a part of the trial was left out. */
export type Untried = 'open_questions' | 'needs_person' | 'no_second_row' | 'no_check' | 'not_entered' | 'copies_out';

export type Attempt =
  | { result: 'passed'; uncompared?: string[] }
  /** `error` is in the words of a run's results. `row` has the cells that were tried. */
  | { result: 'failed'; error: string; check?: CheckResult; row?: Record<string, string> }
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

export type Engine = Client & { host: Host };

export interface TrialOptions extends Omit<RunOptions, 'flow' | 'out' | 'client'> {
  settings: Settings;
  newRuntime(this: void, settings: Settings): Engine;
  /** What the person typed, for the secrets that are not set. */
  secrets: { name: string; value: string; origin: string }[];
}

/** A draft that does not load is left to its attempt, which says why. */
function isCopyingOut(file: string): boolean {
  try {
    return onlyCopiesOut(loadFlow(file));
  } catch (error) {
    if (error instanceof SidehandError) return false;
    throw error;
  }
}

export async function tryDraft(
  draft: Pick<Draft, 'yaml' | 'rows' | 'records' | 'entered' | 'read' | 'secondRow' | 'files'>,
  flowFile: string,
  { settings, newRuntime, secrets, ...options }: TrialOptions,
): Promise<Trial> {
  const folder = mkdtempSync(path.join(tmpdir(), 'sidehand-trial-'));
  // The temporary flow goes beside the real one, so that relative paths resolve in the same way.
  const flow = path.join(path.dirname(flowFile), `.${path.basename(folder)}.yaml`);
  const { ownBrowser } = settings;
  const allowDirs = [...(settings.allowDirs ?? []), folder, ...draft.files.map((file) => path.dirname(file))];
  const client = newRuntime({ ...settings, headless: ownBrowser ? undefined : true, allowDirs });
  for (const { name, value, origin } of secrets)
    if (!client.host.secrets.isSet(name)) client.host.secrets.add(name, value, origin);
  const attempt = async (only: number, how: Partial<RunOptions>): Promise<Attempt> => {
    const out = path.join(folder, String(only));
    try {
      const summary = await runFlow({ ...options, ...how, only, flow, out, client, ownBrowser });
      const { passed, status, error = summary.stopped ?? '', check, uncompared }: Partial<Outcome> = summary.row ?? {};
      if (passed ?? status === 'done') return { result: 'passed', uncompared };
      const index = only && (draft.secondRow ?? only);
      const row = Object.fromEntries(draft.rows.columns.map(({ name, cells }) => [name, cells[index] ?? '']));
      return { result: 'failed', error, check, row };
    } catch (error) {
      if (!(error instanceof SidehandError)) throw error;
      return { result: 'failed', error: `${error.message.replaceAll(flow, flowFile)} ${error.hint}`.trim() };
    }
  };
  try {
    writeFileSync(flow, draft.yaml, { flag: 'wx' });
    const copiesOut = isCopyingOut(flow);
    if (copiesOut && draft.records <= 1) return untried('copies_out');
    const dryRun = draft.records > 1 ? await attempt(1, { dryRun: true }) : untried('no_second_row').dryRun;
    // The shown row may have left the site's list by now, so drop `rows` and pass the row as inputs.
    if (draft.rows.isListed) writeFileSync(flow, draft.yaml.replace(/^rows:.*\n(?: .*\n)*/m, ''));
    // Values that the flow reads are not in the rows file, so they are passed as inputs too.
    const isInFile = options.rows !== undefined && !draft.rows.isListed && Object.keys(draft.read).length === 0;
    const first = isInFile ? {} : { rows: undefined, inputs: { ...firstRowOf(draft.rows), ...draft.read } };
    let check: Attempt;
    if (!/^\s*check:/m.test(draft.yaml)) check = { result: 'untried', why: copiesOut ? 'copies_out' : 'no_check' };
    else if (!draft.entered) check = { result: 'untried', why: 'not_entered' };
    else check = await attempt(0, { ...first, checkOnly: true });
    return { ok: dryRun.result !== 'failed' && check.result !== 'failed', dryRun, check };
  } finally {
    rmSync(flow, { force: true });
    await client.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
