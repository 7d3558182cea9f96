// One of the recorder's questions, with its likely answers.
import { Button, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import type { Answer, Question } from '../../api.js';
import { call, useAction } from '../api.js';
import { dotted } from '../messages/language.js';
import { plainReason } from '../messages/reasons.js';
import { teach as words } from '../messages/teach.js';
import { Form } from '../ui/form.js';
import { Options, type Option } from '../ui/options.js';
import { ErrorBanner } from '../ui/errors.js';

const TYPED = 'typed';

function wordsFor(question: Question): string {
  const { questions } = words;
  switch (question.kind) {
    case 'value_source':
      return questions.value_source(question.field, question.value);
    case 'unused_column':
      return questions.unused_column(question.column, question.sample);
    case 'date_format':
      return questions.date_format(question.field);
    case 'which_record':
      return questions.which_record(question.link);
    case 'was_saved':
      return questions.was_saved(question.step, question.message);
    case 'success_sign':
      return questions.success_sign(question.step);
    default:
      return questions[question.kind];
  }
}

function noneFor({ kind, answers }: Question): string {
  if (answers.some((answer) => answer.kind === 'yes')) return words.no;
  return kind === 'value_source' || kind === 'unused_column' ? words.leaveOut : words.noneOfThese;
}

function labelOf(answer: Answer, question: Question): string {
  switch (answer.kind) {
    case 'column':
      return words.column(answer.column);
    case 'field':
      return words.field(answer.label ?? answer.id);
    case 'step':
      return `“${answer.label ?? answer.id}”`;
    case 'text':
      return `“${answer.text.replaceAll('*', '…')}”`;
    case 'format':
      return answer.sample ?? answer.format;
    case 'none':
      return noneFor(question);
    default:
      return words[answer.kind];
  }
}

/** The recorder assumes "no key" only because it needs a default. That is not suggested to a person. */
export const suggestionFor = ({ kind, assumed }: Question): Answer | undefined =>
  kind === 'key_column' ? undefined : assumed;

/** Give it the question's id as its key. */
export function QuestionForm({ question, children }: { question: Question; children: ReactNode }): ReactNode {
  const { id, answers } = question;
  const assumed = suggestionFor(question);
  const suggested = answers.findIndex((one) => JSON.stringify(one) === JSON.stringify(assumed));
  const [picked, pick] = useState(suggested < 0 ? undefined : String(suggested));
  const [text, setText] = useInputState('');
  const send = useAction((answer: Answer) => call('teach.answer', { id, answer }));
  const options = answers.map((answer, index): Option => {
    const sample = answer.kind === 'column' && answer.sample && words.sample(answer.sample);
    const detail = dotted(sample, index === suggested && words.suggested);
    return { value: String(index), label: labelOf(answer, question), detail };
  });
  if (question.kind === 'success_sign') options.push({ value: TYPED, label: words.otherText });
  const typed: Answer | undefined = text.trim() ? { kind: 'text', text: text.trim() } : undefined;
  const answer = picked === TYPED ? typed : answers[Number(picked)];
  return (
    <Form onSubmit={() => answer && send.mutate(answer)}>
      <Options
        isColumn
        legend={wordsFor(question)}
        detail={
          question.kind === 'keep_check'
            ? plainReason(question.problem)
            : question.kind === 'key_column' && words.keyDetail
        }
        options={options}
        value={picked}
        onChange={pick}
      />
      {picked === TYPED && (
        <TextInput label={words.otherTextLabel} description={words.otherTextDetail} value={text} onChange={setText} />
      )}
      <ErrorBanner error={send.error} />
      <div className="actions">
        <Button type="submit" disabled={!answer} loading={send.isPending}>
          {words.next}
        </Button>
        {children}
      </div>
    </Form>
  );
}
