import { ignore } from '../../../contract/debug.js';

interface Connection {
  readonly closed: AbortSignal;
  close(): void | Promise<void>;
}

/** A connection that is opened when first needed, and again after it failed or was lost. */
export class Reconnecting<T extends Connection> {
  private current: Promise<T> | undefined;

  constructor(private readonly open: () => Promise<T>) {}

  get(): Promise<T> {
    const forget = (): void => (this.current = undefined);
    if (!this.current) {
      this.current = this.open();
      this.current.then((connection) => connection.closed.addEventListener('abort', forget), forget);
    }
    return this.current;
  }

  async close(): Promise<void> {
    await (await this.current?.catch(ignore('closing a connection that never opened')))?.close();
  }
}
