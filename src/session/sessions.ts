import { SidehandError } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import type { Host } from './host.js';
import { Session } from './session.js';

class Sessions {
  private readonly byLabel = new Map<string, Session>();
  private readonly ending = new Set<Promise<void>>();
  private closed = false;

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
    if (this.closed) throw new SidehandError('session_ended', 'Sidehand has stopped.', 'Start it again.');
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
    if (!session) return false;
    this.byLabel.delete(label);
    const ending = session.end();
    this.ending.add(ending);
    await ending;
    this.ending.delete(ending);
    return true;
  }

  /** Ends every session, waits for those that were ending already, and opens no more. */
  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.ending, ...this.list().map(({ label }) => this.end(label))]);
  }
}

/** Not a field of Host, which Session imports, and not a resource of it, as it must stay closed after a release. */
const byHost = new WeakMap<Host, Sessions>();

export function sessionsOf(host: Host): Sessions {
  const sessions = byHost.get(host) ?? new Sessions(host);
  byHost.set(host, sessions);
  return sessions;
}
