import { SidehandError } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import type { Host } from './host.js';
import { Session } from './session.js';

export class Sessions {
  private readonly byLabel = new Map<string, Session>();

  constructor(private readonly host: Host) {}

  list(): Session[] {
    return [...this.byLabel.values()];
  }

  find(label: string): Session | undefined {
    return this.byLabel.get(label);
  }

  open(label: string): Session {
    const existing = this.find(label);
    if (existing) return existing;
    if (this.byLabel.size >= LIMITS.sessions) {
      throw new SidehandError(
        'limit_exceeded',
        `A runtime holds at most ${LIMITS.sessions} sessions.`,
        'End one with end_session.',
      );
    }
    const session = new Session(label, this.host, () => void this.end(label));
    this.byLabel.set(label, session);
    return session;
  }

  /** Whether there was such a session. */
  async end(label: string): Promise<boolean> {
    const session = this.find(label);
    this.byLabel.delete(label);
    await session?.end();
    return session !== undefined;
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.byLabel.keys()].map((label) => this.end(label)));
  }
}
