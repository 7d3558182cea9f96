import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { InboxItem, JobSummary, ProblemCode, RowAction } from '../../api.js';
import { call, useAction, useCall } from '../api.js';
import { outcomeOf, RunLine } from '../job/history.js';
import { Answers } from '../live/requests.js';
import { common } from '../messages/common.js';
import { inbox as words } from '../messages/inbox.js';
import { count, dateTime, dotted } from '../messages/language.js';
import { live } from '../messages/live.js';
import { plainQuestion } from '../messages/reasons.js';
import { go, href } from '../routes.js';
import { IconCircleCheck } from '../ui/icons.js';
import { Card, Chips, Loading, EmptyState, Page, Pill } from '../ui/parts.js';
import { ProblemBanner, ErrorBanner } from '../ui/errors.js';
import { RowItem, titleOf } from './row-item.js';

const PAGE_ITEMS = 20;
/** Trying again cannot help until the person has put these right in the job. */
const FIXED_IN_JOB = new Set<ProblemCode | undefined>([
  'needs_choice',
  'needs_password',
  'needs_rows',
  'sign_in_failed',
  'bad_flow',
]);

type ItemOf<Kind> = Extract<InboxItem, { kind: Kind }>;

function QuestionItem({ item: { id, job, jobName, row, asks, text } }: { item: ItemOf<'question'> }): ReactNode {
  const answer = useAction((agreed: boolean) => call('inbox.answer', { job, id, agreed }));
  return (
    <Card
      title={row ? titleOf(row) : words.signingIn}
      detail={dotted(jobName, row?.file)}
      actions={<Pill tone="warn">{common.needsYou}</Pill>}
    >
      <p className="strong reason">{asks === 'confirm' ? plainQuestion(text) : text}</p>
      <ErrorBanner error={answer.error} />
      <div className="actions">
        {asks === 'confirm' ? (
          <Answers yes={live.allow} no={live.deny} onAnswer={answer.mutate} />
        ) : (
          <>
            <Button component="a" href={href('job', job)}>
              {words.openTab}
            </Button>
            <Answers isQuiet yes={live.done} no={live.cannot} onAnswer={answer.mutate} />
          </>
        )}
      </div>
    </Card>
  );
}

function RunItem({ item: { id, job, jobName, run } }: { item: ItemOf<'run'> }): ReactNode {
  const settle = useAction((action: RowAction) => call('inbox.settle', { job, id, action }));
  const needsFix = FIXED_IN_JOB.has(run.problem?.code);
  return (
    <Card title={words.runStopped} detail={dotted(jobName, dateTime(run.started_at), run.file, outcomeOf(run))}>
      {run.problem && <ProblemBanner problem={run.problem} tone="warn" />}
      <ErrorBanner error={settle.error} />
      <div className="actions">
        <Button
          variant={needsFix ? 'default' : 'filled'}
          disabled={settle.isPending}
          onClick={() => settle.mutate('retry')}
        >
          {words.retry}
        </Button>
        <Button variant={needsFix ? 'filled' : 'default'} component="a" href={href('job', job)}>
          {words.openJob}
        </Button>
        <Button variant="default" disabled={settle.isPending} onClick={() => settle.mutate('dismiss')}>
          {words.dismiss}
        </Button>
      </div>
    </Card>
  );
}

function Item({ item }: { item: InboxItem }): ReactNode {
  switch (item.kind) {
    case 'row':
      return <RowItem item={item} />;
    case 'question':
      return <QuestionItem item={item} />;
    case 'run':
      return <RunItem item={item} />;
  }
}

export function Inbox({ jobs, only }: { jobs: JobSummary[]; only?: string }): ReactNode {
  const [offset, setOffset] = useState(0);
  const revision = jobs.map((job) => [job.revision, job.attention]);
  const { data, error, isPlaceholderData } = useCall('inbox.list', { job: only, offset, limit: PAGE_ITEMS }, revision);
  // The last item of the last page has been settled.
  if (data?.items.length === 0 && offset > 0 && !isPlaceholderData) setOffset(offset - PAGE_ITEMS);
  const turn = (by: number) => (): void => {
    setOffset(offset + by);
    scrollTo(0, 0);
  };
  const waiting = jobs.filter(({ id, attention }) => attention > 0 || id === only);
  const chips = [
    { value: '', label: words.allJobs },
    ...waiting.map(({ id, name, attention }) => ({ value: id, label: name, badge: count(attention) })),
  ];
  const hasRun = jobs.filter(({ id, last_run }) => last_run && id === (only ?? id));
  return (
    <Page title={common.inbox} detail={words.intro}>
      {jobs.length > 1 && (waiting.length > 1 || only) && (
        <Chips label={words.whichJob} options={chips} chosen={only ?? ''} onChoose={(id) => go('inbox', id)} />
      )}
      <ErrorBanner error={error} />
      {!data && !error && <Loading />}
      {data?.total === 0 && (
        <Card>
          <EmptyState icon={IconCircleCheck} tone="good" title={words.empty} detail={words.emptyDetail} />
        </Card>
      )}
      {data?.items.map((item) => (
        <Item key={`${item.job} ${item.id}`} item={item} />
      ))}
      {data && data.total > PAGE_ITEMS && (
        <div className="row centered">
          <Button variant="default" disabled={offset === 0} onClick={turn(-PAGE_ITEMS)}>
            {words.previous}
          </Button>
          <span className="soft">{words.shown(offset + 1, offset + data.items.length, data.total)}</span>
          <Button variant="default" disabled={offset + PAGE_ITEMS >= data.total} onClick={turn(PAGE_ITEMS)}>
            {words.next}
          </Button>
        </div>
      )}
      {hasRun.length > 0 && (
        <Card title={words.results}>
          <ul className="lines-list">
            {hasRun.map(
              ({ id, name, last_run, attention }) =>
                last_run && <RunLine key={id} job={id} run={last_run} title={name} isCleared={attention === 0} />,
            )}
          </ul>
        </Card>
      )}
    </Page>
  );
}
