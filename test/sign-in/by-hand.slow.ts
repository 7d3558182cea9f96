// A person's part in a row: on the watch page, in an ask step, and under --confirm.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { bindingsOf } from '../../src/browser/tab/bindings.js';
import { Runtime } from '../../src/runtime/runtime.js';
import { sessionsOf } from '../../src/session/sessions.js';
import { ownerLink } from '../../src/watch/server.js';
import { namesOf, ROW_STEPS, useStore } from '../flow/store.js';
import { flowOf, flowRunner } from '../flow/support.js';
import { useBrowser } from '../support/browser.js';
import { eventually } from '../support/site.js';
import { connect } from './watcher.js';

const bench = useBrowser({ prepare: false });
const run = flowRunner(bench);
const store = useStore(bench.site);
beforeEach(store.reset);

const BUTTONS = {
  Save: `post().then(() => say('Saved'))`,
  Change: `field.value = 'Somebody else'`,
  Leave: `location.search = '?record=2'`,
  Verify: `fetch('/verify', { method: 'POST', body: 'token' }).then(() => say('Verified'))`,
};
type Button = keyof typeof BUTTONS;
const topOf = (button: string) => 200 + 50 * Object.keys(BUTTONS).indexOf(button);
const page = () =>
  store.app(
    `save.onclick = () => ${BUTTONS.Save}; field.value ||= location.search`,
    Object.entries(BUTTONS)
      .map(([name, code]) => {
        const style = `position:absolute;left:0;top:${topOf(name)}px;width:100px;height:40px`;
        return `<button style="${style}" onclick="Promise.resolve(${code}).then(() => fetch('/happened?what=${name}', { keepalive: true }))">By hand</button>`;
      })
      .join(''),
  );

/** Someone on the watch page. */
async function person(client: Runtime) {
  const { seen, send } = await connect(await ownerLink(client.host));
  const session = () => sessionsOf(client.host).list()[0];
  const drive = (driver: string) => send({ type: 'drive', session: session().label, driver });
  const press = async (button: Button) => {
    await drive('person');
    await send({ type: 'show', serial: 1, session: session().label, view: bindingsOf(session()).tabs()[0].id });
    await eventually(() => seen.frames > 0);
    const at = { kind: 'pointer', x: 50, y: topOf(button) + 20, button: 0, clicks: 1, modifiers: [] };
    for (const [phase, buttons] of [
      ['down', 1],
      ['up', 0],
    ])
      await send({ type: 'input', input: { ...at, phase, buttons } });
    await store.after(button);
    if (button === 'Leave') await eventually(() => bench.site.requests.some(({ query }) => query.record));
  };
  return { press, drive, done: () => session().control.answerHandOver('done') };
}

const journalOf = (out: string) =>
  readFileSync(path.join(out, 'journal.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test.each<[Button, string, string[]]>([
  ['Save', 'done', ['Ada']],
  ['Change', 'done', ['Ada']],
  ['Leave', 'failed', []],
])('a person takes over just before the commit, and presses %s: the row is %s', async (button, status, stored) => {
  const { runtime } = bench;
  const { press, drive } = await person(runtime);
  let isDue = true;
  const call = async (tool: any, args: any, options: any) => {
    if (tool === 'browser_click' && isDue) {
      isDue = false;
      await press(button).then(() => drive('agent'));
    }
    return runtime.call(tool, args, options);
  };
  const { out } = await run(flowOf(ROW_STEPS, page()), namesOf('Ada'), {
    client: { call, close: async () => {} } as any,
  });
  expect(journalOf(out).at(-1)).toMatchObject({ status, person: true });
  expect(store.names).toEqual(stored);
});

test("the journal knows of a person's press before the site does, so a kill cannot repeat the row", async () => {
  const { runtime } = bench;
  const { press, drive } = await person(runtime);
  const out = bench.emptyFolder();
  let noted;
  let isDue = true;
  bench.site.route('/save', () => ((noted = journalOf(out).at(-1).status), 'Saved'));
  const call = async (tool: any, args: any, options: any) => {
    if (tool === 'browser_read' && isDue) {
      isDue = false;
      await press('Save').then(() => drive('agent'));
    }
    return runtime.call(tool, args, options);
  };
  await run(flowOf(ROW_STEPS, page()), namesOf('Ada'), { out, client: { call, close: async () => {} } as any });
  expect(noted).toBe('unknown');
});

test('a run that is stopped while a person has taken over does not offer the row again', async () => {
  const { runtime } = bench;
  const { press } = await person(runtime);
  const stopping = new AbortController();
  const call = async (tool: any, args: any, options: any) => {
    if (tool === 'browser_click') await press('Save').then(() => stopping.abort());
    return runtime.call(tool, args, options);
  };
  const options = { client: { call, close: async () => {} } as any, signal: stopping.signal };
  const { rows } = await run(`timeout_ms: 2000\n${flowOf(ROW_STEPS, page())}`, namesOf('Ada'), options);
  expect(rows).toMatchObject([{ status: 'unknown' }]);
  expect(store.names).toEqual(['Ada']);
});

test.each<Button>(['Save', 'Change', 'Verify'])(
  'a person who is asked presses %s: the row is stored once',
  async (button) => {
    const { press, done } = await person(bench.runtime);
    const steps = ROW_STEPS.replace('  - { click', '  - ask: Look it over\n  - { click');
    const { out } = await run(flowOf(steps, page()), namesOf('Ada'), { onAsk: () => void press(button).then(done) });
    expect(journalOf(out).at(-1)).toMatchObject({ status: 'done', person: true });
    expect(store.names).toEqual(['Ada']);
  },
);

test.each(['click', 'accept'])(
  'under --confirm, a No to the question "%s…" is asked once, and nothing is sent',
  async (word) => {
    const asked: string[] = [];
    const ask = async (question: string) => !question.includes(word) || asked.push(question) > 1;
    const client = new Runtime({ headless: true, cwd: bench.folder, confirm: true }, { ask });
    onTestFinished(() => client.close());
    const url = store.app(`save.onclick = () => confirm('Sure?') && ${BUTTONS.Save}`);
    const steps = ROW_STEPS.replace('commit: true', 'commit: true, dialog: accept');
    const { out } = await run(flowOf(steps, url), namesOf('Ada'), { client });
    expect(journalOf(out).at(-1)).toMatchObject({ status: 'failed', declined: true });
    expect([asked.length, store.names]).toEqual([1, []]);
  },
);
