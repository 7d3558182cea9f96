import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { AppState, JobDetail, JobSummary } from '../../api.js';
import { useCall } from '../api.js';
import { home } from '../messages/home.js';
import { job as words } from '../messages/job.js';
import { dateTime } from '../messages/language.js';
import { problems } from '../messages/problems.js';
import { href } from '../routes.js';
import { IconBriefcase } from '../ui/icons.js';
import { Loading, EmptyState, Page } from '../ui/parts.js';
import { ErrorBanner } from '../ui/errors.js';
import { History } from './history.js';
import { hostOf, JobStatus } from './job-status.js';
import { Notices } from './notices.js';
import { RunTab } from './run-tab.js';
import { Schedule } from './schedule.js';
import { Settings } from './settings.js';
import { Review, ShareButton } from './sharing.js';
import { Steps } from './steps.js';

type Tab = keyof typeof words.tabs;
const TABS = Object.keys(words.tabs) as Tab[];

function TabContent({ app, job, tab }: { app: AppState; job: JobDetail; tab: Tab }): ReactNode {
  switch (tab) {
    case 'run':
      return <RunTab app={app} job={job} />;
    case 'steps':
      return <Steps job={job} isEditable />;
    case 'schedule':
      return (
        <>
          <Schedule app={app} job={job} />
          <Notices app={app} job={job} />
        </>
      );
    case 'history':
      return <History job={job} />;
    case 'settings':
      return <Settings app={app} job={job} />;
  }
}

function KnownJob({ app, summary, tab }: { app: AppState; summary: JobSummary; tab: Tab }): ReactNode {
  const { data, error } = useCall('job.get', { job: summary.id }, summary.revision);
  // The summary is newer than the detail. JSON leaves out what is undefined, so those members are cleared first.
  const job = data && { ...data, running: undefined, blocked: undefined, ...summary };
  const isUnreviewed = summary.blocked?.code === 'needs_acceptance';
  const detail = (
    <span className="row">
      <JobStatus job={summary} />
      {isUnreviewed || !/^https?:/.test(summary.site) ? (
        hostOf(summary.site)
      ) : (
        <a href={summary.site} target="_blank" rel="noreferrer">
          {hostOf(summary.site)}
        </a>
      )}
      {summary.next_run && <span>· {home.nextRun(dateTime(summary.next_run))}</span>}
      {summary.folder && <span>· {home.watching}</span>}
    </span>
  );
  return (
    <Page
      back={{ href: href(), label: words.allJobs }}
      title={summary.name}
      detail={detail}
      actions={!isUnreviewed && <ShareButton job={summary} />}
    >
      {!isUnreviewed && (
        <nav className="tabs" aria-label={words.parts}>
          {TABS.map((name) => (
            <a key={name} href={href('job', summary.id, name)} aria-current={name === tab ? 'page' : undefined}>
              {words.tabs[name]}
            </a>
          ))}
        </nav>
      )}
      <ErrorBanner error={error} />
      {!job && !error && <Loading />}
      {job && (isUnreviewed ? <Review job={job} /> : <TabContent app={app} job={job} tab={tab} />)}
    </Page>
  );
}

export function JobPage({ app, id, tab }: { app: AppState; id?: string; tab?: string }): ReactNode {
  const summary = app.jobs.find((job) => job.id === id);
  if (summary) return <KnownJob app={app} summary={summary} tab={TABS.find((name) => name === tab) ?? 'run'} />;
  const back = (
    <Button component="a" href={href()}>
      {words.allJobs}
    </Button>
  );
  return <EmptyState icon={IconBriefcase} title={problems.codes.no_such_job} actions={back} />;
}
