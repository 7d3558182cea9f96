// For the preview of a file: how each cell will be read, and which cells are faulty. No page is open yet to say what
// kind of field a column goes to, so a column whose steps give no format is judged by what most of its cells are.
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
type JudgedCell = CellView & { detail?: string };
type Verdict = Omit<JudgedCell, 'text'>;
type Judge = (text: string, row: Row) => Verdict;

const PLAIN_AMOUNT = /^-?(0|[1-9]\d*)\.\d\d?$/;
const SAMPLE_SIZE = 200;
const MOST_CACHED = 20_000;

const faulty = (detail: string): Verdict => ({ fault: faultIn(detail)?.fault ?? 'other', detail });

function attempt(work: () => string | undefined): Verdict {
  try {
    return { entered: work() };
  } catch (error) {
    return faulty(messageOf(error));
  }
}

function byMajority(columns: Columns, name: string): Judge | undefined {
  const sample = [];
  for (const text of columns.valuesOf(name)) {
    if (text) sample.push(columns.parse(name, text));
    if (sample.length === SAMPLE_SIZE) break;
  }
  const numbers = sample.filter(({ numbers: readings, unit }) => readings.length > 0 && !unit);
  const areDates = 2 * sample.filter(isClearlyDate).length > sample.length;
  if (!areDates && 2 * numbers.length <= sample.length) return undefined;
  const kind = areDates ? 'date' : 'number';
  // A column of whole numbers may hold codes, so a cell such as 12A is no fault there.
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
  private readonly verdicts: Map<string, Verdict>[];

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
      const format = formats.get(columnKey(name));
      const upload = uploads.get(columnKey(name));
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
    this.verdicts = this.judges.map(() => new Map<string, Verdict>());
  }

  judged(row: Row): JudgedCell[] {
    return row.cells.map((text, column) => {
      const judge = this.judges[column];
      const known = this.verdicts[column];
      if (!judge || !text) return { text };
      const verdict = known?.get(text) ?? judge(text, row);
      if (known && known.size < MOST_CACHED) known.set(text, verdict);
      return { text, ...verdict, entered: verdict.entered === text ? undefined : verdict.entered };
    });
  }
}
