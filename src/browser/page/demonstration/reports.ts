// What a page tells Node while a person works in it.
import type { Cells, Description } from '../../../contract/names.js';

/** The name of the binding that a page calls to report, and of the isolated world that has it. */
export const CHANNEL = 'sidehandDemonstration';

export interface Subject {
  /** The plainest description that singles the element out. */
  target: Description;
  role?: string;
  /** Other texts of its row or card that would do as `within`. */
  withins?: string[];
  /** What its row of a table shows, by header. */
  cells?: Cells;
  /** The header of its own column. */
  column?: string;
  /** What singles it out within that row, without its name. */
  inRow?: Description;
  /** Where it leads, if it is a link. */
  href?: string;
  /** At best, only its position among similar elements singles it out. */
  unsure?: boolean;
}

/** One of the repeated lines of a form. */
export interface FormLine {
  /** The same for the lines of one table. */
  group: string;
  /** From 0. */
  index: number;
  /** The header or label by which `lines` finds the field. */
  name: string;
  /** The one control by the lines that may add another. */
  add?: Subject;
}

/** `picked` is a date that cannot be typed, and `option` a radio button whose group has no name. */
type EntryKind = 'text' | 'choice' | 'choices' | 'checkbox' | 'option' | 'picked' | 'secret' | InputType;
export type InputType = 'number' | 'range' | 'date' | 'time' | 'month' | 'week' | 'datetime-local' | 'color';

export interface FieldReading extends Subject {
  kind: EntryKind;
  values: string[];
  /** Other spellings of the value: an option's code, or the text as it was typed. */
  spellings?: string[];
  /** It holds what the page offered. */
  untouched?: boolean;
  /** What it held before the person changed it. */
  offered?: string[];
  pasted?: boolean;
  /** It is a picker, and was left with text that is none of its options. */
  freeText?: boolean;
  line?: FormLine;
}

export interface ShownText {
  text: string;
  /** It is in an alert, a status or a message box. */
  notice?: boolean;
  /** All the text of that box, where it has more than this line. */
  whole?: string;
  /** The markup says that it is an error. */
  isError?: boolean;
  /** The markup says that it tells of success. */
  isSuccess?: boolean;
  /** The page before the step had it too. */
  again?: boolean;
}

export interface TableView {
  columns: string[];
  /** Of a long table, only those at its two ends. */
  rows: string[][];
}

/** What a page shows, as far as a record can be read from it. */
export interface PageView {
  text: string;
  headings: string[];
  /** The values of fields, and those that stand by a label. */
  values: { label: string; value: string; inField?: boolean }[];
  tables: TableView[];
  asksPassword?: boolean;
  /** It is a file that the browser shows, such as a PDF. */
  isFile?: boolean;
}

/** A value that a flow can read: by a target, or else by a pattern of the text around it. */
export interface KeptValue {
  value: string;
  label: string;
  on?: Subject;
  pattern?: string;
}

export interface KeptList extends TableView {
  target: Description;
  /** The index of the row that was pointed at. */
  row: number;
  /** The columns that have a link in that row. */
  linked: string[];
}

export type Pointable = 'table' | 'row' | 'value';
export type Command = Pointable | 'undo' | 'finish' | 'cancel';
/** With Ctrl and Shift, the digits from 1 give these. */
export const SHORTCUTS = ['table', 'row', 'value', 'undo', 'finish'] as const satisfies Command[];

export type PointingReport =
  | { report: 'command'; command: Command }
  /** The page's `pointed` is what a click would take now. */
  | { report: 'pointing'; summary: string }
  | { report: 'pointed'; list?: KeptList; value?: KeptValue };

export interface Gesture {
  report: 'gesture';
  id: string;
  action: 'click' | 'double_click' | 'right_click' | 'hover' | 'press';
  key?: string;
  on?: Subject;
  /** It is a step only if it turns out to have an effect. A click on the background usually has none. */
  idle?: boolean;
  /** It may turn out to be part of setting a field. */
  nearField?: boolean;
  banner?: 'at_load' | 'late';
  /** The fields around it that the person left alone. */
  untouched?: FieldReading[];
  textBefore?: string;
  language?: string;
}

export type Report =
  | Gesture
  /** `by`: the gestures that it took, which are no steps of their own. */
  | { report: 'field'; id: string; field: FieldReading; by: string[] }
  /** The files are the last that the page's `chosenFiles` has. */
  | { report: 'upload'; on: Subject; names: string[] }
  /** These gestures were not what they seemed. */
  | { report: 'forget'; ids: string[] }
  /** This idle gesture brought up what was used next. */
  | { report: 'needed'; id: string }
  /** The page has stored this answer to its banner. */
  | { report: 'remembered'; id: string }
  | { report: 'shown'; lines: ShownText[] }
  /** `frame` is the document's place among the tab's frames, and empty for the top one. */
  | { report: 'view'; view: PageView; frame: string }
  | { report: 'copied'; value: KeptValue }
  | { report: 'unsupported'; what: string };

/** What Node may call in the page. */
export interface DemonstrationApi {
  chosenFiles: File[];
  chooserOpened(input: HTMLInputElement): void;
  /** Reports what has not been reported yet. */
  flush(): void;
  /** From now on a click points something out, and the page hears nothing of it. */
  point(at: Pointable | null): void;
  /** Points by the keyboard. */
  pointByKey(key: string): void;
  pointed(): Element | undefined;
}
