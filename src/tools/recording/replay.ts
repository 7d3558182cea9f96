import { setTimeout as pause } from 'node:timers/promises';
import { z } from 'zod';
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { errorSchema } from '../../contract/result.js';
import type { StoredTurn } from '../../recordings/trajectory.js';
import { defineTool, toolInput } from '../tool.js';

const replayedSchema = z.object({
  turn: z.number(),
  tool: z.string(),
  status: z.enum(['ok', 'skipped', 'failed']),
  error: errorSchema.optional(),
});
type Replayed = z.output<typeof replayedSchema>;

/** Skips actions that failed when they were recorded, and waits for a download_id, which means nothing now. */
function isRepeated({ result, arguments: args }: StoredTurn): boolean {
  return result?.status === 'ok' && args.download_id === undefined;
}

function tally(turns: Replayed[]): { turns: Replayed[]; succeeded: number; failed: number; skipped: number } {
  const count = (wanted: Replayed['status']): number => turns.filter(({ status }) => status === wanted).length;
  return { turns, succeeded: count('ok'), failed: count('failed'), skipped: count('skipped') };
}

export const replayTrajectory = defineTool({
  name: 'replay_trajectory',
  description:
    "Do a recording's actions again, finding each element by role and name. With tab_id, from that tab as it is.",
  kind: 'control',
  destructive: true,
  area: 'recording',
  listed: 'all',
  // Each action has its own deadline.
  timeoutMs: LIMITS.maxCallMs,
  paths: { dir: 'read' },
  input: toolInput({
    dir: z.string(),
    tab_id: z.string().optional(),
    delay_ms: z.number().positive().max(LIMITS.callMs).optional(),
    stop_on_error: z.boolean().optional(),
  }),
  output: z.object({ turns: z.array(replayedSchema), succeeded: z.number(), failed: z.number(), skipped: z.number() }),
  async run({ dir, tab_id, delay_ms, stop_on_error = true }, { call, invoke }) {
    const { readTrajectory, WITHHELD } = await import('../../recordings/trajectory.js');
    const { Replayer } = await import('../../recordings/replayer.js');
    const { turns } = readTrajectory(dir);
    const withheld = turns.find((turn) => isRepeated(turn) && JSON.stringify(turn.arguments).includes(`"${WITHHELD}"`));
    if (withheld) {
      throw invalidArguments(
        `Action ${withheld.number} typed a password, which recordings leave out.`,
        'Record it with `secret`, or export the recording as a flow, which asks for the secret PASSWORD.',
      );
    }
    const replayer = new Replayer(invoke, tab_id);
    const replayed: Replayed[] = [];
    for (const turn of turns) {
      const entry: Replayed = { turn: turn.number, tool: turn.tool, status: isRepeated(turn) ? 'ok' : 'skipped' };
      try {
        if (entry.status === 'ok' && delay_ms) await pause(delay_ms, undefined, { signal: call.deadline.signal });
        if (entry.status === 'ok') await replayer.repeat(turn);
      } catch (error) {
        call.deadline.check();
        if (!(error instanceof SidehandError)) throw error;
        Object.assign(entry, { status: 'failed', error: error.toBody() });
      }
      replayed.push(entry);
      call.report(tally(replayed));
      if (entry.error && stop_on_error) break;
    }
    const { turn, error } = replayed.find((entry) => entry.error) ?? {};
    if (error) throw new SidehandError(error.code, `Action ${turn} of ${turns.length}: ${error.message}`, error.hint);
    return tally(replayed);
  },
  text: ({ turns = [], succeeded, failed, skipped }) => [
    turns.length > 0 && `${succeeded} replayed, ${failed} failed, ${skipped} skipped`,
    ...turns
      .filter(({ status }) => status !== 'ok')
      .slice(0, 50)
      .map(({ turn, tool, status }) => `${turn}. ${tool} ${status}`),
  ],
});
