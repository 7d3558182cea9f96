// The outcome of runs.
import { Button, Menu } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Counts, JobDetail, JobSummary, RunRecord } from '../../api.js';
import { fileUrl } from '../api.js';
import { dateTime, dotted } from '../messages/language.js';
import { problems } from '../messages/problems.js';
import { plainReason } from '../messages/reasons.js';
import { run as words } from '../messages/run.js';
import { href } from '../routes.js';
import { IconAlertTriangle, IconCheck, IconDownload, IconHistory } from '../ui/icons.js';
import { Banner, Card, EmptyState, Tile } from '../ui/parts.js';
import { ProblemBanner } from '../ui/errors.js';

export const troubledIn = (counts: Counts): number =>
  counts.failed + counts.mismatch + counts.unknown + counts.incomplete;

export function outcomeOf({ entered, not_read_back, not_compared, in_doubt = 0, ok }: RunRecord): string {
  const checked = not_compared ? words.enteredAndPartlyChecked : words.enteredAndChecked;
  const done = entered > 0 && (not_read_back === 0 ? checked(entered) : words.entered(entered));
  return dotted(done, in_doubt > 0 && words.inDoubt(in_doubt)) || (ok ? words.nothingToEnter : words.noneEntered);
}

function Downloads({ job, run: { downloads } }: { job: string; run: RunRecord }): ReactNode {
  if (downloads.length === 0) return null;
  return (
    <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <Button variant="default" leftSection={<IconDownload size={17} aria-hidden />}>
          {words.download}
        </Button>
      </Menu.Target>
      <Menu.Dropdown className="downloads">
        {downloads.map(({ kind, name, path }) => (
          <Menu.Item key={path} component="a" href={fileUrl(job, path)} download>
            {kind === 'saved' ? name : words.downloads[kind]}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export function LastRun({ job: { id, attention }, run }: { job: JobSummary; run: RunRecord }): ReactNode {
  const notes = [
    run.trial && run.entered > 0 && words.trialOk,
    run.not_read_back > 0 && words.notReadBack(run.not_read_back),
    run.not_compared && words.notCompared(run.not_compared),
    attention > 0 && words.needYou(attention),
  ];
  const actions = (
    <>
      <Downloads job={id} run={run} />
      {attention > 0 && (
        <Button component="a" href={href('inbox', id)}>
          {words.toInbox}
        </Button>
      )}
    </>
  );
  const calmTone = run.ok ? 'good' : 'idle';
  const tone = attention > 0 || (run.problem && run.problem.code !== 'stopped') ? 'warn' : calmTone;
  return (
    <>
      {run.problem && <ProblemBanner problem={run.problem} tone={run.problem.code === 'stopped' ? 'idle' : 'bad'} />}
      <Banner role="status" tone={tone} title={outcomeOf(run)} actions={actions}>
        <p>{notes.filter(Boolean).join(' ')}</p>
        <p className="soft small">{dotted(dateTime(run.started_at), run.file)}</p>
      </Banner>
    </>
  );
}

interface RunLineProps {
  job: string;
  run: RunRecord;
  title?: string;
  /** The job has nothing left in the inbox. */
  isCleared?: boolean;
}

export function RunLine({ job, run, title, isCleared }: RunLineProps): ReactNode {
  const trigger = run.trial ? words.trial : words.triggers[run.trigger];
  const troubled = troubledIn(run.counts);
  const isDealtWith = isCleared && troubled > 0 && !run.problem;
  const { already, marked = 0, not_compared } = run;
  const isFine = run.ok || isDealtWith;
  const troubles = dotted(
    troubled > 0 && !isDealtWith && words.notDone(troubled),
    ...[run.problem, run.notice_problem].map((one) => one && problems.codes[one.code]),
  );
  return (
    <li>
      <Tile icon={isFine ? IconCheck : IconAlertTriangle} tone={isFine ? 'good' : 'warn'} />
      <div className="grow">
        <p className="strong">{title ?? outcomeOf(run)}</p>
        <p className="soft small">{dotted(title && outcomeOf(run), dateTime(run.started_at), trigger, run.file)}</p>
        {not_compared && <p className="soft small">{words.notCompared(not_compared)}</p>}
        {already > marked && <p className="soft small">{words.leftAlone(already - marked)}</p>}
        {marked > 0 && <p className="soft small">{words.markedBefore(marked)}</p>}
        {isDealtWith && <p className="soft small">{words.dealtWith}</p>}
        {troubles && <p className="toned warn small">{troubles}</p>}
        {run.problem?.code === 'other' && <p className="soft small">{plainReason(run.problem.detail)}</p>}
        {run.notice_problem && <p className="soft small">{plainReason(run.notice_problem.detail)}</p>}
      </div>
      <Downloads job={job} run={run} />
    </li>
  );
}

export function History({ job }: { job: JobDetail }): ReactNode {
  return (
    <Card>
      {job.history.length === 0 ? (
        <EmptyState icon={IconHistory} title={words.noHistory} detail={words.noHistoryDetail} />
      ) : (
        <ol className="lines-list">
          {job.history.map((run) => (
            <RunLine key={run.id} job={job.id} run={run} isCleared={job.attention === 0} />
          ))}
        </ol>
      )}
    </Card>
  );
}
