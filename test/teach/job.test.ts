// Whole jobs, drafted from steps with no browser.
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { partOfUrl, partsOfText } from '../../src/contract/part.js';
import { loadFlow } from '../../src/flow/file/load.js';
import { additionTo } from '../../src/teach/draft/add/add.js';
import { FlowText } from '../../src/teach/draft/add/splice.js';
import { draftJob } from '../../src/teach/draft/job/job.js';
import { likelyLinesOf } from '../../src/teach/draft/rows.js';
import { scratch } from '../flow/support.js';

const files = scratch();
const SHOP = 'https://shop.test';
const rows = {
  columns: [
    { name: 'code', cells: ['A-17', 'B-22'] },
    { name: 'town', cells: ['Oslo', 'Lyon'] },
  ],
  notation: {},
  folders: [],
};

const view = (url: string, parts = {}) => ({
  url: new URL(url, SHOP).href,
  text: '',
  headings: [],
  values: [],
  tables: [],
  ...parts,
});
const labelled = (cells: object) => ({ values: Object.entries(cells).map(([label, value]) => ({ label, value })) });
const table = (columns: string[], ...cells: string[][]) => ({ tables: [{ columns, rows: cells }] });
const open = (url: string, parts = {}) => ({ action: 'navigate', to: view(url).url, view: view(url, parts) });
const fill = (cells: object) => ({
  action: 'fill',
  fields: Object.entries(cells).map(([name, value]) => ({ target: { name }, kind: 'text', values: [value] })),
});
const click = (name: string, to?: string, parts = {}, on = {}) => ({
  action: 'click',
  on: { target: { name }, role: 'link', ...on },
  view: to && view(to, parts),
});
const save = (to: string, parts = {}) => ({
  ...click('Save', to, parts, { role: 'button' }),
  wrote: true,
  writes: [{ method: 'POST', url: `${SHOP}/save`, outcome: 'accepted', redirected: true, carries_input: true }],
  textBefore: '',
  shown: [{ text: 'Saved.', notice: true, isSuccess: true }],
});

/** Each step begins where the last in its tab ended. */
function shown(...steps) {
  const urls = {};
  return steps.map(({ tab = 'one', ...step }) => {
    const url = urls[tab] ?? step.to;
    urls[tab] = step.view?.url ?? url;
    return { ...step, tab, url, ledTo: step.to ?? (urls[tab] === url ? undefined : urls[tab]) };
  });
}

function draft(...steps) {
  const { yaml, doubts } = draftJob(shown(...steps), { name: 'job', rows });
  if (!yaml.includes('questions:')) loadFlow(files.write('job.yaml', yaml));
  return { ...parse(yaml), doubts };
}

const ENTRY = [open('/new'), fill({ Code: 'A-17', Town: 'Oslo' })];
const RECORD = labelled({ Code: 'A-17', Place: 'Oslo' });
const LIST = table(['Nr', 'Code', 'Town'], ['1', 'Z-1', 'Oslo'], ['2', 'A-17', 'Oslo']);
const COMPARED = { Code: '{{code}}', Town: '{{town}}' };

describe('the check', () => {
  test.each([
    ['/parcels/2041', '/parcels/*', '/parcels/{{record}}'],
    ['/show?id=2041', 'id=*', '/show?id={{record}}'],
    ['/#/parcels/9f3c-77', '/#/parcels/*', '/#/parcels/{{record}}'],
    ['/parcels/A-17', undefined, '/parcels/{{code}}'],
  ])('opens the page that the save led to: %s', (led, pattern, url) => {
    const { steps, check } = draft(...ENTRY, save(led, RECORD));
    expect(steps.at(-1).read?.url).toBe(pattern);
    expect(check).toEqual({ url: SHOP + url, compare: { Code: '{{code}}', Place: '{{town}}' } });
  });

  test('finds the record in the list that the save led to', () => {
    expect(draft(...ENTRY, save('/parcels?size=50', LIST)).check).toEqual({
      url: `${SHOP}/parcels?size=50`,
      find: { Code: '{{code}}' },
      compare: COMPARED,
    });
  });

  test('starts at the first page of a list, whichever the person paged to', () => {
    const first = table(['Nr', 'Code', 'Town'], ['1', 'Z-1', 'Oslo']);
    const { steps, check } = draft(
      ...ENTRY,
      save('/home'),
      click('All', '/parcels', first),
      click('2', '/parcels?page=2', LIST),
    );
    expect(check.url).toBe(`${SHOP}/parcels`);
    expect(steps).toHaveLength(3);
  });

  test('repeats a search that is sent by POST, which is not taken for the save', () => {
    const search = {
      ...click('Find', '/find', LIST),
      wrote: true,
      writes: [{ method: 'POST', url: `${SHOP}/find`, outcome: 'accepted' }],
    };
    const { steps, check } = draft(...ENTRY, save('/home'), fill({ Search: 'A-17' }), search);
    expect(steps.filter(({ commit }) => commit)).toEqual([{ click: 'Save', commit: true }]);
    expect(check).toMatchObject({ url: `${SHOP}/home`, steps: [{ fill: { Search: '{{code}}' } }, { click: 'Find' }] });
  });

  test('is not made of a page that shows only the key of an update', () => {
    const keys = table(['Code', 'State'], ['A-17', 'Open']);
    const found = [open('/'), fill({ Search: 'A-17' }), click('Find', '/edit?q=A-17'), fill({ Town: 'Oslo' })];
    expect(draft(...found, save('/parcels', keys)).check).toBeUndefined();
  });

  test('is not made of the page of a related record', () => {
    const on = { cells: { Code: 'A-17', Town: 'Oslo' }, column: 'Town', inRow: { role: 'link', column: 'Town' } };
    const town = click('Oslo', '/towns/3', labelled({ Town: 'Oslo' }), on);
    const { check } = draft(...ENTRY, save('/parcels', LIST), town);
    expect(check).toEqual({ url: `${SHOP}/parcels`, find: { Code: '{{code}}' }, compare: COMPARED });
  });

  test('is not made of a form that still holds what was typed', () => {
    expect(draft(...ENTRY, save('/new', labelled({ Code: 'A-17', Town: 'Oslo' }))).check).toBeUndefined();
  });

  test('names a column that its page shows with another value', () => {
    const { check, doubts } = draft(
      ...ENTRY,
      save('/parcels/2041', labelled({ Code: 'A-17', Town: 'Osl', Depot: 'Oslo' })),
    );
    expect([check.compare, check.compare_existing]).toEqual([{ Code: '{{code}}' }, 'all']);
    expect(doubts.join()).toContain('leaves out "town"');
  });

  test.each([
    ['✗', '{{urgent}}'],
    ['[icon: fa-flag]', undefined],
  ])('compares a yes or no that the list shows as %s only if that is an answer', (cell, compared) => {
    const list = table(['Code', 'Town', 'Urgent'], ['A-17', 'Oslo', cell]);
    const urgent = { name: 'urgent', cells: ['no', 'yes'] };
    const steps = shown(open('/new'), fill({ Code: 'A-17', Town: 'Oslo', Urgent: 'no' }), save('/parcels', list));
    const { yaml } = draftJob(steps, { name: 'job', rows: { ...rows, columns: [...rows.columns, urgent] } });
    expect(parse(yaml).check.compare).toEqual({ ...COMPARED, Urgent: compared });
  });

  test('does not take an empty cell, which may hold an icon, for a no', () => {
    const list = table(['Code', 'Town', 'Urgent'], ['A-17', 'Oslo', '']);
    const urgent = { name: 'urgent', cells: ['no', 'yes'] };
    const steps = shown(open('/new'), fill({ Code: 'A-17', Town: 'Oslo', Urgent: 'no' }), save('/parcels', list));
    const { yaml } = draftJob(steps, { name: 'job', rows: { ...rows, columns: [...rows.columns, urgent] } });
    const { check } = parse(yaml);
    expect([check.compare, check.compare_existing]).toEqual([COMPARED, 'all']);
  });
});

describe('two sites', () => {
  const BOOKS = 'https://books.test';
  const inBooks = (...steps) => steps.map((step) => ({ ...step, tab: 'two' }));
  const copy = (as: string, value: string) => ({
    action: 'read',
    on: { target: { name: as } },
    as,
    value,
    copied: true,
  });
  const order = open('/orders/A-17', labelled({ Total: '812.40', Buyer: 'Ann Lee' }));

  test('to and fro becomes one stage each, without a copy that was never pasted', () => {
    const { url, steps, sites } = draft(
      ...inBooks(open(`${BOOKS}/new`)),
      ...[order, copy('Phone', '555 0100'), copy('Buyer', 'Ann Lee')],
      ...inBooks(fill({ Name: 'Ann Lee' })),
      copy('Total', '812.40'),
      ...inBooks(fill({ Sum: '812.40', Place: 'Oslo' }), save(`${BOOKS}/done`)),
    );
    expect([url, sites.books.url]).toEqual([`${SHOP}/orders/{{code}}`, `${BOOKS}/new`]);
    expect(steps.map((step) => step.read?.as ?? Object.keys(step)[0]).join()).toBe(
      'Buyer,Total,site,fill,click,expect',
    );
  });

  test('a value that was typed from memory is read where it stood', () => {
    const { steps } = draft(
      order,
      ...inBooks(open(`${BOOKS}/new`), fill({ Name: 'Ann Lee', Place: 'Oslo' }), save(`${BOOKS}/done`)),
    );
    expect(steps.slice(0, 3)).toMatchObject([
      { read: { from: 'Buyer' } },
      { site: 'books' },
      { fill: { Name: '{{Buyer}}' } },
    ]);
  });
});

test('a filter that the address does not keep leads to the list of rows', () => {
  const list = { use: 'rows', target: { name: 'Code' }, row: 1, linked: [], ...LIST.tables[0] };
  const flow = draft(
    ...[open('/parcels'), fill({ State: 'late' }), click('Apply')],
    { action: 'raw', step: {}, title: '', list },
    { ...click('Label', undefined, {}, { cells: { Nr: '2', Code: 'A-17' } }), action: 'download' },
  );
  expect(flow).toMatchObject({
    key: 'Code',
    rows: { table: 'Code', steps: [{ fill: { State: 'late' } }, { click: 'Apply' }] },
    steps: [{ download: { from: { name: 'Label', within: '{{Code}}' } } }],
  });
});

describe('adding to a flow', () => {
  const written = {
    version: 1,
    url: `${SHOP}/`,
    steps: [
      { fill: { Search: '{{code}}' } },
      { click: 'Find' },
      { click: '{{code}}' },
      { fill: { Town: '{{town}}' } },
      { click: 'Save', commit: true },
      { expect: { text: 'Saved' } },
    ],
  };
  const BLOCK = `version: 1\nurl: ${SHOP}/\nsteps:\n- fill:\n    Search: '{{code}}'\n- click: Find\n\n# Mine.\n- click: '{{code}}' # too
- fill:\n    Town: '{{town}}'\n- click: Save\n  commit: true\n- expect:\n    text: Saved\n# The end.`;
  const search = [open('/'), fill({ Search: 'B-22' })];
  const refused = (text: string) => [
    ...[
      ...search,
      click('Find', '/?q=B-22', table(['Code'], ['B-22'])),
      click('B-22', '/edit/2'),
      fill({ Town: 'Lyon' }),
    ],
    { ...click('Save'), wrote: true, textBefore: '', shown: [{ text, notice: true, isError: true }] },
  ];
  function add(source: string, steps: object[]) {
    const file = files.write('add.yaml', source);
    const { text } = additionTo(loadFlow(file), source, shown(...steps), rows);
    writeFileSync(file, text);
    loadFlow(file);
    return text;
  }

  test.each([
    ['blocks', BLOCK],
    ['blocks with CRLF', BLOCK.replaceAll('\n', '\r\n')],
    ['JSON', JSON.stringify(written, null, 2)],
  ])('refusals and a missing record, in %s', (kind, source) => {
    const additions = [
      refused('Lyon is closed.'),
      refused('No post on day 7.'),
      refused('Locked.'),
      refused('Locked.'),
    ];
    const text = [...additions, [...search, click('Find', '/?q=B-22')]].reduce(add, source);
    const any = [{ text_is: '* is closed.' }, { text_is: 'No post on day *.' }, { text_is: 'Locked.' }];
    expect((kind === 'JSON' ? JSON.parse : parse)(text).steps.slice(2)).toEqual([
      { if: { name: '{{code}}' }, then: [written.steps[2]], else: [{ fail: 'No record was found for {{code}}.' }] },
      ...written.steps.slice(3, 5),
      { ...written.steps[5], rejected: { any } },
    ]);
    expect(text.match(/#.*/g)).toEqual(source.match(/#.*/g));
    expect(/[^\r]\n/.test(text)).toBe(!kind.includes('CRLF'));
  });

  test('a record that is found and left alone adds nothing', () => {
    expect(() => add(BLOCK, refused('').slice(0, 4))).toThrow('the flow is as it was');
  });

  test('a key that is replaced stays as a comment', () => {
    const { text } = new FlowText('check:\n  # Mine.\n  url: /a\nkey: code\n').withKey([], 'check', { url: '/b' });
    expect(text).toBe('check:\n  url: /b\n# Before: check:\n#   # Mine.\n#   url: /a\nkey: code\n');
  });
});

test.each([
  ['Order #1042 was placed', 'Order #* was', ['1042']],
  ['问题 #7 已创建。', '#* 已创建', ['7']],
  ['Total\t12,50 €\nTax\t2 €', 'Total * €', ['12,50']],
  ['Ref A-1 2027-03-04', 'Ref * *', ['A-1']],
  ['Ref: A 1\tnext\nRef: B', 'Ref: *', ['A 1', 'B']],
  ['5* (a.b)', '5\\* (*)', ['a.b']],
  ['Order', 'Order #*', []],
])('the part of %j that %j reads', (text, pattern, parts) => expect(partsOfText(text, pattern)).toEqual(parts));

test.each([
  ['https://a.test/issues/42?tab=1', '/issues/*', '42'],
  ['https://a.test/show?id=A%2B1%20b&x=2', 'id=*', 'A+1 b'],
  ['https://issues.test/new', '/issues*', undefined],
])('the part of %s that %j reads', (url, pattern, part) => expect(partOfUrl(url, pattern)).toBe(part));

test.each([
  [['7', '7', '8'], { '+ 2': 'item: Ink' }],
  [['7', '8', '8'], {}],
  [['7', '7', '7'], {}],
])('the rows after the first that are shown with it, for orders %j', (cells, later) => {
  const columns = [
    { name: 'order', cells },
    { name: 'item', cells: ['Pen', 'Ink', 'Pad'] },
  ];
  expect(likelyLinesOf({ ...rows, columns })).toEqual(later);
});
