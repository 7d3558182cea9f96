// Files that the page has sent, until a call takes them.
import { randomUUID } from 'node:crypto';
import { createWriteStream, mkdirSync, readdirSync, rmSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { safeName } from '../browser/files/save.js';
import { JobError } from '../jobs/problem.js';
import { appFolder } from '../session/settings.js';

const MOST_MEGABYTES = 32;
const KEPT = 8;

/** A request's body. The excess is read before this throws, as a browser shows no answer until it has sent everything. */
export async function* upTo(
  mostBytes: number,
  request: IncomingMessage,
  refusal: string,
  hint?: string,
): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= mostBytes) yield chunk;
  }
  if (bytes > mostBytes) throw new JobError('file_too_large', refusal, hint);
}

export class Uploads {
  private readonly folder = path.join(appFolder(), 'uploads');
  private readonly ids: string[] = [];

  constructor() {
    this.clear();
  }

  async receive(request: IncomingMessage, name: string): Promise<string> {
    const id = randomUUID();
    const folder = path.join(this.folder, id);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const refusal = `The file is over ${MOST_MEGABYTES} MB.`;
    const body = upTo(MOST_MEGABYTES * 2 ** 20, request, refusal, 'Split it into several files.');
    try {
      await pipeline(body, createWriteStream(path.join(folder, safeName(path.basename(name) || 'rows.csv'))));
    } catch (error) {
      this.remove(id);
      throw error;
    }
    this.ids.push(id);
    for (const old of this.ids.splice(0, this.ids.length - KEPT)) this.remove(old);
    return id;
  }

  fileOf(id: string): string {
    const [name] = this.ids.includes(id) ? readdirSync(path.join(this.folder, id)) : [];
    if (!name) throw new JobError('file_missing', 'That file is no longer here.', 'Give it again.');
    return path.join(this.folder, id, name);
  }

  clear(): void {
    this.remove('');
  }

  private remove(id: string): void {
    rmSync(path.join(this.folder, id), { recursive: true, force: true });
  }
}
