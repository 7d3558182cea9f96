// What each cell will be taken for, and which will not do. Only a page knows its fields, so without a format in the
// steps a column is judged by what most of its cells are.
import path from 'node:path';
import { messageOf } from '../contract/errors.js';
import { mapStrings } from '../contract/text.js';
import type { Row } from '../documents/sheets/table.js';
import { columnKey, type Flow } from '../flow/file/flow.js';
import { formatter } from '../flow/file/formats.js';
import { isPattern, placeholdersOf } from '../flow/file/template.js';
import { allSteps } from '../flow/file/tree.js';
import { faultIn } from '../flow/results/reasons.js';
import type { Columns } from '../flow/rows/columns.js';
import { Scope } from '../flow/rows/scope.js';
import { isClearlyDate, writtenAs } from '../language/written.js';
import type { CellView } from './views.js';

/** `detail` says what the fault is, in English. */
export type JudgedCell = CellView & { detail?: string };
type Judge = (text: string, row: Row) => Omit<JudgedCell, 'text'>;

const PLAIN_AMOUNT = /^-?(0|[1-9]\d*)\.\d\d?$/;
const SAMPLED = 200;
const REMEMBERED = 20_000;

const faulty = (detail: string): ReturnType<Judge> => ({ fault: faultIn(detail)?.fault ?? 'other', detail });

function attempt(work: () => string | undefined): ReturnType<Judge> {
  try {
    return { entered: work() };
  } catch (error) {
    return faulty(messageOf(error));
  }
}

function byMajority(columns: Columns, name: string): Judge | undefined {
  const sample = [];
  for (const text of columns.valuesOf(name)) if (text && sample.push(columns.parse(name, text)) === SAMPLED) break;
  const numbers = sample.filter(({ numbers: readings, unit }) => readings.length > 0 && !unit);
  const kind =
    2 * sample.filter(isClearlyDate).length > sample.length ? 'date' : 2 * numbers.length > sample.length && 'number';
  if (!kind) return undefined;
  // Whole numbers may be codes, among which 12A is as good as 12.
  const areAmounts = numbers.some(({ numbers: [digits = ''] }) => digits.includes('.'));
  return (text) => {
    if (kind === 'number' && (/^\d+$/.test(text) || (!areAmounts && /^\D*\d[^.,]*$/.test(text)))) return {};
    if (kind === 'number' && columns.options.decimal !== 'comma' && PLAIN_AMOUNT.test(text)) return { kind };
    const written = writtenAs(kind === 'date' ? 'moment' : 'number', columns.parse(name, text));
    return typeof written === 'string' ? { entered: written, kind } : faulty(written.message);
  };
}

export class CellJudges {
  private readonly judges: (Judge | undefined)[];
  private readonly verdicts: Map<string, ReturnType<Judge>>[];

  constructor(flow: Flow, columns: Columns, file: string) {
    const formats = new Map<string, string | undefined>();
    const uploads = new Map<string, string>();
    for (const step of allSteps(flow.steps)) {
      mapStrings(step.action === 'each' ? {} : step.argument, (template, key) => {
        const found = placeholdersOf(template);
        for (const { name, format } of found) {
          if (step.action === 'upload' && key === 'files' && found.length === 1) uploads.set(columnKey(name), template);
          else formats.set(columnKey(name), formats.get(columnKey(name)) ?? format);
        }
        return template;
      });
    }
    const folders = { inputs: [...[file, flow.file].map((one) => path.dirname(one)), process.cwd()], out: '' };
    this.judges = columns.table.columns.map((name): Judge | undefined => {
      const [format, upload] = [formats.get(columnKey(name)), uploads.get(columnKey(name))];
      if (upload) {
        return (_text, row) => {
          const job = { row: { ...row, number: 0 }, rows: [] };
          const { detail } = attempt(() => new Scope(columns, folders, job).inputFiles(upload).join());
          return detail ? { fault: 'file_missing', detail } : {};
        };
      }
      if (isPattern(format))
        return (text) => attempt(() => formatter(format, columns.options.locale)(columns.parse(name, text)).text);
      return formats.has(columnKey(name)) && !format ? byMajority(columns, name) : undefined;
    });
    this.verdicts = this.judges.map(() => new Map<string, ReturnType<Judge>>());
  }

  judged(row: Row): JudgedCell[] {
    return row.cells.map((text, column) => {
      const [judge, known] = [this.judges[column], this.verdicts[column]];
      if (!judge || !text) return { text };
      const verdict = known?.get(text) ?? judge(text, row);
      if (known && known.size < REMEMBERED) known.set(text, verdict);
      return { text, ...verdict, entered: verdict.entered === text ? undefined : verdict.entered };
    });
  }
}
