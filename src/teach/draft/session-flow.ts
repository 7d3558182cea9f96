import { foldSpace } from '../../contract/text.js';
import type { Result } from '../../contract/result.js';
import { linesIn } from '../../native/controls/controls.js';
import { describeControl } from '../../native/controls/locate.js';
import type { AppWindow } from '../../native/state/app-state.js';
import { historyOf } from '../../recordings/history.js';
import type { Arguments } from '../../session/call.js';
import type { Session } from '../../session/session.js';
import { draftFlow, type Draft } from './draft.js';
import { writeFlow } from './files.js';
import { isInApp, noteShown, pidOf } from './from-app-turns.js';
import { stepsOfTurns } from './from-turns.js';
import { isOpen, type Answers, type Question } from './questions.js';
import { rowsOfInputs } from './rows.js';
import type { DraftStep, Shown } from './step.js';
import { answerFrom, questionLine } from './wording.js';

interface Source {
  session: Session;
  invoke: (tool: string, args: Arguments) => Promise<Result>;
}

interface SessionOptions {
  /** How many of the session's turns came before the job. */
  since?: number;
  /** The text that the job was checked for. */
  expect?: string;
}

/**
 * Reads the app once more, as its message may come late. `expect` may be in a field's value rather than in its text.
 */
async function noteEndInApp(
  steps: DraftStep[],
  last: DraftStep,
  expect: string | undefined,
  invoke: Source['invoke'],
): Promise<void> {
  const { windows = [] } = (await invoke('get_app_state', { pid: pidOf(last) })) as { windows?: AppWindow[] };
  const lines = windows.flatMap(({ controls }) => linesIn(controls));
  noteShown(steps, lines);
  if (expect === undefined) return;
  const fields = windows.flatMap(({ controls }) =>
    controls.filter(({ value }) => value?.includes(expect)).map((field) => describeControl(controls, field, 'read')),
  );
  const field = lines.some((line) => line.includes(expect)) ? undefined : fields[0];
  steps.push({ action: 'expect', predicates: [{ ...field, text: expect }], tab: last.tab, url: last.url });
}

/** What a session has done, as steps. */
export async function stepsOfSession({ session, invoke }: Source, options: SessionOptions): Promise<Shown> {
  const { turns, dropped } = historyOf(session);
  const { since = 0, expect } = options;
  // Drop the task's own polls for the expected text. One expect for it is added after the last step below.
  const done = turns
    .slice(Math.max(0, since - dropped))
    .filter(
      ({ tool, arguments: args }) =>
        tool !== 'browser_verify' || expect === undefined || (args.expect as Arguments[])[0]?.text !== expect,
    );
  const { steps, doubts } = stepsOfTurns(done);
  if (dropped > since)
    doubts.push(`The flow lacks the first ${dropped - since} actions, which the session no longer remembers.`);

  const last = steps.findLast(({ action }) => action !== 'expect');
  if (last && isInApp(last)) await noteEndInApp(steps, last, expect, invoke);
  else if (last && expect !== undefined)
    steps.push({ action: 'expect', predicates: [{ text: expect }], tab: last.tab, url: last.url });
  else if (last) {
    // An action's changes are abridged and may lack the site's message, so read the whole page.
    const { text } = (await invoke('browser_read', { tab_id: last.tab })) as { text?: string };
    last.textAfter = text;
    last.shown = [...(last.shown ?? []), ...(text ?? '').split(/[\n\t]/).map((line) => ({ text: foldSpace(line) }))];
  }
  return { steps, doubts };
}

export interface SavedFlow {
  path: string;
  yaml: string;
  columns: string[];
  secrets: string[];
  doubts: string[];
  questions: { id: string; text: string; open: boolean }[];
}

interface SaveOptions extends SessionOptions {
  name: string;
  inputs?: Parameters<typeof rowsOfInputs>[0];
  /** By the id of a question. */
  replies?: Record<string, string | number>;
}

export async function saveSession(source: Source, file: string, options: SaveOptions): Promise<SavedFlow> {
  const { inputs, replies } = options;
  const { secrets } = source.session.host;
  const rows = inputs && rowsOfInputs(inputs, file);
  const { steps, doubts: left } = await stepsOfSession(source, options);
  const answers: Answers = {};
  const redraft = (): Draft => draftFlow(steps, { name: secrets.redact(options.name), rows, doubts: left, answers });
  const answered = ({ questions }: Draft): Question | undefined => questions.find(({ id }) => replies && id in replies);
  let draft = redraft();
  // Redraft after each reply, since it may raise the question that another reply is for.
  for (let question = answered(draft); question; question = answered(draft)) {
    answers[question.id] = answerFrom(question, String(replies?.[question.id]));
    draft = redraft();
  }
  writeFlow(file, draft, replies !== undefined);
  const { yaml, doubts } = draft;
  return {
    path: file,
    yaml,
    columns: draft.rows.columns.map(({ name }) => name),
    secrets: [...draft.secrets.keys()],
    doubts,
    questions: draft.questions.map((one) => ({ id: one.id, text: questionLine(one), open: isOpen(one) })),
  };
}
