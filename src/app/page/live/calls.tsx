import type { ReactNode } from 'react';
import type { CallEntry } from '../../../session/activity.js';
import { language, locale } from '../messages/language.js';
import { live } from '../messages/live.js';
import { Pill, type Tone } from '../ui/parts.js';
import { Reason } from '../ui/progress.js';

type Verdict = keyof typeof live.verdicts;

const TONES: Record<Verdict, Tone> = {
  running: 'accent',
  ok: 'good',
  confirmed: 'good',
  absent: 'idle',
  unsure: 'warn',
  refused: 'warn',
  failed: 'bad',
};
const VERBS: Partial<Record<string, string>> = live.verbs;

const words = (name: string): string => name.replaceAll('_', ' ');

function verdictOf({ tool, outcome }: CallEntry): Verdict {
  if (!outcome) return 'running';
  // A flow also looks for the site's refusal after each good row. Not finding it is no failure.
  if (tool === 'browser_verify' && outcome.code === 'expectation_failed') return 'absent';
  if (outcome.status !== 'ok') return outcome.status;
  if (outcome.effect === undefined) return 'ok';
  return outcome.effect === 'confirmed' ? 'confirmed' : 'unsure';
}

function Call({ call, onPoint }: { call: CallEntry; onPoint: (id?: number) => void }): ReactNode {
  const { id, tool, subject, outcome, marks, startedAt } = call;
  const verdict = verdictOf(call);
  return (
    <li
      tabIndex={marks.length > 0 ? 0 : undefined}
      onMouseMove={() => onPoint(id)}
      onFocus={() => onPoint(id)}
      onBlur={() => onPoint()}
    >
      <time className="soft">{new Date(startedAt).toLocaleTimeString(locale, { hourCycle: 'h23' })}</time>
      <p className="grow">
        <b title={tool}>{VERBS[tool] ?? words(tool.replace('browser_', ''))}</b> {subject}
      </p>
      <Pill tone={TONES[verdict]}>{live.verdicts[verdict]}</Pill>
      <p className="soft note">
        {language === 'en' && outcome?.evidence?.map(words).join(', ')}
        {verdict !== 'absent' && <Reason text={outcome?.error} />}
      </p>
    </li>
  );
}

export function Calls({ calls, onPoint }: { calls: CallEntry[]; onPoint: (id?: number) => void }): ReactNode {
  return (
    <details className="calls">
      <summary>{live.calls}</summary>
      {calls.length === 0 && <p className="soft">{live.noCalls}</p>}
      <ol
        tabIndex={0}
        aria-label={live.calls}
        onMouseLeave={({ currentTarget }) => currentTarget.matches(':focus-within') || onPoint()}
      >
        {calls.map((call) => (
          <Call key={call.id} call={call} onPoint={onPoint} />
        ))}
      </ol>
    </details>
  );
}
