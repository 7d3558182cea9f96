import type { WebSocket } from 'ws';
import { ignore } from '../contract/debug.js';
import type { Host } from '../session/host.js';
import type { PersonInput } from '../session/live-view.js';
import type { Session } from '../session/session.js';
import { sessionsOf } from '../session/sessions.js';
import { Feed } from './feed.js';
import { pageMessageSchema, type PageMessage, type ServerMessage } from './messages.js';
import { mayShow, stateFor, type Access } from './state.js';
import { viewsOf } from './tab-view.js';

/** A busy runtime changes far more often than a person can read. */
const BATCH_MS = 50;
/** Titles, dialogs and new tabs are not announced as changes, so they are looked for. */
const REFRESH_MS = 500;

function parse(data: Buffer): PageMessage | undefined {
  try {
    return pageMessageSchema.parse(JSON.parse(data.toString()));
  } catch (error) {
    return ignore('reading a message of the live view')(error);
  }
}

/** Moving the pointer over a picture, or letting a key go, changes nothing by itself. */
function isDeliberate(input: PersonInput): boolean {
  return !('phase' in input) || input.phase === 'down';
}

/** One open live view. Every message is checked against what its link allows. */
export class Viewer {
  private shownLabel: string | undefined;
  private shown: { session: Session; feed: Feed } | undefined;
  private sentState = '';
  private timer: NodeJS.Timeout | undefined;
  private isBatching = false;
  private updates = Promise.resolve();
  private inputs = Promise.resolve();

  constructor(
    private readonly socket: WebSocket,
    private readonly host: Host,
    private readonly access: Access,
  ) {
    const stopListening = host.activity.onChange(() => this.onChange());
    const leave = access.role === 'owner' ? host.activity.attend() : undefined;
    socket.on('message', (data: Buffer) => this.receive(parse(data)));
    socket.on('error', () => socket.terminate());
    socket.on('close', () => {
      stopListening();
      leave?.();
      clearTimeout(this.timer);
      this.hide();
    });
    this.updateIn(0);
  }

  /** Says how the runs ended, which the last state may not have. */
  stop(): void {
    const runs = this.access.role === 'owner' ? this.host.secrets.redact(this.host.activity.runs) : [];
    this.socket.send(JSON.stringify({ type: 'stopped', runs } satisfies ServerMessage), () => this.socket.terminate());
  }

  private send(message: ServerMessage): void {
    this.socket.send(JSON.stringify(message));
  }

  private onChange(): void {
    if (this.shown && !mayShow(this.access, this.shown.session)) this.hide();
    if (this.isBatching) return;
    this.isBatching = true;
    this.updateIn(BATCH_MS);
  }

  private updateIn(ms: number): void {
    clearTimeout(this.timer);
    if (this.socket.readyState !== this.socket.OPEN) return;
    this.timer = setTimeout(() => void (this.updates = this.updates.then(() => this.update())), ms).unref();
  }

  private async update(): Promise<void> {
    this.isBatching = false;
    const { session } = this.shown ?? {};
    // A session does not expire while a person is at work in it, or is looking at it paused.
    if (session && (session.control.driver !== 'agent' || session.control.openHandOver)) session.hold()();
    const state = await stateFor(this.host, this.access, this.shownLabel);
    const text = JSON.stringify(state);
    if (text !== this.sentState) this.send({ type: 'state', state });
    this.sentState = text;
    if (!this.isBatching) this.updateIn(REFRESH_MS);
  }

  private sessionNamed(label: string | undefined): Session | undefined {
    const session = label === undefined ? undefined : sessionsOf(this.host).find(label);
    return session && mayShow(this.access, session) ? session : undefined;
  }

  private hide(): void {
    this.shown?.feed.close();
    this.shown = undefined;
  }

  private receive(message: PageMessage | undefined): void {
    const isOwner = this.access.role === 'owner';
    switch (message?.type) {
      case 'show':
        return this.show(message);
      case 'drawn':
        return this.shown?.feed.drawn();
      case 'input': {
        const { shown } = this;
        return this.inTurn(() => shown && this.pass(message.input, shown));
      }
      case 'finish':
        return this.inTurn(() => this.sessionNamed(message.session)?.control.answerHandOver(message.answer));
      case 'drive':
        return this.inTurn(() =>
          (isOwner ? this.sessionNamed(message.session) : undefined)?.control.setDriver(message.driver),
        );
      case 'answer':
        if (isOwner) [...this.host.activity.questions].find(({ id }) => id === message.id)?.answer(message.agreed);
    }
  }

  /** Keeps messages in order, so that a person's input reaches the tab before their "Done" is acted on. */
  private inTurn(work: () => void | Promise<void>): void {
    this.inputs = this.inputs.then(work).catch(ignore("passing on a person's input"));
  }

  private show({ serial, session: label, view: id }: Extract<PageMessage, { type: 'show' }>): void {
    this.hide();
    this.shownLabel = label;
    const session = this.sessionNamed(label);
    const view = session && viewsOf(session).find((one) => one.id === id);
    if (session && view) this.shown = { session, feed: new Feed(view, this.socket, serial) };
    this.onChange();
  }

  private async pass(input: PersonInput, { session, feed }: NonNullable<Viewer['shown']>): Promise<void> {
    const stream = await feed.stream;
    if (!stream?.input || !session.control.takesInput || !mayShow(this.access, session)) return;
    if (isDeliberate(input)) await session.control.noteInput(feed.view);
    const popup = await stream.input(input);
    if (popup) this.send({ type: 'popup', popup });
  }
}
