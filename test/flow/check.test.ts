// The parts of a check that need no browser.
import { describe, expect, test } from 'vitest';
import { Comparer } from '../../src/flow/check/compare.js';
import { expectedOf, textOf } from '../../src/flow/check/expected.js';
import { Listing, type Finding } from '../../src/flow/check/listing.js';
import { Settling } from '../../src/flow/check/settling.js';
import { isOneList, onlyCreates } from '../../src/flow/check/shape.js';
import { columnsFor } from '../../src/flow/rows/doubts.js';
import type { Outcome } from '../../src/flow/journal/journal.js';
import { loadFlow } from '../../src/flow/file/load.js';
import { withOrigin } from '../../src/flow/file/origin.js';
import { Pacing } from '../../src/flow/pacing.js';
import { Scope } from '../../src/flow/rows/scope.js';
import { flowOf, scratch } from './support.js';

const { write } = scratch();
const SAVE = '\n- { click: Save, commit: true }\n- expect: { text: Saved }';
const FIND = "url: /list, find: { Code: '{{code}}' }";
const load = (steps: string, check = FIND, top = '') =>
  loadFlow(write('flow.yaml', `${flowOf(steps)}check: { ${check} }\n${top}`));

function expected(flow: ReturnType<typeof load>, records: Record<string, string>[], outcome = {}) {
  const rows = records.map((record, index) => ({ line: index + 2, number: index + 1, cells: Object.values(record) }));
  const columns = columnsFor(flow, { columns: Object.keys(records[0]!), rows, numbers: 'typed' }, { reportOnly: true });
  return expectedOf(flow, flow.check!, new Scope(columns, { inputs: [], out: '' }, { row: rows[0]!, rows }), outcome);
}

describe('left out, compare is what the row filled', () => {
  const IF =
    "- if: { text: Known }\n  then: [{ fill: { A: '{{a}}', S: old } }]\n  else: [{ fill: { B: '{{b}}', S: new } }]";
  test.each(
    [
      ["- fill: { A: '{{a}}', P: { secret: X } }\n- type: { into: B, text: '{{b}}' }", {}, 'A=1 B=2'],
      ["- fill: { A: x }\n- fill: { A: '{{a}}' }", {}, 'A=1'],
      ["- { fill: { A: '{{a}}' }, when: '{{none}}' }\n- fill: { B: '{{b}}' }", {}, 'B=2'],
      ["- { fill: { A: '{{a}}', N: '{{none}}' }, empty: keep }", {}, 'A=1'],
      ["- fill: { A: '{{a}}', N: '{{none}}', Agree: yes }", {}, 'A=1 N=? Agree=yes?'],
      ["- fill: { Search: '{{code}}' }\n- click: Go\n- fill: { A: '{{a}}' }", {}, 'Search=K?', 'A=1'],
      [
        "- if: { filled: '{{none}}' }\n  then: [{ fill: { A: '{{a}}' } }]\n  else: [{ fill: { B: '{{b}}' } }]",
        {},
        'B=2',
      ],
      [IF, { branches: ['else (line 4)'] }, 'B=2 S=new?'],
      [IF, {}, 'A=1 B=2'],
      ["- { fill: { A: '{{a}}' }, optional: true }\n- fill: { B: '{{b}}' }", { skipped: ['fill A (line 4)'] }, 'B=2'],
    ].map(([steps, outcome, ...fields]) => [steps, outcome, fields.join(' ')]),
  )('%s, %j: %s', (steps, outcome, fields) => {
    const flow = load(`${steps}${SAVE}\n- fill: { Later: '{{a}}' }`);
    const all = expected(flow, [{ code: 'K', a: '1', b: '2', none: '' }], outcome).fields;
    expect(all.map((one) => `${one.name}=${textOf(one)}${one.mayBeHidden ? '?' : ''}`).join(' ')).toBe(fields);
  });
});

test.each([
  ["compare: { Other name: '{{a}}' }", 'B Fixed File'],
  ["compare: { A: '{{a}}', B: '{{b}}', Fixed: x, File: '{{code}}.pdf' }", ''],
  ['open: true', 'File'],
])('a check with %s leaves out %j', (keys, labels) => {
  const steps = `- fill: { Code: '{{code}}', A: '{{a}}', B: '{{b}}', Fixed: x }
- { fill: { Never: '{{b}}' }, when: '{{none}}' }
- upload: { to: File, files: '{{code}}.pdf' }`;
  const { leftOut } = expected(load(steps + SAVE, `${FIND}, ${keys}`), [{ code: 'K', a: '1', b: '2', none: '' }]);
  expect(leftOut.join(' ')).toBe(labels);
});

describe('a list', () => {
  function judge(steps: string, records: Record<string, string>[], table: string[], more = {}, top = '') {
    const [columns, ...rows] = table.map((line) => line.split('|'));
    const listing = new Listing({ columns: columns!, rows, ...more }, new Comparer());
    return listing.judge(expected(load(steps + SAVE, FIND, top), records), { found: 1, equal: 1 }, true);
  }

  test.each([
    ['1234.5', ['K-1|1.234,50 €'], 'matches'],
    ['1234.5', ['K-1|1.234,00 €'], 'differs'],
    ['2027-03-04', ['K-1|4 mars 2027'], 'matches'],
    ['2027-03-04', ['K-1|2027-03-04 (due in 3 days)'], 'matches'],
    ['2027-03-04', ['K-1|04/03/2027'], 'unreadable'],
    ['2027-03-04', ['K-1|04/03/2027', 'K-2|25/03/2027'], 'matches'],
    ['2027-03-04', ['K-1|03/04/2027', 'K-2|25/03/2027'], 'differs'],
    ['Acme', ['K-1|Acme (old)'], 'differs'],
    ['Acme', ['K-1|Acme\nEdit Delete'], 'matches'],
    ['Acme Supplies', ['K-1|Acme Sup…'], 'unreadable'],
    ['Acme', ['K-10|Acme', 'K-01|Acme'], 'missing'],
    ['Acme', ['k-1|Other', 'K-1|Acme'], 'matches'],
    ['Acme', ['K-1|Acme', 'K-1|Other'], 'duplicate'],
    ['', ['K-1|-'], 'matches'],
    ['', ['K-1|Left over'], 'differs'],
  ])('with %j for %j: %s', (value, rows, result) => {
    expect(judge("- fill: { V: '{{v}}' }", [{ code: 'K-1', v: value }], ['Code|V', ...rows]).result).toBe(result);
  });

  test.each([
    ['b, a', 'matches'],
    ['a', 'differs'],
    ['a, b, c', 'differs'],
  ])('with the choices %s: %s', (shown, result) => {
    expect(judge("- fill: { V: '{{v | split}}' }", [{ code: 'K', v: 'a;b' }], ['Code|V', `K|${shown}`]).result).toBe(
      result,
    );
  });

  test.each([
    [{ missing: 'It broke.' }, 'unreadable'],
    [{ missing: 'It has more pages.', isEnough: true }, 'matches'],
  ])('that has the record, and may have it again where it was not read (%j), is %s', (more, result) => {
    expect(judge("- fill: { V: '{{v}}' }", [{ code: 'K', v: 'a' }], ['Code|V', 'K|a'], more).result).toBe(result);
  });

  test('names the column of a value that its format cannot take', () => {
    const steps = "- fill: { V: '{{v | 0.00}}' }";
    expect(() => judge(steps, [{ code: 'K', v: '1,250' }], ['Code|V'])).toThrow(
      /^In "v": The number "1,250" is ambiguous/,
    );
  });

  test('that was not read to its end proves no absence', () => {
    const finding = judge("- fill: { V: '{{v}}' }", [{ code: 'K', v: 'a' }], ['Code|V'], { missing: 'It broke.' });
    expect([finding.result, finding.isAbsent]).toEqual(['unreadable', undefined]);
  });

  test.each([
    [['Lamp|4', 'Desk|2'], undefined],
    [['Desk|2'], 'Line 2, "Lamp, 4", is missing.'],
    [['Desk|2', 'Lamp|40'], 'Line 2, Qty: the row has "4", the site "40".'],
    [['Desk|2', 'Lamp|4', 'Lamp|4'], 'The site has a line too many: "Lamp, 4".'],
    [['Desk|2', 'Lamp|4', '|1', 'Total|Total'], undefined],
  ])('with the lines %j', (lines, message) => {
    const records = [
      { code: 'K', item: 'Desk', qty: '2' },
      { code: 'K', item: 'Lamp', qty: '4' },
    ];
    const table = ['Code|Item|Qty', ...lines.map((line) => `K|${line}`)];
    expect(judge("- lines: { Item: '{{item}}', Qty: '{{qty}}' }", records, table, {}, 'group_by: code').message).toBe(
      message,
    );
  });
});

describe('a row that was cut off', () => {
  const CUT: Outcome = { status: 'unknown', entry: { status: 'unknown', at: 1 }, unfinished: true };
  const ABSENT: Finding = { result: 'missing', isAbsent: true };
  const PROOF = { isOver: true, hasWitness: true };
  test.each([
    ['', CUT, ABSENT, PROOF, 'failed'],
    ['', CUT, ABSENT, { ...PROOF, isOver: false }, 'unknown'],
    ['', CUT, ABSENT, { ...PROOF, hasWitness: false }, 'unknown'],
    ['', CUT, { result: 'missing' }, PROOF, 'unknown'],
    [SAVE, CUT, ABSENT, PROOF, 'unknown'],
    ['', { ...CUT, entry: { status: 'done', at: 1 } }, ABSENT, PROOF, 'mismatch'],
    ['', { ...CUT, status: 'mismatch', check: 'differs' }, ABSENT, PROOF, 'mismatch'],
    ['\n- read: { from: Number, as: number }', CUT, { result: 'matches' }, PROOF, 'done'],
    ['\n- pdf: a.pdf', CUT, { result: 'matches' }, PROOF, 'incomplete'],
    ['\n- pdf: a.pdf', { status: 'unknown' }, { result: 'matches' }, PROOF, 'incomplete'],
  ] as [string, Outcome, Finding, typeof PROOF, string][])(
    'before %j: %j, %j, %j is %s',
    (later, outcome, finding, facts, status) => {
      const flow = load(`- fill: { A: '{{a}}' }${SAVE}${later}`);
      expect(new Settling(flow, flow.check!).settled(outcome, finding, facts).status).toBe(status);
    },
  );
});

test.each([
  ["- fill: { A: '{{a}}', B: '{{b}}' }\n- click: Next\n- fill: { C: '{{c}}' }", true],
  ["- click: New\n- fill: { A: '{{a}}' }", true],
  ["- fill: { Search: '{{a}}' }\n- press: Enter\n- click: Edit", false],
  ["- click: { name: Edit, within: '{{a}}' }", false],
])('%j only makes new records: %s', (steps, creates) => {
  expect(onlyCreates(load(steps + SAVE))).toBe(creates);
});

test('one list serves many rows only if no column leads to it', () => {
  const checks = [FIND, "url: '/?q={{code}}', find: { A: b }", `${FIND}, steps: [{ click: '{{a}}' }]`, 'url: /x'];
  expect(checks.map((check) => isOneList(load('- click: A', check).check!))).toEqual([true, false, false, false]);
});

test('a check moves with --origin, and adding one does not change the flow', () => {
  const flow = load('- click: A', 'url: http://127.0.0.1:1/list');
  expect(withOrigin(flow, 'http://localhost:2').check?.url).toBe('http://localhost:2/list');
  expect(loadFlow(write('bare.yaml', flowOf('- click: A'))).fingerprint).toBe(flow.fingerprint);
});

test('verdicts that come late are in a row only by the places of their rows', () => {
  const stopsAfter = (turns: number[]) => {
    const pacing = new Pacing({}, true);
    for (const turn of turns) pacing.afterRow({ status: 'mismatch', error: 'Missing.' }, false, turn);
    return pacing.stop !== undefined;
  };
  expect([stopsAfter([0, 2, 4, 6, 8, 10]), stopsAfter([4, 0, 3, 1, 2])]).toEqual([false, true]);
});
