// Answers the requests under the app's link. src/watch/server.ts has checked that link, the Host and the Origin.
import { createReadStream, statSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { safeName } from '../browser/files/save.js';
import { ignore } from '../contract/debug.js';
import { SidehandError } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import { JobError, problemOf } from '../jobs/problem.js';
import { exported } from '../jobs/share.js';
import type { Host } from '../session/host.js';
import { partsBelow, realPath } from '../session/real-path.js';
import type { AppApi } from '../watch/state.js';
import type { Problem, Refusal } from './api.js';
import { callsOf, type Parts } from './calls.js';
import { upTo } from './uploads.js';

const noSuchRoute = (): JobError => new JobError('file_missing', 'There is no such page or file.');

async function jsonIn(request: IncomingMessage): Promise<unknown> {
  const body = await text(upTo(LIMITS.httpBodyBytes, request, 'The request is too large.'));
  return JSON.parse(body || '{}');
}

/** A site's file, or a report with a site's words in it, must never run as a page under the app's link. */
function asAttachment(name: string): Record<string, string> {
  const encoded = encodeURIComponent(name.toWellFormed()).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return {
    'content-type': 'application/octet-stream',
    'content-disposition': `attachment; filename*=UTF-8''${encoded}`,
  };
}

function statusOf(error: unknown, { code }: Problem): number {
  if (code === 'no_such_job' || code === 'file_missing') return 404;
  return [SidehandError, z.ZodError, SyntaxError, URIError].some((kind) => error instanceof kind) ? 400 : 500;
}

export class Routes implements AppApi {
  private readonly calls: Map<string, (args: never) => unknown>;

  constructor(private readonly parts: Parts) {
    this.calls = new Map(Object.entries(callsOf(parts)));
  }

  hostOf(id: string): Host | undefined {
    return this.parts.jobs.all.find(({ job }) => job.id === id)?.current?.host;
  }

  serve(request: IncomingMessage, response: ServerResponse, route: string): void {
    const reply = (status: number, body: unknown): void =>
      void response
        .writeHead(status, { 'content-type': 'application/json; charset=utf-8' })
        .end(JSON.stringify(body ?? {}));
    const work =
      request.method === 'POST'
        ? this.post(request, route).then((result) => reply(200, result))
        : this.get(request, response, route);
    work.catch((error: unknown) => {
      if (response.headersSent) return void response.destroy();
      const problem = problemOf(error instanceof z.ZodError ? new Error(z.prettifyError(error)) : error);
      reply(statusOf(error, problem), { problem } satisfies Refusal);
    });
  }

  private async post(request: IncomingMessage, route: string): Promise<unknown> {
    if (route === 'upload') {
      const name = new URL(request.url ?? '', 'http://localhost').searchParams.get('name') ?? '';
      return { upload: await this.parts.uploads.receive(request, name) };
    }
    const call = this.calls.get(route);
    if (!call) throw noSuchRoute();
    // Each call parses its own argument.
    return call((await jsonIn(request)) as never);
  }

  private async get({ method }: IncomingMessage, response: ServerResponse, route: string): Promise<void> {
    const [kind, id = '', ...rest] = route.split('/').map(decodeURIComponent);
    if (method !== 'GET' || (kind !== 'files' && kind !== 'export')) throw noSuchRoute();
    const { job } = this.parts.jobs.find(id);
    if (kind === 'export') {
      const body = exported(job);
      return void response.writeHead(200, asAttachment(safeName(`${job.saved.name}.sidehand.json`))).end(body);
    }
    const { root, out, runs, pictures } = job.paths;
    const file = rest.join().includes('\0') ? root : realPath(path.join(root, ...rest));
    const folder = [out, runs, pictures].find((one) => partsBelow(realPath(one), file));
    if (!folder || !statSync(file, { throwIfNoEntry: false })?.isFile()) throw noSuchRoute();
    response.writeHead(200, folder === pictures ? { 'content-type': 'image/png' } : asAttachment(path.basename(file)));
    await pipeline(createReadStream(file), response).catch(ignore('sending a file'));
  }
}
