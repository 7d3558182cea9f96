// A flow as a tool of its own, with an argument for each column and a journal that outlasts the server.
import path from 'node:path';
import { z } from 'zod';
import { invalidArguments, SidehandError } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import { columnKey, type Flow } from '../flow/file/flow.js';
import { loadFlow } from '../flow/file/load.js';
import { stagesOf, systemsOf } from '../flow/file/stages.js';
import { unlessEmpty } from '../flow/journal/journal.js';
import { isPartway, uncomparedIn } from '../flow/results/tally.js';
import { callsFolderOf } from '../session/settings.js';
import { defineTool, timeoutArgument, toolInput, type Tool, type ToolContext } from '../tools/tool.js';
import { FlowRun, toolError } from './flow-runs.js';
import { rowLines, rowOutput, type RowResult } from './row-result.js';
import { WAIT_MS } from './run-flow.js';

type Cells = Record<string, string>;
type Values = Record<string, string | string[] | undefined>;

interface Parameter {
  /** As the tool lists it. Model providers take only ASCII letters, digits and underscores. */
  name: string;
  column: string;
  /** In a flow with groups, it has a value for each line. */
  isList: boolean;
}

const COMMON_ARGUMENTS = ['session', 'timeout_ms'];

const HINTS: Record<RowResult['row_status'], string> = {
  done: '',
  failed: 'Nothing was entered. Correct the values, and call again.',
  pending: 'Nothing was entered. Call again.',
  unknown: 'It may have been saved, and a second call does not enter it again. Look it up on the site.',
  mismatch: 'The site does not hold these values, and a second call does not enter them. Correct the record there.',
  incomplete: 'It was saved, and a later step did not finish. Do that one by hand.',
};

/** For a row that is saved in some of its stages. Without a key, other values are another row. */
const GO_ON = {
  keyed: 'Call again with the same key, and any corrections: that goes on where it stopped.',
  keyless: 'Call again with the same values: that goes on where it stopped. Other values would be entered anew.',
};

function identifier(text: string): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain
    .replace(/[^a-z0-9]+/g, '_')
    .replace(/^_|_$/g, '')
    .slice(0, 60);
}

function parametersOf({ columns, groupBy, rows, documents }: Flow): Parameter[] {
  const taken = new Set(COMMON_ARGUMENTS);
  const distinct = new Map(((rows ?? documents) ? [] : columns).map(({ name }) => [columnKey(name), name]));
  return [...distinct].map(([key, column], index) => {
    const plain = identifier(column);
    const name = plain && !taken.has(plain) ? plain : `column_${index + 1}`;
    taken.add(name);
    const isList = groupBy !== undefined && columns.every((use) => use.perLine || columnKey(use.name) !== key);
    return { name, column, isList };
  });
}

function inputOf(parameters: Parameter[], { key = [], groupBy }: Flow): z.ZodObject {
  const keys = (groupBy ? [groupBy] : key).map(columnKey);
  // Workflow engines send numbers and booleans as they are.
  const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
  const fields = parameters.flatMap(({ name, column, isList }) => {
    const value = (isList ? z.union([z.array(text), text]) : text).optional();
    const isKey = keys.includes(columnKey(column));
    const notes = [name !== column && column, isKey && 'What the record is known by', isList && 'One for each line'];
    const listed = [name, value.describe(notes.filter(Boolean).join('. '))] as const;
    const isOwnName = name === column || COMMON_ARGUMENTS.includes(column);
    return isOwnName ? [listed] : [listed, [column, value.meta({ unlisted: true })] as const];
  });
  return toolInput({ ...Object.fromEntries(fields), timeout_ms: timeoutArgument.meta({ unlisted: true }) });
}

/** One row, or one for each line. A value that is left out is an empty cell. */
function rowsFrom(values: Values, parameters: Parameter[]): Cells[] {
  const given = parameters.map((parameter) => {
    const { name, column } = parameter;
    const value = values[name] ?? (COMMON_ARGUMENTS.includes(column) ? undefined : values[column]);
    return { ...parameter, cells: value === undefined ? [] : [value].flat() };
  });
  const lengths = new Set(given.filter(({ isList }) => isList).map(({ cells }) => cells.length));
  lengths.delete(0);
  if (lengths.size > 1) throw invalidArguments('The lists differ in length.', 'Give each a value for every line.');
  const [lines = 1] = lengths;
  return Array.from({ length: lines }, (_, line) =>
    Object.fromEntries(given.map(({ column, isList, cells }) => [column, cells[isList ? line : 0] ?? ''])),
  );
}

/** The calls of one flow. They share a journal, so they take turns. */
class FlowCalls {
  private readonly out: string;
  /** By their values, so that a caller who tries again waits for the run that it began. */
  private readonly running = new Map<string, FlowRun>();
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly flow: Flow) {
    this.out = callsFolderOf(flow.file);
  }

  async enter(rows: Cells[], context: ToolContext): Promise<RowResult> {
    const run = this.runOf(rows, context);
    await run.wait(context);
    const { ending, hasStarted, result } = run;
    if (hasStarted || !ending) context.call.markSent();
    if (!ending) {
      context.call.report({ hand_over: result.hand_over });
      const cause = result.hand_over ? 'A step waits for a person.' : 'The row is still being entered.';
      throw new SidehandError(
        'operation_timeout',
        cause,
        'Call again with the same values: that waits, and enters nothing twice.',
      );
    }
    if ('error' in ending) throw toolError(ending.error);
    const { row, counts, ok, stopped, report, notCompared } = ending.summary;
    const { status, error = stopped, check, read, files } = row ?? { status: ok ? 'done' : 'failed' };
    const outcome: RowResult = {
      row_status: status,
      check,
      not_compared: row ? unlessEmpty(uncomparedIn(row)) : notCompared,
      read,
      report,
      files: files?.map((file) => path.join(this.out, file)),
      ...(row ? status !== 'pending' && !run.hasTried && { repeated: true } : { counts }),
    };
    if (status === 'done') return outcome;
    context.call.report(outcome);
    const goesOn = row && isPartway(row, { stageIds: stagesOf(this.flow).map(({ id }) => id) });
    const hint = goesOn ? GO_ON[(this.flow.key ?? this.flow.groupBy) ? 'keyed' : 'keyless'] : HINTS[status];
    throw new SidehandError('expectation_failed', error ?? 'Not every row is done.', hint);
  }

  private runOf(rows: Cells[], context: ToolContext): FlowRun {
    const id = JSON.stringify(rows);
    const known = this.running.get(id);
    if (known) return known;
    const inputs = Object.keys(rows[0] ?? {}).length > 0 ? rows : undefined;
    const args = { flow: this.flow.file, out: this.out, resume: true, accept_changed_flow: true };
    const run = new FlowRun(args, context, { inputs, lasting: true }, this.last);
    this.running.set(id, run);
    this.last = run.ended.then(() => this.running.delete(id));
    return run;
  }
}

function toolOf(file: string): Tool {
  const flow = loadFlow(file);
  const name = identifier(path.parse(file).name);
  if (!name) throw invalidArguments(`${file} gives no name for a tool.`, 'Rename it, with ASCII letters.');
  const parameters = parametersOf(flow);
  const calls = new FlowCalls(flow);
  return defineTool({
    name,
    description: `${flow.name}, at ${systemsOf(flow)
      .map((url) => url.replace(/[?#].*/, ''))
      .join(' and ')}. Safe to call again: nothing is entered twice.`,
    kind: 'control',
    destructive: true,
    area: 'jobs',
    listed: 'always',
    standsFor: ['run_flow'],
    timeoutMs: WAIT_MS,
    input: inputOf(parameters, flow),
    output: rowOutput,
    run: (args, context) => calls.enter(rowsFrom(args as Values, parameters), context),
    text: rowLines,
  });
}

/** Throws for a flow with a mistake, and for a name that is taken. */
export function flowTools(files: string[], isTaken: (name: string) => boolean): Tool[] {
  const tools = files.map(toolOf);
  for (const [index, { name }] of tools.entries()) {
    if (!isTaken(name) && tools.findIndex((other) => other.name === name) === index) continue;
    throw invalidArguments(`There is a tool ${quote(name)} already.`, `Rename ${files[index]}.`);
  }
  return tools;
}
