import { Button, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { AppState, JobDetail } from '../../api.js';
import { call, useAction } from '../api.js';
import { common } from '../messages/common.js';
import { job as words } from '../messages/job.js';
import { go } from '../routes.js';
import { ConfirmButton } from '../ui/modals.js';
import { Form, Succeeded } from '../ui/form.js';
import { Card } from '../ui/parts.js';
import { ErrorBanner } from '../ui/errors.js';
import { SignIn } from './sign-in.js';

export function RemoveButton({ job }: { job: JobDetail }): ReactNode {
  const remove = useAction(() => call('job.remove', { job: job.id }).then(() => go()));
  return (
    <>
      <ConfirmButton
        title={words.removeTitle(job.name)}
        detail={`${words.removeDetail} ${words.filesStay(job.out)}`}
        loading={remove.isPending}
        onConfirm={() => remove.mutate()}
      >
        {words.remove}
      </ConfirmButton>
      <ErrorBanner error={remove.error} />
    </>
  );
}

export function Settings({ app, job }: { app: AppState; job: JobDetail }): ReactNode {
  const [name, setName] = useInputState(job.name);
  const rename = useAction(() => call('job.set', { job: job.id, name: name.trim() }));
  return (
    <>
      <Card label={words.name}>
        <Form onSubmit={() => rename.mutate()}>
          <div className="row bottom">
            <TextInput className="field" label={words.name} required value={name} onChange={setName} />
            <Button type="submit" variant="default" loading={rename.isPending}>
              {common.save}
            </Button>
            <Succeeded when={rename.isSuccess && name.trim() === job.name} />
          </div>
        </Form>
        <ErrorBanner error={rename.error} />
        <p className="soft">
          {words.folder} <code>{job.out}</code>
        </p>
      </Card>
      <SignIn app={app} job={job} />
      <Card title={words.remove} detail={words.removeDetail} actions={<RemoveButton job={job} />} />
    </>
  );
}
