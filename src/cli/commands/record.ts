import { once } from 'node:events';
import type { Command } from 'commander';
import { invalidArguments } from '../../contract/errors.js';
import type { NextRunOptions } from '../../teach/draft/files.js';
import { Adding } from '../../teach/lesson/adding.js';
import { Lesson } from '../../teach/lesson/lesson.js';
import { addLaunchFlags, type LaunchFlags } from '../launch-flags.js';
import { print } from '../output.js';
import { stopSignal } from '../shutdown.js';
import { addRowFlags, conclude, interview, lessonFlags } from '../teach-flags.js';
import { terminalLine } from '../terminal-ask.js';

type Flags = LaunchFlags & NextRunOptions & { out: string; add?: boolean };

async function add(adding: Adding, file: string, interrupted: Promise<unknown>): Promise<void> {
  try {
    print(
      'Recording. Show a row that is refused, a record that is not there, or how you look one up. Then press Finish.',
    );
    await Promise.race([adding.ended, interrupted]);
    await adding.finish();
    const stop = stopSignal();
    const read = terminalLine();
    if (read) await interview(adding, new Set(), print, read, stop);
    const trial = await adding.trial(stop);
    if (trial?.result === 'failed')
      throw invalidArguments(
        `That check does not pass, so the flow is as it was. ${trial.error}`,
        'Look up a row that has been entered.',
      );
    const { notes, isCheck } = adding.write();
    const resuming = isCheck ? [] : ['To go on with a run that has begun, add --accept-changed-flow.'];
    print(`Added to ${file}.`, ...notes, ...resuming);
  } finally {
    await adding.close();
  }
}

async function record(url: string, flags: Flags): Promise<void> {
  const interrupted = once(stopSignal(), 'abort');
  let count = 0;
  const options = {
    ...flags,
    url,
    ...lessonFlags(flags),
    onInvite: print,
    onStep: (title: string) => print(`${String(++count).padStart(3)}. ${title}`),
  };
  if (flags.add) return add(await Adding.start({ ...options, onInvite: undefined }), flags.out, interrupted);
  const lesson = await Lesson.start(options);
  try {
    const cells = Object.entries(lesson.firstRow).map(([name, cell]) => `  ${name}: ${cell}`);
    if (cells.length > 0)
      print('Enter the first row, with any later rows that are lines of the same record:', ...cells);
    print('Recording. Do the job once in the browser, then press Finish in the bar, or Ctrl+C here.');
    await Promise.race([lesson.ended, interrupted]);
    await lesson.finish();
    await conclude(lesson, flags.out, print, terminalLine());
  } finally {
    await lesson.close();
  }
}

export function define(command: Command): void {
  command
    .argument('<url>', 'the page to start on')
    .requiredOption('--out <flow>', 'the flow to write, a new .yaml file')
    .option('--add', 'show one more thing to the flow that --out names: a refusal, a missing record or a look-up')
    .option('--rows <file>', 'enter its first row, whose values become columns (default: a rows file is written)');
  addLaunchFlags(addRowFlags(command)).action(record);
}
