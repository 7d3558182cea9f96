import type { ReactNode } from 'react';
import type { JobSummary } from '../../api.js';
import { home } from '../messages/home.js';
import { Pill } from '../ui/parts.js';

export const hostOf = (site: string): string => site.replace(/^https?:\/\//, '');

/** The most important fact about a job's state. */
export function JobStatus({ job: { running, blocked, attention, last_run } }: { job: JobSummary }): ReactNode {
  if (blocked?.code === 'needs_acceptance') return <Pill tone="warn">{home.review}</Pill>;
  if (running)
    return (
      <Pill tone="accent" isLive>
        {home.running}
      </Pill>
    );
  if (attention > 0) return <Pill tone="warn">{home.attention(attention)}</Pill>;
  if (blocked && blocked.code !== 'needs_rows')
    return <Pill tone="warn">{blocked.code === 'needs_password' ? home.password : home.unusable}</Pill>;
  if (!last_run || last_run.trial || (!last_run.ok && !last_run.problem)) return <Pill tone="idle">{home.ready}</Pill>;
  return <Pill tone={last_run.ok ? 'good' : 'warn'}>{last_run.ok ? home.lastOk : home.lastNotOk}</Pill>;
}
