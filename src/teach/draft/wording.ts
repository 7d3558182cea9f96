// Questions and their answers in English, for a terminal, an agent and the flow's own file.
import { invalidArguments } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';
import { columnKey } from '../../flow/file/flow.js';
import type { Answer, Question } from './questions.js';

const short = (text: string): string => quote(cut(text, 100));

export function questionText(question: Question): string {
  switch (question.kind) {
    case 'value_source':
      return `Where does ${short(question.value)} in ${short(question.field)} come from?`;
    case 'unused_column':
      return `No step uses the column ${short(question.column)}, which has ${short(question.sample)}. Where does it go?`;
    case 'date_format':
      return `${short(question.value)} in ${short(question.field)} does not show whether the day or the month comes first. How does the site write 25 December 2027?`;
    case 'which_record':
      return `You opened ${short(question.link)} from a list. Which column says which record to open?`;
    case 'group_column':
      return 'Which column says which rows are the lines of one record?';
    case 'saving_step':
      return 'Which step saves the row?';
    case 'was_saved':
      return `After ${short(question.step)} the site said ${short(question.message)}. Was the row saved?`;
    case 'success_sign':
      return `What does the site show once ${short(question.step)} has saved a row? Give the whole message, with * for what varies.`;
    case 'key_column':
      return 'Which column tells one record from another? A row that comes again with other cells changed is then known by it, and not entered twice.';
    case 'keep_check':
      return `The check did not find the first row as it was entered: ${question.problem} Keep the check?`;
  }
}

const NONE: Record<Question['kind'], string> = {
  value_source: 'Leave the field alone',
  unused_column: 'Nowhere: it is not for the site',
  date_format: 'Neither',
  which_record: 'None',
  group_column: 'None: each row is a record of its own',
  saving_step: 'None: this job saves nothing',
  was_saved: 'No',
  success_sign: 'Nothing',
  key_column: 'None: a row with any cell changed is entered as a new one',
  keep_check: 'No',
};

export function answerText({ kind }: Question, answer: Answer): string {
  switch (answer.kind) {
    case 'column':
      return `The column ${short(answer.column)}${answer.sample ? ` (${cut(answer.sample, 60)})` : ''}`;
    case 'constant':
      return 'It is the same for every row';
    case 'today':
      return 'It is the day of the run';
    case 'field':
      return `The field ${short(answer.label ?? answer.id)}`;
    case 'step':
      return short(answer.label ?? answer.id);
    case 'text':
      return short(answer.text);
    case 'format':
      return answer.sample ?? answer.format;
    case 'yes':
      return 'Yes';
    case 'none':
      return NONE[kind];
  }
}

/** The question with its numbered answers, on one line. */
export function questionLine(question: Question): string {
  const answers = question.answers.map((answer, index) => `(${index + 1}) ${answerText(question, answer)}`);
  return [questionText(question), ...answers].join(' ');
}

/** A reply is an answer's number, a column's name, or the site's message. */
export function answerFrom(question: Question, reply: string): Answer {
  const text = reply.trim();
  const chosen = /^\d+$/.test(text)
    ? question.answers[Number(text) - 1]
    : question.answers.find((one) => one.kind === 'column' && columnKey(one.column) === columnKey(text));
  if (chosen) return chosen;
  const takesText = question.kind === 'success_sign';
  if (takesText && /\p{L}/u.test(text)) return { kind: 'text', text };
  const { length } = question.answers;
  const ways = [length > 0 && `a number from 1 to ${length}`, takesText && "the site's message"].filter(Boolean);
  throw invalidArguments(`${short(text)} is no answer to this question.`, `Give ${ways.join(', or ')}.`);
}
