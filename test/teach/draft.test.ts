import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { draftFlow } from '../../src/teach/draft/draft.js';
import { stepsOfTurns } from '../../src/teach/draft/from-turns.js';
import { rowsOfSteps } from '../../src/teach/draft/rows.js';
import { loadFlow } from '../../src/flow/file/load.js';
import { allSteps } from '../../src/flow/file/tree.js';
import { withChanges } from '../../src/teach/repair/copy.js';
import { scratch } from '../flow/support.js';

const { write } = scratch();
const where = { tab: 't', url: 'http://site.test/new' };
const fill = (name: string, value: string | string[], kind = 'text') => ({
  ...where,
  action: 'fill',
  fields: [{ target: { name }, kind, values: [value].flat() }],
});
const click = (name: string, more = {}) => ({
  ...where,
  action: 'click',
  on: { target: { name }, role: 'button' },
  ...more,
});
const saying = (text: string, notice = true) => ({ wrote: true, shown: [{ text, notice }] });
const SAVE = click('Save', saying('Saved'));

function draft(steps: any[], columns: Record<string, string[]> = { other: ['x'] }) {
  const rows = {
    columns: Object.entries(columns).map(([name, cells]) => ({ name, cells })),
    notation: {},
    folders: [],
  };
  const drafted = draftFlow(steps, { name: 'job', rows });
  loadFlow(write('draft.yaml', drafted.yaml));
  return { ...drafted, steps: parse(drafted.yaml).steps };
}

test.each([
  ['text', '03/04/2027', ['2027-04-03'], '{{a | dd/mm/yyyy}}'],
  ['text', '4/3/2027', ['2027-04-03'], '{{a | m/d/yyyy}}'],
  ['text', '2027-04-03', ['03/04/2027', '25/12/2027'], '{{a | yyyy-mm-dd}}'],
  ['picked', 'April 3, 2027', ['03.04.2027'], '{{a | yyyy-mm-dd}}'],
  ['date', '2027-04-03', ['3 April 2027'], '{{a}}'],
  ['text', '1,234.50', ['1234.5'], '{{a | #,##0.00}}'],
  ['text', '1200', ['$1,200', '$12.75'], '{{a | 0.00}}'],
  ['number', '1234.5', ['1.234,50'], '{{a}}'],
  ['text', '(030) 123-456', ['030123456'], '{{a}}'],
  ['text', '150', ['1.50'], '150'],
  ['checkbox', 'true', ['yes', 'no'], '{{a}}'],
  ['choices', ['Red', 'Blue'], ['blue; red'], '{{a | split}}'],
  ['text', 'Dear Ann, {{hi}}', ['Ann'], 'Dear {{a}}, {{"{{"}}hi}}'],
  ['text', 'Annual', ['Ann'], 'Annual'],
])('a %s field that got %j from the cells %j is filled with %s', (kind, value, cells, template) => {
  expect(draft([fill('Field', value, kind), SAVE], { a: cells }).steps[0].fill.Field).toBe(template);
});

test('what was entered settles the order of a date, and a header settles equal values', () => {
  const { steps, notation, doubts } = draft(
    [fill('Due', '2027-03-04', 'date'), fill('Price', '1'), fill('Quantity', '1'), SAVE],
    {
      due: ['03/04/2027'],
      quantity: ['1'],
      unit_price: ['1'],
    },
  );
  expect([steps[0].fill, notation, doubts]).toEqual([
    { Due: '{{due}}', Price: '{{unit_price}}', Quantity: '{{quantity}}' },
    { dateOrder: 'mdy' },
    [],
  ]);
});

test('a value with no column, and a column with no value, are named', () => {
  expect(draft([fill('Name', 'Ann'), SAVE], { city: ['Oslo'] }).doubts).toEqual([
    '"Name" matches no column, so every row gets "Ann".',
    'No step uses the column "city".',
  ]);
});

test.each<[object, object]>([
  [saying('The customer “Ann” was added successfully.'), { text: 'was added successfully' }],
  [saying('Saved as R-17 on 3 April 2027'), { text: 'Saved as' }],
  [saying('Kunde Ann wurde angelegt'), { text: 'wurde angelegt' }],
  [{ wrote: true, shown: [{ text: 'Saving…', notice: true }, { text: 'Thank you, Ann!' }] }, { text: 'Thank you' }],
  [
    { wrote: true, ledTo: 'http://site.test/customers/17/', shown: [{ text: 'Ann' }] },
    { url_contains: '/customers/', text: '{{name}}' },
  ],
])('after %j the flow expects %j', (outcome, predicate) => {
  expect(draft([fill('Name', 'Ann'), click('Save', outcome)], { name: ['Ann'] }).steps[2]).toEqual({
    expect: predicate,
  });
});

test('the commit is the write that saves: not a search, a page of a wizard, or signing out', () => {
  const steps = [
    fill('Find', 'Ann'),
    click('Search', { wrote: true }),
    fill('City', 'Oslo'),
    click('Next', { wrote: true }),
    fill('Phone', '1'),
  ];
  const drafted = draft([...steps, click('Next', saying('Saved')), click('Log out', { wrote: true })]);
  expect(drafted.steps.flatMap(({ click: name, commit }: any) => (name ? `${name}${commit ? '!' : ''}` : []))).toEqual([
    'Search',
    'Next',
    'Next!',
  ]);
});

test('a job that was done twice is written once, and a rejected row does not count as entered', () => {
  const twice = draft([fill('Name', 'Bo'), SAVE, click('Add another'), fill('Name', 'Ann'), SAVE], { name: ['Ann'] });
  expect([twice.steps.length, twice.steps[0].fill, twice.doubts[0]]).toEqual([
    3,
    { Name: '{{name}}' },
    expect.stringContaining('done 2 times'),
  ]);
  expect(draft([fill('Name', 'Ann'), click('Save', { ...saying('Name is invalid'), rejected: true })]).entered).toBe(
    false,
  );
});

test('without rows, each field becomes a column', () => {
  const steps: any[] = [fill('Full name', 'Ann'), fill('Active', 'true', 'checkbox'), SAVE];
  const { yaml, rows } = draftFlow(steps, { name: 'job', rows: (job) => rowsOfSteps(job, 'job.yaml') });
  expect(parse(yaml).steps[0].fill).toEqual({ 'Full name': '{{Full name}}', Active: '{{Active}}' });
  expect(rows.columns.map(({ cells }) => cells)).toEqual([['Ann'], ['yes']]);
});

test("a neighbour's label in an old recording does not become a within", () => {
  const elements = {
    a: { role: 'textbox', name: 'Name:', context: 'Code:' },
    b: { role: 'textbox', name: 'Qty', context: 'Bolts' },
  };
  const fields = Object.keys(elements).map((ref) => ({ ref, value: '1' }));
  const turn: any = {
    tool: 'browser_fill',
    arguments: { fields },
    elements,
    result: { status: 'ok' },
    page: { tab_id: 't', url: where.url },
  };
  expect(draft(stepsOfTurns([turn]).steps).steps[0].fill).toEqual([
    { name: 'Name', value: '1' },
    { name: 'Qty', within: 'Bolts', value: '1' },
  ]);
});

test.each([
  ['click: Old # why', { name: 'New: "1"' }],
  ['click: { name: Old, within: Box }', { name: 'New' }],
  ['upload:\n      to: Old\n      files: [Old]\n    optional: true', { name: 'New', role: 'button' }],
  ['fill:\n      A: 007\n      Old: Old', { name: 'New', role: 'textbox' }],
  ['fill:\n    - name: Old\n      value: Old', { name: 'New' }],
])('a repaired copy of %j has the new target, and all else as it was', (written, after) => {
  const source = `version: 1\nurl: ${where.url}\nsteps:\n  - ${written}\n  - expect: { text: Old }\n`;
  const stepsIn = (text: string) => allSteps(loadFlow(write('copy.yaml', text)).steps) as any[];
  const [step] = stepsIn(source);
  const before = { name: 'Old', within: written.includes('Box') ? 'Box' : undefined };
  const [changed, last] = stepsIn(withChanges(source, [{ step, before, after }]));
  const others = (one: any) => JSON.stringify(one.argument).match(/007|"value":"Old"|:"Old"\}$|\["Old"\]/g)?.length;
  expect(JSON.stringify(changed.argument)).toContain(JSON.stringify(after.name));
  expect([changed.optional, last.argument]).toEqual([step.optional, [{ text: 'Old' }]]);
  if (step.action !== 'click') expect(others(changed)).toBe(others(step));
});
