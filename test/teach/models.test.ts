import { spawnSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import net, { type AddressInfo } from 'node:net';
import tls from 'node:tls';
import { APICallError } from 'ai';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Conversation, type View } from '../../src/teach/model/conversation.js';
import { pauseAfter } from '../../src/teach/model/failures.js';
import { Model } from '../../src/teach/model/model.js';
import { chooseModel } from '../../src/teach/model/providers.js';
import { Runtime } from '../../src/runtime/runtime.js';
import { offerOf, suitsTask } from '../../src/teach/task/offer.js';
import { Site } from '../support/site.js';
import { KEY, KEYS, PROVIDERS, serveModel, USAGE, type Provider, type Script } from './stand-in.js';

const site = new Site();
const { toolbox } = new Runtime();
const tools = toolbox
  .tools()
  .filter((tool) => suitsTask(tool, true))
  .map((tool) => offerOf(toolbox, tool));
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

beforeAll(() => site.start());
beforeEach(() => {
  vi.unstubAllEnvs();
  for (const [name, value] of Object.entries(KEYS)) vi.stubEnv(name, value);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await site.close();
});

const open = (settings: object, certificates: X509Certificate[] = []) =>
  Model.open(chooseModel(settings), certificates);

async function talk(script: Script, provider?: Provider, options = {}) {
  const served = serveModel(site, script, provider, options);
  const model = await open(served.settings);
  const conversation = new Conversation();
  conversation.say('The task');
  const reply = () => model.reply({ system: 'The rules', conversation, tools, signal: AbortSignal.timeout(30_000) });
  /** Asks, and shows this as the result of each call. */
  async function step(view: View) {
    const heard = await reply();
    conversation.hear(heard);
    conversation.report(heard.calls.map((call) => [call, view]));
  }
  return { ...served, model, conversation, reply, step };
}

async function askOnce(model: Model) {
  const conversation = new Conversation();
  conversation.say('The task');
  return (await model.reply({ system: 'The rules', conversation, tools, signal: AbortSignal.timeout(30_000) })).text;
}

const CLICK: Script = [{ text: 'The total is 42.', calls: [['browser_click', { ref: 'p1:2' }]] }];
const page = (number: number, chars: number): View => ({
  text: `ok confirmed ${number}\n${`page ${number};`.repeat(chars / 8)}`,
  summary: `ok confirmed ${number}`,
  replaces: true,
});

const WIRE = {
  anthropic: {
    path: '/messages',
    key: { 'x-api-key': KEY },
    tools: (body: any) => body.tools.map(({ name }: any) => name),
    result: /"type":"tool_result","tool_use_id":"toolu_\w+","content":"ok confirmed"/,
    image: '"source":{"type":"base64","media_type":"image/png"',
  },
  openai: {
    path: '/responses',
    key: { authorization: `Bearer ${KEY}` },
    tools: (body: any) => body.tools.map(({ name }: any) => name),
    result: /"type":"function_call_output","call_id":"call_\w+","output":"ok confirmed"/,
    image: '"type":"input_image","image_url":"data:image/png;base64,',
  },
  google: {
    path: '/models/m:generateContent',
    key: { 'x-goog-api-key': KEY },
    tools: (body: any) => body.tools[0].functionDeclarations.map(({ name }: any) => name),
    result: /"functionResponse":\{.*"name":"browser_click".*"ok confirmed"/,
    image: '"inlineData":{"mimeType":"image/png"',
  },
  'openai-compatible': {
    path: '/chat/completions',
    key: { authorization: `Bearer ${KEY}` },
    tools: (body: any) => body.tools.map((tool: any) => tool.function.name),
    result: /"role":"tool","tool_call_id":"\w+","content":"ok confirmed"/,
    image: '"image_url":{"url":"data:image/png;base64,',
  },
};

describe.each(PROVIDERS)('%s, against a stand-in', (provider) => {
  test('a tool call, its result with a picture, and an answer cross the wire in its format', async () => {
    const script: Script = [{ text: 'Plan', calls: [['browser_click', { ref: 'p1:2' }]] }, { text: 'Done' }];
    const { requests, model, conversation, reply } = await talk(script, provider);
    const first = await reply();
    expect(first).toMatchObject({ text: 'Plan', calls: [{ tool: 'browser_click' }] });
    expect(first.calls[0].args).toEqual({ ref: 'p1:2' });
    conversation.hear(first);
    conversation.report([
      [first.calls[0], { text: 'ok confirmed', images: [{ mime_type: 'image/png', data: PIXEL }] }],
    ]);
    expect(await reply()).toMatchObject({ text: 'Done', calls: [] });

    const wire = WIRE[provider];
    expect(requests[0]).toMatchObject({ path: wire.path, headers: wire.key });
    expect(wire.tools(requests[0].body)).toEqual(tools.map(({ name }) => name));
    expect(requests[1].text).toMatch(wire.result);
    expect(requests[1].text).toContain(wire.image);
    expect(model.tokens).toEqual({ input: 2 * USAGE.input, cached: 0, output: 2 * USAGE.output });
  });

  test('history is only added to, so each request is cached up to the end of the last', async () => {
    const { model, step } = await talk(CLICK, provider, { countTokens: (text: string) => text.length });
    await step(page(1, 1_000));
    const first = model.tokens.input;
    await step({ ...page(2, 1_000), images: [{ mime_type: 'image/png', data: PIXEL }] });
    expect(model.tokens.cached).toBe(first);
    const two = model.tokens.input;
    await step(page(3, 1_000));
    expect(model.tokens.cached).toBe(two);
  });

  test('past its budget it starts afresh from the task, what was done and the latest page', async () => {
    const { requests, refusals, step } = await talk(CLICK, provider);
    for (let number = 1; number <= 6; number++) await step(page(number, 24_000));
    const [before, fresh] = [requests[3].text, requests[4].text];
    expect(fresh.length).toBeLessThan(before.length / 2);
    expect(fresh).toMatch(/The task[^]*The total is 42[^]*browser_click[^]*confirmed 1[^]*confirmed 3[^]*page 4;/);
    expect([fresh.includes('page 3;'), refusals]).toEqual([false, []]);
  });

  test('a model with a small context is given the summary early', async () => {
    const { requests, refusals, step } = await talk(CLICK, provider, {
      contextChars: JSON.stringify(tools).length + 30_000,
    });
    for (let number = 1; number <= 3; number++) await step(page(number, 20_000));
    expect([requests.length, refusals.length]).toEqual([3, 1]);
    await step(page(4, 48_000));
    await expect(step(page(5, 8))).rejects.toMatchObject({ hint: expect.stringContaining('larger context') });
  });

  test('many pictures, a malformed call and a word after a result break no rule', async () => {
    const script: Script = [
      {
        calls: [
          ['browser_click', '{"ref'],
          ['browser_click', {}],
        ],
      },
      ...CLICK,
    ];
    const { refusals, conversation, reply, step } = await talk(script, provider);
    for (let number = 1; number <= 9; number++)
      await step({ text: 'ok', images: [{ mime_type: 'image/png', data: PIXEL }] });
    conversation.say('Call a tool.');
    await reply();
    expect(refusals).toEqual([]);
  });

  test('long thinking does not cut a reply short, and a refusal is called one', async () => {
    expect(await (await talk([{ thinks: 20_000, text: 'Done' }], provider)).reply()).toMatchObject({ text: 'Done' });
    const { reply } = await talk([{ refuses: true, text: 'I cannot help' }], provider);
    await expect(reply()).rejects.toThrow('declined to go on: "I cannot help"');
  });

  test('a rate limit is tried three times in all, and a wrong key once', async () => {
    const passing = await talk([{ http: 429 }, { http: 503 }, { text: 'Done' }], provider);
    expect((await passing.reply()).text).toBe('Done');

    const lasting = await talk([{ http: 429 }], provider);
    await expect(lasting.reply()).rejects.toMatchObject({
      code: 'model_failed',
      message: expect.stringContaining('rate limit'),
    });
    expect(lasting.requests).toHaveLength(3);

    const refused = await talk([{ http: 401, message: `Bad key ${KEY}` }], provider);
    const error = await refused.reply().catch((thrown) => thrown);
    expect([error.hint, error.message.includes(KEY), refused.requests.length]).toEqual([
      expect.stringContaining('_API_KEY'),
      false,
      1,
    ]);
  });
});

test('a name, an address or a key that is missing is named', () => {
  expect(() => chooseModel({ model: 'gpt-5' })).toThrow('does not name a provider');
  expect(() => chooseModel({ model: 'openai-compatible:m' })).toThrow('address of its API');
  vi.stubEnv('ANTHROPIC_API_KEY', '');
  expect(() => chooseModel({ model: 'anthropic:m' })).toThrow(
    expect.objectContaining({ hint: 'Set ANTHROPIC_API_KEY.' }),
  );
});

const limited = (retryDelay: string) => ({
  ...{ http: 429, headers: {} },
  body: {
    error: {
      ...{ code: 429, message: 'Quota exceeded', status: 'RESOURCE_EXHAUSTED' },
      details: [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay }],
    },
  },
});

test("Gemini's delay is taken from the body", () => {
  const { http: statusCode, body } = limited('41s');
  const error = new APICallError({
    message: '',
    url: '',
    requestBodyValues: {},
    statusCode,
    responseBody: JSON.stringify(body, null, 2),
  });
  expect(pauseAfter(error, 1)).toBe(41_000);
});

test.each<[Provider, Script[0], RegExp, number]>([
  ['google', limited('7200s'), /rate limit.*Wait 120 minutes/, 1],
  [
    'google',
    { http: 400, message: 'API key not valid. Please pass a valid API key.' },
    /refused the key.*Check GOOGLE/,
    1,
  ],
  ['openai', { http: 429, body: { error: { message: 'Over quota', code: 'insufficient_quota' } } }, /no credit/, 1],
  ['anthropic', { http: 400, message: 'Your credit balance is too low' }, /no credit/, 1],
  ['anthropic', { http: 404, message: 'model: m' }, /not found.*Check the model's name/, 1],
  ['anthropic', { http: 529, message: 'Overloaded' }, /overloaded or down.*Try again later/, 3],
  ['openai-compatible', { http: 400, message: 'No function calling' }, /refused the request.*No function calling/, 1],
])('%s answering %j is explained', async (provider, turn, said, tries) => {
  const { reply, requests } = await talk([turn], provider);
  const { message, hint } = await reply().catch((error) => error);
  expect([`${message} ${hint}`, requests.length]).toEqual([expect.stringMatching(said), tries]);
});

test("a gateway is taken from the provider's own variable, with or without its version", async () => {
  const { settings, requests } = serveModel(site, [{ text: 'Done' }], 'anthropic');
  for (const ending of ['', '/v1/']) {
    vi.stubEnv('ANTHROPIC_BASE_URL', settings.modelUrl + ending);
    await askOnce(await open({ model: settings.model }));
  }
  expect(requests.map(({ path }) => path)).toEqual(['/v1/messages', '/v1/messages']);
  vi.stubEnv('OPENAI_BASE_URL', 'gateway');
  expect(() => chooseModel({ model: 'openai:m' })).toThrow('OPENAI_BASE_URL is none');
});

const NEW_CERTIFICATE =
  'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=gateway -addext subjectAltName=DNS:model.invalid -keyout -';
const made = spawnSync('openssl', NEW_CERTIFICATE.split(' '), { encoding: 'utf8' });

test.runIf(made.status === 0)("a company's proxy and certificate reach model calls", async () => {
  const relay = (from: net.Socket, port: number) => {
    const to = net.connect(port, '127.0.0.1');
    for (const socket of [from, to]) socket.on('error', () => socket.destroy());
    from.pipe(to).pipe(from);
  };
  const portOf = (server: net.Server) => (server.address() as AddressInfo).port;
  const gateway = tls.createServer({ key: made.stdout, cert: made.stdout }, (socket) => relay(socket, site.port));
  const asked: string[] = [];
  const proxy = http.createServer().on('connect', ({ url, headers }, socket: net.Socket) => {
    asked.push(`${url} ${atob(headers['proxy-authorization']!.slice('Basic '.length))}`);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    relay(socket, portOf(gateway));
  });
  await Promise.all([gateway, proxy].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  onTestFinished(() => [gateway, proxy].forEach((server) => server.close()));
  for (const name of ['https_proxy', 'http_proxy']) vi.stubEnv(name, `ann:pass%40word@127.0.0.1:${portOf(proxy)}`);
  vi.stubEnv('no_proxy', 'odel.invalid');

  const { settings } = serveModel(site, [{ text: 'Done' }], 'anthropic');
  const far = { ...settings, modelUrl: `https://model.invalid${new URL(settings.modelUrl).pathname}` };
  await expect(askOnce(await open(far))).rejects.toMatchObject({ hint: expect.stringContaining('--trust-cert') });
  expect(await askOnce(await open(far, [new X509Certificate(made.stdout)]))).toBe('Done');
  expect(await askOnce(await open(settings))).toBe('Done');
  expect(asked).toEqual(Array(2).fill('model.invalid:443 ann:pass@word'));
});
