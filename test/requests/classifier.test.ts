import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { messageIn, refusalInBody, retryAfterMs } from '../../src/browser/requests/answer.js';
import { payloadOf } from '../../src/browser/requests/payload.js';
import { TrackedRequest } from '../../src/browser/requests/request.js';
import { hasSignInForm } from '../../src/browser/requests/sign-in-page.js';

const text = (body: unknown) => (typeof body === 'string' ? body : JSON.stringify(body));

function sent(body: unknown, { url = 'https://app.test/api', method = 'POST', type = 'Fetch', ...more }: any = {}) {
  const { isCrossSite = false, headers = {}, ...circumstances } = more;
  return new TrackedRequest(
    { id: '1', method, url, type, headers, body: text(body), hasBody: true, isCrossSite },
    { entered: [], censor: (words) => words, ...circumstances },
  );
}

function answered(request: TrackedRequest, status: number, body: unknown = '') {
  request.onResponse({ status, headers: {}, mimeType: 'application/json', isFromCache: false });
  request.onAnswered(text(body));
  return request;
}

describe('what a POST is', () => {
  test.each([
    ['read', { query: '# mutation {\n query Orders($id: ID) { mutation { id } }' }],
    ['read', [{ query: '{ a }' }, { query: 'fragment F on A { id } query { ...F }' }]],
    ['read', { operationName: 'GetOrders', extensions: { persistedQuery: {} } }],
    ['read', { id: 3, method: 'model.party.party.search_count', params: [] }],
    ['read', { method: 'model.sale.line.on_change_with_lock', params: [] }],
    ['read', { jsonrpc: '2.0', method: 'call', params: { method: 'web_search_read' } }],
    ['read', '<?xml version="1.0"?><methodCall><methodName>wp.getPosts</methodName></methodCall>'],
    ['read', '__EVENTTARGET=grid&__EVENTARGUMENT=Page%242'],
    ['read', 'draw=2&start=10&length=10'],
    ['write', { query: 'fragment F on A { id } mutation Add { add { ...F } }' }],
    ['write', [{ query: '{ a }' }, { query: 'mutation { b }' }]],
    ['write', { method: 'model.party.party.create', params: [] }],
    ['write', { method: 'call', params: { method: 'web_save' } }],
    ['write', { method: 'call', params: { method: 'get_or_create' } }],
    ['write', { method: 'mail.mark_read', params: [] }],
    ['write', 'action=mailing_list'],
    ['write', '__EVENTTARGET=grid&__EVENTARGUMENT=Delete%242'],
    ['write', { name: 'Ada' }],
    ['write', ''],
    ['beacon', '{"event_id":"1","sent_at":"now"}\n{"type":"event"}'],
    ['beacon', { event: '$autocapture', properties: { distinct_id: 1 } }],
    ['beacon', { resourceSpans: [] }],
  ])('a %s: %j', (kind, body) => {
    expect(answered(sent(body), 200, { data: [] }).kind).toBe(kind);
  });

  test('a guess that it only reads holds only while nothing speaks against it', () => {
    const paging = { page: 1, size: 10 };
    expect(sent(paging).kind).toBe('write');
    expect(answered(sent(paging), 200, { id: 7, tags: [] }).kind).toBe('write');
    expect(answered(sent({ method: 'stock.load', params: [] }), 500).kind).toBe('write');
    expect(answered(sent(paging, { method: 'PUT' }), 200, []).kind).toBe('write');
  });

  test('a record is no search because some of its fields are named like one', () => {
    expect(answered(sent({ name: 'Shelf', size: 3, order: 2 }), 200, [{ name: 'Shelf' }]).kind).toBe('write');
  });

  test('its address changes nothing', () => {
    const word = fc.constantFrom('collect', 'track', 'search', 'log', 'metrics', 'ping', 'login', 'graphql', '7');
    fc.assert(
      fc.property(word, fc.array(word), fc.integer({ min: 400, max: 599 }), (host, parts, status) => {
        const request = answered(sent({ a: 1 }, { url: `https://${host}.app.test/${parts.join('/')}` }), status);
        expect([request.kind, request.outcome]).toEqual(['write', 'refused']);
      }),
      { seed: 20 },
    );
  });

  test.each([
    ['beacon', {}],
    ['beacon', { isOpaque: true, isBackend: true }],
    ['write', { isOpaque: true, entered: ['Ada'] }],
    ['write', { isBackend: true }],
    ['write', { method: 'DELETE' }],
    ['write', { headers: { authorization: 'Bearer 1' } }],
  ])('to another site, a %s: %j', (kind, facts) => {
    const request = sent({ name: 'Ada' }, { isCrossSite: true, ...facts });
    request.onEnded('net::ERR_FAILED');
    expect(request.kind).toBe(kind);
  });

  test('two sendings have one fingerprint, whatever their boundary or number', () => {
    const form = (boundary: string, value: string) =>
      payloadOf(
        'POST',
        '/',
        `--${boundary}\r\nContent-Disposition: form-data; name="a"\r\n\r\n${value}\r\n--${boundary}--`,
        `multipart/form-data; boundary=${boundary}`,
      ).fingerprint;
    const call = (id: number) => payloadOf('POST', '/', text({ id, method: 'save', params: [1] })).fingerprint;
    expect([form('XX', '1') === form('YY', '1'), form('XX', '1') === form('XX', '2'), call(1) === call(2)]).toEqual([
      true,
      false,
      true,
    ]);
  });
});

describe('the body of a 200', () => {
  test.each([
    [{ data: null, errors: [{ message: 'Forbidden', path: ['add'] }] }, 'Forbidden'],
    [{ data: { add: { userErrors: [{ message: 'Taken' }] } } }, 'Taken'],
    [{ jsonrpc: '2.0', id: 1, error: { message: 'Server Error', data: { message: 'No partner' } } }, 'No partner'],
    [{ id: 4, error: ['UserError', ['Code must be unique', '']] }, 'Code must be unique'],
    [{ error: { code: 'badtoken', info: 'Invalid token' } }, 'Invalid token'],
    [{ success: false }, ''],
    [{ d: '{"Success":false,"Message":"Closed"}' }, 'Closed'],
    [{ code: 500 }, ''],
    [{ code: 0, msg: '保存失败' }, '保存失败'],
    [{ code: 40012, message: 'Stock is low', data: null }, 'Stock is low'],
    [{ errcode: 1 }, ''],
    [{ status: 'error', message: 'No' }, 'No'],
    [`)]}',\n{"ok":false,"error":"no_team"}`, 'no_team'],
    ['<s:Envelope><s:Body><s:Fault><faultstring>A &amp; B</faultstring>', 'A & B'],
    ['9|error|500|Timed out|', 'Timed out'],
  ])('%j is a refusal', (body, words) => {
    expect(refusalInBody(text(body), { query: 'mutation' })).toContain(words);
  });

  test.each([
    { data: { add: { id: 1, errors: [] } } },
    { jsonrpc: '2.0', id: 1, result: false, error: null },
    { result: 404 },
    { code: 0, msg: '' },
    { code: 1, msg: '操作成功' },
    { code: 20000, message: 'Fine' },
    { error: 0, errors: {} },
    { status: 201 },
    { id: 9, name: 'Bolt', code: 500, status: 'failed' },
    { name: 'Bolt', code: '404' },
    { success: true, code: 400 },
    [{ id: 1, name: 'Job', error: 'Timed out' }],
    { code: 10432, message: 'Added' },
    'Error: none of this is a known form',
  ])('%j is none', (body) => {
    expect(refusalInBody(text(body), { code: '404' })).toBeUndefined();
  });

  test('never makes the classifier throw', () => {
    const body = fc.oneof(fc.json(), fc.string());
    fc.assert(
      fc.property(body, body, (asked, said) => {
        expect(answered(sent(asked), 200, said).isOpen).toBe(false);
      }),
      { seed: 20, numRuns: 500 },
    );
  });
});

test.each([
  [422, true],
  [429, true],
  [408, undefined],
  [500, undefined],
])('that %i stored nothing is %s', (status, proof) => {
  expect(answered(sent({}), status).toWrite().nothing_stored).toBe(proof);
});

test('a refused connection proves that nothing was stored, unless the request had gone out before', () => {
  const [fresh, resent] = [sent({}), sent({})];
  resent.onTransmitted();
  for (const request of [fresh, resent]) request.onEnded('net::ERR_CONNECTION_REFUSED');
  expect([fresh, resent].map((request) => request.toWrite().nothing_stored)).toEqual([true, undefined]);
});

test('single sign-on refuses a save, and not the sign-in itself', () => {
  const outcomes = ['name=Ada', 'user=ada&password=1'].map((body) => {
    const request = sent(body, { type: 'Document' });
    request.onRedirect({ method: 'GET', url: 'https://id.test/a?client_id=1&response_type=code' } as any, 302);
    return answered(request, 200).outcome;
  });
  expect(outcomes).toEqual(['refused', 'accepted']);
});

test.each([
  ['<input name=user><input type="password">', true],
  ['<input type=email value="ada@app.test"><input type=password>', false],
  ['<input><input type=password><input type=password>', false],
  ['<input><input type=password autocomplete="new-password">', false],
  ['<header><input><input type=password></header><h1>Thanks</h1>', false],
])('%s is a sign-in form: %s', (html, is) => expect(hasSignInForm(html)).toBe(is));

test("a server's words are taken from its page, and its Retry-After by its own clock", () => {
  expect(messageIn('<style>p{}</style><nav>Home</nav><p role="alert">Name can&#39;t be blank</p>')).toBe(
    "Name can't be blank",
  );
  expect(retryAfterMs({ 'retry-after': 'Fri, 01 Jan 2021 00:00:30 GMT', date: 'Fri, 01 Jan 2021 00:00:00 GMT' })).toBe(
    30_000,
  );
});
