import { Button, Checkbox, PasswordInput, TextInput } from '@mantine/core';
import { useState, type ChangeEvent, type ReactNode } from 'react';
import type { AppState, JobDetail, SecretView, StepView } from '../../api.js';
import { call, useAction } from '../api.js';
import { job as words } from '../messages/job.js';
import { listed } from '../messages/language.js';
import { Form } from '../ui/form.js';
import { Card } from '../ui/parts.js';
import { ErrorBanner } from '../ui/errors.js';
import { hostOf } from './job-status.js';

const fieldsIn = (steps: StepView[]): StepView['fields'] =>
  steps.flatMap((step) => [...step.fields, ...fieldsIn([...(step.then ?? []), ...(step.else ?? [])])]);

/** "Password" or "User name". If the job has several, each is labelled as its field is on the site. */
export function labelOf({ name, isUserName }: SecretView, { secrets, setup, steps }: JobDetail): string {
  if (secrets.filter((other) => other.isUserName === isUserName).length === 1)
    return isUserName ? words.userName : words.password;
  return (
    fieldsIn([...setup, ...steps]).find(({ value }) => value.kind === 'secret' && value.name === name)?.name || name
  );
}

export function SignIn({ app, job }: { app: AppState; job: JobDetail }): ReactNode {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const save = useAction(async (values: [string, string][]) => {
    for (const [name, value] of values)
      await call('job.secret', { job: job.id, name, value, keep: app.can.keychain ? 'keychain' : 'memory' });
    setTyped({});
  });
  const setOwn = useAction((ownBrowser: boolean) => call('job.set', { job: job.id, ownBrowser }));
  const { secrets } = job;
  const isOwn = setOwn.isPending ? setOwn.variables : job.settings.ownBrowser;
  const given = Object.entries(typed).filter(([, value]) => value !== '');
  const field = (secret: SecretView): ReactNode => {
    const { name, sites, kept, isUserName } = secret;
    const props = {
      label: labelOf(secret, job),
      description: sites.length > 0 && words.secretFor(listed(sites.map(hostOf))),
      placeholder: words.kept[kept],
      autoComplete: 'off',
      value: typed[name] ?? '',
      onChange: ({ target }: ChangeEvent<HTMLInputElement>) => setTyped({ ...typed, [name]: target.value }),
    };
    return isUserName ? (
      <TextInput key={name} {...props} />
    ) : (
      <PasswordInput key={name} {...props} visibilityToggleButtonProps={{ 'aria-label': words.reveal, tabIndex: 0 }} />
    );
  };
  const storage = app.can.keychain ? words.signInDetail : words.noKeychain;
  return (
    <Card title={words.signIn} detail={secrets.length === 0 ? words.noSignIn : storage}>
      {secrets.length > 0 && (
        <Form onSubmit={() => save.mutate(given)}>
          <div className="fields">{secrets.toSorted((a, b) => +b.isUserName - +a.isUserName).map(field)}</div>
          <div className="actions">
            <Button type="submit" disabled={given.length === 0} loading={save.isPending}>
              {words.saveSignIn}
            </Button>
            {secrets.some(({ kept }) => kept === 'keychain' || kept === 'memory') && (
              <Button variant="default" onClick={() => save.mutate(secrets.map(({ name }) => [name, '']))}>
                {words.forget}
              </Button>
            )}
          </div>
        </Form>
      )}
      <Checkbox
        label={words.ownBrowser}
        description={isOwn && words.ownBrowserDetail}
        checked={isOwn}
        onChange={({ target }) => setOwn.mutate(target.checked)}
      />
      <ErrorBanner error={save.error ?? setOwn.error} />
    </Card>
  );
}
