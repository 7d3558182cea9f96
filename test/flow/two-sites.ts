// A shop that numbers its orders, and the books that they are posted to. Each has its own sign-in.
import type http from 'node:http';
import type { Handler, Site } from '../support/site.js';

export function serveTwoSites(site: Site) {
  const state = {
    orders: [] as { number: string; name: string; entry?: string }[],
    entries: [] as { number: string; account: string; receipt?: string }[],
    signIns: [] as string[],
    closedAccounts: ['closed'],
    /** Awaited as a request arrives, and once a save is stored. A test may stop the run there. */
    at: (() => {}) as (moment: string) => unknown,
  };
  const redirect = (response: http.ServerResponse, location: string, headers = {}) =>
    void response.writeHead(303, { location, ...headers }).end();
  const table = (headers: string[], rows: unknown[][]) =>
    `<table><tr><th>${headers.join('<th>')}${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</table>
    <p>${rows.length} records`;
  const form = (fields: string, button: string) =>
    `<form method="post" enctype="multipart/form-data">${fields}<button>${button}</button></form>`;
  const field = (label: string, type = 'text') => `<p><label>${label} <input name="${label}" type="${type}"></label>`;
  const route = (path: string, handler: Handler) =>
    site.route(path, async (request, response) => {
      const [, system] = path.split('/');
      if (!request.headers.cookie?.includes(`${system}=in`)) return redirect(response, `/${system}/login`);
      await state.at(`${request.method} ${path}`);
      return handler(request, response);
    });

  for (const system of ['shop', 'books']) {
    site.route(`/${system}/login`, ({ method, fields }, response) => {
      if (method === 'GET' || fields.User !== system) return form(field('User'), 'Sign in');
      state.signIns.push(system);
      redirect(response, `/${system}/list`, { 'set-cookie': `${system}=in; path=/` });
    });
  }
  route('/shop/new', async ({ method, fields }) => {
    if (method === 'GET') return form(field('Name'), 'Order');
    const number = `SO-${state.orders.length + 101}`;
    state.orders.push({ number, name: String(fields.Name) });
    site.file(`${number}.txt`, `receipt of ${number}`);
    await state.at('order stored');
    return `<h1>Ordered</h1><dl><dt>Order number<dd>${number}</dl><a href="/files/${number}.txt">Receipt</a>`;
  });
  route('/shop/list', () =>
    table(
      ['Order number', 'Name'],
      state.orders.map(({ number, name }) => [number, name]),
    ),
  );
  route('/shop/open', () =>
    table(
      ['Order number', 'Name', ''],
      state.orders.flatMap(({ number, name, entry }) =>
        entry ? [] : [[number, name, `<a href="/shop/note?number=${number}">Open</a>`]],
      ),
    ),
  );
  route('/shop/note', ({ method, query, fields }) => {
    const order = state.orders.find(({ number }) => number === query.number)!;
    if (method === 'GET') return `<dl><dt>Buyer<dd>${order.name}</dl>${form(field('Entry'), 'Note')}`;
    order.entry = (order.entry ?? '') + String(fields.Entry);
    return '<h1>Noted</h1>';
  });
  route('/books/new', async ({ method, fields, files }) => {
    const fresh = form(field('Reference') + field('Account') + field('Receipt', 'file'), 'Post');
    if (method === 'GET') return fresh;
    if (state.closedAccounts.includes(String(fields.Account))) return `<p role="alert">No such account</p>${fresh}`;
    state.entries.push({
      number: String(fields.Reference),
      account: String(fields.Account),
      receipt: files[0]?.sha256,
    });
    const entry = `E-${state.entries.length}`;
    await state.at('entry stored');
    return `<h1>Posted</h1><dl><dt>Entry<dd>${entry}</dl>`;
  });
  route('/books/list', () =>
    table(
      ['Reference', 'Account'],
      state.entries.map(({ number, account }) => [number, account]),
    ),
  );

  const signIn = (system: string) => ({
    signed_out: { url_contains: '/login' },
    setup: [{ navigate: `/${system}/login` }, { fill: { User: system } }, { click: 'Sign in' }],
  });
  /** JSON is YAML. `top` and `books` are more keys of the flow and of that site. */
  const flowOf = (steps: object[], top = {}, books = {}) =>
    JSON.stringify(
      {
        ...{ version: 1, url: site.url('/shop/new'), ...signIn('shop'), steps, ...top },
        sites: { books: { url: site.otherUrl('/books/new'), ...signIn('books'), ...books } },
      },
      null,
      1,
    );
  return Object.assign(state, { flowOf });
}

export const ORDER = [
  { fill: { Name: '{{name}}' } },
  { click: 'Order', commit: true },
  { expect: { text: 'Ordered' } },
  { read: { from: 'Order number', as: 'number' } },
];
export const posting = (...more: object[]) => [
  { site: 'books' },
  { fill: { Reference: '{{number}}', Account: '{{account}}' } },
  ...more,
  { click: 'Post', commit: true },
  { expect: { text: 'Posted' }, rejected: { text: 'No such account' } },
];
export const SHOP_CHECK = { check: { url: '/shop/list', find: { Name: '{{name}}' }, late_ms: 500 } };
export const BOOKS_CHECK = { check: { url: '/books/list', find: { Reference: '{{number}}' }, late_ms: 500 } };
