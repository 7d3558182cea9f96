import type { Command } from 'commander';
import { invalidArguments } from '../../contract/errors.js';
import type { NextRunOptions } from '../../teach/draft/files.js';
import { Adding } from '../../teach/lesson/adding.js';
import { Lesson } from '../../teach/lesson/lesson.js';
import { addLaunchFlags, type LaunchFlags } from '../launch-flags.js';
import { printable } from '../printable.js';
import { STOP_SIGNALS } from '../shutdown.js';
import { addRowFlags, conclude, interview, lessonFlags } from '../teach-flags.js';
import { terminalLine } from '../terminal-ask.js';

type Flags = LaunchFlags & NextRunOptions & { out: string; add?: boolean };

const print = (text: string): void => console.log(printable(text));

async function add(adding: Adding, file: string, interrupted: Promise<void>): Promise<void> {
  try {
    print(
      'Recording. Show a row that is refused, a record that is not there, or how you look one up. Then press Finish.',
    );
    await Promise.race([adding.ended, interrupted]);
    await adding.finish();
    const stop = new AbortController();
    for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort());
    const read = terminalLine();
    if (read) await interview(adding, new Set(), print, read, stop.signal);
    const trial = await adding.trial(stop.signal);
    if (trial?.result === 'failed')
      throw invalidArguments(
        `That check does not pass, so the flow is as it was. ${trial.error}`,
        'Look up a row that has been entered.',
      );
    const { notes, isCheck } = adding.write();
    const resuming = isCheck ? [] : ['To go on with a run that has begun, add --accept-changed-flow.'];
    print([`Added to ${file}.`, ...notes, ...resuming].join('\n'));
  } finally {
    await adding.close();
  }
}

async function record(url: string, flags: Flags): Promise<void> {
  const interrupted = new Promise<void>((resolve) =>
    STOP_SIGNALS.forEach((signal) => process.on(signal, () => resolve())),
  );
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
      print(['Enter the first row, with any later rows that are lines of the same record:', ...cells].join('\n'));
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
