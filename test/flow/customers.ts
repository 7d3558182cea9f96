// A small register of customers, in German notation, whose saves go wrong as a test asks.
import type http from 'node:http';
import { escapeHtml } from '../../src/contract/text.js';
import type { Handler, Site } from '../support/site.js';

export interface Customer {
  code: string;
  name: string;
  limit: string;
  since: string;
}

export const FAULTS = [
  // The page says Saved.
  'lost',
  'partial',
  'doubled',
  'late',
  'wrong record',
  // It does not.
  'refused',
  'error, stored',
  'error, not stored',
  'silence, stored',
  'silence, not stored',
  'expiry',
  'outage',
] as const;
export type Fault = (typeof FAULTS)[number];

export const customer = (number: number): Customer => ({
  code: `K-${String(number).padStart(4, '0')}`,
  name: `Firma ${number} & Söhne`,
  limit: `${1000 + number}.5`,
  since: `2027-03-${String((number % 28) + 1).padStart(2, '0')}`,
});

export const csvOf = (rows: Customer[]) =>
  ['code,name,limit,since', ...rows.map((row) => Object.values(row).join(','))].join('\n');

export const CHECKS = {
  'one list': "{ url: /list, find: { Code: '{{code}}' } KEYS }",
  'a search': "{ url: '/list?q={{code}}', find: { Code: '{{code}}' } KEYS }",
  'a search form': `{ url: /search, steps: [{ fill: { Suche: '{{code}}' } }, { click: Suchen }], find: { Code: '{{code}}' } KEYS }`,
  'the opened record': "{ url: /names, find: { Code: '{{code}}' }, open: true KEYS }",
  "the record's page": "{ url: '/record?code={{code}}' KEYS }",
};

export function serveCustomers(site: Site, { pageSize = 1_000, lateMs = 300, outageMs = 300 } = {}) {
  const state = {
    records: [] as Customer[],
    /** Every save that reached the site, with what was done to it. */
    saves: [] as { code: string; fault?: Fault; isStored: boolean }[],
    faultOf: (() => undefined) as (row: Customer, attempt: number) => Fault | undefined,
    /** Whether the lists show a record. */
    lists: (() => true) as (row: Customer) => boolean,
    onSave: () => {},
    cacheControl: 'no-cache',
    session: 1,
    downUntil: 0,
  };
  const page = (body: string) => `<!doctype html><html lang="de"><title>Kunden</title>${body}`;
  const answer = (response: http.ServerResponse, status: number, body = '', headers = {}) =>
    void response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(page(body));
  const route = (path: string, handler: Handler) =>
    site.route(path, (request, response) => {
      if (Date.now() < state.downUntil) return answer(response, 503, 'Wartung');
      const isSignedIn = request.headers.cookie?.split('; ').includes(`session=${state.session}`);
      return isSignedIn ? handler(request, response) : answer(response, 303, '', { location: '/login' });
    });
  const shown = ({ code, name, limit, since }: Customer) => ({
    Code: code,
    Name: name,
    Limit: limit && Number(limit).toLocaleString('de', { style: 'currency', currency: 'EUR' }),
    Seit: new Date(since).toLocaleDateString('de', { dateStyle: 'long', timeZone: 'UTC' }),
  });
  const list = (columns: string[], q = '', number = 1) => {
    const all = state.records.filter((row) => row.code.includes(q) && state.lists(row)).toReversed();
    if (all.length === 0) return page('<p>Keine Einträge gefunden.');
    const cell = (row: Customer, column: string) =>
      column === 'Code' ? `<a href="/record?code=${row.code}">${row.code}</a>` : escapeHtml(shown(row)[column]);
    const rows = all
      .slice((number - 1) * pageSize, number * pageSize)
      .map((row) => `<tr><td><a href="/delete">Löschen</a>${columns.map((one) => `<td>${cell(row, one)}`).join('')}`);
    const next = all.length > number * pageSize ? `<a href="?q=${q}&p=${number + 1}" rel="next">Weiter</a>` : '';
    const headers = columns.map((column) => `<th><a href="?o=${column}">${column}</a>`).join('');
    return page(`<table><thead><tr><th>${headers}<tbody>${rows.join('')}</table><p>${all.length} Einträge ${next}`);
  };
  const COLUMNS = ['Code', 'Name', 'Limit', 'Seit'];

  site.route('/login', ({ method }, response) =>
    method === 'POST'
      ? answer(response, 303, '', { location: '/new', 'set-cookie': `session=${state.session}` })
      : page('<form method="post"><label>Benutzer <input name="user"></label><button>Anmelden</button></form>'),
  );
  route('/list', ({ query }, response) => {
    response.setHeader('cache-control', state.cacheControl);
    return list(COLUMNS, query.q, Number(query.p ?? 1));
  });
  route('/names', ({ query }) => list(['Code', 'Name'], query.q, Number(query.p ?? 1)));
  route('/search', ({ method, fields }) =>
    method === 'POST'
      ? list(COLUMNS, String(fields.q))
      : page('<form method="post"><label>Suche <input name="q"></label><button>Suchen</button></form>'),
  );
  route('/record', ({ query }, response) => {
    const row = state.records.find(({ code }) => code === query.code);
    const terms = Object.entries(row ? shown(row) : {}).map(([name, text]) => `<dt>${name}<dd>${escapeHtml(text)}`);
    answer(response, row ? 200 : 404, `<dl>${terms.join('')}</dl>`);
  });
  route('/new', () =>
    page(`<form method="post" action="/save"><label>Code <input name="code"></label>
      <label>Name <input name="name"></label><label>Limit <input name="limit" type="number" step="any"></label>
      <label>Seit <input name="since" type="date"></label><button>Speichern</button></form>`),
  );
  route('/save', ({ fields }, response) => {
    const row = fields as unknown as Customer;
    const fault = state.faultOf(row, state.saves.filter(({ code }) => code === row.code).length);
    const save = { code: row.code, fault, isStored: false };
    const store = (stored = row) => void ((save.isStored = true), state.records.push({ ...stored }));
    state.saves.push(save);
    state.onSave();
    switch (fault) {
      case 'refused':
        return answer(response, 422, '<p role="alert">Nicht erlaubt</p>');
      case 'error, stored':
      case 'error, not stored':
        if (fault === 'error, stored') store();
        return answer(response, 500, 'Fehler');
      case 'silence, stored':
        return void setTimeout(store, lateMs);
      case 'silence, not stored':
        return;
      case 'expiry':
        state.session++;
        return answer(response, 303, '', { location: '/login' });
      case 'outage':
        state.downUntil = Date.now() + outageMs;
        return answer(response, 503, 'Wartung');
      case 'late':
        setTimeout(store, lateMs);
        break;
      case 'wrong record':
        Object.assign(state.records.at(-1) ?? {}, { name: row.name, limit: row.limit });
        break;
      case 'partial':
        store({ ...row, limit: '' });
        break;
      case 'doubled':
        store();
        store();
        break;
      case undefined:
        store();
    }
    return page('<p>Gespeichert');
  });

  /** `keys`: more keys of the check. */
  const flowWith = (check: string, keys = 'late_ms: 1000', top = 'key: code\ntimeout_ms: 3000') => `version: 1
url: ${site.url('/new')}
${top}
signed_out: { url_contains: /login }
setup: [{ navigate: /login }, { fill: { Benutzer: clerk } }, { click: Anmelden }]
steps:
  - fill: { Code: '{{code}}', Name: '{{name}}', Limit: '{{limit}}', Seit: '{{since}}' }
  - { click: Speichern, commit: true }
  - { expect: { text: Gespeichert }, rejected: { text: Nicht erlaubt }, timeout_ms: 500 }
${check && `check: ${check.replace(' KEYS', keys && `, ${keys}`)}`}`;
  return Object.assign(state, { flowWith });
}
