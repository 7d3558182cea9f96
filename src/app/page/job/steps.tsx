// A job's steps in plain words, and the changes that a person can make to them.
import { Button, Checkbox, Modal, NativeSelect, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import type { JobDetail, StepEdit, StepView, ValueView } from '../../api.js';
import { call, Refused, useAction } from '../api.js';
import { common } from '../messages/common.js';
import { steps as words } from '../messages/steps.js';
import { teach } from '../messages/teach.js';
import { href } from '../routes.js';
import { ConfirmButton } from '../ui/modals.js';
import { Form, Succeeded } from '../ui/form.js';
import { IconTrash } from '../ui/icons.js';
import { Options } from '../ui/options.js';
import { Banner, Card, Pill } from '../ui/parts.js';
import { ErrorBanner } from '../ui/errors.js';
import { hostOf } from './job-status.js';

type Field = StepView['fields'][number];

interface Editing {
  change: (field: Field) => void;
  remove: (id: string) => void;
}

/** `{{sum | 0.00}}` reads as `[sum]`. */
const withColumns = (text: string): string => text.replace(/\{\{\s*([^|}]*?)\s*(?:\|[^}]*)?\}\}/g, '[$1]');
const quoted = (text: string | undefined): string => (text ? `“${withColumns(text)}”` : '');

function wordsFor({ action, target, within, as, absent, inAddress }: StepView): string {
  const it = quoted(action === 'expect' ? target?.replaceAll('*', '…') : target);
  if (inAddress) return (action === 'if' ? words.ifAddress : words.expectAddress)(it, absent);
  const whenAbsent = action === 'if' ? words.ifAbsent : words.expectAbsent;
  const wording = absent ? whenAbsent : (words.actions[action] ?? words.other);
  const step = wording(it, quoted(as)).trim();
  return within ? words.within(step, quoted(within)) : step;
}

function Value({ value }: { value: ValueView }): ReactNode {
  switch (value.kind) {
    case 'column':
      return <span className="source">{words.column(value.column)}</span>;
    case 'read':
      return <span className="source">{words.read(value.name)}</span>;
    case 'secret':
      return <span className="soft">{words.secret}</span>;
    case 'text':
      return value.text ? `“${value.text}”` : <span className="soft">{words.empty}</span>;
    case 'template':
      return quoted(value.text);
  }
}

export function StepList({ steps, editing }: { steps: StepView[]; editing?: Editing }): ReactNode {
  const item = (step: StepView, index: number): ReactNode => {
    const title = wordsFor(step);
    return (
      <li key={index}>
        <div className="step">
          <p className="grow">
            {title} {step.commit && <Pill tone="accent">{words.saves}</Pill>}{' '}
            {step.when && <span className="soft">{words.when(withColumns(step.when))}</span>}
            {step.optional && <Pill tone="idle">{words.optional}</Pill>}
          </p>
          {editing && (
            <ConfirmButton
              variant="subtle"
              color="gray"
              size="compact-sm"
              aria-label={words.removeStep(title)}
              title={words.removeTitle}
              detail={words.removeDetail(title)}
              yes={words.remove}
              onConfirm={() => editing.remove(step.id)}
            >
              <IconTrash size={16} aria-hidden />
            </ConfirmButton>
          )}
        </div>
        {step.fields.length > 0 && (
          <ul className="step-fields">
            {step.fields.map((field, at) => (
              <li key={at}>
                <b>{withColumns(field.name)}</b>
                <span className="grow">
                  <Value value={field.value} />
                </span>
                {editing && field.value.kind !== 'secret' && (
                  <Button
                    variant="subtle"
                    size="compact-sm"
                    aria-label={words.change(field.name)}
                    onClick={() => editing.change(field)}
                  >
                    {common.change}
                  </Button>
                )}
              </li>
            ))}
          </ul>
        )}
        {step.then && <StepList steps={step.then} editing={editing} />}
        {step.else && (
          <>
            <p className="step">{words.otherwise}</p>
            <StepList steps={step.else} editing={editing} />
          </>
        )}
      </li>
    );
  };
  return <ol className="steps">{steps.map(item)}</ol>;
}

interface FieldEditorProps {
  field: Field;
  columns: string[];
  isBusy: boolean;
  onEdit: (edit: StepEdit) => void;
}

function FieldEditor({ field: { id, value }, columns, isBusy, onEdit }: FieldEditorProps): ReactNode {
  const [kind, setKind] = useState(value.kind === 'text' || columns.length === 0 ? 'text' : 'column');
  const [column, setColumn] = useInputState(value.kind === 'column' ? value.column : (columns[0] ?? ''));
  const [text, setText] = useInputState(value.kind === 'text' ? value.text : '');
  const options = [
    ...(columns.length > 0 ? [{ value: 'column', label: words.fromColumn }] : []),
    { value: 'text', label: words.fixed },
    { value: 'remove', label: words.leave },
  ];
  return (
    <Form onSubmit={() => onEdit({ kind, id, column, text } as StepEdit)}>
      <Options legend={words.source} isColumn options={options} value={kind} onChange={setKind} />
      {kind === 'column' && (
        <NativeSelect
          label={words.columnLabel}
          data={[...new Set([...columns, column])]}
          value={column}
          onChange={setColumn}
        />
      )}
      {kind === 'text' && <TextInput label={words.valueLabel} value={text} onChange={setText} />}
      <div className="actions end">
        <Button type="submit" loading={isBusy}>
          {common.save}
        </Button>
      </div>
    </Form>
  );
}

export function LookFirst({ job: { id, looksFirst, stepsVersion } }: { job: JobDetail }): ReactNode {
  const edit = useAction((isOn: boolean) =>
    call('job.edit', { job: id, stepsVersion, edit: { kind: 'look_first', isOn } }),
  );
  if (looksFirst === undefined) return null;
  return (
    <>
      <Checkbox
        label={words.lookFirst}
        description={words.lookFirstDetail}
        checked={edit.isPending ? edit.variables : looksFirst}
        onChange={({ target }) => edit.isPending || edit.mutate(target.checked)}
      />
      <ErrorBanner error={edit.error} />
    </>
  );
}

function KeyCard({ job: { id, key, columns, stepsVersion } }: { job: JobDetail }): ReactNode {
  const edit = useAction((columns: string[]) =>
    call('job.edit', { job: id, stepsVersion, edit: { kind: 'key', columns } }),
  );
  const keys = [
    [],
    ...(key.length > 1 || key.some((name) => !columns.includes(name)) ? [key] : []),
    ...columns.map((name) => [name]),
  ];
  const [picked, pick] = useInputState(JSON.stringify(key));
  return (
    <Card title={teach.questions.key_column} detail={teach.keyDetail}>
      <Form onSubmit={() => edit.mutate(JSON.parse(picked) as string[])}>
        <div className="row">
          <NativeSelect
            className="field"
            aria-label={teach.questions.key_column}
            data={keys.map((names) => ({ value: JSON.stringify(names), label: names.join(' + ') || words.noKey }))}
            value={picked}
            onChange={pick}
          />
          <Button type="submit" variant="default" loading={edit.isPending}>
            {words.useKey}
          </Button>
          <Succeeded when={edit.isSuccess && JSON.stringify(edit.variables) === picked} />
        </div>
      </Form>
      {edit.error instanceof Refused && edit.error.problem.code === 'busy' ? (
        <Banner tone="warn" role="alert">
          {words.keyLater}
        </Banner>
      ) : (
        <ErrorBanner error={edit.error} />
      )}
    </Card>
  );
}

export function Steps({ job, isEditable }: { job: JobDetail; isEditable?: boolean }): ReactNode {
  // The version is kept with the field, so that the edit is refused if the steps change while the dialog is open.
  const [chosen, choose] = useState<{ field: Field; stepsVersion: string }>();
  const [isOpen, setOpen] = useState(false);
  const edit = useAction((args: { edit: StepEdit; stepsVersion: string }) =>
    call('job.edit', { job: job.id, ...args }),
  );
  const { stepsVersion } = job;
  const change = (field: Field): void => {
    edit.reset();
    choose({ field, stepsVersion });
    setOpen(true);
  };
  const remove = (id: string): void => edit.mutate({ edit: { kind: 'remove', id }, stepsVersion });
  const editing = isEditable ? { change, remove } : undefined;
  const toRun = isEditable && job.history.length === 0 && (
    <Button component="a" href={href('job', job.id)}>
      {words.toRun}
    </Button>
  );
  return (
    <>
      {!isOpen && <ErrorBanner error={edit.error} />}
      {job.setup.length > 0 && (
        <Card title={words.setup} detail={words.setupDetail}>
          <StepList steps={job.setup} editing={editing} />
        </Card>
      )}
      <Card
        title={job.takes === 'none' ? words.once : words.each}
        detail={words.start(hostOf(job.site))}
        actions={toRun}
      >
        <StepList steps={job.steps} editing={editing} />
        {!job.copiesOut && (
          <Banner tone={job.readsBack ? 'good' : 'idle'}>{job.readsBack ? words.readsBack : words.noReadBack}</Banner>
        )}
        {isEditable && <LookFirst job={job} />}
      </Card>
      {isEditable && job.takes === 'file' && <KeyCard job={job} />}
      <Modal opened={isOpen} onClose={() => setOpen(false)} title={chosen && words.changeTitle(chosen.field.name)}>
        {chosen && (
          <div className="stack">
            <ErrorBanner error={edit.error} />
            <FieldEditor
              key={chosen.field.id}
              field={chosen.field}
              columns={job.columns}
              isBusy={edit.isPending}
              onEdit={(change) =>
                edit.mutate({ edit: change, stepsVersion: chosen.stepsVersion }, { onSuccess: () => setOpen(false) })
              }
            />
          </div>
        )}
      </Modal>
    </>
  );
}
