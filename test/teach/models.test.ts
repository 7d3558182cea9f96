import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { Conversation } from '../../src/teach/model/conversation.js';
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

beforeAll(async () => {
  await site.start();
  for (const [name, value] of Object.entries(KEYS)) vi.stubEnv(name, value);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await site.close();
});

async function talk(script: Script, provider?: Provider) {
  const { requests, settings } = serveModel(site, script, provider);
  const model = await Model.open(chooseModel(settings));
  const conversation = new Conversation();
  conversation.say('The task');
  const reply = () =>
    model.reply({ system: 'The rules', messages: conversation.messages, tools, signal: AbortSignal.timeout(30_000) });
  return { requests, model, conversation, reply };
}

const WIRE = {
  anthropic: {
    path: '/messages',
    key: { 'x-api-key': KEY },
    tools: (body: any) => body.tools.map(({ name }: any) => name),
    result: /"type":"tool_result","tool_use_id":"toolu_\d+","content":"ok confirmed"/,
    image: '"source":{"type":"base64","media_type":"image/png"',
  },
  openai: {
    path: '/responses',
    key: { authorization: `Bearer ${KEY}` },
    tools: (body: any) => body.tools.map(({ name }: any) => name),
    result: /"type":"function_call_output","call_id":"call_\d+","output":"ok confirmed"/,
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
    result: /"role":"tool","tool_call_id":"call_\d+","content":"ok confirmed"/,
    image: '"image_url":{"url":"data:image/png;base64,',
  },
};

describe.each(PROVIDERS)('%s, against a stand-in', (provider) => {
  test('a tool call, its result with a picture, and an answer cross the wire in its format', async () => {
    const script: Script = [{ text: 'Plan', calls: [['browser_click', { ref: 'p1:2' }]] }, { text: 'Done' }];
    const { requests, model, conversation, reply } = await talk(script, provider);
    const first = await reply();
    expect(first).toMatchObject({ text: 'Plan', calls: [{ tool: 'browser_click', args: { ref: 'p1:2' } }] });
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
    expect(model.tokens).toEqual({ input: 2 * USAGE.input, output: 2 * USAGE.output });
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

    const refused = await talk([{ http: 401, body: { error: { message: `Bad key ${KEY}` } } }], provider);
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
