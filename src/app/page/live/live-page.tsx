// Everything that is running, whoever started it.
import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { RunEntry } from '../../../session/activity.js';
import type { WatchState } from '../../../watch/messages.js';
import { common } from '../messages/common.js';
import { live } from '../messages/live.js';
import { IconCircleCheck, IconDeviceDesktop } from '../ui/icons.js';
import { Card, EmptyState, Page, Pill } from '../ui/parts.js';
import { Reason, RunProgress, StatusPill, type RowStatus } from '../ui/progress.js';
import { useLive } from './connection.js';
import { Sessions } from './sessions.js';

/** The first rows include starting a browser and signing in, so they say little of the rest. */
const ROWS_FOR_ESTIMATE = 3;

export function RunCard({ run, state }: { run: RunEntry; state: WatchState }): ReactNode {
  const { connection } = useLive();
  const { name, finished, total, troubled, problems, ending, startedAt } = run;
  const sessions = state.sessions.filter(({ label }) => run.sessions.includes(label));
  const isWorking = sessions.some(({ driver }) => driver === 'agent');
  const toggle = (): void => {
    for (const { label, driver } of sessions)
      if (driver !== 'person')
        connection.send({ type: 'drive', session: label, driver: isWorking ? 'paused' : 'agent' });
  };
  const isComplete = finished === total;
  const status = (): ReactNode => {
    if (ending !== undefined)
      return (
        <Pill tone={isComplete && troubled === 0 ? 'good' : 'warn'}>
          {isComplete ? live.finished : live.endedEarly}
        </Pill>
      );
    if (sessions.some(({ request }) => request)) return <Pill tone="warn">{common.needsYou}</Pill>;
    if (sessions.length > 0 && !isWorking) return <Pill tone="idle">{live.driver.paused}</Pill>;
    return (
      <Pill tone="accent" isLive>
        {live.running}
      </Pill>
    );
  };
  const canEstimate = ending === undefined && finished >= ROWS_FOR_ESTIMATE;
  const leftMs = canEstimate ? ((Date.now() - startedAt) * (total - finished)) / finished : undefined;
  const pauseAll = sessions.length > 1 && (
    <Button size="xs" variant="default" onClick={toggle}>
      {isWorking ? live.pauseAll : live.resumeAll}
    </Button>
  );
  return (
    <Card
      label={live.run(name)}
      title={name}
      actions={
        <>
          {status()}
          {pauseAll}
        </>
      }
    >
      <RunProgress finished={finished} total={total} leftMs={leftMs}>
        {troubled > 0 && <span className="toned bad">{live.notDone(troubled)}</span>}
      </RunProgress>
      {!isComplete && <Reason text={ending} />}
      {problems.length > 0 && (
        <ul className="problems" tabIndex={0} aria-label={live.notDone(troubled)}>
          {problems.map(({ place, status, error }) => (
            <li key={place}>
              <b>
                <Reason text={place} />
              </b>
              <StatusPill status={status as RowStatus} />
              <Reason text={error} />
            </li>
          ))}
          {troubled > problems.length && <li className="soft">{live.moreProblems(troubled - problems.length)}</li>}
        </ul>
      )}
    </Card>
  );
}

/** `jobs` are the live views of the app's jobs, which run apart from these sessions. */
export function LivePage({ state, jobs = [] }: { state: WatchState; jobs?: ReactNode[] }): ReactNode {
  const runs = state.runs.toReversed();
  return (
    <Page title={common.live} detail={live.intro}>
      {jobs}
      {runs.map((run) => (
        <RunCard key={`${run.name} ${run.startedAt}`} run={run} state={state} />
      ))}
      <Sessions state={state} sessions={state.sessions}>
        {runs.length + jobs.length === 0 && (
          <Card>
            <EmptyState icon={IconDeviceDesktop} title={live.idle} detail={live.idleDetail} />
          </Card>
        )}
      </Sessions>
    </Page>
  );
}

/** All that the link of a hand-over shows. */
export function GuestPage({ state }: { state: WatchState }): ReactNode {
  const [wasAsked, setAsked] = useState(false);
  if (state.sessions.length > 0 && !wasAsked) setAsked(true);
  return (
    <div className="page">
      <h1 className="unseen">{common.live}</h1>
      <Sessions state={state} sessions={state.sessions}>
        {wasAsked ? (
          <EmptyState icon={IconCircleCheck} tone="good" title={live.givenBack} detail={live.givenBackDetail} />
        ) : (
          <EmptyState icon={IconDeviceDesktop} title={live.notAsked} detail={live.notAskedDetail} />
        )}
      </Sessions>
    </div>
  );
}
