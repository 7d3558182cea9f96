import { useState, type ReactNode } from 'react';
import type { SessionState, WatchState } from '../../../watch/messages.js';
import { live } from '../messages/live.js';
import { Chips } from '../ui/parts.js';
import { DriverPill, SessionView } from './session-view.js';

/** A run's sessions have labels that mean nothing to a person. */
function nameOf({ runs }: WatchState, label: string): string {
  const run = runs.findLast(({ sessions }) => sessions.includes(label));
  if (!run) return label;
  const browser = live.browser(run.sessions.indexOf(label) + 1);
  return runs.length > 1 ? `${run.name} · ${browser}` : browser;
}

const askingIn = (sessions: SessionState[]): string[] =>
  sessions.filter(({ request }) => request).map(({ label }) => label);

interface SessionsProps {
  state: WatchState;
  sessions: SessionState[];
  /** Shown while there are none. */
  children?: ReactNode;
}

/** Shows one of these sessions. It switches to one that needs the person, unless they are working in the current one. */
export function Sessions({ state, sessions, children }: SessionsProps): ReactNode {
  const [chosen, choose] = useState<string>();
  const [wereAsking, setAsking] = useState<string[]>([]);
  const shown = sessions.find(({ label }) => label === chosen);
  const asking = askingIn(sessions);
  if (asking.join() !== wereAsking.join()) {
    setAsking(asking);
    const isBusy = shown && (shown.driver === 'person' || shown.request);
    if (!isBusy && asking[0]) choose(asking[0]);
  } else if (!shown && sessions[0]) choose(sessions[0].label);

  // The last picture of an agent's session stays. A run has its results to show instead.
  const isKept = state.role === 'owner' && !state.runs.some((run) => chosen && run.sessions.includes(chosen));
  if (chosen === undefined || (!shown && !isKept)) return children;
  const options = sessions.map((session) => ({
    value: session.label,
    label: nameOf(state, session.label),
    badge: <DriverPill state={state} session={session} />,
  }));
  return (
    <>
      {options.length > 1 && <Chips label={live.browsers} options={options} chosen={chosen} onChoose={choose} />}
      <SessionView key={chosen} label={chosen} />
    </>
  );
}
