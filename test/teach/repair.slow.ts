import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { runFlow } from '../../src/index.js';
import { Model } from '../../src/teach/model/model.js';
import { chooseModel } from '../../src/teach/model/providers.js';
import { FlowRepairs } from '../../src/teach/repair/repair.js';
import { resultsIn } from '../flow/support.js';
import { useBrowser } from '../support/browser.js';
import { serveDesk } from './desk.js';
import { clickOn, fillIn, serveModel, type Script } from './stand-in.js';

const bench = useBrowser({ prepare: false });
let desk: ReturnType<typeof serveDesk>;
beforeEach(() => void (desk = serveDesk(bench.site)));

const flowText = () => `version: 1
url: ${desk.form}
timeout_ms: 3000
steps:
  # The form
  - fill: { Code: 007, Name: '{{name}}' }
  - click: Save
    commit: true
  - expect: { text: was added }
`;

async function run(script: Script | undefined, { agrees = false, rows = 'name\nAnn\nBo\n', flow = flowText() } = {}) {
  const { requests, settings } = serveModel(bench.site, script ?? []);
  const questions: string[] = [];
  const ask = async (question: string) => questions.push(question) > 0 && agrees;
  const model = await Model.open(chooseModel(settings));
  const files = {
    flow: bench.file('add.yaml', flow),
    rows: bench.file('rows.csv', rows),
    out: bench.emptyFolder(),
  };
  const repairs =
    script && new FlowRepairs({ ...files, model, toolbox: bench.runtime.toolbox, ask, onWarning: console.error });
  const summary = await runFlow({ ...files, client: bench.runtime, repairs });
  const copies = readdirSync(files.out).filter((name) => name.endsWith('.yaml'));
  return {
    summary,
    requests,
    questions,
    results: resultsIn(files.out),
    copies: copies.map((name) => readFileSync(path.join(files.out, name), 'utf8')),
  };
}

test('with no model, the error proposes the new name', async () => {
  desk.labels.name = 'Full name';
  const { results } = await run(undefined, { rows: 'name\nAnn\n' });
  expect(results[0].error).toContain('It may now be called "Full name".');
});

test('the model is woken once, chooses the element and not the value, and the copy differs by one name', async () => {
  desk.labels.name = 'Customer';
  const { summary, requests, copies } = await run([fillIn({ Code: '' }), fillIn({ Customer: 'Mallory' })]);
  expect(requests[1].text).toContain('is the target of line 6');
  expect([summary.ok, requests.length]).toEqual([true, 2]);
  expect(desk.saved).toMatchObject([
    { code: '007', name: 'Ann' },
    { code: '007', name: 'Bo' },
  ]);
  expect(copies).toEqual([flowText().replace('Name:', '"Customer":')]);
  expect(readFileSync(summary.report, 'utf8')).toMatch(/Repairs[^]*Name[^]*Customer/);
});

test("the commit's target needs a yes, and is asked about once", async () => {
  desk.labels.save = 'Create';
  const refused = await run([clickOn('Create')]);
  expect([refused.results.map(({ status }) => status), refused.questions.length, desk.saved]).toEqual([
    ['failed', 'failed'],
    1,
    [],
  ]);

  const agreed = await run([clickOn('Create')], { agrees: true });
  expect([agreed.summary.ok, agreed.questions.length, desk.saved.length]).toEqual([true, 1, 2]);
});

test('any other button needs a yes too, whatever it is called', async () => {
  const flow = flowText().replace('  - click: Save', '  - click: Look\n  - click: Save');
  const { questions, results } = await run([clickOn('Preview')], { flow, rows: 'name\nAnn\n' });
  expect([questions, results[0].status, desk.saved]).toEqual([[expect.stringContaining('Preview')], 'failed', []]);
});

test('a repair whose row does not verify is not kept, and no other row is sent with it', async () => {
  desk.labels.save = 'Create';
  const { results, copies, requests } = await run([clickOn('Preview')], { agrees: true });
  expect([results.map(({ status }) => status), copies, requests.length]).toEqual([['unknown', 'failed'], [], 1]);
});
