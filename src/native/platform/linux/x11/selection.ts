// X stores no clipboard: the selection's owner keeps the content, and converts it to one target at each request.
// See the ICCCM, section 2: https://tronche.com/gui/x/icccm/sec-2.html
import { fileURLToPath, pathToFileURL } from 'node:url';
import { ignore } from '../../../../contract/debug.js';
import type { ClipboardContent } from '../../../../contract/clipboard.js';
import type { Deadline } from '../../../../contract/deadline.js';
import { SidehandError } from '../../../../contract/errors.js';
import { APP_PATIENCE_MS } from '../frozen.js';
import type { XConnection } from './connection.js';
import { x11, type XEvent } from './protocol.js';

const TEXT_TARGETS = ['UTF8_STRING', 'text/plain;charset=utf-8', 'text/plain', 'STRING'];
const TRANSFER = '_SIDEHAND_TRANSFER';
const NEW_VALUE = 0;
const DELETED = 1;
/** Larger content goes in pieces, as one request holds at most 256 KB. */
const PIECE_BYTES = 200_000;

function toTargets({ text, html, png, files }: ClipboardContent): Map<string, Buffer> {
  const targets = new Map<string, Buffer>();
  if (png) targets.set('image/png', Buffer.from(png));
  if (html !== undefined) targets.set('text/html', Buffer.from(html));
  if (files) {
    const urls = files.map((file) => pathToFileURL(file).href);
    targets.set('text/uri-list', Buffer.from(urls.map((url) => `${url}\r\n`).join('')));
    targets.set('x-special/gnome-copied-files', Buffer.from(['copy', ...urls].join('\n')));
  }
  if (text !== undefined) {
    for (const name of TEXT_TARGETS) targets.set(name, Buffer.from(text, name === 'STRING' ? 'latin1' : 'utf8'));
  }
  return targets;
}

/** Becomes the clipboard's owner, and answers requests for it. `onLost` is called when someone else copies. */
export async function ownClipboard(x: XConnection, content: ClipboardContent, onLost: () => void): Promise<void> {
  const [owner, clipboard, list, incremental, atomType] = await Promise.all([
    x.createWindow(),
    x.atom('CLIPBOARD'),
    x.atom('TARGETS'),
    x.atom('INCR'),
    x.atom('ATOM'),
  ]);
  const forms = new Map<number, Buffer>();
  for (const [name, data] of toTargets(content)) forms.set(await x.atom(name), data);

  async function answer({ requestor, target, time, property: asked }: XEvent): Promise<void> {
    const property = asked || target;
    const data = forms.get(target);
    const put = (type: number, value: Buffer | number[]): Promise<void> =>
      x.request('ChangeProperty', 0, requestor, property, type, Array.isArray(value) ? 32 : 8, value);
    const notify = (given: number): Promise<void> => {
      const event = { name: 'SelectionNotify', time, requestor, selection: clipboard, target, property: given };
      return x.request('SendEvent', requestor, 0, 0, event);
    };
    if (target === list) return put(atomType, [list, ...forms.keys()]).then(() => notify(property));
    if (!data) return notify(0);
    if (data.length <= PIECE_BYTES) return put(target, data).then(() => notify(property));

    await x.request('ChangeWindowAttributes', requestor, { eventMask: x11.eventMask.PropertyChange });
    await put(incremental, [data.length]);
    const taken = (event: XEvent): boolean =>
      event.name === 'PropertyNotify' && event.wid === requestor && event.atom === property && event.state === DELETED;
    let wanted = await x.eventAfter(() => notify(property), taken, APP_PATIENCE_MS);
    for (let at = 0; wanted && at < data.length; at += PIECE_BYTES) {
      wanted = await x.eventAfter(() => put(target, data.subarray(at, at + PIECE_BYTES)), taken, APP_PATIENCE_MS);
    }
    await put(target, Buffer.alloc(0));
  }

  x.listen((event) => {
    // A requestor may close before it has its answer.
    if (event.name === 'SelectionRequest') answer(event).catch(ignore('answering a paste'));
    if (event.name === 'SelectionClear') onLost();
  });
  await x.request('SetSelectionOwner', owner, clipboard, 0);
}

/** One form of the clipboard's content; undefined where its owner declines. */
async function fetchTarget(x: XConnection, id: number, name: string, deadline: Deadline): Promise<Buffer | undefined> {
  const [clipboard, target, property] = await Promise.all([x.atom('CLIPBOARD'), x.atom(name), x.atom(TRANSFER)]);
  const after = async (cause: () => unknown, matches: (event: XEvent) => boolean): Promise<XEvent> => {
    const event = await x.eventAfter(cause, matches, APP_PATIENCE_MS, deadline.signal);
    if (event) return event;
    const hint = 'Try again when it has woken, or copy something else.';
    throw new SidehandError('operation_timeout', 'The app that holds the clipboard is not responding.', hint);
  };
  const notice = await after(
    () => x.request('ConvertSelection', id, clipboard, target, property, 0),
    (event) => event.name === 'SelectionNotify' && event.requestor === id,
  );
  if (!notice.property) return undefined;
  const first = await x.property(id, TRANSFER);
  if (first.type !== (await x.atom('INCR'))) return first.data;

  const pieces: Buffer[] = [];
  do {
    await after(
      () => x.request('DeleteProperty', id, property),
      (event) => event.name === 'PropertyNotify' && event.wid === id && event.state === NEW_VALUE,
    );
    pieces.push((await x.property(id, TRANSFER)).data);
  } while (pieces.at(-1)!.length > 0);
  await x.request('DeleteProperty', id, property);
  return Buffer.concat(pieces);
}

export async function readClipboard(x: XConnection, deadline: Deadline): Promise<ClipboardContent> {
  const id = await x.createWindow();
  try {
    const list = (await fetchTarget(x, id, 'TARGETS', deadline)) ?? Buffer.alloc(0);
    const offered = Array.from({ length: list.length >> 2 }, (_, index) => list.readUInt32LE(index * 4));
    const fetch = async (name: string): Promise<Buffer | undefined> =>
      offered.includes(await x.atom(name)) ? fetchTarget(x, id, name, deadline) : undefined;
    let text: string | undefined;
    for (const name of TEXT_TARGETS) text ??= (await fetch(name))?.toString(name === 'STRING' ? 'latin1' : 'utf8');
    const urls = (await fetch('text/uri-list'))?.toString().match(/^file:\/\/(localhost)?\/.*/gm);
    return {
      text,
      html: (await fetch('text/html'))?.toString(),
      png: await fetch('image/png'),
      files: urls?.map((url) => fileURLToPath(url)),
    };
  } finally {
    x.post('DestroyWindow', id);
  }
}
