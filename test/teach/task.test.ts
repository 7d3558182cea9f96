import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { ok, useBrowser } from '../support/browser.js';
import { startMcp } from '../support/mcp.js';
import { serveDesk } from './desk.js';
import { clickOn, fillIn, KEY, refIn, serveModel, type Script } from './stand-in.js';

const ENTER: Script = [fillIn({ Name: 'Ann Lee', Country: 'Guinea' }), clickOn('Save'), { text: 'I saved it.' }];

describe('run_task', () => {
  const bench = useBrowser();
  let desk: ReturnType<typeof serveDesk>;
  beforeEach(() => void (desk = serveDesk(bench.site)));

  async function run(script: Script, args = {}) {
    const model = serveModel(bench.site, script);
    Object.assign(bench.runtime.host.settings, model.settings);
    const result = await bench.call('run_task', { task: 'Add Ann Lee of Guinea', url: desk.form, ...args });
    return { result, requests: model.requests };
  }

  test('the page decides, and without expect the result is unverified', async () => {
    expect((await run(ENTER, { expect: 'was added' })).result).toMatchObject({ status: 'ok', verified: true });
    expect(desk.saved).toMatchObject([{ name: 'Ann Lee', country: 'Guinea' }]);

    const boast: Script = [{ text: 'All done.' }];
    expect((await run(boast)).result).toMatchObject({ status: 'ok', verified: false, answer: 'All done.' });
    const { result } = await run(boast, { expect: 'New customer' });
    expect(result).toMatchObject({
      status: 'failed',
      verified: false,
      error: { message: expect.stringContaining('from the start') },
    });
  });

  test('a lost connection and a malformed call repeat no action', async () => {
    const [fill, save, answer] = ENTER;
    const { result, requests } = await run([fill, { calls: [['browser_click', '{"ref": ']] }, save, 'drop', answer]);
    expect(result.status).toBe('ok');
    expect(requests[2].text).toContain('The arguments of browser_click are malformed');
    expect(desk.saved).toHaveLength(1);
  });

  test.each<[string, Script, object, string]>([
    ['calls tools that it was not offered', [{ calls: [['launch_app', { name: 'xterm' }]] }], {}, '3 unusable replies'],
    ['goes round in circles', [{ calls: [['get_browser_state', {}]] }], {}, 'round in circles'],
    ['runs out of steps', ENTER, { max_steps: 1 }, 'its 1 steps'],
  ])('a model that %s is stopped', async (_, script, args, message) => {
    const { result, requests } = await run(script, args);
    expect(result.error.message).toContain(message);
    expect([requests.length <= 4, desk.saved]).toEqual([true, []]);
  });

  test('a picture comes only when asked for', async () => {
    const look = (args: object) => ({ calls: [['get_browser_state', args]] }) as Script[0];
    const { requests } = await run([look({}), look({ include_screenshot: true }), { text: 'Seen' }]);
    expect(requests.map(({ text }) => text.match(/data:image/g)?.length ?? 0)).toEqual([0, 0, 1]);
  });

  // docs/teaching.md gives these figures.
  test("most of a ten-step task comes from Claude's cache", async ({ annotate }) => {
    vi.stubEnv('ANTHROPIC_API_KEY', KEY);
    const backToForm = { calls: [['browser_navigate', { url: desk.form }]] } as Script[0];
    const enter = (Name: string) => [fillIn({ Name, Country: 'Guinea' }), clickOn('Save')];
    const script = [
      clickOn('Help'),
      clickOn('Back to the form'),
      ...enter('Ann'),
      backToForm,
      ...enter('Bo'),
      backToForm,
      ...enter('Cy'),
    ];
    const model = serveModel(bench.site, [...script, { text: 'Done' }], 'anthropic', { countTokens });
    Object.assign(bench.runtime.host.settings, model.settings);
    const { steps, tokens } = ok(await bench.call('run_task', { task: 'Add Ann, Bo and Cy', url: desk.form }));
    await annotate(JSON.stringify(tokens));
    expect([steps.length, desk.saved.length]).toEqual([10, 3]);
    expect(tokens.cached / tokens.input).toBeGreaterThan(0.8);
  });

  test('a batch stops at its first step that is not ok', async () => {
    const steps = (sent: string) => [
      { tool: 'browser_fill', arguments: { fields: [{ ref: 'p1:1', value: 'x' }] } },
      { tool: 'browser_click', arguments: { ref: refIn(sent, 'Save') } },
    ];
    const { result, requests } = await run([
      (sent) => ({ calls: [['batch', { steps: steps(sent) }]] }),
      { text: 'No' },
    ]);
    expect(ok(result).steps).toHaveLength(1);
    expect(requests[1].text).toContain('2. Not run');
  });

  test('it is listed only with a model', async () => {
    const listed = async (flags: string[]) => {
      const mcp = await startMcp({ flags });
      const { tools } = await mcp.client.listTools();
      await mcp.close();
      return tools.some(({ name }) => name === 'run_task');
    };
    expect(await Promise.all([listed([]), listed(serveModel(bench.site, []).flags)])).toEqual([false, true]);
  });
});
