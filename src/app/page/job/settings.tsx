import { Button, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { AppState, JobDetail } from '../../api.js';
import { call, useAction } from '../api.js';
import { common } from '../messages/common.js';
import { job as words } from '../messages/job.js';
import { go } from '../routes.js';
import { ConfirmButton } from '../ui/confirm.js';
import { Form, Succeeded } from '../ui/form.js';
import { Card } from '../ui/parts.js';
import { Trouble } from '../ui/trouble.js';
import { SignIn } from './sign-in.js';

export function RemoveButton({ job }: { job: JobDetail }): ReactNode {
  const remove = useAction(() => call('job.remove', { job: job.id }).then(() => go()));
  return (
    <>
      <ConfirmButton
        title={words.removeTitle(job.name)}
        detail={words.removeDetail}
        loading={remove.isPending}
        onConfirm={() => remove.mutate()}
      >
        {words.remove}
      </ConfirmButton>
      <Trouble error={remove.error} />
    </>
  );
}

export function Settings({ app, job }: { app: AppState; job: JobDetail }): ReactNode {
  const [name, setName] = useState(job.name);
  const rename = useAction(() => call('job.set', { job: job.id, name: name.trim() }));
  return (
    <>
      <Card label={words.name}>
        <Form onSubmit={() => rename.mutate()}>
          <div className="row bottom">
            <TextInput
              className="field"
              label={words.name}
              required
              withAsterisk={false}
              value={name}
              onChange={({ target }) => setName(target.value)}
            />
            <Button type="submit" variant="default" loading={rename.isPending}>
              {common.save}
            </Button>
            <Succeeded when={rename.isSuccess && name.trim() === job.name} />
          </div>
        </Form>
        <Trouble error={rename.error} />
        <p className="soft">
          {words.folder} <code>{job.out}</code>
        </p>
      </Card>
      <SignIn app={app} job={job} />
      <Card title={words.remove} detail={words.removeDetail} actions={<RemoveButton job={job} />} />
    </>
  );
}
