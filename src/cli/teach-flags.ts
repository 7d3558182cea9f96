// What record, do and answer have in common.
import type { Command } from 'commander';
import { SidehandError } from '../contract/errors.js';
import { Runtime } from '../runtime/runtime.js';
import { shellWord } from '../teach/draft/files.js';
import { isOpen, type Answer, type Question } from '../teach/draft/questions.js';
import { answerFrom, answerText, questionText } from '../teach/draft/wording.js';
import type { Lesson, LessonOptions } from '../teach/lesson/lesson.js';
import type { Attempt, Trial, Untried } from '../teach/lesson/trial.js';
import { settingsFrom, type LaunchFlags } from './launch-flags.js';
import { EXIT } from './output.js';
import { addReadingFlags } from './row-flags.js';
import { stopSignal } from './shutdown.js';
import { terminalAsk, type ReadLine } from './terminal-ask.js';

type Print = (text: string) => void;

export function addRowFlags(command: Command): Command {
  return addReadingFlags(command.option('--profile <name>', 'a browser profile that keeps its sign-ins between runs'));
}

export function lessonFlags(flags: LaunchFlags): Pick<LessonOptions, 'settings' | 'newRuntime'> {
  return { settings: settingsFrom(flags), newRuntime: (settings) => new Runtime(settings, { ask: terminalAsk() }) };
}

function listed(question: Question): string {
  const answers = question.answers.map((answer, index) => `  ${index + 1}. ${answerText(question, answer)}`);
  return [questionText(question), ...answers].join('\n');
}

/** Asks until no question is left, or the person stops answering. `skipped` are not asked again. */
export async function interview(
  lesson: { draft: { questions: Question[] }; answer(id: string, answer: Answer): unknown },
  skipped: Set<string>,
  print: Print,
  read: ReadLine,
  stop: AbortSignal,
): Promise<void> {
  for (;;) {
    const question = lesson.draft.questions.find(({ id }) => !skipped.has(id));
    if (!question) return;
    print(`\n${listed(question)}`);
    const skip = question.assumed ? `Enter for "${answerText(question, question.assumed)}"` : 'Enter to leave it open';
    const reply = await read(`Your answer (${skip}):`, stop);
    if (reply === undefined) {
      for (const { id } of lesson.draft.questions) skipped.add(id);
      return;
    }
    try {
      if (reply.trim()) lesson.answer(question.id, answerFrom(question, reply));
      else skipped.add(question.id);
    } catch (error) {
      if (!(error instanceof SidehandError)) throw error;
      print(`${error.message} ${error.hint}`);
    }
  }
}

const UNTRIED: Record<Untried, string> = {
  open_questions: 'a question is open',
  needs_person: 'it needs a password or a code from you',
  no_second_row: 'there is no second row',
  copies_out: 'the flow only saves files',
  no_check: 'the flow has none, so its rows are not read back',
  not_entered: 'the first row was not entered',
};

function trialLines({ dryRun, check }: Trial): string[] {
  const line = (what: string, attempt: Attempt): string => {
    if (attempt.result === 'untried') return `${what} was not tried: ${UNTRIED[attempt.why]}.`;
    if (attempt.result === 'passed') return `${what} passed.`;
    const cells = Object.entries(attempt.row ?? {}).map(([name, cell]) => `  ${name}: ${cell}`);
    return [`${what} failed: ${attempt.error}`, ...(cells.length > 0 ? ['That row has:', ...cells] : [])].join('\n');
  };
  return [line('The dry run of the second row', dryRun), line('The check on the first row', check)];
}

/** Asks the questions, tries the flow and writes it. An interrupt skips to the writing, so that nothing is lost. */
export async function conclude(lesson: Lesson, file: string, print: Print, read: ReadLine | undefined): Promise<void> {
  const stop = stopSignal();
  const skipped = new Set<string>();
  const ask = async (): Promise<void> => read && interview(lesson, skipped, print, read, stop);
  await ask();
  let trial: Trial | undefined;
  if (!lesson.draft.questions.some(isOpen) && !stop.aborted) {
    print('\nTrying the flow. Nothing is entered.');
    trial = await lesson.trial(stop);
    print(trialLines(trial).join('\n'));
    await ask();
  }
  const { yaml, doubts, questions, entered } = lesson.draft;
  const { lines } = await lesson.write();
  const open = questions.filter(isOpen);
  const unused = questions.flatMap((one) =>
    one.kind === 'unused_column' && !isOpen(one) ? JSON.stringify(one.column) : [],
  );
  const hasFailed = trial?.dryRun.result === 'failed';
  print(`\n${yaml.replace(/^#.*\n+|^questions:\n(?: .*\n)*/gm, '')}`);
  print(`Wrote ${file}.`);
  if (unused.length > 0) print(`No step uses the column ${unused.join(', ')}.`);
  if (doubts.length > 0) print(['Unsure of:', ...doubts].join('\n  - '));
  if (hasFailed)
    print('Its dry run failed. Correct the second row or the flow, or show the job again, before you run it.');
  for (const line of lines) print(line);
  if (open.length > 0) {
    print(['It does not run while these are open:', ...open.map(listed)].join('\n'));
    print(`To answer them:\n  sidehand answer ${shellWord(file)}`);
    if (entered) print('If you correct it by hand instead, take the first row out of your rows: it has been entered.');
  }
  if (hasFailed || open.length > 0) process.exitCode = EXIT.notOk;
}
