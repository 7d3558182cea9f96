import { Button, Checkbox, PasswordInput, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ChangeEvent, type ReactNode } from 'react';
import type { AppState, JobDetail, MailServer } from '../../api.js';
import { call, useAction, useCall } from '../api.js';
import { common } from '../messages/common.js';
import { job as jobWords } from '../messages/job.js';
import { schedule as words } from '../messages/schedule.js';
import { Form, Succeeded } from '../ui/form.js';
import { ModalButton } from '../ui/modals.js';
import { Banner, Loading, Card } from '../ui/parts.js';
import { ErrorBanner } from '../ui/errors.js';

const MAILTO = 'mailto:';
const SUBMISSION_PORT = 587;

function MailServerForm({ server, onSaved }: { server: MailServer | undefined; onSaved: () => void }): ReactNode {
  const [typed, setTyped] = useState({
    host: '',
    user: '',
    from: '',
    password: '',
    ...server,
    port: String(server?.port ?? SUBMISSION_PORT),
  });
  const bound = (key: keyof typeof typed): object => ({
    value: typed[key],
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => setTyped({ ...typed, [key]: target.value }),
  });
  const save = useAction(() =>
    call('mail.set', {
      ...typed,
      port: Number(typed.port),
      user: typed.user || undefined,
      password: typed.password || undefined,
    }),
  );
  return (
    <Form onSubmit={() => save.mutate(undefined, { onSuccess: onSaved })}>
      <TextInput label={words.host} required placeholder="smtp.example.com" {...bound('host')} />
      <TextInput label={words.port} required type="number" min={1} max={65_535} {...bound('port')} />
      <TextInput label={words.from} required type="email" {...bound('from')} />
      <TextInput label={jobWords.userName} autoComplete="off" {...bound('user')} />
      <PasswordInput
        label={jobWords.password}
        placeholder={
          server?.user && server.user === typed.user && server.host === typed.host ? words.samePassword : undefined
        }
        autoComplete="off"
        visibilityToggleButtonProps={{ 'aria-label': jobWords.reveal }}
        {...bound('password')}
      />
      <ErrorBanner error={save.error} />
      <div className="actions end">
        <Button type="submit" loading={save.isPending}>
          {common.save}
        </Button>
      </div>
    </Form>
  );
}

function MailServerDialog({ onSaved }: { onSaved: () => void }): ReactNode {
  const { data, error } = useCall('mail.get', {});
  if (data) return <MailServerForm server={data.server} onSaved={onSaved} />;
  return error ? <ErrorBanner error={error} /> : <Loading />;
}

export function Notices({ app, job }: { app: AppState; job: JobDetail }): ReactNode {
  const { notify } = job.settings;
  const [desktop, setDesktop] = useInputState(notify.includes('desktop'));
  const [mail, setMail] = useInputState(
    notify.flatMap((to) => (to.startsWith(MAILTO) ? to.slice(MAILTO.length) : [])).join(', '),
  );
  const [hooks, setHooks] = useInputState(notify.filter((to) => to !== 'desktop' && !to.startsWith(MAILTO)).join(' '));
  const addresses = mail.split(/[\s,;，；]+/).filter(Boolean);
  const wanted = [
    ...(desktop ? ['desktop'] : []),
    ...addresses.map((to) => MAILTO + to),
    ...hooks.split(/\s+/).filter(Boolean),
  ];
  const save = useAction(async ({ notify, test }: { notify: string[]; test?: boolean }) => {
    await call('job.set', { job: job.id, notify });
    if (test) await call('notice.test', { job: job.id });
  });
  const needsServer = addresses.length > 0 && !app.can.mail;
  const serverButton = (
    <ModalButton title={words.mailServerTitle} content={(close) => <MailServerDialog onSaved={close} />}>
      {words.mailServer}
    </ModalButton>
  );
  return (
    <Card title={words.notices}>
      <Form onSubmit={() => save.mutate({ notify: wanted })}>
        <Checkbox label={words.desktop} checked={desktop} onChange={setDesktop} />
        <div className="fields">
          <TextInput
            label={words.mail}
            description={words.several}
            placeholder="name@example.com"
            value={mail}
            onChange={setMail}
          />
          <TextInput
            label={words.webhook}
            description={words.webhookDetail}
            placeholder="https://"
            value={hooks}
            onChange={setHooks}
          />
        </div>
        {needsServer && (
          <Banner tone="warn" actions={serverButton}>
            {words.needsServer}
          </Banner>
        )}
        <ErrorBanner error={save.error} />
        <div className="actions">
          <Button type="submit" loading={save.isPending && !save.variables.test}>
            {words.saveNotices}
          </Button>
          <Button
            variant="default"
            disabled={wanted.length === 0 || needsServer}
            loading={save.isPending && save.variables.test}
            onClick={() => save.mutate({ notify: wanted, test: true })}
          >
            {words.test}
          </Button>
          {app.can.mail && serverButton}
          <Succeeded when={save.isSuccess && save.variables.notify.join() === wanted.join()}>
            {save.variables?.test ? words.sent : undefined}
          </Succeeded>
        </div>
      </Form>
    </Card>
  );
}
