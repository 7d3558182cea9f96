// The bar beside a recording: what its buttons do, and what it invites the person to do next.
import type { Command, Pointable, PointingReport } from '../../../browser/page/demonstration/reports.js';
import { outline, removeOutline } from '../../../browser/protocol/demonstration.js';
import type { Browser } from '../../../browser/tab/browser.js';
import { ignore } from '../../../contract/debug.js';
import { cut } from '../../../contract/text.js';
import { lastSave, showsEntries } from '../../draft/job/look-up.js';
import { isAnnounced, movedOn } from '../../draft/proof.js';
import { addressOpenedBy, fieldsOf, subjectOf, type DraftStep } from '../../draft/step.js';
import { targetTitle } from '../../draft/title.js';
import type { Demonstration, Listener } from '../demonstration.js';
import type { BarState } from './state.js';
import { barLanguage, TEXTS, type BarLanguage, type Hint } from './texts.js';
import { BarWindow } from './window.js';

export interface BarOptions {
  /** Default: Chinese if the system or the browser is set to it, and else English. */
  language?: string;
  /** What the person is to enter. */
  row?: Record<string, string>;
  /** Something is being added to a flow. */
  isAdding?: boolean;
  /** Given the invitation to look the record up, in English, for a terminal. */
  onInvite?(text: string): void;
}

const TONES: Partial<Record<Hint, BarState['tone']>> = {
  table: 'inviting',
  row: 'inviting',
  value: 'inviting',
  lookUp: 'inviting',
  tookRow: 'inviting',
  found: 'good',
  tookTable: 'good',
  tookValue: 'good',
  refused: 'warning',
  noList: 'warning',
  noValue: 'warning',
  secondList: 'warning',
  undoneWrite: 'warning',
};

function detailOf(step: DraftStep): string {
  if (step.list) return step.list.columns.filter(Boolean).join(' · ');
  if (step.action === 'read') return [step.as, step.value].filter(Boolean).join(': ');
  if (step.action === 'press') return step.key;
  if (step.action === 'navigate') return addressOpenedBy(step) ?? '';
  const field = fieldsOf(step).at(-1);
  const name = targetTitle((field ?? subjectOf(step))?.target ?? {});
  return field ? `${name}: ${field.secret ? '••••' : field.values.join(', ')}` : name;
}

/** Whether it is too late to point at a list of rows. A write that stays on its page may only be the list's filter. */
function hasBegunJob(steps: DraftStep[]): boolean {
  const save = lastSave(steps);
  const isSaved = save !== undefined && (isAnnounced(save) || movedOn(save));
  return (
    isSaved ||
    steps.some(({ action, copied }) => action === 'raw' || action === 'download' || (action === 'read' && !copied))
  );
}

export class Bar {
  /** Resolves when the person presses Finish. */
  readonly finished: Promise<void>;

  private finish = (): void => undefined;
  private window: BarWindow | undefined;
  private language: BarLanguage = 'en';
  private pointing: Pointable | undefined;
  /** The document with the outline, and what is outlined there. */
  private aimed: { from: Listener; summary: string } | undefined;
  /** The hint in reply to the last command. It shows until the number of steps changes. */
  private answer: { hint: Hint; steps: number } | undefined;
  private hasInvited = false;

  constructor(
    private readonly demonstration: Demonstration,
    private readonly options: BarOptions,
  ) {
    this.finished = new Promise((resolve) => (this.finish = resolve));
    demonstration.onReport = () => this.show();
    demonstration.onPointing = (report, from) => this.onPointing(report, from);
    demonstration.onDocument = (listener) => this.pointing && demonstration.call(listener, `point('${this.pointing}')`);
  }

  async open(browser: Browser): Promise<void> {
    const { row = {}, language } = this.options;
    const window = await BarWindow.open(browser, Object.keys(row).length > 0, (message) => {
      if ('command' in message) return this.obey(message.command);
      const listener = this.aimed?.from ?? this.demonstration.inFront;
      if ('key' in message && listener) this.demonstration.call(listener, `pointByKey(${JSON.stringify(message.key)})`);
    });
    this.window = window;
    const system = Intl.DateTimeFormat().resolvedOptions().locale;
    this.language = barLanguage(language ? [language] : [system, await window.language()]);
    this.show();
    if (!browser.facts.headless) await window.float();
  }

  close(): void {
    this.point(undefined);
    this.window?.close();
  }

  private obey(command: Command): void {
    const wanted = this.pointing === command ? 'cancel' : command;
    this.point(undefined);
    this.answer = undefined;
    const { steps } = this.demonstration.notes;
    switch (wanted) {
      case 'finish':
        return this.finish();
      case 'undo': {
        const undone = this.demonstration.undo();
        return this.say(undone && (undone.wrote ? 'undoneWrite' : 'undone'));
      }
      case 'cancel':
        return this.show();
      default:
        if (wanted === 'row' && hasBegunJob(steps)) return this.say('secondList');
        this.point(wanted);
        this.show();
    }
  }

  private point(at: Pointable | undefined): void {
    if (at === this.pointing) return;
    this.pointing = at;
    this.aim(undefined);
    for (const listener of this.demonstration.listeners)
      this.demonstration.call(listener, `point(${JSON.stringify(at ?? null)})`);
  }

  private aim(at: Bar['aimed']): void {
    const before = this.aimed?.from.page;
    this.aimed = at;
    if (before && (before !== at?.from.page || !at.summary)) removeOutline(before);
    if (at?.summary) outline(at.from.page, at.from.context, 'demonstration.pointed()').catch(ignore('outlining'));
  }

  private onPointing(report: PointingReport, from: Listener): void {
    if (report.report === 'command') return this.obey(report.command);
    const { pointing } = this;
    if (!pointing) return;
    if (report.report === 'pointing') {
      this.aim({ from, summary: report.summary });
      return this.show();
    }
    const { list, value } = report;
    const where = { tab: from.tab.id, url: from.tab.url };
    if (!list && !value) return this.say(pointing === 'value' ? 'noValue' : 'noList');
    this.point(undefined);
    const { notes } = this.demonstration;
    if (value) notes.keep(value, where);
    if (list) {
      const use = pointing === 'table' ? 'table' : 'rows';
      const title = `${use === 'table' ? 'take' : 'for each row of'} the table with ${targetTitle(list.target)}`;
      notes.add({ action: 'raw', step: {}, title, list: { ...list, use } }, where);
    }
    const tookList = pointing === 'table' ? 'tookTable' : 'tookRow';
    this.say(value ? 'tookValue' : tookList);
  }

  private say(hint: Hint | undefined): void {
    this.answer = hint && { hint, steps: this.demonstration.notes.steps.length };
    this.show();
  }

  private hintFor(steps: DraftStep[]): Hint {
    if (this.answer?.steps === steps.length) return this.answer.hint;
    if (this.pointing) return this.pointing;
    if (steps.at(-1)?.rejected && steps.at(-1)?.wrote) return 'refused';
    const save = lastSave(steps);
    if (!save) return this.options.isAdding ? 'add' : 'begin';
    return showsEntries(steps, save) ? 'found' : 'lookUp';
  }

  private show(): void {
    const { language, pointing } = this;
    const texts = TEXTS[language];
    const steps = this.demonstration.notes.steps;
    const hint = this.hintFor(steps);
    const listed = steps.filter((step) => !fieldsOf(step).some(({ untouched }) => untouched)).slice(1);
    const step = listed.at(-1);
    const last = step && `${listed.length}. ${texts.steps[step.list?.use ?? step.action] ?? ''} ${detailOf(step)}`;
    if (hint === 'lookUp' && !this.hasInvited) this.options.onInvite?.(TEXTS.en.hints.lookUp);
    this.hasInvited ||= hint === 'lookUp';
    this.window?.show({
      language,
      title: texts.title,
      labels: texts.labels,
      pointing,
      canUndo: step !== undefined,
      hint: texts.hints[hint],
      tone: TONES[hint] ?? 'plain',
      last: cut(this.aimed?.summary || last || texts.recording, 200),
      row: Object.entries(this.options.row ?? {}),
    });
  }
}
