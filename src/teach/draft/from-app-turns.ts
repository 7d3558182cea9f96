// From the native tool calls of a session or a recording to the steps of an app's stage.
import { kindOfRole } from '../../contract/field-kinds.js';
import { mapStrings, quote } from '../../contract/text.js';
import { literal } from '../../flow/file/template.js';
import { WITHHELD, type Turn } from '../../recordings/trajectory.js';
import { isAnnounced } from './proof.js';
import { entryKind, fieldsOf, submits, type Deed, type DraftStep, type Subject } from './step.js';

/** Thrown for an action that a flow has no step for. */
export class NoStep extends Error {}

/** Tools that only arrange windows or scroll. They change no data, so they need no step. */
const ONLY_ARRANGE = new Set([
  'set_window_frame',
  'bring_to_front',
  'minimize_window',
  'maximize_window',
  'restore_window',
  'scroll',
  'move_cursor',
  'kill_app',
  'close_window',
]);
const APP_TAB = 'app:';

export const isInApp = (step: DraftStep | undefined): boolean => step?.tab.startsWith(APP_TAB) === true;
export const pidOf = ({ tab }: DraftStep): number => Number(tab.slice(APP_TAB.length));

function subjectOf({ native }: Turn): Subject {
  if (!native?.control) throw new NoStep('it was aimed at a point or a window, not at a control');
  const { target, role } = native.control;
  return { target, role, unsure: target.nth !== undefined || undefined };
}

function fill(turn: Turn, text: string): Deed {
  const subject = subjectOf(turn);
  if (turn.native?.control?.password || text === WITHHELD) throw new NoStep('a flow enters no password in an app');
  const kind = entryKind(subject.role === 'list' ? 'choice' : kindOfRole(subject.role), subject.role);
  return {
    action: 'fill',
    fields: [{ ...subject, kind, values: [kind === 'option' ? (subject.target.name ?? '') : text] }],
  };
}

function deedsOf(turn: Turn, hasCopied: boolean): Deed[] {
  const { tool, arguments: args, native } = turn;
  switch (tool) {
    case 'set_value':
      return [fill(turn, String(args.value))];
    case 'type_text':
      // The text may have been appended, so use the field's whole value afterwards.
      return [fill(turn, native?.control?.value ?? String(args.text))];
    case 'click':
    case 'double_click': {
      if (args.modifier ?? (args.button ?? 'left') !== 'left') throw new NoStep('flows only click plainly in an app');
      const on = subjectOf(turn);
      if (on.role === 'textbox') return [];
      if (on.role === 'radio') return [fill(turn, '')];
      return [{ action: tool === 'click' && args.count !== 2 ? 'click' : 'double_click', on }];
    }
    case 'press_key':
    case 'hotkey': {
      const names = (args.keys ?? [...((args.modifiers ?? []) as string[]), args.key]) as string[];
      const key = names.join('+').replace(/\b(enter|return)$/i, 'Enter');
      const on = native?.control && subjectOf(turn);
      return [
        on && hasCopied && /^(ctrl|cmd|mod)\+v$/i.test(key) ? { action: 'paste', on } : { action: 'press', key, on },
      ];
    }
    case 'invoke_menu':
      return [{ action: 'menu', path: args.path as string[] }];
    default:
      throw new NoStep('flows have no such step');
  }
}

/** Adds what an app has come to show to the step that came before it. */
export function noteShown(steps: DraftStep[], lines: string[]): void {
  const step = steps.findLast(({ action }) => action !== 'expect');
  if (!step || step.textBefore === undefined) return;
  const known = new Set([...step.textBefore.split(/[\n\t]/), ...(step.shown ?? []).map(({ text }) => text)]);
  const added = lines.flatMap((line) =>
    line.split('\t').map((text) => ({ text, notice: !line.includes('\t') || undefined })),
  );
  step.shown = [...(step.shown ?? []), ...added.filter(({ text }) => !known.has(text))];
  // An app's writes can't be observed. Infer one from a success message, or a new table row with an entered value.
  const entered = steps
    .filter(({ tab }) => tab === step.tab)
    .flatMap(fieldsOf)
    .flatMap(({ values }) => values);
  const isListed = step.shown.some(({ text, notice }) => !notice && entered.includes(text));
  step.wrote ||= (submits(step) && entered.length > 0 && (isListed || isAnnounced(step, entered))) || undefined;
}

export class AppTurns {
  /** How each process was started. */
  private readonly launches = new Map<number, { name: string; args?: string[]; window?: string }>();

  /** `url`: that of the first page, which is the flow's. */
  constructor(
    private readonly steps: DraftStep[],
    private readonly url: string,
  ) {}

  add(turn: Turn): void {
    const { steps, url } = this;
    const { tool, native } = turn;
    if (tool === 'launch_app' || tool === 'open_app') return this.noteLaunch(turn);
    if (ONLY_ARRANGE.has(tool)) return;
    if (!native) throw new NoStep('it was not aimed at a window');
    const tab = `${APP_TAB}${native.pid}`;
    const hasCopied = steps.some(({ action }) => action === 'copy');
    const deeds = deedsOf(turn, hasCopied);
    if (steps.at(-1)?.tab === tab) noteShown(steps, native.before);
    else {
      const app = this.launches.get(native.pid) ?? { name: native.app_name };
      const step = { app: mapStrings((app.args ?? app.window) ? app : app.name, literal) };
      steps.push({ action: 'raw', step, title: `open ${quote(app.name)}`, tab, url });
    }
    steps.push(...deeds.map((deed) => ({ ...deed, tab, url, textBefore: native.before.join('\n') })));
    noteShown(steps, native.after);
  }

  private noteLaunch({ arguments: given, result }: Turn): void {
    const name = given.name ?? given.path;
    const args = [given.args, given.additional_arguments, given.urls].flatMap((list) => (list ?? []) as string[]);
    if (typeof name !== 'string' || typeof result?.pid !== 'number') return;
    this.launches.set(result.pid, {
      name,
      args: args.length > 0 ? args : undefined,
      window: given.window as string | undefined,
    });
  }
}
