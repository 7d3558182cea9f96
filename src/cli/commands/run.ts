import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { invalidArguments } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { showProgress } from '../../flow/results/progress.js';
import type { Repairs } from '../../flow/steps/repairs.js';
import { runFlow, type RunOptions } from '../../flow/run.js';
import { summaryLines } from '../../flow/results/summary-text.js';
import { chooseModel } from '../../teach/model/providers.js';
import { Runtime } from '../../runtime/runtime.js';
import { collect, count } from '../flag-values.js';
import { addLaunchFlags, settingsFrom, type LaunchFlags } from '../launch-flags.js';
import { openLink } from '../open-link.js';
import { EXIT, printJson, warn } from '../output.js';
import { addReadingFlags } from '../row-flags.js';
import { STOP_SIGNALS } from '../shutdown.js';
import { announceHandOver, askPerson, terminalAsk } from '../terminal-ask.js';

export type Flags = LaunchFlags &
  Omit<RunOptions, 'flow' | 'client'> & { repair?: boolean; json?: boolean; watch?: boolean };

/** The first signal lets the rows under way finish. A second ends the process at once, which the journal survives. */
function stopOnSignal(): AbortSignal {
  const controller = new AbortController();
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      if (controller.signal.aborted) process.exit(EXIT.notOk);
      console.error('\nStopping after the rows under way. Interrupt again to stop at once.');
      controller.abort();
    });
  }
  return controller.signal;
}

async function repairsFor(
  flow: string,
  flags: Flags,
  { toolbox, host }: Runtime,
  signal: AbortSignal,
): Promise<Repairs> {
  if (flags.dryRun) throw invalidArguments('A dry run cannot verify a repair.', 'Leave out --dry-run or --repair.');
  const choice = chooseModel(flags);
  const [{ Model }, { FlowRepairs }] = await Promise.all([
    import('../../teach/model/model.js'),
    import('../../teach/repair/repair.js'),
  ]);
  const model = await Model.open(choice, host.certificates);
  const ask = askPerson();
  return new FlowRepairs({
    flow,
    out: flags.out,
    model,
    toolbox,
    ask: async (question) => (await ask(question, signal)) === true,
    onWarning: warn,
  });
}

export async function run(flow: string, flags: Flags): Promise<void> {
  // V8 lets garbage grow to several times the live heap, which for a large file is most of the peak.
  setFlagsFromString('--heap-growing-percent=30');
  const settings = settingsFrom(flags);
  const allowDirs = [...(settings.allowDirs ?? []), path.resolve(flags.out)];
  const client = new Runtime({ ...settings, allowDirs }, { ask: terminalAsk() });
  const signal = stopOnSignal();
  try {
    if (flags.watch) {
      const url = await (await import('../../watch/server.js')).ownerLink(client.host);
      console.error(`Watch the run at ${url}`);
      await openLink(url);
    }
    const summary = await runFlow({
      ...flags,
      flow,
      client,
      command: ['sidehand', ...process.argv.slice(2)],
      launchTimeoutMs: flags.grid ? LIMITS.maxCallMs : undefined,
      signal,
      onProgress: showProgress(process.stderr),
      onAsk: announceHandOver,
      onWarning: warn,
      repairs: flags.repair ? await repairsFor(flow, flags, client, signal) : undefined,
    });
    if (flags.json) printJson(summary);
    else console.log(summaryLines(summary).join('\n'));
    process.exitCode = summary.ok ? EXIT.ok : EXIT.notOk;
  } finally {
    await client.close();
  }
}

export function define(command: Command): void {
  command
    .argument('<flow>', 'the flow, in YAML')
    .option('--rows <file>', 'CSV, TSV, XLSX, JSON or JSON Lines (default: the flow runs once)')
    .requiredOption('--out <folder>', 'where the journal, the results, the report and saved files go')
    .option('--workers <count>', 'how many rows are entered side by side (default: 1)', count)
    .option('--resume', 'go on with the run in --out, repeating no row that reached its commit')
    .option('--accept-changed-flow', 'resume although the flow has changed')
    .option(
      '--retry <key>',
      'enter this unknown or mismatched row again, by its key or FILE:LINE; may be repeated',
      collect,
    )
    .option('--mark-done <key>', 'count this unknown, mismatched or incomplete row as done; may be repeated', collect)
    .option('--report-only', 'write the results and the report of the run in --out, and enter nothing')
    .option('--repair', 'have --model find an element that has been renamed, and write a changed copy of the flow')
    .option('--dry-run', 'stop each row before its commit')
    .option('--stop-after <count>', 'take no more rows once this many have gone wrong (default: five in a row)', count)
    .option('--origin <url>', "another site in place of the flow's, such as a test system; for several, URL,NAME=URL")
    .option('--profile <name>', 'a browser profile that keeps its sign-ins between runs')
    .option('--share-sign-in', 'one worker signs in for all (default with --profile, or if the setup asks a person)')
    .option('--no-share-sign-in', 'each worker signs in for itself')
    .option('--watch', 'serve a page on which you can see the run and take over')
    .option('--json', 'print the summary as JSON');
  addReadingFlags(command);
  addLaunchFlags(command).action(run);
}
