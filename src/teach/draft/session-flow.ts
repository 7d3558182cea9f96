import { foldSpace } from '../../contract/text.js';
import type { Result } from '../../contract/result.js';
import { historyOf } from '../../recordings/history.js';
import type { Arguments } from '../../session/call.js';
import type { Session } from '../../session/session.js';
import { draftFlow, type Draft, type DraftOptions } from './draft.js';
import { writeFlow } from './files.js';
import { stepsOfTurns } from './from-turns.js';
import { rowsOfInputs } from './rows.js';

interface Source {
  session: Session;
  invoke: (tool: string, args: Arguments) => Promise<Result>;
}

interface SessionOptions extends DraftOptions {
  /** How many of the session's turns came before the job. */
  since?: number;
  /** The text that the job was checked for. */
  expect?: string;
}

/** What a session has done, as a flow. */
export async function draftSession({ session, invoke }: Source, options: SessionOptions): Promise<Draft> {
  const { turns, dropped } = historyOf(session);
  const { since = 0, expect } = options;
  // The text that a task was checked for is put after its last step below. The checks along the way are no steps.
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
  if (last && expect !== undefined)
    steps.push({ action: 'expect', predicates: [{ text: expect }], tab: last.tab, url: last.url });
  else if (last) {
    // An action's changes are short, and may leave out the site's message.
    const { text } = (await invoke('browser_read', { tab_id: last.tab })) as { text?: string };
    last.shown = [...(last.shown ?? []), ...(text ?? '').split(/[\n\t]/).map((line) => ({ text: foldSpace(line) }))];
  }
  return draftFlow(steps, { ...options, doubts });
}

export interface SavedFlow {
  path: string;
  yaml: string;
  columns: string[];
  secrets: string[];
  doubts: string[];
}

export async function saveSession(
  source: Source,
  file: string,
  { inputs, ...options }: SessionOptions & { inputs?: Parameters<typeof rowsOfInputs>[0] },
): Promise<SavedFlow> {
  const { secrets } = source.session.host;
  const rows = inputs && rowsOfInputs(inputs, file);
  const draft = await draftSession(source, { ...options, name: secrets.redact(options.name), rows });
  writeFlow(file, draft);
  const { yaml, doubts } = draft;
  return {
    path: file,
    yaml,
    columns: draft.rows.columns.map(({ name }) => name),
    secrets: [...draft.secrets.keys()],
    doubts,
  };
}
