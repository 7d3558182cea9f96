// Reading a window's layout as a person does, on trees with no toolkit behind them.
import { expect, test } from 'vitest';
import { judge, valueIn } from '../../src/flow/desktop/reading.js';
import { loadFlow } from '../../src/flow/file/load.js';
import { controlsOf } from '../../src/native/controls/controls.js';
import { describeControl, locate } from '../../src/native/controls/locate.js';
import { scratch } from '../flow/support.js';

let handles = 0;
/** `at` is a column and a row of a grid of 100 by 30 pixels. */
function node(role: string, label: string, at?: [number, number], more: object = {}, children = []): any {
  const frame = at && { x: at[0] * 100, y: at[1] * 30, width: 90, height: 24 };
  const { states, ...rest } = more as any;
  const actions = role === 'text' ? [] : ['press'];
  return {
    handle: `h${++handles}`,
    role,
    label,
    frame,
    actions,
    children,
    states: { enabled: true, showing: true, ...states },
    ...rest,
  };
}
const text = (label: string, at: [number, number]) => node('text', label, at);
const field = (value: string, at: [number, number], label = '') =>
  node('textbox', label, at, { value, states: { editable: true } });
const box = (value: string, at: [number, number]) => node('checkbox', '', at, { value, states: { checked: false } });
const group = (...children) => node('group', '', undefined, {}, children);
const row = (role: string, ...cells: string[]) =>
  node(
    'row',
    '',
    undefined,
    {},
    cells.map((cell) => node(role, cell)),
  );
const windowOf = (...children) => controlsOf(node('window', 'App', undefined, {}, children), String);

test.each([
  ['beside', [field('b', [1, 1]), text('City', [0, 1]), field('a', [1, 0]), text('Name:', [0, 0])], 'b'],
  ['above', [text('Name', [0, 0]), text('City', [1, 0]), field('a', [0, 1]), field('b', [1, 1])], 'b'],
  [
    'in a column of its own',
    [group(text('Name', [0, 0]), text('City', [0, 1])), group(field('a', [1, 0]), field('b', [1, 1]))],
    'b',
  ],
  [
    'above, with another pane beside it',
    [group(text('City', [0, 0]), field('b', [0, 1])), group(field('a', [2, 0]))],
    'b',
  ],
  ['after its box', [box('a', [0, 0]), text('City', [1, 0]), box('b', [2, 0]), text('Town', [3, 0])], 'a'],
  [
    'by a control that the app draws',
    [text('City:', [0, 0]), node('group', 'Map', [1, 0]), box('a', [0, 1])],
    undefined,
  ],
])('a label that stands %s', (_, children, value) => {
  expect(locate(windowOf(...children), { name: 'City' }, 'fill')?.value).toBe(value);
});

test('two fields of one name are refused, and told apart by their headings or their order', () => {
  const section = (title: string, top: number) =>
    group(field(title, [1, top + 1]), text('City', [0, top + 1]), text(title, [0, top]));
  const controls = windowOf(section('Shipping', 3), section('Billing', 0));
  expect(() => locate(controls, { name: 'City' }, 'fill')).toThrow('2 controls go by "City"');
  expect(locate(controls, { name: 'City', nth: 'first' }, 'fill')?.value).toBe('Billing');
  const shipping = locate(controls, { name: 'City', within: 'Shipping' }, 'fill');
  expect(describeControl(controls, shipping, 'fill')).toEqual({ name: 'City', within: 'Shipping' });
});

const ORDERS = windowOf(
  ...[
    text('Total:', [0, 0]),
    text('12.50', [1, 0]),
    text('Reference: R-7', [0, 2]),
    text('Name', [0, 4]),
    field('Zoe', [1, 4]),
  ],
  node('button', '保存(S)…', [3, 2]),
  node('table', '', undefined, {}, [
    row('columnheader', 'From', 'To'),
    row('cell', 'Ann', 'Bo'),
    row('cell', 'Bo', 'Cy'),
  ]),
);

test.each([
  [{ name: 'Total' }, '12.50'],
  [{ name: 'Reference' }, 'R-7'],
  [{ name: 'To', within: { From: 'Bo' } }, 'Cy'],
  [{ role: 'table' }, 'From\tTo\nAnn\tBo\nBo\tCy'],
  [{ name: 'Missing' }, undefined],
])('the value of %j', (wanted, value) => expect(valueIn(ORDERS, wanted)).toBe(value));

test.each([
  [{ text: 'Zoe' }, true, false],
  [{ name: 'Name', value: 'Zoe' }, true, true],
  [{ role: 'button', name: '保存' }, true, true],
  [{ text: 'Cy', within: { From: 'Ann' } }, true, false],
  [{ text_is: 'Reference: *' }, true, true],
  [{ text: 'Dee', absent: true }, true, true],
  [{ text: 'Dee', absent: true }, false, undefined],
])('%j, in a window that was read whole (%s), gives %s', (predicate, complete, holds) => {
  expect(judge([{ title: 'App', controls: ORDERS, complete } as any], [predicate]).holds).toBe(holds);
});

const { write } = scratch();

test.each([
  ['[{ app: a }, { navigate: /x }]', 'navigate is for a page'],
  ['[{ menu: File }]', 'menu is for an app'],
  ["[{ app: { name: a, args: ['{{x}}'] } }, { click: b }]", 'cannot use a column'],
  ['[{ app: a }, { fill: { b: { secret: S } } }]', 'only to its own site'],
  ['[{ paste: b }]', 'needs a copy'],
])('%s is refused before a run', (steps, message) => {
  expect(() => loadFlow(write('flow.yaml', `version: 1\nurl: http://127.0.0.1:1/\nsteps: ${steps}`))).toThrow(message);
});
