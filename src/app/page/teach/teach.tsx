// Teaching a job, from its address to its trial.
import { Button, Checkbox, CopyButton } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { AppState, StepView, Teaching, Trial } from '../../api.js';
import { call, useAction } from '../api.js';
import { StepList } from '../job/steps.js';
import { job as jobWords } from '../messages/job.js';
import { dotted } from '../messages/language.js';
import { plainReason } from '../messages/reasons.js';
import { teach as words } from '../messages/teach.js';
import { go, href } from '../routes.js';
import { ConfirmButton } from '../ui/modals.js';
import { Banner, Loading, Card, Page } from '../ui/parts.js';
import { ProblemBanner, ErrorBanner } from '../ui/errors.js';
import { QuestionForm, suggestionFor } from './question.js';
import { SetUp } from './set-up.js';

const STAGE_OF: Record<Teaching['phase'], number> = { opening: 1, recording: 1, asking: 2, trying: 2, ended: 3 };

function GiveUp(): ReactNode {
  const close = useAction(() => call('teach.close', {}));
  return (
    <>
      <ConfirmButton
        title={words.giveUpTitle}
        detail={words.giveUpDetail}
        yes={words.giveUpYes}
        loading={close.isPending}
        onConfirm={() => close.mutate()}
      >
        {words.giveUp}
      </ConfirmButton>
      <ErrorBanner error={close.error} />
    </>
  );
}

function withFillsJoined(steps: StepView[]): StepView[] {
  const joined: StepView[] = [];
  for (const step of steps) {
    const last = joined.at(-1);
    if (step.action === 'fill' && last?.action === 'fill') last.fields.push(...step.fields);
    else joined.push({ ...step, fields: [...step.fields] });
  }
  return joined;
}

function Recording({ teaching: { firstRow, recorded } }: { teaching: Teaching }): ReactNode {
  const finish = useAction(() => call('teach.finish', {}));
  const hasRow = firstRow.length > 0;
  return (
    <>
      <Card title={hasRow ? words.recording : words.recordingNoRow} detail={hasRow && words.forReal}>
        {hasRow && (
          <>
            <ol className="numbered">
              {words.how.map((line) => (
                <li key={line}>{line}</li>
              ))}
            </ol>
            <p className="soft">{words.bar}</p>
            <ul className="step-fields">
              {firstRow.map(({ column, value }, index) => (
                <li key={index}>
                  <b>{column}</b>
                  <span className="grow lines">{value}</span>
                  <CopyButton value={value}>
                    {({ copied, copy }) => (
                      <Button
                        variant="subtle"
                        size="compact-sm"
                        aria-label={words.copyOf(column)}
                        disabled={!value}
                        onClick={copy}
                      >
                        {copied ? words.copied : words.copy}
                      </Button>
                    )}
                  </CopyButton>
                </li>
              ))}
            </ul>
          </>
        )}
        <ErrorBanner error={finish.error} />
        <div className="actions">
          <Button size="md" loading={finish.isPending} onClick={() => finish.mutate()}>
            {words.finish}
          </Button>
        </div>
      </Card>
      <Card title={words.seen}>
        {recorded.length > 0 ? (
          <StepList steps={withFillsJoined(recorded)} />
        ) : (
          <p className="soft">{words.nothingSeen}</p>
        )}
      </Card>
    </>
  );
}

function Asking({ teaching: { questions } }: { teaching: Teaching }): ReactNode {
  const proceed = useAction(() => call('teach.proceed', {}));
  const [question] = questions;
  if (!question) return <Loading />;
  return (
    <Card title={words.asking} detail={words.left(questions.length)}>
      <QuestionForm key={question.id} question={question}>
        {questions.length > 1 && questions.every(suggestionFor) && (
          <Button variant="default" loading={proceed.isPending} onClick={() => proceed.mutate()}>
            {words.assume}
          </Button>
        )}
      </QuestionForm>
      <ErrorBanner error={proceed.error} />
    </Card>
  );
}

function Attempt({ trial, part }: { trial: Trial; part: 'dryRun' | 'check' }): ReactNode {
  const attempt = trial[part];
  if (attempt.result === 'untried') {
    const isSaid = part === 'check' && trial.dryRun.result === 'untried' && trial.dryRun.why === attempt.why;
    return !isSaid && <Banner tone="idle">{words.untried[attempt.why]}</Banner>;
  }
  if (attempt.result === 'passed') return <Banner tone="good">{words[part].passed}</Banner>;
  return (
    <Banner tone="warn" title={words[part].failed}>
      <p>{plainReason(attempt.error)}</p>
      {attempt.row && <p>{dotted(...Object.entries(attempt.row).map(([name, cell]) => `${name}: ${cell}`))}</p>}
      {part === 'dryRun' && <p className="soft">{words.afterFailure}</p>}
    </Banner>
  );
}

function Ended({ app, teaching }: { app: AppState; teaching: Teaching }): ReactNode {
  const { name, job, problem, trial, notes, typedSecrets } = teaching;
  const [keeps, setKeeps] = useInputState(true);
  const storage = app.can.keychain ? 'keychain' : 'memory';
  const keepSecrets = job && keeps && typedSecrets.length > 0 ? storage : undefined;
  const close = useAction(() => call('teach.close', { keepSecrets }).then(() => job && go('job', job, 'steps')));
  return (
    <Card title={job && (trial?.ok === false ? words.doubtful(name) : words.ready(name))}>
      {problem && <ProblemBanner problem={problem} />}
      {trial && (
        <div className="stack tight">
          <Attempt trial={trial} part="dryRun" />
          <Attempt trial={trial} part="check" />
        </div>
      )}
      {notes.map((note) => (
        <Banner key={note} tone="warn">
          {plainReason(note)}
        </Banner>
      ))}
      {job && typedSecrets.length > 0 && (
        <Checkbox
          label={words.keep}
          description={app.can.keychain ? jobWords.signInDetail : jobWords.noKeychain}
          checked={keeps}
          onChange={setKeeps}
        />
      )}
      <ErrorBanner error={close.error} />
      <div className="actions">
        <Button size="md" loading={close.isPending} onClick={() => close.mutate()}>
          {job ? words.toSteps : words.again}
        </Button>
      </div>
    </Card>
  );
}

function Phase({ app, teaching }: { app: AppState; teaching: Teaching }): ReactNode {
  switch (teaching.phase) {
    case 'opening':
    case 'trying':
      return (
        <Card>
          <Loading>{words[teaching.phase]}</Loading>
        </Card>
      );
    case 'recording':
      return <Recording teaching={teaching} />;
    case 'asking':
      return <Asking teaching={teaching} />;
    case 'ended':
      return <Ended app={app} teaching={teaching} />;
  }
}

function stageOf(teaching: Teaching | undefined): number {
  if (!teaching) return 0;
  return STAGE_OF[teaching.problem && !teaching.job ? 'recording' : teaching.phase];
}

export function Teach({ app }: { app: AppState }): ReactNode {
  const { teaching } = app;
  const stage = stageOf(teaching);
  return (
    <div className="narrow">
      <Page
        back={{ href: href(), label: jobWords.allJobs }}
        title={words.title}
        actions={teaching && teaching.phase !== 'ended' && <GiveUp />}
      >
        <ol className="stages" aria-label={words.stagesLabel}>
          {words.stages.map((name, index) => (
            <li
              key={name}
              className={index <= stage ? 'reached' : undefined}
              aria-current={index === stage ? 'step' : undefined}
            >
              {name}
            </li>
          ))}
        </ol>
        {/* It keeps what was typed, for a teaching that has to start again. */}
        <div hidden={teaching !== undefined}>
          <SetUp app={app} />
        </div>
        {teaching && <Phase app={app} teaching={teaching} />}
      </Page>
    </div>
  );
}
