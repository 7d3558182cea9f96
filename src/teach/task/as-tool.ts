import { unsupported } from '../../contract/errors.js';
import { cut } from '../../contract/text.js';
import { requireNewFile } from '../draft/files.js';
import { saveSession, type SavedFlow } from '../draft/session-flow.js';
import { Model } from '../model/model.js';
import { chooseModel } from '../model/providers.js';
import { historyOf } from '../../recordings/history.js';
import type { ToolContext } from '../../tools/tool.js';
import { runTask } from './task.js';

interface Request {
  task: string;
  url?: string;
  expect?: string;
  max_steps?: number;
  save?: string;
}

interface Payload {
  verified: boolean;
  answer?: string;
  steps: string[];
  tokens: Model['tokens'];
  saved?: SavedFlow;
}

/** The part of the call's time that is reserved for checking the result and saving the flow. */
const CLOSING_MS = 20_000;

export async function runTaskTool(
  { task, url, expect, max_steps, save }: Request,
  context: ToolContext,
): Promise<Payload> {
  const { host, call, session, invoke, toolbox } = context;
  if (!host.settings.model)
    throw unsupported(
      'Sidehand was started without a model.',
      'Use the page tools, or have the person start it with --model.',
    );
  if (save) requireNewFile(save);
  const model = await Model.open(chooseModel(host.settings), host.certificates);
  const { turns, dropped } = historyOf(session);
  const since = dropped + turns.length;
  let taken = 0;
  const { verdict, problem, answer, steps } = await runTask({
    task,
    url,
    expect,
    model,
    session,
    invoke,
    toolbox,
    maxSteps: max_steps,
    onStep: (message) => context.progress?.({ progress: ++taken, message }),
    timeoutMs: Math.round(call.deadline.remaining) - CLOSING_MS,
    signal: call.deadline.signal,
  });
  const payload = { verified: verdict === 'verified', answer, steps, tokens: model.tokens };
  call.report(payload);
  if (problem && verdict === 'failed') throw problem;
  return {
    ...payload,
    saved: save ? await saveSession(context, save, { name: cut(task, 60), since, expect }) : undefined,
  };
}
