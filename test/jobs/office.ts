import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, vi } from 'vitest';
import { escapeHtml } from '../../src/contract/text.js';
import { newUser, send } from '../support/cli.js';

export const soon = <T>(look: () => T | Promise<T>) => vi.waitUntil(look, { timeout: 50_000, interval: 100 });

const FORM = `<form method=post action=/add><label>Name <input name=name></label>
<label>Limit <input name=limit></label><button>Save</button></form>`;

/** A list of customers. It rejects a limit over 5000, stores 13 as 31, and has a webhook. */
export async function startSite() {
  const site = {
    url: '',
    records: [] as Record<string, string>[],
    notices: [] as any[],
    passwords: [] as string[],
    /** Awaited after a record is stored, before the answer. */
    onSave: (async () => {}) as (record: Record<string, string>) => Promise<unknown>,
    names: () => site.records.map(({ name }) => name),
  };
  const server = http.createServer(async (request, response) => {
    const body = await text(request);
    const fields = Object.fromEntries(new URLSearchParams(body));
    const show = (html: string) => response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(html);
    const cells = ({ name, limit }) => `<tr><td>${escapeHtml(name)}<td>${escapeHtml(limit)}`;
    switch (`${request.method} ${request.url}`) {
      case 'POST /hook':
        site.notices.push(JSON.parse(body));
        return response.end();
      case 'GET /login':
        return show(
          '<form method=post><label>Password <input type=password name=word></label><button>Enter</button></form>',
        );
      case 'POST /login':
        site.passwords.push(fields.word);
        return show('Welcome');
      case 'GET /list':
        return show(`<table><tr><th>Name<th>Limit${site.records.map(cells as any).join('')}</table>`);
      case 'POST /add':
        if (Number(fields.limit) > 5000) return show(`<p role=alert>Limit too high</p>${FORM}`);
        site.records.push({ ...fields, limit: fields.limit === '13' ? '31' : fields.limit });
        await site.onSave(fields);
        return show('<p role=status>Customer saved</p>');
      default:
        return show(FORM);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  site.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => void server.close().closeAllConnections());
  return site;
}

export const flowOn = (url: string, { before = '', after = '' } = {}) => `version: 1
url: ${url}/new
steps:
${before}  - fill: { Name: '{{name}}', Limit: '{{limit}}' }
  - { click: Save, commit: true }
  - expect: { text: Customer saved }
    rejected: { text: too high }
${after}`;

export const CHECK = "check: { url: /list, find: { Name: '{{name}}' }, late_ms: 500 }\n";

/** A user with their site, who has the app's routes as its page does. */
export async function office() {
  const [user, site] = [newUser(), await startSite()];
  const job = async (...args: string[]) => {
    const { code, out, err } = await user.run(['job', ...args]);
    expect(code, out + err).toBe(0);
    return out;
  };
  const openApp = async () => {
    const { url } = await user.json(['app']);
    const attempt = async (name: string, args: object = {}) => (await send(`${url}api/${name}`, args)).body;
    const call = async (name: string, args: object = {}) => {
      const answer = await attempt(name, args);
      if (answer.problem && !('file' in answer)) throw new Error(`${name}: ${answer.problem.detail}`);
      return answer;
    };
    const upload = (name: string, content: string | Buffer) =>
      call(`upload?name=${encodeURIComponent(name)}`, Buffer.from(content));
    const ended = (id: string) =>
      soon(async () => {
        const detail = await call('job.get', { job: id });
        return !detail.running && detail;
      });
    const inbox = async () => (await call('inbox.list')).items;
    return { url, call, attempt, upload, ended, inbox };
  };
  return { user, site, job, openApp };
}
