// A row that is not done: why, what the site showed, and what a person can do about it.
import { Button, Modal, Textarea } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Difference, InboxItem, Reason, RowAction, RowPlace } from '../../api.js';
import { call, fileUrl, useAction } from '../api.js';
import { common } from '../messages/common.js';
import { inbox as words } from '../messages/inbox.js';
import { dotted } from '../messages/language.js';
import { plainReason } from '../messages/reasons.js';
import { run } from '../messages/run.js';
import { ConfirmButton } from '../ui/modals.js';
import { Form } from '../ui/form.js';
import { Card, Pill } from '../ui/parts.js';
import { StatusPill } from '../ui/progress.js';
import { reasonText, ErrorBanner } from '../ui/errors.js';

type Item = Extract<InboxItem, { kind: 'row' }>;

/** The engine's own account adds nothing to the sentence that is shown for these. */
const SELF_EXPLAINING = new Set<Reason['code']>(['rejected', 'step_failed', 'stopped', 'differs', 'changed']);

export const titleOf = ({ line, label }: RowPlace): string => dotted(run.row(line), label);

function Differences({ differences, other }: { differences: Difference[]; other: string }): ReactNode {
  return (
    <table className="differences">
      <thead>
        <tr>
          <th>{words.field}</th>
          <th>{words.inFile}</th>
          <th>{other}</th>
        </tr>
      </thead>
      <tbody>
        {differences.map(({ field, row, site }, index) => (
          <tr key={index}>
            <th scope="row">{field}</th>
            <td>{row || words.nothing}</td>
            <td className="toned warn">{site || words.nothing}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Picture({ url }: { url: string }): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <button type="button" className="thumbnail" onClick={open}>
        <img src={url} alt="" loading="lazy" />
        <span className="soft small">{words.picture}</span>
      </button>
      <Modal opened={isOpen} onClose={close} title={words.picture} size={1_100}>
        <img className="picture" src={url} alt={words.picture} />
      </Modal>
    </>
  );
}

interface CellsProps {
  item: Item;
  cells: string[][];
  onChange: (cells: string[][]) => void;
}

/** Enter submits, as in a one-line field. Shift+Enter makes a line break. */
function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.querySelector<HTMLElement>('[type=submit]')?.click();
}

function Cells({ item: { columns, editable, queued, reason, status }, cells, onChange }: CellsProps): ReactNode {
  const blamed = 'value' in reason ? reason.value : undefined;
  const said = ('said' in reason && reason.said?.toLowerCase()) || '';
  const groups = cells.map((texts, line) => (
    <fieldset key={line}>
      <legend className={cells.length > 1 ? undefined : 'unseen'}>
        {cells.length > 1 ? words.item(line + 1) : words.cells}
      </legend>
      <div className="fields small-fields">
        {columns.map((column, at) => (
          // A one-line field would drop a cell's line breaks.
          <Textarea
            key={at}
            label={column}
            rows={Math.min(4, (texts[at] ?? '').split('\n').length)}
            wrap="off"
            readOnly={!editable || queued}
            variant={editable ? 'default' : 'filled'}
            error={(Boolean(blamed) && texts[at] === blamed) || said.includes(`${column.toLowerCase()}:`)}
            value={texts[at] ?? ''}
            onChange={({ target }) => onChange(cells.with(line, texts.with(at, target.value)))}
            onKeyDown={submitOnEnter}
          />
        ))}
      </div>
    </fieldset>
  ));
  return editable && status === 'failed' ? (
    groups
  ) : (
    <details>
      <summary>{words.cells}</summary>
      <div className="stack">{groups}</div>
    </details>
  );
}

export function RowItem({ item }: { item: Item }): ReactNode {
  const { id, job, jobName, row, status, reason, actions, queued, picture } = item;
  const [cells, setCells] = useState(item.cells);
  const isEdited = JSON.stringify(cells) !== JSON.stringify(item.cells);
  const settle = useAction((action: RowAction) =>
    call('inbox.settle', { job, id, action, cells: action === 'retry' && isEdited ? cells : undefined }),
  );
  const state = (action: RowAction): { disabled: boolean; loading: boolean } => ({
    disabled: queued || settle.isPending,
    loading: settle.isPending && settle.variables === action,
  });
  // This version of the row was not sent, but the site has an earlier one.
  const isEditOfEntered = status === 'failed' && reason.code === 'changed';
  const isSafeToRetry = status === 'failed' && !isEditOfEntered;
  let advice = words.advice[status];
  if (isEditOfEntered) advice = words.changed;
  else if (reason.code === 'changed') advice = words.changedWithKey;
  else if (reason.code === 'duplicate' || reason.code === 'existing') advice = words[reason.code];
  const button = (action: RowAction): ReactNode => {
    if (action !== 'retry' || status === 'incomplete') {
      return (
        <Button
          key={action}
          variant={action === 'retry' ? 'filled' : 'default'}
          {...state(action)}
          onClick={() => settle.mutate(action)}
        >
          {action === 'retry' ? words.finish : words.actions[action]}
        </Button>
      );
    }
    if (reason.code === 'duplicate') return null;
    return isSafeToRetry ? (
      <Button key={action} type="submit" {...state(action)}>
        {isEdited ? words.saveAndRetry : words.retry}
      </Button>
    ) : (
      <ConfirmButton
        key={action}
        title={words.enterAgainTitle}
        detail={isEditOfEntered ? words.addAnywayDetail : words.enterAgainDetail}
        {...state(action)}
        onConfirm={() => settle.mutate(action)}
      >
        {isEditOfEntered ? words.addAnyway : words.enterAgain}
      </ConfirmButton>
    );
  };
  const differences = 'differences' in reason ? reason.differences : [];
  const why = reasonText(reason);
  const whole = plainReason(reason.detail);
  const hasMore = !SELF_EXPLAINING.has(reason.code) && whole !== why;
  return (
    <Card
      title={titleOf(row)}
      detail={dotted(jobName, row.file)}
      actions={
        queued ? (
          <Pill tone="accent" isLive>
            {words.queued}
          </Pill>
        ) : (
          <StatusPill status={status} />
        )
      }
    >
      <div className="beside">
        <Form onSubmit={() => isSafeToRetry && settle.mutate('retry')}>
          <div>
            {differences.length === 0 && <p className="strong reason">{why}</p>}
            <p className="soft">{advice}</p>
          </div>
          {differences.length > 0 && (
            <Differences differences={differences} other={reason.code === 'changed' ? words.asEntered : words.onSite} />
          )}
          <Cells item={item} cells={cells} onChange={setCells} />
          {hasMore && (
            <details>
              <summary>{common.details}</summary>
              <p className="soft reason">{whole}</p>
            </details>
          )}
          <ErrorBanner error={settle.error} />
          <div className="actions">{actions.map(button)}</div>
        </Form>
        {picture && reason.code !== 'bad_cell' && <Picture url={fileUrl(job, picture)} />}
      </div>
    </Card>
  );
}
