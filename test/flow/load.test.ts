import { format, resolveConfig } from 'prettier';
import { describe, expect, test } from 'vitest';
import { loadFlow } from '../../src/flow/file/load.js';
import { withOrigin } from '../../src/flow/file/origin.js';
import { flowJsonSchema } from '../../src/flow/file/schema.js';
import { literal, render, renderUrl } from '../../src/flow/file/template.js';
import { flowOf, scratch } from './support.js';

const { write } = scratch();
const load = (text: string) => loadFlow(write('flow.yaml', text));

describe('a flow', () => {
  test('keeps numbers as they were written', () => {
    const [step] = load(flowOf('- fill: { Zip: 00123, Price: 1.50, Code: 1e5, Country: NO }')).steps;
    expect(step.argument).toEqual({ Zip: '00123', Price: '1.50', Code: '1e5', Country: 'NO' });
  });

  test('needs no column for what an earlier step reads', () => {
    const flow = load(flowOf('- click: "{{a}}"\n- read: { from: X, as: b }\n- click: "{{b}} {{$row}}"'));
    expect(flow.columns).toEqual([{ name: 'a', line: 4 }]);
  });

  test('has a fingerprint that layout, comments and deadlines leave alone', () => {
    const { fingerprint } = load(flowOf('- click: Go'));
    expect(load(`\ufeff# note\r\n${flowOf('  - { click: "Go", timeout_ms: 99 }')}`).fingerprint).toBe(fingerprint);
    expect(load(flowOf('- click: Stop')).fingerprint).not.toBe(fingerprint);
  });

  test.each([
    ['- click: A\n- clik: B', /:5: Unknown key "clik".*click/],
    ['- fill:\n    Name: {{name}}', /:5: Put a template in quotes/],
    ['- fill:\n    A: x\n    B: "{{name"', /:6: .*no }} to close/],
    ['- fill:\n    A: x\n    B:', /:6: B needs a value/],
    ['- fill: { A: "{{a | upper}}" }', /:4: "upper" is not a date or number format/],
    ['- upload: { to: A }', /:4: files needs a value/],
    ['- click: { nmae: A }', /:4: Unknown key "nmae"/],
    ['- click: A\n  dialog: maybe', /:5: dialog: .*accept/],
    ['- click: A\n  expect: { text: B }', /:4: This step has click and expect/],
    ['- commit: true', /:4: A step needs one of/],
    ['- click: A\n  commit: yes', /:4: A commit needs an expect after it/],
    ['- click: A\ncheck: { ulr: /x }', /:5: Unknown key "ulr".*skip_existing/],
    ['- click: A\ncheck: { url: /x, open: true }', /:5: open is about a list, so it needs find/],
    ['- click: A\ncheck: { url: "https://{{host}}/x" }', /:5: A value cannot choose the site/],
    ['- click: A\ncheck: { steps: [{ click: B, commit: true }] }', /:5: A check only looks/],
    ['- { click: A, commit: true }\n- expect: { text: B }\ncheck: { steps: [{ click: A }] }', /:6: A check only looks/],
    ['- click: A\ncheck: { steps: [{ upload: { to: A, files: b } }] }', /:5: A check cannot upload/],
    ['- read: { from: A, as: id }\ncheck: { url: "/{{id}}", skip_existing: true }', /:5: .*{{id}} has not been read/],
    ['- expect: {}', /:4: expect: needs something to look for/],
    ['- read: { from: A, as: Status }', /:4: results.csv has a column/],
    ['- navigate: "https://{{host}}/x"', /:4: A value cannot choose the site/],
    ['- navigate: file:///etc/hosts', /:4: .*must start with http/],
    ['- click: A\n\t- click: B', /:[45]: .*not valid YAML/],
    ['- if: { text: A }\n  then:\n  - clik: B', /:6: Unknown key "clik".*click/],
    ['- if: { text: A }', /:4: if needs a then/],
    ['- if: { equals: [a] }\n  then: [click: A]', /:4: equals: takes two values/],
    ['- click: A\n  add: B', /:4: add goes with lines/],
    ['- expect: { text: A }\n  rejected: { text: B }', /:4: rejected goes on the first expect after a commit/],
    ['- each:\n  - { click: A, commit: true }\n- expect: { text: B }', /:5: A commit needs an expect after it inside/],
    [
      '- { click: A, commit: true }\n- { if: { text: B }, then: [expect: { text: C }] }',
      /:4: A commit needs an expect/,
    ],
    ['- click: "Line {{$line}}"', /:4: .*only inside each/],
    ['- pdf: "a.{{$ext}}"', /:4: .*only in the name of a download/],
    ['- click: A\nsetup:\n- click: "{{name}}"', /:6: setup runs before the rows/],
  ])('%j is refused with its line', (steps, message) => {
    expect(() => load(flowOf(steps))).toThrow(message);
  });

  test('of another version is refused', () => {
    expect(() => load(flowOf('- click: A').replace('1', '2'))).toThrow(/:1: version: this Sidehand reads version 1/);
  });

  test('has a current JSON Schema (vitest -u writes it)', async () => {
    const file = 'schema/flow.schema.json';
    const text = await format(JSON.stringify(flowJsonSchema()), { ...(await resolveConfig(file)), parser: 'json' });
    await expect(text).toMatchFileSnapshot(`../../${file}`);
  });
});

describe('a value', () => {
  test('is never a template', () => {
    expect(render('{{a}} {{b}}', ({ name }) => (name === 'a' ? '{{b}} $&' : 'B'))).toBe('{{b}} $& B');
    expect(render(literal('{{{a}} {{'), () => 'A')).toBe('{{{a}} {{');
  });

  test('stays in its part of a URL', () => {
    const url = (value: string) => renderUrl('http://a.test/x/{{v}}/edit?q={{v}}', () => value);
    expect(url('../b?c=d&e#f')).toBe('http://a.test/x/..%2Fb%3Fc%3Dd%26e%23f/edit?q=..%2Fb%3Fc%3Dd%26e%23f');
    for (const value of ['..', '.', '']) expect(() => url(value)).toThrow(/another page/);
  });
});

test("--origin moves every URL of the flow's own site, and no other", () => {
  const urls = ['https://Shop.test:443/a/{{id}}', 'https://shop.test.example/b', '/c'];
  const steps = urls.map((url) => `- navigate: "${url}"`).join('\n');
  const flow = withOrigin(
    loadFlow(write('moved.yaml', flowOf(steps, 'https://shop.test/new'))),
    'http://trial.test:81/',
  );
  expect([flow.url, ...flow.steps.map(({ argument }) => argument)]).toEqual([
    'http://trial.test:81/new',
    'http://trial.test:81/a/{{id}}',
    ...urls.slice(1),
  ]);
});
