// A file's rows with their status. Only those in sight are fetched and drawn, so there may be any number.
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { memo, useEffect, useRef, useState, type ReactNode } from 'react';
import type { CellView, Preview, RowFilter, RowView } from '../../api.js';
import { call } from '../api.js';
import { count } from '../messages/language.js';
import { problems } from '../messages/problems.js';
import { run as words } from '../messages/run.js';
import { Chips, Pill } from '../ui/parts.js';
import { StatusPill } from '../ui/progress.js';
import { reasonText, ErrorBanner } from '../ui/errors.js';
import { troubledIn } from './history.js';
import { spelledDate } from './reading.js';

const ROW_PX = 48;
/** Three of these are fetched at once: the one in sight, and its neighbours. */
const PAGE_ROWS = 100;
const WIDTHS_PX = { line: 72, status: 184, reason: 280, leastCell: 96, mostCell: 260, character: 7.4, padding: 26 };

/** Before a run, a faulty cell has its own note, so its row needs nothing in the column of reasons. */
const needsReason = ({ status, reason, uncompared, cells }: RowView): boolean =>
  (reason ?? uncompared) !== undefined && (status !== 'pending' || !cells.some(({ fault }) => fault));

/** By the longest text of each column among these rows. A Chinese character takes the room of two letters. */
function widthsOf(columns: Preview['columns'], rows: RowView[]): number[] {
  const { leastCell, mostCell, character, padding } = WIDTHS_PX;
  const lengthOf = (text = ''): number => text.replace(/[\u2e80-\uffef]/g, '--').length;
  return columns.map(({ name }, at) => {
    const longest = Math.max(
      lengthOf(name),
      ...rows.map(({ cells }) => lengthOf(cells[at]?.text) + (cells[at]?.fault ? 8 : 2)),
    );
    return Math.min(mostCell, Math.max(leastCell, longest * character + padding));
  });
}

function Cell({ cell, isUsed }: { cell: CellView; isUsed: boolean }): ReactNode {
  const { text, entered = text, kind, fault, inFile } = cell;
  const shown = fault ? text : entered;
  const spelled = kind === 'date' && !fault ? spelledDate(shown, 'medium') : shown;
  let note = entered !== text && spelled !== text && text;
  if (fault) note = problems.faults[fault];
  else if (inFile !== undefined) note = words.corrected(inFile);
  const usualClass = isUsed ? undefined : 'soft';
  return (
    <td className={fault ? 'faulty' : usualClass} title={text}>
      <div className={note ? 'clipped' : 'two-lines'}>{spelled}</div>
      {note && (
        <div className="clipped note" title={note}>
          {note}
        </div>
      )}
    </td>
  );
}

function RowStatus({ row }: { row: RowView }): ReactNode {
  const { status, reason, checked, uncompared, existed, marked, taught } = row;
  if (status === 'pending' && reason) return <Pill tone="bad">{words.badRow}</Pill>;
  if (marked) return <Pill tone="idle">{words.marked}</Pill>;
  if (taught || existed) return <Pill tone="good">{taught ? words.taught : words.existed}</Pill>;
  if (!checked) return <StatusPill status={status} />;
  return <Pill tone="good">{uncompared ? words.partlyChecked : words.checked}</Pill>;
}

interface RowProps {
  row: RowView | undefined;
  index: number;
  columns: Preview['columns'];
  hasReasons: boolean;
}

const Row = memo(function Row({ row, index, columns, hasReasons }: RowProps): ReactNode {
  if (!row) {
    return (
      <tr aria-rowindex={index + 2} aria-busy>
        <td colSpan={columns.length + (hasReasons ? 3 : 2)}>
          <div className="placeholder" />
        </td>
      </tr>
    );
  }
  const { line, reason, uncompared, cells } = row;
  const why = reason ? reasonText(reason) : uncompared && words.uncompared(uncompared);
  return (
    <tr aria-rowindex={index + 2}>
      <th scope="row">{count(line)}</th>
      <td>
        <RowStatus row={row} />
      </td>
      {hasReasons && (
        <td title={why}>
          <div className="two-lines">{why}</div>
        </td>
      )}
      {columns.map(({ used }, at) => (
        <Cell key={at} cell={cells[at] ?? { text: '' }} isUsed={used} />
      ))}
    </tr>
  );
});

interface RowsProps {
  job: string;
  preview: Preview;
  /** Changes whenever a row may have. */
  revision: unknown;
  /** The line that is being entered. It is kept in sight until the person scrolls. */
  followed?: number;
}

function Table({ job, preview, revision, followed, filter }: RowsProps & { filter: RowFilter }): ReactNode {
  const { columns } = preview;
  const scroller = useRef<HTMLDivElement>(null);
  const [offset, setOffset] = useState(0);
  const { data, error } = useQuery({
    queryKey: ['rows.page', job, filter, offset, revision],
    queryFn: async () => ({ offset, ...(await call('rows.page', { job, filter, offset, limit: 3 * PAGE_ROWS })) }),
    placeholderData: keepPreviousData,
  });
  const total = data?.total ?? 0;
  const virtual = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 8,
    onChange: ({ range }) => setOffset(Math.max(0, Math.floor((range?.startIndex ?? 0) / PAGE_ROWS) - 1) * PAGE_ROWS),
  });
  // Once there, the column stays, so that the others don't move as the rows scroll.
  const [hasReasons, setHasReasons] = useState(false);
  if (!hasReasons && data?.rows.some(needsReason)) setHasReasons(true);
  const [widths, setWidths] = useState<number[]>([]);
  if (data && widths.length !== columns.length) setWidths(widthsOf(columns, data.rows));
  const isTouched = useRef(false);
  const touch = (): void => void (isTouched.current = true);
  useEffect(() => {
    // A line number is not a row's index: a file has a header, and a cell may span lines. Count from a loaded row.
    const known = data?.rows[0];
    if (followed === undefined || !known || filter !== 'all' || isTouched.current) return;
    virtual.scrollToIndex(Math.max(0, Math.min(total - 1, data.offset + followed - known.line)), { align: 'center' });
  }, [followed, data?.offset]);
  const items = virtual.getVirtualItems();
  const minWidth =
    WIDTHS_PX.line +
    WIDTHS_PX.status +
    (hasReasons ? WIDTHS_PX.reason : 0) +
    widths.reduce((sum, width) => sum + width, 0);
  return (
    <div
      ref={scroller}
      className="rows"
      role="group"
      aria-label={words.table}
      tabIndex={0}
      onWheel={touch}
      onPointerDown={touch}
      onKeyDown={touch}
    >
      <table aria-label={words.table} aria-rowcount={total + 1} style={{ minWidth }}>
        <thead>
          <tr aria-rowindex={1}>
            <th style={{ width: WIDTHS_PX.line }}>{words.line}</th>
            <th style={{ width: WIDTHS_PX.status }}>{words.status}</th>
            {hasReasons && <th style={{ width: WIDTHS_PX.reason }}>{words.why}</th>}
            {columns.map(({ name, used }, at) => (
              <th key={at} title={name} style={{ width: widths[at] }}>
                <div className="clipped">{name}</div>
                {!used && <div className="note">{words.unused}</div>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden style={{ height: items[0]?.start ?? 0 }} />
          {items.map(({ index }) => (
            <Row
              key={index}
              row={data?.rows[index - data.offset]}
              index={index}
              columns={columns}
              hasReasons={hasReasons}
            />
          ))}
          <tr aria-hidden style={{ height: virtual.getTotalSize() - (items.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
      {data?.total === 0 && <p className="soft none">{words.noRows}</p>}
      <ErrorBanner error={error} />
    </div>
  );
}

export function Rows(props: RowsProps): ReactNode {
  const { total, bad, counts } = props.preview;
  const [filter, setFilter] = useState<RowFilter>('all');
  const attention = troubledIn(counts);
  const sizes: Record<RowFilter, number> = { all: total, pending: counts.pending, done: counts.done, attention, bad };
  const offered = (Object.keys(sizes) as RowFilter[]).filter(
    (name) => name === 'all' || name === filter || (sizes[name] > 0 && sizes[name] < total),
  );
  const options = offered.map((name) => ({ value: name, label: words.filters[name], badge: count(sizes[name]) }));
  return (
    <>
      {options.length > 1 && <Chips label={words.filter} options={options} chosen={filter} onChoose={setFilter} />}
      <Table key={filter} {...props} filter={filter} />
    </>
  );
}
