import { EventEmitter, setMaxListeners } from 'node:events';
import { ignore } from '../../../../contract/debug.js';
import { abortable, within } from '../../../../contract/deadline.js';
import { messageOf, unsupported } from '../../../../contract/errors.js';
import { APP_PATIENCE_MS } from '../frozen.js';
import { x11, type Callback, type Display, type Extensions, type Requests, type XEvent } from './protocol.js';

const WHOLE_PROPERTY = 0x1fffffff;
const { StructureNotify, SubstructureNotify, SubstructureRedirect, PropertyChange } = x11.eventMask;

/** How to reach a display: the environment of its programs, and its cookie if XAUTHORITY is not this process's. */
export interface DisplayAccess {
  env: NodeJS.ProcessEnv;
  cookie?: Buffer;
}

function displayName({ DISPLAY, WAYLAND_DISPLAY }: NodeJS.ProcessEnv): string {
  if (DISPLAY) return DISPLAY;
  throw WAYLAND_DISPLAY
    ? unsupported(
        'This is a Wayland session without XWayland, and native tools need X11.',
        'Enable XWayland or log in to an X11 session. The page tools work as they are.',
      )
    : unsupported(
        'There is no display: DISPLAY is not set.',
        'Run Sidehand in a desktop session, or call start_session with desktop:"private". The page tools need no display.',
      );
}

/** One connection to the X server, with promises for its requests. Closing it undoes its grabs and redirections. */
export class XConnection {
  readonly root: number;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly atoms = new Map<string, Promise<number>>();
  private readonly pending = new Set<(error: Error) => void>();
  private readonly life = new AbortController();

  private constructor(
    readonly display: Display,
    readonly access: DisplayAccess,
  ) {
    const { client } = display;
    setMaxListeners(0, this.life.signal);
    this.root = display.screen[Number(client.screenNum)]!.root;
    // The package shares one table of atoms between all its clients, though each server numbers its own.
    client.atoms = {};
    client.on('event', (event: XEvent) => this.events.emit('event', event));
    client.stream.on('close', () => this.close());
  }

  static async open(access: DisplayAccess = { env: process.env }): Promise<XConnection> {
    const name = displayName(access.env);
    const auth = access.cookie && { auth: { name: 'MIT-MAGIC-COOKIE-1', data: access.cookie.toString('latin1') } };
    const connecting = new Promise<Display>((resolve, reject) => {
      // The error listener stays, because a request to a window that has closed emits an error, which would end the process.
      x11
        .createClient({ display: name, shm: false, ...auth }, (error, display) =>
          error ? reject(error) : resolve(display),
        )
        .on('error', reject);
    });
    try {
      const display = await within(APP_PATIENCE_MS, connecting);
      if (!display) throw new Error('it does not respond');
      return new XConnection(display, access);
    } catch (error) {
      throw unsupported(`Cannot open display ${name}: ${messageOf(error)}.`, 'Check DISPLAY and XAUTHORITY.');
    }
  }

  get closed(): AbortSignal {
    return this.life.signal;
  }

  close(): void {
    this.life.abort(unsupported('The connection to the X server was lost.', 'Check that the display still runs.'));
    for (const reject of this.pending) reject(this.closed.reason as Error);
    this.display.client.stream.destroy();
  }

  /** Settles when the server has dealt with the request. */
  request<Name extends keyof Requests>(
    name: Name,
    ...args: Parameters<Requests[Name]>
  ): Promise<ReturnType<Requests[Name]>> {
    const client = this.display.client as unknown as Record<Name, (...args: unknown[]) => void>;
    return this.reply((done) => client[name](...args, done));
  }

  /** A request whose failure means only that its window has gone. */
  post<Name extends keyof Requests>(name: Name, ...args: Parameters<Requests[Name]>): void {
    this.request(name, ...args).catch(ignore('sending a request to a window'));
  }

  reply<T>(send: (done: Callback<T>) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      this.closed.throwIfAborted();
      this.pending.add(reject);
      send((error, value) => {
        this.pending.delete(reject);
        if (error) reject(error);
        else resolve(value);
        return true;
      });
    });
  }

  async sync(): Promise<void> {
    await this.request('GetInputFocus');
  }

  /** The server's time. X gives it only in events, so this changes a property to cause one. */
  async now(): Promise<number> {
    const id = await this.createWindow();
    const event = await this.eventAfter(
      () => this.setNumbers(id, '_SIDEHAND_CLOCK', 'CARDINAL', [0]),
      ({ name, wid }) => name === 'PropertyNotify' && wid === id,
      APP_PATIENCE_MS,
    );
    this.post('DestroyWindow', id);
    return event?.time ?? 0;
  }

  async extension<Name extends keyof Extensions>(name: Name): Promise<Extensions[Name]> {
    try {
      return await this.reply((done) => this.display.client.require(name, done));
    } catch {
      throw unsupported(`The X server lacks the ${name.toUpperCase()} extension.`, 'Start the server with it.');
    }
  }

  isOwn(id: number): boolean {
    return (id & ~this.display.resource_mask) === this.display.resource_base;
  }

  newId(): number {
    return this.display.client.AllocID();
  }

  /** An unseen window, to hold properties and selections. */
  async createWindow(eventMask = PropertyChange): Promise<number> {
    const id = this.newId();
    await this.request('CreateWindow', id, this.root, 0, 0, 1, 1, 0, 0, 0, 0, { eventMask });
    return id;
  }

  atom(name: string): Promise<number> {
    if (!this.atoms.has(name)) this.atoms.set(name, this.request('InternAtom', false, name));
    return this.atoms.get(name)!;
  }

  /** Empty where the property is not set. */
  async property(id: number, name: string, remove = false): Promise<{ type: number; data: Buffer }> {
    return this.request('GetProperty', remove ? 1 : 0, id, await this.atom(name), 0, 0, WHOLE_PROPERTY);
  }

  async numbers(id: number, name: string): Promise<number[]> {
    const { data } = await this.property(id, name);
    return Array.from({ length: data.length >> 2 }, (_, index) => data.readUInt32LE(index * 4));
  }

  async setNumbers(id: number, name: string, type: string, values: number[]): Promise<void> {
    await this.request('ChangeProperty', 0, id, await this.atom(name), await this.atom(type), 32, values);
  }

  /** An EWMH request about a window. */
  async askManager(id: number, type: string, data: number[]): Promise<void> {
    const message = { name: 'ClientMessage', format: 32, wid: id, message_type: await this.atom(type), data };
    await this.request('SendEvent', this.root, 0, SubstructureRedirect | SubstructureNotify, message);
  }

  /** Asks for the events of new windows, of the active one, and of what apps tell the window manager. */
  watchRoot(): Promise<void> {
    // Qt answers a ping to those who listen for StructureNotify, and GTK to those who listen for SubstructureNotify.
    const eventMask = StructureNotify | SubstructureNotify | PropertyChange;
    return this.request('ChangeWindowAttributes', this.root, { eventMask });
  }

  /** Returns the function that stops listening. */
  listen(listener: (event: XEvent) => void): () => void {
    this.events.on('event', listener);
    return () => this.events.off('event', listener);
  }

  /** Does `cause`, and returns the first matching event from then on, or undefined after `ms`. */
  async eventAfter(
    cause: () => unknown,
    matches: (event: XEvent) => boolean,
    ms: number,
    signal = this.closed,
  ): Promise<XEvent | undefined> {
    let settle!: (event?: XEvent) => void;
    const seen = new Promise<XEvent | undefined>((resolve) => (settle = resolve));
    const stop = this.listen((event) => matches(event) && settle(event));
    try {
      await cause();
      return await within(ms, abortable(seen, signal));
    } finally {
      stop();
      settle();
    }
  }
}
