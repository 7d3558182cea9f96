import type { Command } from 'commander';
import { SidehandError } from '../../contract/errors.js';
import { cut } from '../../contract/text.js';
import { requireNewFile, type NextRunOptions } from '../../teach/draft/files.js';
import { firstRowOf, rowsInFile } from '../../teach/draft/rows.js';
import { stepsOfSession } from '../../teach/draft/session-flow.js';
import { Lesson } from '../../teach/lesson/lesson.js';
import { chooseModel } from '../../teach/model/providers.js';
import { Runtime } from '../../runtime/runtime.js';
import { sessionsOf } from '../../session/sessions.js';
import type { Invoke } from '../../teach/task/judge.js';
import { runTask, TASK_DEFAULTS, type TaskReport } from '../../teach/task/task.js';
import { count, duration } from '../flag-values.js';
import { addLaunchFlags, settingsFrom, type LaunchFlags } from '../launch-flags.js';
import { EXIT, printable, printJson } from '../output.js';
import { STOP_SIGNALS } from '../shutdown.js';
import { addRowFlags, conclude, lessonFlags } from '../teach-flags.js';
import { askPerson, terminalLine } from '../terminal-ask.js';

interface Flags extends LaunchFlags, NextRunOptions {
  url?: string;
  expect?: string;
  save?: string;
  yes?: boolean;
  maxSteps: number;
  maxTokens: number;
  maxTime?: number;
  json?: boolean;
}

const SESSION = 'task';

function verdictLines({ verdict, problem, answer }: TaskReport, expected?: string): string[] {
  const verdicts = {
    verified: `Verified: it shows ${JSON.stringify(expected)}.`,
    unverified: "Unverified: there is only the model's word for it. With --expect TEXT, the page decides.",
    failed: `Not done: ${problem?.message}\n${problem?.hint}`,
  };
  return [answer && `The model says: ${answer}`, verdict === 'verified' && problem?.message, verdicts[verdict]].filter(
    (line) => typeof line === 'string',
  );
}

async function run(task: string, flags: Flags): Promise<void> {
  const choice = chooseModel(flags);
  if (flags.save) requireNewFile(flags.save);
  const rows = flags.rows ? await rowsInFile(flags.rows, flags.save ?? flags.rows, flags) : undefined;
  const { Model } = await import('../../teach/model/model.js');

  const interrupt = new AbortController();
  for (const signal of STOP_SIGNALS) process.once(signal, () => interrupt.abort());
  const ask = askPerson();
  const runtime = new Runtime(settingsFrom(flags), { ask });
  const print = (text: string): void => console[flags.json ? 'error' : 'log'](printable(text));
  const profile = flags.profile ? { mode: 'isolated_named', name: flags.profile } : undefined;
  const invoke: Invoke = (tool, args) =>
    runtime.dispatch(
      tool,
      { ...args, ...(tool === 'browser_prepare' && { profile }), session: SESSION },
      { signal: interrupt.signal },
    );
  try {
    const model = await Model.open(choice, runtime.host.certificates);
    const session = sessionsOf(runtime.host).open(SESSION);
    const report = await runTask({
      ...flags,
      task,
      row: rows && firstRowOf(rows),
      model,
      session,
      invoke,
      toolbox: runtime.toolbox,
      timeoutMs: flags.maxTime,
      signal: interrupt.signal,
      ask: flags.yes ? undefined : ask,
      onSaid: print,
      onStep: print,
    });
    const { input, cached, output } = model.tokens;
    print(
      `${report.steps.length} steps, ${input + output} tokens (${input} in, ${cached} of them cached, ${output} out)`,
    );
    if (flags.json) printJson({ ...report, problem: report.problem?.toBody(), tokens: model.tokens });
    else print(verdictLines(report, flags.expect).join('\n'));
    process.exitCode = report.verdict === 'failed' ? EXIT.notOk : EXIT.ok;
    if (rows && !flags.save) print('The model was given the first row only. With --save FLOW, a flow does the others.');
    if (!flags.save) return;
    if (report.verdict === 'failed') return print(`${flags.save} is not written, as the task was not done.`);
    const name = runtime.host.secrets.redact(cut(task, 60));
    const shown = await stepsOfSession({ session, invoke }, flags);
    await runtime.close();
    const lesson = await Lesson.of(shown, {
      ...flags,
      ...lessonFlags(flags),
      out: flags.save,
      name,
      keepsValues: true,
    });
    await lesson.finish().catch((error: unknown) => {
      throw error instanceof SidehandError
        ? new SidehandError('expectation_failed', error.message, 'Leave out --save.')
        : error;
    });
    await conclude(lesson, flags.save, print, flags.yes ? undefined : terminalLine());
  } finally {
    await runtime.close();
  }
}

export function define(command: Command): void {
  command
    .argument('<task>', 'what to do, in a sentence or two')
    .option('--url <url>', 'the page to start on')
    .option('--expect <text>', 'text that the page shows once the task is done')
    .option('--rows <file>', 'the model enters the first row, and the saved flow the others')
    .option('--save <flow>', 'write what the model did as a flow, which needs no model')
    .option('--yes', 'ask neither about the plan nor before a commit')
    .option('--max-steps <count>', 'the most tool calls', count, TASK_DEFAULTS.maxSteps)
    .option(
      '--max-tokens <count>',
      'the most tokens, in and out; a cached one counts a tenth',
      count,
      TASK_DEFAULTS.maxTokens,
    )
    .option('--max-time <time>', 'the longest time, not counting questions (default: 10m)', duration)
    .option('--json', 'print the result as JSON');
  addLaunchFlags(addRowFlags(command)).action(run);
}
