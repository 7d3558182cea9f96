// Schedules, the recognition of rows, reasons, edits and launchers, with no daemon.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { addressOf } from '../../src/app/teacher.js';
import { desktopEntry, shellScript, shortcutScript } from '../../src/cli/autostart/launcher.js';
import { Comparer } from '../../src/flow/check/compare.js';
import { rowVerdict } from '../../src/flow/commit/verdict.js';
import { loadFlow } from '../../src/flow/file/load.js';
import { reasonOf } from '../../src/flow/results/reasons.js';
import { editsIn } from '../../src/flow/rows/changed-rows.js';
import { Columns } from '../../src/flow/rows/columns.js';
import { WriteWatcher, stampOf } from '../../src/jobs/arrivals.js';
import { History } from '../../src/jobs/history.js';
import { ID_COLUMN } from '../../src/jobs/ledger.js';
import { reachOf, secretSitesOf } from '../../src/jobs/reach.js';
import { recognised } from '../../src/jobs/recognise.js';
import { dueAt, timesAfter } from '../../src/jobs/schedule.js';
import { editFlow, flowText, stepViews, versionOf } from '../../src/jobs/steps.js';
import { parseValue } from '../../src/language/value.js';
import { writtenAs } from '../../src/language/written.js';

const folder = mkdtempSync(path.join(os.tmpdir(), 'sidehand-jobs-'));
afterAll(() => rmSync(folder, { recursive: true }));
const saved = (name: string, content: string) => (
  writeFileSync(path.join(folder, name), content),
  path.join(folder, name)
);

describe('a schedule', () => {
  /** The runs of a daemon that looks at each of these times, in UTC. */
  const runsAt = (schedule: string, timezone: string, [start, ...looks]: Date[]) => {
    let through = start;
    return looks.flatMap((now) => {
      const due = dueAt({ schedule, timezone }, through, now);
      through = due.through;
      return due.run ? `${now.toISOString().slice(5, 16)} ${due.run}` : [];
    });
  };
  const halfHours = (from: string, count: number) =>
    Array.from({ length: count }, (_, at) => new Date(Date.parse(from) + at * 1_800_000));

  test.each([
    ['an hour that is skipped', '30 2 * * *', 'Europe/Berlin', '2027-03-27T12:00Z', ['03-28T01:00', '03-29T00:30']],
    ['an hour that comes twice', '30 2 * * *', 'Europe/Berlin', '2027-10-30T12:00Z', ['10-31T00:30', '11-01T01:30']],
    ['the same in America', '30 1 * * *', 'America/New_York', '2027-11-06T12:00Z', ['11-07T05:30', '11-08T06:30']],
    [
      'a midnight that is skipped',
      '0 0 * * *',
      'America/Santiago',
      '2027-09-04T12:00Z',
      ['09-05T04:00', '09-06T03:00'],
    ],
    [
      'a change of half an hour',
      '0 8 * * *',
      'Australia/Lord_Howe',
      '2027-10-01T12:00Z',
      ['10-01T21:30', '10-02T21:00'],
    ],
    ['Monday at 8 after a change', '0 8 * * MON', 'Europe/Berlin', '2027-03-27T12:00Z', ['03-29T06:00']],
  ])('runs once over %s', (_name, schedule, timezone, from, times) => {
    expect(runsAt(schedule, timezone, halfHours(from, 96))).toEqual(times.map((time) => `${time} schedule`));
  });

  test.each([
    ['a sleep of three weeks', ['01-03T12:00', '01-26T09:00', '01-26T09:01'], ['01-26T09:00 catch_up']],
    [
      'a clock set back an hour',
      ['01-04T07:59', '01-04T08:00', '01-04T07:10', '01-04T08:00'],
      ['01-04T08:00 schedule'],
    ],
    ['a clock that was months ahead', ['06-01T00:00', '01-04T07:00', '01-04T08:00'], ['01-04T08:00 schedule']],
  ])('runs once after %s', (_name, looks, runs) => {
    expect(
      runsAt(
        '0 8 * * MON',
        'UTC',
        looks.map((time) => new Date(`2027-${time}Z`)),
      ),
    ).toEqual(runs);
  });

  test.each([{ schedule: 'Mondays' }, { schedule: '0 0 31 2 *' }, { schedule: '0 8 * * *', timezone: 'Europe/Bern' }])(
    'is refused: %o',
    (timetable) => expect(() => timesAfter(timetable, new Date())).toThrow(/^The schedule/),
  );
});

describe('a row that comes again', () => {
  const cellsOf = (text: string) => text.split('\n').map((line) => line.split('|'));
  /** For each of today's rows: the number of the recorded row that it is, or -1. The flow uses the columns in capitals. */
  const placesIn = (before: string, today: string, { failed = -1, notation = {} } = {}) => {
    const [[old, ...recorded], [columns, ...rows]] = [before, today].map(cellsOf);
    const usedOf = (names: string[]) => names.filter((name) => /[A-Z]/.test(name)).map((name) => name.toLowerCase());
    const entries: any = recorded.map((cells, at) => ({
      ...{
        id: `r0-${at}`,
        columns: [...old, ID_COLUMN],
        cells: [[...cells, `r0-${at}`]],
        outcome: { status: at === failed ? 'failed' : 'done' },
      },
    }));
    const table = { columns, rows: rows.map((cells, line) => ({ line, cells })), numbers: 'unsure' as const };
    const layouts = [{ used: usedOf(old), ...notation }, { used: usedOf(columns) }];
    const known = recognised(
      { columns: new Columns(table, {}), layout: 1, hasKey: false },
      { entries, layouts, notes: {} },
    );
    return [...known.rows].map(({ cells }) => Number(/^r0-(.*)/.exec(cells.at(-1)!)?.[1] ?? -1));
  };

  test.each([
    ['equal rows are counted', 'A\nx\nx', 'A\nx\nx\nx', [0, 1, -1]],
    ['an unused column changes', 'A|note\nx|1', 'A|note\nx|2', [0]],
    ['a spreadsheet writes it anew', 'A|B|C\n2027-03-25|10.50|007', 'A|B|C\n25.03.27|10,5|7', [0]],
    ['the flow uses a new column', 'A\nx', 'A|B\nx|1\ny|1', [0, -1]],
    ['the flow uses a column that was empty', 'A|b\nx|', 'A|B\nx|1', [0]],
    ['the flow uses a column that tells them apart', 'A|b\nx|1', 'A|B\nx|2\nx|1', [-1, 0]],
    ['the flow drops a column', 'A|B\nx|1', 'A|b\nx|2\nx|1', [-1, 0]],
    ['the file drops it too', 'A|B|c\nx|1|p', 'A|c\nx|q\nx|p', [-1, 0]],
    ['day and month are swapped', 'A|B\nrent|03/04/2027', 'A|B\nrent|04/03/2027\nrent|3/4/2027', [-1, 0]],
    ['amounts are alike', 'A\n10.50', 'A\n105\n1.05\n-10.50\n10.50 €', [-1, -1, -1, -1]],
    ['long numbers differ at their end', 'A\n12345678901234567890', 'A\n12345678901234567891', [-1]],
  ])('is known where %s', (_name, before, today, places) => expect(placesIn(before, today)).toEqual(places));

  test('takes the place of the failed row that it corrects, but of none from another file', () => {
    expect(placesIn('A|B\nx|1\ny|9', 'A|B\nx|1\nz|3\ny|2', { failed: 1 })).toEqual([0, -1, 1]);
    expect(placesIn('A|B\nx|1\ny|9', 'A|B\ny|2', { failed: 1 })).toEqual([-1]);
  });

  test('is new only as often as the file has it more than the journal', () => {
    const rows = fc.array(fc.constantFrom('x|1', 'x|2', 'y|1', 'y|3.5'), { minLength: 1, maxLength: 8 });
    const property = fc.property(rows, rows, (before, today) => {
      const places = placesIn(['A|B', ...before].join('\n'), ['A|B', ...today].join('\n'));
      const times = (all: string[], row: string) => all.filter((one) => one === row).length;
      const fresh = today.filter((_, at) => places[at] < 0);
      for (const row of today) expect(times(fresh, row)).toBe(Math.max(0, times(today, row) - times(before, row)));
    });
    fc.assert(property, { seed: 1 });
  });
});

test('a reason has the parts of the sentence that a run wrote', () => {
  const wanted = (name: string, text: string): any => ({ name, value: parseValue(text) });
  const { differences } = new Comparer().fields([wanted('No. of seats', 'a "b". c'), wanted('名称', '')], () => ({
    value: '张',
  }));
  expect(reasonOf({ status: 'mismatch', check: 'differs', error: differences.join(' ') })).toMatchObject({
    differences: [
      { field: 'No. of seats', row: 'a "b". c', site: '张' },
      { field: '名称', row: '', site: '张' },
    ],
  });
  const error = `It was changed after it was done. ${editsIn([['1']], [['2']], [[0, 'sum']])}`;
  expect(reasonOf({ status: 'mismatch', error })).toMatchObject({
    code: 'changed',
    differences: [{ field: 'sum', row: '2', site: '1' }],
  });
  expect(reasonOf(rowVerdict({ commits: [{ sign: 'rejected', writes: [], words: '"太高"' }] }))).toMatchObject({
    code: 'rejected',
    said: '太高',
  });
  expect(reasonOf(rowVerdict({ commits: [{ writes: [] }] }))).toMatchObject({ code: 'unconfirmed' });
  const faults = [
    ['date', 'soon', 'not_a_date'],
    ['date', '03/04/2027', 'ambiguous_date'],
    ['number', 'ten', 'not_a_number'],
    ['number', '1,234', 'ambiguous_number'],
    ['answer', 'maybe', 'not_yes_or_no'],
  ] as const;
  for (const [form, value, fault] of faults)
    expect(reasonOf({ status: 'failed', error: (writtenAs(form, parseValue(value)) as any).message })).toMatchObject({
      fault,
      value,
    });
});

test('an edit changes one thing, and the check follows it', () => {
  const file = saved(
    'edited.yaml',
    `version: 1
url: https://example.com/
steps:
  # Stays.
  - fill: { Code: 007, Born: '{{born | dd.mm.yyyy}}', 2024: '{{sum}}' }
  - fill: [{ name: Note, value: x }]
  - { click: Save, commit: true }
  - expect: { text: Saved }
check:
  compare: { Born: '{{born}}', Sum: '{{sum}}' }
`,
  );
  const edit = (step: number, field: number | undefined, change: object, version = versionOf(flowText(file))) => {
    const flow = loadFlow(file);
    const view = stepViews(flow, flow.steps, ['steps'])[step];
    editFlow(flow, version, { ...change, id: (field === undefined ? view : view.fields[field]).id } as any);
  };
  edit(0, 2, { kind: 'column', column: 'day' });
  edit(0, 0, { kind: 'remove' });
  edit(1, 0, { kind: 'text', text: '{{a}}: b' });
  expect(loadFlow(file)).toMatchObject({
    steps: [
      { argument: { Code: '007', Born: '{{day | dd.mm.yyyy}}' } },
      { argument: [{ value: '{{"{{"}}a}}: b' }] },
      {},
      {},
    ],
    columns: [{ name: 'day' }, { name: 'day' }],
  });
  edit(1, 0, { kind: 'remove' });
  const text = readFileSync(file, 'utf8');
  expect(text).toContain('# Stays.');
  expect(() => edit(1, undefined, { kind: 'remove' })).toThrow('saves the row');
  expect(() => edit(2, undefined, { kind: 'remove' })).toThrow('would not work');
  expect(() => edit(0, 0, { kind: 'remove' }, 'older')).toThrow('has changed since');
  expect(readFileSync(file, 'utf8')).toBe(text);
});

test('a file whose last line has no end must stand still for longer', async () => {
  const [file, writeWatcher] = [saved('open.csv', 'name,sum\nAda,12'), new WriteWatcher()];
  const looks = [];
  for (const at of [0, 5_000, 13_000])
    looks.push(await writeWatcher.isComplete({ file, stamp: (await stampOf(file))! }, Infinity, at));
  expect(looks).toEqual([false, false, true]);
});

test('history is bounded, and is there after a restart', () => {
  const places: any = { history: path.join(folder, 'history.json'), runs: path.join(folder, 'runs') };
  const history = new History(places);
  history.runs = Array.from({ length: 100 }, (_, id): any => ({ id, downloads: [{}] }));
  for (const id of ['idle', 'idle again'])
    history.add({ id, ok: true, entered: 0, trigger: 'schedule', downloads: [] } as any);
  const { runs } = new History(places);
  expect([runs.length, runs[0].id, runs[1].id]).toEqual([100, 'idle again', 0]);
  expect(runs.filter(({ downloads }) => downloads.length > 0)).toHaveLength(10);
});

test.each([
  ['crm.example.com/new', 'https://crm.example.com/new'],
  [' localhost:8000 ', 'http://localhost:8000/'],
  ['crm.example.com:8443', 'https://crm.example.com:8443/'],
  ['file:///etc', undefined],
  ['my site', undefined],
])('the address %j is %s', (typed, address) => {
  if (address) expect(addressOf(typed)).toBe(address);
  else expect(() => addressOf(typed)).toThrow('not the address');
});

test('a launcher keeps odd paths as they are', () => {
  const word = `/a b/it's "$HOME" 5%\\`;
  const service = { command: '/bin/echo', args: [word], env: {} };
  expect(desktopEntry(service, 'icon')).toContain(String.raw`Exec="/bin/echo" "/a b/it's \\"\\$HOME\\" 5%%\\\\"`);
  expect(shortcutScript({ ...service, args: ['C:\\O’Neil s\\main.js'] }, 'x')).toContain(
    String.raw`"C:\O’’Neil s\main.js"'`,
  );
  if (process.platform !== 'win32')
    expect(execFileSync('sh', ['-c', shellScript(service)], { encoding: 'utf8' })).toBe(`${word}\n`);
});

test("what a job touches has each site, each secret's sites, and each program with its arguments", () => {
  const flow = saved(
    'reach.yaml',
    `version: 1
url: https://shop.example.com/
sites:
  books:
    url: https://books.example.com/
    setup: [{ navigate: 'https://id.example.com/' }, { fill: { Password: { secret: BOOKS } } }]
steps:
  - { if: { text: Old }, then: [{ navigate: //old.example.com/ }] }
  - site: books
  - click: Next
  - app: { name: editor, args: [--open, "a b\\nc"] }
  - click: Next
`,
  );
  const job = { secretSites: {} };
  expect(reachOf(loadFlow(flow), job)).toMatchObject({
    sites: ['shop', 'books', 'id', 'old'].map((name) => `https://${name}.example.com`),
    apps: ['editor --open "a b\\nc"'],
  });
  expect([...secretSitesOf(loadFlow(flow), job)]).toEqual([['BOOKS', ['https://id.example.com']]]);
});
