// The first screen: the jobs, or the ways to get one.
import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { AppState, JobSummary } from '../../api.js';
import { call, upload, useAction } from '../api.js';
import { outcomeOf } from '../job/history.js';
import { hostOf, JobStatus } from '../job/job-status.js';
import { common } from '../messages/common.js';
import { home } from '../messages/home.js';
import { dateTime } from '../messages/language.js';
import { go, href } from '../routes.js';
import { ChooseFile, useDrop } from '../ui/files.js';
import {
  IconBriefcase,
  IconCalendarRepeat,
  IconFileImport,
  IconFolder,
  IconHandClick,
  IconPlayerPlay,
  IconPlus,
  IconShieldCheck,
} from '../ui/icons.js';
import { Banner, Loading, Page, Tile } from '../ui/parts.js';
import { RunProgress } from '../ui/progress.js';
import { ErrorBanner } from '../ui/errors.js';

function JobCard({ job }: { job: JobSummary }): ReactNode {
  const { id, name, site, running, last_run, next_run, folder } = job;
  const drop = useAction(async (file: File) => call('rows.drop', { job: id, ...(await upload(file)) }));
  const target = useDrop(running ? undefined : (file) => drop.mutate(file, { onSuccess: () => go('job', id) }));
  return (
    <li className="card job-card" {...target}>
      <Tile icon={IconBriefcase} tone="accent" />
      <div className="grow">
        <h2>
          <a href={href('job', id)}>{name}</a>
        </h2>
        <p className="soft small facts">
          <span>{hostOf(site)}</span>
          <span>{last_run ? home.lastRun(dateTime(last_run.started_at), outcomeOf(last_run)) : home.neverRun}</span>
          {next_run && (
            <span>
              <IconCalendarRepeat size={15} aria-hidden /> {home.nextRun(dateTime(next_run))}
            </span>
          )}
          {folder && (
            <span>
              <IconFolder size={15} aria-hidden /> {home.watching}
            </span>
          )}
        </p>
      </div>
      <JobStatus job={job} />
      {running && <RunProgress finished={running.finished} total={running.total} leftMs={running.left_ms} />}
      {drop.isPending && <Loading />}
      <ErrorBanner error={drop.error} />
    </li>
  );
}

export function Home({ app: { jobs, teaching } }: { app: AppState }): ReactNode {
  const demo = useAction(() => call('demo.add', {}));
  const importing = useAction(async (file: File) => call('job.import', await upload(file)));
  const tryDemo = (): void => demo.mutate(undefined, { onSuccess: ({ job }) => go('job', job) });
  const importFile = (file: File): void => importing.mutate(file, { onSuccess: ({ id }) => go('job', id) });
  const notices = (
    <>
      {teaching && (
        <Banner
          tone="accent"
          icon={IconHandClick}
          title={home.teaching(teaching.name)}
          actions={
            <Button component="a" href={href('teach')}>
              {home.goOn}
            </Button>
          }
        />
      )}
      <ErrorBanner error={demo.error ?? importing.error} />
    </>
  );
  if (jobs.length === 0) {
    return (
      <div className="page welcome">
        <header>
          <h1>{home.welcome}</h1>
          <p className="soft">{home.welcomeDetail}</p>
        </header>
        {notices}
        <div className="pair">
          <section className="card">
            <Tile icon={IconHandClick} tone="accent" isLarge />
            <h2>{home.teachTitle}</h2>
            <p className="soft grow">{home.teachDetail}</p>
            <Button component="a" href={href('teach')} size="md">
              {home.teach}
            </Button>
          </section>
          <section className="card">
            <Tile icon={IconPlayerPlay} tone="good" isLarge />
            <h2>{home.demoTitle}</h2>
            <p className="soft grow">{home.demoDetail}</p>
            <Button variant="default" size="md" loading={demo.isPending} onClick={tryDemo}>
              {home.demo}
            </Button>
          </section>
        </div>
        <div className="row centered soft">
          {home.importLead}
          <ChooseFile variant="subtle" size="compact-sm" loading={importing.isPending} onFile={importFile}>
            {home.import}
          </ChooseFile>
        </div>
        <p className="soft small">
          <IconShieldCheck size={15} aria-hidden /> {home.private}
        </p>
      </div>
    );
  }
  const actions = (
    <>
      <ChooseFile
        leftSection={<IconFileImport size={17} aria-hidden />}
        loading={importing.isPending}
        onFile={importFile}
      >
        {home.import}
      </ChooseFile>
      <Button component="a" href={href('teach')} leftSection={<IconPlus size={17} aria-hidden />}>
        {home.teach}
      </Button>
    </>
  );
  return (
    <Page title={common.jobs} detail={home.intro} actions={actions}>
      {notices}
      <ul className="stack tight">
        {jobs.map((job) => (
          <JobCard key={job.id} job={job} />
        ))}
      </ul>
      <div className="row centered">
        <Button variant="subtle" size="compact-sm" loading={demo.isPending} onClick={tryDemo}>
          {home.demo}
        </Button>
      </div>
    </Page>
  );
}
