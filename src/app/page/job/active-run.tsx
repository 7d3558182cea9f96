// A job's run while it lasts: its progress and its live tab.
import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { JobSummary, RunProgress as Run } from '../../api.js';
import { call, useAction } from '../api.js';
import { Connection, ConnectionContext, useLive } from '../live/connection.js';
import { Questions } from '../live/requests.js';
import { Sessions } from '../live/sessions.js';
import { dotted } from '../messages/language.js';
import { run as words } from '../messages/run.js';
import { href } from '../routes.js';
import { IconPlayerStop } from '../ui/icons.js';
import { Card } from '../ui/parts.js';
import { RunProgress } from '../ui/progress.js';
import { ErrorBanner } from '../ui/errors.js';

function LiveTab(): ReactNode {
  const { state } = useLive();
  return (
    <>
      <Questions />
      {state && <Sessions state={state} sessions={state.sessions} />}
    </>
  );
}

/** Give it the run's id as its key. */
export function ActiveRun({ job, run, title }: { job: JobSummary; run: Run; title?: string }): ReactNode {
  const [connection] = useState(() => new Connection(job.id));
  const stop = useAction(() => call('run.stop', { job: job.id }));
  const now = run.working.map(({ line, label }) => `${words.row(line)} (${label})`).join(', ');
  const stopButton = (
    <Button
      variant="default"
      leftSection={<IconPlayerStop size={17} aria-hidden />}
      disabled={run.phase === 'stopping'}
      onClick={() => stop.mutate()}
    >
      {words.stop}
    </Button>
  );
  const detail = (
    <p className="clipped">
      {dotted(title && words.phases[run.phase], run.file ?? words.triggers[run.trigger], now && words.working(now))}
    </p>
  );
  return (
    <>
      <Card title={title ?? words.phases[run.phase]} detail={detail} actions={stopButton}>
        {run.total > 0 && (
          <RunProgress finished={run.finished} total={run.total} leftMs={run.left_ms}>
            {run.troubled > 0 && <a href={href('inbox', job.id)}>{words.notDone(run.troubled)}</a>}
          </RunProgress>
        )}
        <ErrorBanner error={stop.error} />
      </Card>
      <ConnectionContext value={connection}>
        <div className="stack following">
          <LiveTab />
        </div>
      </ConnectionContext>
    </>
  );
}
