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

function readingOf({ only_read = 0, copied }: RunRecord): string | false {
  if (!copied) return only_read > 0 && words.onlyRead(only_read);
  return copied.files === 1 ? words.savedFile(copied.name, copied.rows) : words.savedFiles(copied.files);
}

export function outcomeOf(run: RunRecord): string {
  const { not_read_back, not_compared, only_read = 0, in_doubt = 0, ok } = run;
  const entered = run.entered - only_read;
  const checked = not_compared ? words.enteredAndPartlyChecked : words.enteredAndChecked;
  const done = entered > 0 && (not_read_back === 0 ? checked(entered) : words.entered(entered));
  const outcome = dotted(done, readingOf(run), in_doubt > 0 && words.inDoubt(in_doubt));
  return outcome || (ok ? words.nothingToEnter : words.noneEntered);
}

function Downloads({ job, run }: { job: string; run: RunRecord }): ReactNode {
  const { downloads, copied } = run;
  if (downloads.length === 0) return null;
  // The file is all that such a run has to show.
  const isOnlyResult = run.ok && run.entered === 1 && run.already === 0 && copied?.files === 1;
  const file = isOnlyResult && downloads.find(({ kind }) => kind === 'saved');
  if (file)
    return (
      <Button
        component="a"
        href={fileUrl(job, file.path)}
        download
        variant="default"
        leftSection={<IconDownload size={17} aria-hidden />}
      >
        {words.downloadFile(file.name)}
      </Button>
    );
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
    run.trial && run.entered > (run.only_read ?? 0) && words.trialOk,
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
  const isDealtWith = isCleared && (troubled > 0 || !run.ok) && !run.problem;
  const { already, marked = 0, not_compared } = run;
  const isFine = (run.ok && (troubled === 0 || run.trial)) || isDealtWith;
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
