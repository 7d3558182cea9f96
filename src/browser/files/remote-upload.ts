// A remote browser cannot open our files, so they are rebuilt in its memory and handed over by the page's own events.
import { createReadStream } from 'node:fs';
import type { Target } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { mimeTypeOf } from './mime.js';
import { callFunction } from '../protocol/runtime.js';

const CHUNK_BYTES = 2 ** 19;

const START = 'function () { return { element: this, transfer: new DataTransfer(), parts: [] } }';
const ADD_PART = `function (base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  this.parts.push(new Blob([bytes]));
}`;
const END_FILE = 'function (name, type) { this.transfer.items.add(new File(this.parts.splice(0), name, { type })) }';
const CHOOSE = `function () {
  this.element.files = this.transfer.files;
  for (const type of ['input', 'change']) this.element.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}`;
const DRAG = `function (type) {
  const { left, top, width, height } = this.element.getBoundingClientRect();
  const [clientX, clientY] = [left + width / 2, top + height / 2];
  const hit = this.element.getRootNode().elementFromPoint(clientX, clientY);
  const init = { dataTransfer: this.transfer, clientX, clientY, bubbles: true, cancelable: true, composed: true };
  (this.element.contains(hit) ? hit : this.element).dispatchEvent(new DragEvent(type, init));
}`;
const DOM_EVENTS = { dragEnter: 'dragenter', dragOver: 'dragover', dragCancel: 'dragleave', drop: 'drop' };

export type DragStep = keyof typeof DOM_EVENTS;

interface SentFiles {
  /** Puts them in the element, which is a file input. */
  choose(): Promise<unknown>;
  drag(step: DragStep): Promise<unknown>;
}

type Carried = { path: string; name: string }[];

async function call(
  visit: Visit,
  world: World,
  objectId: string | undefined,
  code: string,
  ...values: string[]
): Promise<string | undefined> {
  const request = { objectId, functionDeclaration: code, arguments: values.map((value) => ({ value })) };
  return (await visit.wait(callFunction(world, request))).objectId;
}

/** Adds files to the `transfer` of an object in the page, by way of its `parts`. */
export function carryFiles(visit: Visit, world: World, holder: string | undefined, files: Carried): Promise<void> {
  return visit.waitFor('the files to reach the browser', async () => {
    for (const file of files) {
      const parts = createReadStream(file.path, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>;
      for await (const part of parts) await call(visit, world, holder, ADD_PART, part.toString('base64'));
      await call(visit, world, holder, END_FILE, file.name, await mimeTypeOf(file.name));
    }
  });
}

/** Carries files to the element's document. The page sees nothing of them yet. */
export async function sendFiles(visit: Visit, { world, id }: Target, files: Carried): Promise<SentFiles> {
  const holder = await call(visit, world, await visit.wait(world.handleOf(id)), START);
  await carryFiles(visit, world, holder, files);
  return {
    choose: () => call(visit, world, holder, CHOOSE),
    drag: (step) => call(visit, world, holder, DRAG, DOM_EVENTS[step]),
  };
}
