import type { Command } from 'commander';
import { Lesson } from '../../teach/lesson/lesson.js';
import { addLaunchFlags, type LaunchFlags } from '../launch-flags.js';
import { print } from '../output.js';
import { conclude, lessonFlags } from '../teach-flags.js';
import { terminalLine, type ReadLine } from '../terminal-ask.js';

/** Gives these replies, in order, and shows each as if it had been typed. */
function replying(replies: string[]): ReadLine {
  return () => {
    const reply = replies.shift();
    if (reply !== undefined) print(`Your answer: ${reply}`);
    return Promise.resolve(reply);
  };
}

async function answer(out: string, replies: string[], flags: LaunchFlags): Promise<void> {
  const lesson = await Lesson.resume({ out, ...lessonFlags(flags) });
  try {
    await conclude(lesson, out, print, replies.length > 0 ? replying(replies) : terminalLine());
  } finally {
    await lesson.close();
  }
}

export function define(command: Command): void {
  command
    .argument('<flow>', 'a flow that was written with open questions')
    .argument('[answers...]', "one for each question, in order: an answer's number (default: it asks)");
  addLaunchFlags(command).action(answer);
}
