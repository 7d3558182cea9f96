// What one live view is told of the runtime.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { within } from '../contract/deadline.js';
import { ignore } from '../contract/debug.js';
import type { Host } from '../session/host.js';
import type { Session } from '../session/session.js';
import { sessionsOf } from '../session/sessions.js';
import type { SessionState, WatchState } from './messages.js';
import { viewsOf } from './tab-view.js';

/** What only the app's link reaches. */
export interface AppApi {
  /** Answers a request for `api/ROUTE`. */
  serve(request: IncomingMessage, response: ServerResponse, route: string): void;
  /** A job's run has a runtime of its own, which `live?job=ID` shows. */
  hostOf(job: string): Host | undefined;
}

/** What a link lets its holder do: see and steer every session, with `api` use the jobs too, or do one session's hand-overs. */
export type Access = { role: 'owner'; api?: AppApi } | { role: 'guest'; session: Session };

const CALLS_SHOWN = 80;
/** A remote browser that has gone silent must not hold up the rest of the page. */
const DESCRIBE_MS = 1_000;

export function mayShow(access: Access, session: Session): boolean {
  return access.role === 'owner' || (access.session === session && session.control.openHandOver !== undefined);
}

async function sessionState(session: Session): Promise<SessionState> {
  const { label, control, host } = session;
  const views = await Promise.all(
    viewsOf(session).map(async (view) => {
      const facts = await within(DESCRIBE_MS, view.describe()).catch(ignore('describing a tab'));
      return { id: view.id, title: '', ...facts };
    }),
  );
  const latest = host.activity.calls.findLast((call) => call.session === label && call.view !== undefined);
  const { driver, takesInput, openHandOver } = control;
  return {
    label,
    driver,
    takesInput,
    request: openHandOver?.message,
    isRepeated: openHandOver?.isRepeated,
    views,
    activeView: openHandOver?.view ?? latest?.view,
  };
}

export async function stateFor(host: Host, access: Access, shown: string | undefined): Promise<WatchState> {
  const visible = sessionsOf(host)
    .list()
    .filter((session) => mayShow(access, session));
  const sessions = (await Promise.all(visible.map(sessionState))).map(({ label, ...rest }) => ({
    label,
    ...host.secrets.redact(rest),
  }));
  if (access.role === 'guest') return { role: 'guest', hasJobs: false, sessions, runs: [], questions: [], calls: [] };
  const { runs, questions, calls } = host.activity;
  return {
    role: 'owner',
    hasJobs: access.api !== undefined,
    sessions,
    runs: host.secrets.redact(runs),
    questions: [...questions].map(({ id, session, text }) => ({ id, session, text })),
    calls: calls
      .filter(({ session }) => session === shown)
      .slice(-CALLS_SHOWN)
      .reverse(),
  };
}
