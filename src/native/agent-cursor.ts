import { Mutex } from 'async-mutex';
import { ignore } from '../contract/debug.js';
import { unsupported } from '../contract/errors.js';
import { LIVE_VIEWS } from '../session/live-view.js';
import type { Resource } from '../session/scope.js';
import type { Session } from '../session/session.js';
import type { Caller } from './caller.js';
import type { Overlay, Point } from './desktop.js';
import { desktopOf } from './platform/index.js';

/** Shows a person where a session acts. It is off until it is asked for. */
class AgentCursor {
  enabled = false;
  position: Point | undefined;
  /** How long it stays after a move; 0 is for good. */
  idleHideMs = 15_000;
  private overlay: Overlay | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private readonly turns = new Mutex();

  constructor(private readonly session: Session) {}

  get visible(): boolean {
    return this.overlay !== undefined;
  }

  async setEnabled(enabled: boolean): Promise<void> {
    if (enabled) {
      const { screen } = await desktopOf(this.session);
      if (!screen.createOverlay) throw unsupported('There is no agent cursor on this platform.', 'Leave it off.');
      // Fails now if there is no display.
      await screen.bounds();
    }
    this.enabled = enabled;
    await (enabled && this.position ? this.moveTo(this.position) : this.hide());
  }

  moveTo(point: Point): Promise<void> {
    this.position = point;
    return this.turns.runExclusive(async () => {
      if (!this.enabled) return;
      this.overlay ??= await (await desktopOf(this.session)).screen.createOverlay?.();
      clearTimeout(this.idleTimer);
      if (this.idleHideMs) this.idleTimer = setTimeout(() => void this.hide(), this.idleHideMs).unref();
      await this.overlay?.moveTo(point);
    });
  }

  private hide(): Promise<void> {
    return this.turns.runExclusive(async () => {
      const { overlay } = this;
      this.overlay = undefined;
      clearTimeout(this.idleTimer);
      // It has gone with its display if that was lost.
      await overlay?.remove().catch(ignore('removing the agent cursor'));
    });
  }
}

export const agentCursor: Resource<AgentCursor, Session> = {
  create: (session) => new AgentCursor(session),
  release: (cursor) => cursor.setEnabled(false),
};

/** Marks the point in the live view, and moves the session's cursor there. A failure to draw does not stop the action. */
export async function showAgentAt({ host, session, call }: Caller, point: Point | undefined): Promise<void> {
  if (!point) return;
  for (const view of session.peek(LIVE_VIEWS) ?? []) host.activity.mark(call, view.id, point);

  await session.peek(agentCursor)?.moveTo(point).catch(ignore('moving the agent cursor'));
}
