// What is worth saying about a flow and its rows before the first one is entered.
import { cut, quote } from '../../contract/text.js';
import { counted } from '../../recordings/report.js';
import type { Columns } from '../rows/columns.js';
import { columnKey, type Flow } from './flow.js';
import { wantedBy } from '../rows/read.js';

export function warningsAbout(flow: Flow, columns: Columns, entersEveryRow: boolean): string[] {
  const { table } = columns;
  const used = wantedBy(flow);
  const unused = (flow.rows ?? flow.documents) ? [] : table.columns.filter((name) => !used.includes(columnKey(name)));
  const warnings = [
    unused.length > 0 && `The flow does not use these columns: ${cut(unused.map(quote).join(', '), 600)}.`,
    entersEveryRow &&
      Boolean(table.enteredBefore) &&
      `The rows are the results of a run that entered ${counted(table.enteredBefore ?? 0, 'row')}, and this run enters every row. Its retry file has only the failed ones.`,
  ];
  return warnings.filter((warning) => typeof warning === 'string');
}
