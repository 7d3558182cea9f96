import type { WebSocket } from 'ws';
import { ignore } from '../contract/debug.js';
import type { LiveFrame, LiveStream, LiveView } from '../session/live-view.js';

/** Sends one view's frames to one page, each when the last has been drawn. A slow page skips frames, and never lags. */
export class Feed {
  readonly stream: Promise<LiveStream | undefined>;
  private waiting: LiveFrame | undefined;
  private isDrawing = false;
  private closed = false;

  constructor(
    readonly view: LiveView,
    private readonly socket: WebSocket,
    private readonly serial: number,
  ) {
    const onFrame = (frame: LiveFrame): void => {
      this.waiting = frame;
      this.sendNext();
    };
    // A tab may close just as it is chosen.
    this.stream = view.open(onFrame).catch(ignore('opening a live view'));
  }

  drawn(): void {
    this.isDrawing = false;
    this.sendNext();
  }

  close(): void {
    this.closed = true;
    void this.stream.then((stream) => stream?.close());
  }

  private sendNext(): void {
    if (!this.waiting || this.isDrawing || this.closed) return;
    const { picture, width, height } = this.waiting;
    this.waiting = undefined;
    this.isDrawing = true;
    this.socket.send(Buffer.concat([new Uint8Array(Float32Array.of(this.serial, width, height).buffer), picture]));
  }
}
