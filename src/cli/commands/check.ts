import type { Command } from 'commander';
import { count } from '../flag-values.js';
import { addLaunchFlags } from '../launch-flags.js';
import { addReadingFlags } from '../row-flags.js';
import { run, type Flags } from './run.js';

export function define(command: Command): void {
  command
    .argument('<flow>', 'the flow, in YAML, with a check')
    .option('--rows <file>', "CSV, TSV, XLSX, JSON or JSON Lines, or a run's results")
    .requiredOption('--out <folder>', 'where the results and the report go')
    .option('--workers <count>', 'how many rows are looked up side by side (default: 1)', count)
    .option('--origin <url>', "another site in place of the flow's, such as a test system")
    .option('--profile <name>', 'a browser profile that keeps its sign-ins between runs')
    .option('--share-sign-in', 'one worker signs in for all (default with --profile, or if the setup asks a person)')
    .option('--no-share-sign-in', 'each worker signs in for itself')
    .option('--watch', 'serve a page on which you can see the check and take over')
    .option('--json', 'print the summary as JSON');
  addReadingFlags(command);
  addLaunchFlags(command).action((flow: string, flags: Flags) => run(flow, { ...flags, checkOnly: true }));
}
