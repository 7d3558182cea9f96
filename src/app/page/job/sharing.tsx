import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { JobDetail, JobSummary, Reach } from '../../api.js';
import { call, exportUrl, useAction } from '../api.js';
import { job as words } from '../messages/job.js';
import { IconDownload, IconShare2 } from '../ui/icons.js';
import { ModalButton } from '../ui/modals.js';
import { Card } from '../ui/parts.js';
import { ErrorBanner } from '../ui/errors.js';
import { hostOf } from './job-status.js';
import { RemoveButton } from './settings.js';
import { labelOf } from './sign-in.js';
import { Steps } from './steps.js';

export function ShareButton({ job }: { job: JobSummary }): ReactNode {
  const content = (close: () => void): ReactNode => (
    <>
      <p>{words.shareDetail}</p>
      <p className="soft">{words.shareFixed}</p>
      <div className="actions end">
        <Button
          component="a"
          href={exportUrl(job.id)}
          download
          data-autofocus
          leftSection={<IconDownload size={17} aria-hidden />}
          onClick={close}
        >
          {words.export}
        </Button>
      </div>
    </>
  );
  return (
    <ModalButton leftSection={<IconShare2 size={17} aria-hidden />} title={words.shareTitle} content={content}>
      {words.share}
    </ModalButton>
  );
}

/** An imported job, before it may run. */
export function Review({ job }: { job: JobDetail }): ReactNode {
  const accept = useAction(() => call('job.accept', { job: job.id }));
  const secretText = (name: string): string => {
    const secret = job.secrets.find((one) => one.name === name);
    return secret ? `${labelOf(secret, job)} · ${secret.sites.map(hostOf).join(', ')}` : name;
  };
  const kinds = (Object.keys(words.reach) as (keyof Reach)[]).filter(
    (kind) => kind === 'apps' || job.reach[kind].length > 0,
  );
  return (
    <>
      <Card title={words.review} detail={words.reviewDetail}>
        <dl className="pairs">
          {kinds.map((kind) => (
            <div key={kind}>
              <dt>{words.reach[kind]}</dt>
              {job.reach[kind].length === 0 && <dd>{words.none}</dd>}
              {job.reach[kind].map((name) => (
                <dd key={name}>{kind === 'secrets' ? secretText(name) : name}</dd>
              ))}
            </div>
          ))}
        </dl>
        <ErrorBanner error={accept.error} />
        <div className="actions">
          <Button loading={accept.isPending} onClick={() => accept.mutate()}>
            {words.accept}
          </Button>
          <RemoveButton job={job} />
        </div>
      </Card>
      <Steps job={job} />
    </>
  );
}
