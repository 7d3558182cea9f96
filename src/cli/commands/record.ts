import type { Command } from 'commander';
import type { NextRunOptions } from '../../teach/draft/files.js';
import { Lesson } from '../../teach/lesson/lesson.js';
import { addLaunchFlags, type LaunchFlags } from '../launch-flags.js';
import { printable } from '../printable.js';
import { STOP_SIGNALS } from '../shutdown.js';
import { addRowFlags, conclude, lessonFlags } from '../teach-flags.js';
import { terminalLine } from '../terminal-ask.js';

type Flags = LaunchFlags & NextRunOptions & { out: string };

const print = (text: string): void => console.log(printable(text));

async function record(url: string, flags: Flags): Promise<void> {
  const interrupted = new Promise<void>((resolve) =>
    STOP_SIGNALS.forEach((signal) => process.on(signal, () => resolve())),
  );
  let count = 0;
  const lesson = await Lesson.start({
    ...flags,
    url,
    ...lessonFlags(flags),
    onInvite: print,
    onStep: (title) => print(`${String(++count).padStart(3)}. ${title}`),
  });
  try {
    const cells = Object.entries(lesson.firstRow).map(([name, cell]) => `  ${name}: ${cell}`);
    if (cells.length > 0) print(['Enter the first row:', ...cells].join('\n'));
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
    .option('--rows <file>', 'enter its first row, whose values become columns (default: a rows file is written)');
  addLaunchFlags(addRowFlags(command)).action(record);
}
