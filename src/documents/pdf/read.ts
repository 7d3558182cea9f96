// The lines of a PDF's pages. The library is loaded at the first file, and kept while more come.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Mutex } from 'async-mutex';
import { invalidArguments, messageOf, SidehandError } from '../../contract/errors.js';
import { packageFile } from '../../contract/package.js';
import type { Extraction } from './extract.js';
import type { Line } from './layout.js';

const MOST_PAGES = 500;
const IDLE_MS = 10_000;
const HEAP_MB = 1024;

class Extractor {
  private readonly turns = new Mutex();
  private worker: Worker | undefined;
  private idle: NodeJS.Timeout | undefined;

  extract(bytes: Uint8Array, signal: AbortSignal): Promise<Extraction> {
    return this.turns.runExclusive(async () => {
      signal.throwIfAborted();
      clearTimeout(this.idle);
      // Its standard output is kept from ours, which may be an MCP connection.
      const options = {
        workerData: { mostPages: MOST_PAGES },
        stdout: true,
        execArgv: [],
        resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
      };
      const worker = (this.worker ??= new Worker(packageFile('dist/documents/pdf/extract.js'), options));
      worker.postMessage(new Uint8Array(bytes));
      try {
        return ((await once(worker, 'message', { signal })) as [Extraction])[0];
      } catch (error) {
        this.end();
        signal.throwIfAborted();
        return { fault: 'damaged', detail: messageOf(error) };
      } finally {
        worker.unref();
        this.idle = setTimeout(() => this.end(), IDLE_MS).unref();
      }
    });
  }

  private end(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}

const extractor = new Extractor();

/** Throws for a file that has no text to read, with the cause. */
export async function readPdf(bytes: Uint8Array, signal: AbortSignal): Promise<Line[][]> {
  const result = await extractor.extract(bytes, signal);
  if ('pages' in result) {
    if (result.pages.some((lines) => lines.length > 0)) return result.pages;
    throw invalidArguments('It has no text, so it is probably a scan.', 'Run it through text recognition (OCR) first.');
  }
  switch (result.fault) {
    case 'encrypted':
      throw invalidArguments('It is encrypted with a password.', 'Save a copy without one.');
    case 'long':
      throw new SidehandError('limit_exceeded', `It has ${result.detail} pages.`, `At most ${MOST_PAGES} are read.`);
    case 'damaged':
      throw invalidArguments(
        `It is damaged, or not a PDF (${result.detail.replace(/\.$/, '')}).`,
        'Get the file again.',
      );
  }
}
