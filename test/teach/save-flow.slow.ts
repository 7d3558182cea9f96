import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { failed, ok, refused, useBrowser } from '../support/browser.js';
import { startMcp } from '../support/mcp.js';
import { PASSWORD, serveDesk } from './desk.js';

describe('save_flow', () => {
  const bench = useBrowser({ prepare: false });

  test('keeps an HTTP sign-in and a step for a person', async () => {
    const url = bench.site.route('/guarded', ({ headers }, response) =>
      headers.authorization
        ? '<form method="post" action="/sent"><input aria-label="Name"> Passed <button>Send</button></form>'
        : void response.writeHead(401, { 'www-authenticate': 'Basic realm="desk"' }).end(),
    );
    const call = async (tool: string, args: object) =>
      ok(await bench.runtime.dispatch(tool, { ...args, session: 'guarded' }));
    await call('browser_prepare', { url });
    await call('browser_dialog', { action: 'accept', username: 'bo', prompt_text: PASSWORD });
    await call('browser_type', { find: 'Name', text: 'Ann' });
    await call('browser_hand_over', { message: 'Pass the check', until: [{ text: 'Passed' }] });
    await call('browser_click', { find: 'Send' });
    const { yaml, secrets } = await call('save_flow', { out: 'guarded.yaml', inputs: { name: 'Ann' } });
    await call('end_session', {});

    expect([parse(yaml).url, secrets]).toEqual([url, ['HTTP_PASSWORD']]);
    expect(parse(yaml).steps.slice(0, 3)).toEqual([
      { fill: { Name: '{{name}}' }, dialog: { username: 'bo', password: { secret: 'HTTP_PASSWORD' } } },
      { ask: 'Pass the check', until: { text: 'Passed' } },
      { click: 'Send', commit: true },
    ]);
  });

  test('asks where it is unsure, and writes the flow again with the answers', async () => {
    const desk = serveDesk(bench.site);
    const call = async (tool: string, args: object) =>
      ok(await bench.runtime.dispatch(tool, { ...args, session: 'asks' }));
    await call('browser_prepare', { url: desk.form });
    await call('browser_fill', {
      fields: [
        { find: 'Code', value: '17' },
        { find: 'Name', value: 'Ann' },
      ],
    });
    await call('browser_click', { find: 'Save' });
    const args = { out: 'asks.yaml', inputs: { name: 'Ann', number: 'C17' } };
    const { questions } = await call('save_flow', args);
    expect(questions[0]).toMatchObject({ open: true, text: expect.stringContaining('(1) The column "number"') });
    refused(await bench.runtime.dispatch('run_flow', { flow: 'asks.yaml', inputs: args.inputs }), 'invalid_arguments');

    const { yaml } = await call('save_flow', { ...args, answers: { [questions[0].id]: 1 } });
    await call('end_session', {});
    expect([parse(yaml).questions, parse(yaml).steps[0].fill]).toEqual([
      undefined,
      { Code: '{{number}}', Name: '{{name}}' },
    ]);
  });

  test('writes what an agent did without its dead ends or its password, and run_flow repeats it', async () => {
    const desk = serveDesk(bench.site, { signIn: true });
    const { refs } = ok(await bench.call('browser_prepare', { url: desk.form }));
    refused(await bench.call('save_flow', { out: 'add.yaml' }), 'invalid_arguments');
    ok(await bench.call('browser_type', { ref: refs[0].ref, text: 'bo' }));
    ok(await bench.call('browser_type', { find: 'Password', text: PASSWORD, submit: true }));
    ok(await bench.call('browser_click', { find: 'Help' }));
    ok(await bench.call('browser_navigate', { history: 'back' }));
    ok(await bench.call('browser_click', { find: 'Preview' }));
    failed(await bench.call('browser_click', { find: 'Save', expect: [{ text: 'added' }], timeout_ms: 3_000 }));
    ok(
      await bench.call('browser_fill', {
        fields: [
          { find: 'Name', value: 'An' },
          { find: 'Country', value: 'Guinea' },
        ],
      }),
    );
    ok(await bench.call('browser_type', { find: 'Name', text: 'n' }));
    ok(await bench.call('browser_click', { find: 'Save' }));

    const saved = ok(await bench.call('save_flow', { out: 'add.yaml', inputs: { name: 'Ann', country: 'Guinea' } }));
    const text = readFileSync(path.join(bench.folder, 'add.yaml'), 'utf8');
    expect([text.includes(PASSWORD), saved.secrets]).toEqual([false, ['PASSWORD']]);
    expect(parse(text).steps).toEqual([
      { fill: { Name: '{{name}}', Country: '{{country}}' } },
      { click: 'Save', commit: true },
      { expect: { text_is: 'Customer *, was added to the list.' } },
    ]);
    refused(await bench.call('save_flow', { out: 'add.yaml' }), 'invalid_arguments');

    const secrets = bench.file('secrets.env', `PASSWORD=${PASSWORD}\nPASSWORD_ORIGINS=${bench.site.url()}`);
    const mcp = await startMcp({ flags: ['--structured', '--secrets', secrets], cwd: bench.folder });
    onTestFinished(mcp.close);
    const run = await mcp.call('run_flow', { flow: 'add.yaml', inputs: { name: 'Cy', country: 'France' } });
    expect(desk.saved, run.mcp.text).toMatchObject([{ name: 'Ann' }, { name: 'Cy', country: 'France' }]);
  });
});
