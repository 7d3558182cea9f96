import { fastify, type FastifyReply, type FastifyRequest } from 'fastify';
import type { Html } from '../recordings/html.js';
import { Ledger } from './claims.js';
import { claimPage, homePage, notFoundPage, searchPage } from './pages.js';

export interface DemoSite {
  url: string;
  ledger: Ledger;
  close(): Promise<void>;
}

function show(reply: FastifyReply, page: Html): FastifyReply {
  return reply.type('text/html; charset=utf-8').send(page.source);
}

function textOf(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === 'string' ? value : '';
}

/** A small expenses application on loopback, which keeps everything in memory. */
export async function startDemoSite(): Promise<DemoSite> {
  const ledger = new Ledger();
  const app = fastify({ forceCloseConnections: true, bodyLimit: 20 * 1024 * 1024 });
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (request: FastifyRequest, body: Buffer) => {
    const headers = { 'content-type': request.headers['content-type'] ?? '' };
    return new Response(new Uint8Array(body), { headers }).formData();
  });
  app.setNotFoundHandler((_, reply) => show(reply.code(404), notFoundPage()));

  app.get('/', (_, reply) => show(reply, homePage(ledger.claims)));

  app.post<{ Body: FormData }>('/claims', async ({ body }, reply) => {
    const file = body.get('receipt');
    const attached = file && typeof file !== 'string' && file.name;
    const { reference } = ledger.add({
      description: textOf(body, 'description'),
      category: textOf(body, 'category'),
      date: textOf(body, 'date'),
      amount: textOf(body, 'amount'),
      billable: body.has('billable'),
      receipt: attached ? { name: file.name, bytes: Buffer.from(await file.arrayBuffer()) } : undefined,
    });
    return reply.redirect(`/claims/${reference}`, 303);
  });

  app.get<{ Params: { reference: string } }>('/claims/:reference', ({ params }, reply) => {
    const claim = ledger.find(params.reference);
    return claim ? show(reply, claimPage(claim, ledger.claims)) : reply.callNotFound();
  });

  app.get<{ Params: { reference: string } }>('/claims/:reference/receipt', ({ params }, reply) => {
    const receipt = ledger.find(params.reference)?.receipt;
    if (!receipt) return reply.callNotFound();
    const name = encodeURIComponent(receipt.name);
    return reply.header('content-disposition', `attachment; filename*=UTF-8''${name}`).send(receipt.bytes);
  });

  app.get<{ Querystring: { q?: string } }>('/search', ({ query }, reply) => {
    const words = String(query.q ?? '');
    ledger.searches.push(words);
    const matches = ledger.claims.filter(({ reference, description }) =>
      `${reference} ${description}`.toLowerCase().includes(words.toLowerCase()),
    );
    return show(reply, searchPage(words, matches));
  });

  app.post<{ Body: FormData }>('/notifications', ({ body }, reply) => {
    ledger.notifications = textOf(body, 'answer');
    return reply.code(204).send();
  });

  return { url: await app.listen({ host: '127.0.0.1', port: 0 }), ledger, close: () => app.close() };
}
