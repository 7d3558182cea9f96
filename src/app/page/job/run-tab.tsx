// From a dropped file to its results.
import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { AppState, JobDetail, Preview, Reading } from '../../api.js';
import { call, upload, useAction, useCall } from '../api.js';
import { common } from '../messages/common.js';
import { dotted } from '../messages/language.js';
import { run as words } from '../messages/run.js';
import { ChooseFile, DropZone, SPREADSHEETS, useDrop } from '../ui/files.js';
import { IconFileSpreadsheet, IconPlayerPlay } from '../ui/icons.js';
import { Banner, Loading, Card } from '../ui/parts.js';
import { ProblemBanner, ErrorBanner } from '../ui/errors.js';
import { ActiveRun } from './active-run.js';
import { LastRun } from './history.js';
import { ReadingForm } from './reading.js';
import { Rows } from './rows-table.js';
import { SignIn } from './sign-in.js';
import { LookFirst } from './steps.js';

function startLabel(preview: Preview | undefined): string {
  if (!preview) return words.runNow;
  if (preview.counts.pending === 0) return words.retryAll(preview.fresh);
  const good = preview.fresh - preview.bad;
  if (good <= 0) return words.runNow;
  return preview.bad > 0 ? words.enterGood(good) : words.enterAll(good);
}

/** Without `preview`, the job finds its own rows. */
function StartButtons({ job, preview }: { job: JobDetail; preview?: Preview }): ReactNode {
  const rows = preview && preview.fresh - preview.bad;
  const start = useAction((trial: boolean) => call('run.start', { job: job.id, trial }));
  // Only rows that have failed are left, and those are better corrected in the inbox.
  const isRetry = preview?.counts.pending === 0;
  const canTry = !isRetry && job.takes !== 'none' && (rows === undefined || rows > 1);
  // Until a row has gone in, trying one is the thing to do.
  const isNew = canTry && !job.history.some(({ entered }) => entered > 0);
  const button = (trial: boolean, label: string): ReactNode => (
    <Button
      variant={trial === isNew && !isRetry ? 'filled' : 'default'}
      leftSection={trial === isNew && !isRetry && <IconPlayerPlay size={16} aria-hidden />}
      disabled={job.blocked !== undefined || start.isPending}
      loading={start.isPending && start.variables === trial}
      onClick={() => start.mutate(trial)}
    >
      {label}
    </Button>
  );
  return (
    <>
      <div className="actions">
        {canTry && button(true, words.tryOne)}
        {button(false, startLabel(preview))}
        {isNew && <span className="soft small grow">{words.tryFirst}</span>}
      </div>
      {!isRetry && <LookFirst job={job} />}
      <ErrorBanner error={start.error} />
    </>
  );
}

function ReadingQuestions({ job, preview }: { job: string; preview: Preview }): ReactNode {
  const choose = useAction((reading: Reading) => call('rows.choose', { job, reading }));
  const asked = [...preview.choices, ...preview.matches];
  if (asked.length === 0) return null;
  const form = (
    <>
      <ReadingForm {...preview} isBusy={choose.isPending} onChoose={choose.mutate} />
      <ErrorBanner error={choose.error} />
    </>
  );
  return asked.some(({ chosen }) => chosen === undefined) ? (
    <div className="stack inset">
      <div>
        <h3>{words.questions}</h3>
        <p className="soft">{words.questionsDetail}</p>
      </div>
      {form}
    </div>
  ) : (
    <details>
      <summary>{words.settled}</summary>
      {form}
    </details>
  );
}

function FileCard({ job, onFile }: { job: JobDetail; onFile: (file: File) => void }): ReactNode {
  const { id, running } = job;
  const revision = [job.revision, running?.finished, running?.working];
  const { data: preview, error } = useCall('rows.preview', { job: id }, revision);
  const { ready, total = 0, fresh = 0, already = 0, bad = 0, problem } = preview ?? {};
  const sizes = dotted(
    common.rows(total),
    fresh > 0 && fresh < total && words.fresh(fresh),
    already > 0 && words.already(already),
    bad > 0 && words.bad(bad),
  );
  const title = (
    <>
      <IconFileSpreadsheet size={19} stroke={1.7} aria-hidden /> {preview?.file ?? job.file}
    </>
  );
  const another = !running && (
    <ChooseFile onFile={onFile} accept={SPREADSHEETS}>
      {words.otherFile}
    </ChooseFile>
  );
  return (
    <Card title={title} detail={ready && !running && sizes} actions={another}>
      <ErrorBanner error={error} />
      {problem && problem.code !== 'needs_choice' && <ProblemBanner problem={problem} />}
      {!preview && !error && <Loading>{words.reading}</Loading>}
      {preview && !running && (
        <>
          {ready && bad > 0 && preview.counts.pending > 0 && <Banner tone="warn">{words.badDetail(bad)}</Banner>}
          {ready && fresh > 0 && <StartButtons job={job} preview={preview} />}
          {ready && fresh === 0 && bad === 0 && <p className="soft">{words.nothingNew}</p>}
          <ReadingQuestions job={id} preview={preview} />
        </>
      )}
      {preview?.ready && (
        <Rows job={id} preview={preview} revision={revision} followed={running?.working.at(-1)?.line} />
      )}
    </Card>
  );
}

export function RunTab({ app, job }: { app: AppState; job: JobDetail }): ReactNode {
  const { running, last_run, blocked, takes, file } = job;
  const drop = useAction(async (file: File) => call('rows.drop', { job: job.id, ...(await upload(file)) }));
  const target = useDrop(takes === 'file' && !running ? drop.mutate : undefined);
  const needsSignIn = blocked?.code === 'needs_password' || last_run?.problem?.code === 'sign_in_failed';
  const isAskedBelow = needsSignIn || blocked?.code === 'needs_rows' || blocked?.code === 'needs_choice';
  const isOfThisFile = !file || !last_run?.file || last_run.file === file || job.attention > 0;
  const rows = (): ReactNode => {
    if (takes !== 'file')
      return (
        !running && (
          <Card title={words.takes[takes]}>
            <StartButtons job={job} />
          </Card>
        )
      );
    // Hide the last file's rows and buttons, so that they are not taken for the new one's.
    if (drop.isPending)
      return (
        <Card>
          <Loading>{words.reading}</Loading>
        </Card>
      );
    return file ? (
      <FileCard key={file} job={job} onFile={drop.mutate} />
    ) : (
      !running && <DropZone onFile={drop.mutate} />
    );
  };
  return (
    <div className="stack run-tab" {...target}>
      {running ? (
        <ActiveRun key={running.id} job={job} run={running} />
      ) : (
        last_run && isOfThisFile && <LastRun job={job} run={last_run} />
      )}
      {blocked && !isAskedBelow && <ProblemBanner problem={blocked} />}
      {needsSignIn && !running && <SignIn app={app} job={job} />}
      <ErrorBanner error={drop.error} />
      {rows()}
    </div>
  );
}
