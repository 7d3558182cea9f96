// What a person is asked while something runs: a permission, or to do a step.
import { Button } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import type { SessionState } from '../../../watch/messages.js';
import { dotted } from '../messages/language.js';
import { live } from '../messages/live.js';
import { plainQuestion, plainReason } from '../messages/reasons.js';
import { IconHandStop, IconShieldCheck } from '../ui/icons.js';
import { Banner } from '../ui/parts.js';
import { useLive, type Connection } from './connection.js';

/** The buttons are disabled for this long, as in a browser's own prompts: an earlier click was meant for something else. */
const READING_MS = 600;

interface AnswersProps {
  yes: string;
  no: string;
  isQuiet?: boolean;
  onAnswer: (isYes: boolean) => void;
}

export function Answers({ yes, no, isQuiet, onAnswer }: AnswersProps): ReactNode {
  const [isRead, setRead] = useState(false);
  useTimeout(() => setRead(true), READING_MS, { autoInvoke: true });
  return (
    <>
      <Button variant="default" disabled={!isRead} onClick={() => onAnswer(false)}>
        {no}
      </Button>
      <Button data-home variant={isQuiet ? 'default' : 'filled'} disabled={!isRead} onClick={() => onAnswer(true)}>
        {yes}
      </Button>
    </>
  );
}

/** The run and the row that a session is at, such as `Expenses · Row 4 of may.csv`. A job is named by its own page. */
function placeOf({ job, live: { state } }: Connection, label: string): string | undefined {
  const run = state?.runs.findLast(({ sessions }) => sessions.includes(label));
  const row = run?.rows[label];
  return run && dotted(job === undefined && run.name, row && plainReason(row));
}

/** One at a time, so that none is answered unseen. */
export function Questions(): ReactNode {
  const { state, connection } = useLive();
  const [question, ...more] = state?.questions ?? [];
  if (!question) return null;
  const { id, session, text } = question;
  const answer = (agreed: boolean): void => connection.send({ type: 'answer', id, agreed });
  const about = dotted(placeOf(connection, session) ?? session, more.length > 0 && live.moreQuestions(more.length));
  return (
    <Banner
      key={id}
      role="alert"
      tone="warn"
      icon={IconShieldCheck}
      title={live.permission}
      actions={<Answers yes={live.allow} no={live.deny} onAnswer={answer} />}
    >
      <p>{plainQuestion(text)}</p>
      <p className="soft small">{about}</p>
    </Banner>
  );
}

export function HandOver({ session: { label, request, isRepeated } }: { session: SessionState }): ReactNode {
  const { connection } = useLive();
  const place = placeOf(connection, label);
  if (!request) return null;
  const finish = (isDone: boolean): void =>
    connection.send({ type: 'finish', session: label, answer: isDone ? 'done' : 'declined' });
  const key = JSON.stringify([label, request, place, isRepeated]);
  return (
    <Banner
      key={key}
      role="alert"
      tone="warn"
      icon={IconHandStop}
      title={live.yourTurn}
      actions={<Answers yes={live.done} no={live.cannot} onAnswer={finish} />}
    >
      <p>{request}</p>
      {isRepeated && <p className="strong">{live.tooEarly}</p>}
      {place && <p className="soft small">{place}</p>}
    </Banner>
  );
}
