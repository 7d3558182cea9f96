// What a draft is unsure of. Questions are data, so that the terminal, save_flow and the app can each word them.

export type Answer =
  /** `sample` is the column's first cell. */
  | { kind: 'column'; column: string; sample?: string }
  /** The same for every row: what was entered, or else `value`. */
  | { kind: 'constant'; value?: string }
  /** The day of the run. */
  | { kind: 'today' }
  | { kind: 'field'; id: string; label?: string }
  | { kind: 'step'; id: string; label?: string }
  /** `*` stands for what varies. */
  | { kind: 'text'; text: string }
  /** `sample` is 25 December 2027 in that format. */
  | { kind: 'format'; format: string; sample?: string }
  | { kind: 'yes' }
  /** No, none of these, or leave it out. */
  | { kind: 'none' };

export const YES: Answer = { kind: 'yes' };
export const NONE: Answer = { kind: 'none' };

/** `field`, `step` and `link` are what the page calls them. */
export type Matter =
  /** Where does the value that was entered in this field come from? column, constant, today or none. */
  | { kind: 'value_source'; field: string; value: string }
  /** No step uses this column: where does it go? field or none. */
  | { kind: 'unused_column'; column: string; sample: string }
  /** Day and month are the same in this date: how does the site write dates? format. */
  | { kind: 'date_format'; field: string; value: string }
  /** This was opened from a list: which column says which row to open? column or constant. */
  | { kind: 'which_record'; link: string }
  /** Several lines were entered: which column says which rows belong together? column. */
  | { kind: 'group_column' }
  /** Which step saves the row? step or none. */
  | { kind: 'saving_step' }
  /** The site's answer to this step reads like a refusal: was the row saved? yes or none. */
  | { kind: 'was_saved'; step: string; message: string }
  /** What does the site show once this step has saved a row? text, which the person may also type. */
  | { kind: 'success_sign'; step: string }
  /** Which column tells one record from another? column or none. */
  | { kind: 'key_column' }
  /** The check did not find the first row as it was entered: keep the check? yes or none. */
  | { kind: 'keep_check'; problem: string };

export type Question = Matter & {
  /** Stays the same while other questions are answered. */
  id: string;
  /** The likeliest first. */
  answers: Answer[];
  /** The default answer, where one is safe. Without it the question is open, and the flow won't run. */
  assumed?: Answer;
};

/** By the id of a question. A field's or a step's id takes an answer too, which is how a draft is edited. */
export type Answers = Record<string, Answer>;

export const isOpen = ({ assumed }: Question): boolean => assumed === undefined;

/** Returns the answers that have been given, and collects the questions that have none. */
export class Asker {
  readonly questions: Question[] = [];

  constructor(readonly answers: Answers = {}) {}

  /** Undefined while the question is open. */
  ask(question: Question): Answer | undefined {
    const given = this.answers[question.id];
    if (!given && !this.questions.some(({ id }) => id === question.id)) this.questions.push(question);
    return given ?? question.assumed;
  }
}
