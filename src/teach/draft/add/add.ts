// Adds one more thing that was shown to an existing flow: a refusal, a record that is not there, or a look-up.
import { parse } from 'yaml';
import { invalidArguments } from '../../../contract/errors.js';
import { quote } from '../../../contract/text.js';
import { onlyCreates } from '../../../flow/check/shape.js';
import { columnKey, MAIN_SITE, type Flow, type Step } from '../../../flow/file/flow.js';
import { checkedStage, splitStages } from '../../../flow/file/stages.js';
import { placeholdersOf, render, solePlaceholder } from '../../../flow/file/template.js';
import { allSteps, hasCommit, MAY_SUBMIT } from '../../../flow/file/tree.js';
import { Templater } from '../columns.js';
import { draftFlow } from '../draft.js';
import { draftCheck } from '../job/check.js';
import { lastSave, trailOf } from '../job/look-up.js';
import type { Entry } from '../job/record-view.js';
import { Asker, type Answers, type Question } from '../questions.js';
import { findColumn, firstCell, firstCells, isUnique, type Column, type Rows } from '../rows.js';
import { splitSignIn } from '../sign-in.js';
import type { DraftStep } from '../step.js';
import { missIn, type Miss } from './not-found.js';
import { pathOf, refusalsIn, withRefusal } from './refusal.js';
import { fieldsIn, rowsShown } from './shown-row.js';
import { FlowText, type Path } from './splice.js';

export interface Addition {
  /** The flow's text with the addition. */
  text: string;
  /** What was added, and what the person should know, a sentence each. */
  notes: string[];
  questions: Question[];
  /** The rows, reordered so that the one that was shown comes first. */
  rows: Rows;
  isCheck: boolean;
}

const fixedOriginOf = (url: string): string | undefined => URL.parse(url.replace(/\{\{.*/s, ''))?.origin;

/** The steps after the sign-in, starting with a navigation to the page that it led to. */
function afterSignIn(all: DraftStep[]): DraftStep[] {
  const { setup } = splitSignIn(all);
  const last = setup.findLast((step) => all.includes(step));
  if (!last) return all;
  const { tab, view, ledTo = view?.url ?? last.url } = last;
  return [{ action: 'navigate', to: ledTo, tab, url: ledTo, ledTo, view }, ...all.slice(all.indexOf(last) + 1)];
}

class Adder {
  private text: FlowText;
  private readonly notes: string[] = [];
  private questions: Question[] = [];
  private readonly steps: DraftStep[];
  private readonly rows: Rows;
  /** The site that it was shown on, and the flow's steps there. */
  private readonly site: { path: Path; url: string; steps: Step[] };

  constructor(
    private readonly flow: Flow,
    source: string,
    shown: DraftStep[],
    rows: Rows | undefined,
    private readonly answers: Answers,
  ) {
    this.text = new FlowText(source);
    this.steps = afterSignIn(shown.map((step, index) => ({ ...step, id: `step-${index + 1}` })));
    const origin = fixedOriginOf(this.steps.at(-1)?.url ?? '');
    const [name = MAIN_SITE, { url } = flow] =
      Object.entries(flow.sites ?? {}).find(([, site]) => fixedOriginOf(site.url) === origin) ?? [];
    const steps = checkedStage(splitStages(flow.steps), name)?.steps ?? [];
    this.site = { path: name === MAIN_SITE ? [] : ['sites', name], url, steps };
    this.rows = rowsShown(fieldsIn(steps), this.steps, rows);
  }

  add(): Addition {
    const { flow, site, steps, rows } = this;
    const isRefusal = this.addRefusals();
    const hasSaved = lastSave(steps) !== undefined;
    const start = flow.steps.indexOf(site.steps[0] as Step);
    const mayMiss = !isRefusal && !onlyCreates({ ...flow, url: site.url, steps: site.steps });
    const found = mayMiss ? missIn(flow, start, site.url, steps, rows) : undefined;
    // Try a check first: if the page shows the record and nothing was saved, the record is not missing.
    const isCheck = !isRefusal && !(found && hasSaved) && this.addCheck();
    const miss = isCheck ? undefined : found;
    if (miss) this.addElse(miss);
    if (!miss && !isRefusal && !isCheck) {
      throw invalidArguments(
        'That showed no refusal, no missing record and no record of your rows, so the flow is as it was.',
        rows.columns.length > 0
          ? 'Go on until the site has refused the row, or shows the record.'
          : 'Give --rows, and show one of its rows.',
      );
    }
    if (!miss && hasSaved) this.notes.push('The site also saved a row. Take it out of your rows, or use --mark-done.');
    return { text: this.text.text, notes: this.notes, questions: this.questions, rows, isCheck };
  }

  private addRefusals(): boolean {
    const refusals = refusalsIn(this.flow.steps, this.steps, firstCells(this.rows));
    for (const { expect, pattern } of refusals) {
      const added = pattern && withRefusal(this.text, pathOf(expect, this.flow.steps) ?? [], pattern);
      this.text = added || this.text;
      if (!pattern) this.notes.push('The page showed no message of its own for that row, so there is none to add.');
      else
        this.notes.push(
          `A row that gets ${quote(pattern)} ${added ? 'now fails' : 'already fails'}, in the site's words.`,
        );
    }
    return refusals.length > 0;
  }

  private addElse({ from, to, target, key, search, after }: Miss): void {
    const creates = lastSave(after) !== undefined;
    const otherwise = creates ? this.draftSteps(search, after) : [{ fail: `No record was found for {{${key.name}}}.` }];
    const opener = this.flow.steps[from] as Step;
    // "Nothing found for A-7" may have the target's name too, so require a clickable role.
    const isEchoed = Object.keys(target ?? {}).join() === 'name' && search.view?.text.includes(firstCell(key));
    const clickable = ['link', 'button', 'clickable'].map((role) => ({ role, ...target }));
    const condition = isEchoed && opener.action === 'click' ? { any: clickable } : target;
    if (target) this.text = this.text.withBranch(['steps'], from, creates ? to : from + 1, condition, otherwise);
    else if (!creates || !hasCommit(this.flow.steps.slice(from + 1, to)))
      this.text = this.text.withKey(['steps', from], 'else', otherwise);
    else
      throw invalidArguments(
        `The if at line ${opener.line} is followed by the commit, so its else cannot save.`,
        'Write that else by hand, or take the if out.',
      );
    this.notes.push(
      `A row whose ${key.name} is not found now ${creates ? 'goes the way that you showed' : 'fails, and says so'}.`,
    );
  }

  private draftSteps(search: DraftStep, after: DraftStep[]): unknown[] {
    const { tab, url: searchedAt, ledTo: url = searchedAt } = search;
    const looks = trailOf(after, firstCells(this.rows))?.looks ?? [];
    const steps = [
      { action: 'navigate', to: fixedOriginOf(url) ?? url, id: 'start', tab, url } as const,
      ...after.filter((step) => !looks.includes(step)),
    ];
    const draft = draftFlow(steps, { name: '', rows: this.rows, answers: this.answers });
    this.questions = draft.questions;
    this.notes.push(...draft.doubts);
    // Reuse the flow's `rejected`: a site refuses a new record in the same words as a change.
    const refusing = allSteps(this.site.steps).findLast(({ rejected }) => rejected);
    const rejected = refusing && this.text.get([...(pathOf(refusing, this.flow.steps) ?? []), 'rejected']);
    const written = (parse(draft.yaml) as { steps: Record<string, unknown>[] }).steps;
    return written.map((step, at) => (written[at - 1]?.commit ? { ...step, rejected } : step));
  }

  private entries(): { entries: Entry[]; saved: string[] } {
    const { steps } = this.site;
    const columnNamed = (name?: string): Column | undefined => findColumn(this.rows.columns, name);
    const keys = (this.flow.key ?? []).map(columnKey);
    const commit = steps.findLastIndex((step) => hasCommit([step]));
    const all = fieldsIn(steps.slice(0, commit + 1)).flatMap(({ label, template, step }) => {
      if (template === undefined || placeholdersOf(template).some(({ name }) => !columnNamed(name))) return [];
      const value = render(template.replace(/\|[^}]*/g, ''), ({ name }) => firstCell(columnNamed(name) as Column));
      const column = columnNamed(solePlaceholder(template)?.name);
      const isLine = step.action === 'lines';
      const canFind =
        !!column && (keys.includes(columnKey(column.name)) || (isUnique(column) && /\p{L}|^\d{3,}$/u.test(value)));
      return {
        step,
        column: column?.name ?? label,
        label,
        values: [value],
        template,
        isLine,
        isUnique: canFind && !isLine,
      };
    });
    const entries = all.filter((entry) => entry === all.findLast(({ column }) => column === entry.column));
    const lastFill = steps.findLastIndex((step) =>
      all.some((one) => fieldsIn([step]).some((field) => field.step === one.step)),
    );
    const opened = steps.findLastIndex(({ action }, at) => at < lastFill && MAY_SUBMIT.includes(action));
    const form = fieldsIn(steps.slice(opened + 1)).map(({ step }) => step);
    const isKey = ({ column }: Entry): number => Number(keys.includes(columnKey(column)));
    return {
      entries: entries.toSorted((a, b) => isKey(b) - isKey(a)),
      saved: all.filter(({ step }) => form.includes(step)).map(({ column }) => column),
    };
  }

  private addCheck(): boolean {
    const { steps, site } = this;
    const [{ tab, url }] = steps as [DraftStep];
    const shown = trailOf(steps, firstCells(this.rows));
    const language = steps.find((step) => step.language)?.language;
    const save = shown?.save ?? { action: 'close_tab', tab, url, language };
    const templater = new Templater(this.rows, {}, new Asker());
    const drafted = draftCheck({
      trail: { save, after: [], looks: shown?.looks ?? steps },
      ...this.entries(),
      common: [url],
      templating: { template: (others) => templater.apply(others), url: (address) => templater.url(address) },
      recordName: 'record',
    });
    // A check that needs the record's address is of no use, as the existing flow does not read that.
    if (!drafted || drafted.needs) return false;
    const before = (this.text.get([...site.path, 'check']) ?? {}) as Record<string, unknown>;
    const { skip_existing, compare_existing = drafted.check.compare_existing, late_ms } = before;
    this.text = this.text.withKey(site.path, 'check', { ...drafted.check, skip_existing, compare_existing, late_ms });
    this.notes.push('Every row is now read back the way that you showed.', ...drafted.doubts);
    return true;
  }
}

/** `source` is the text of `flow`. The same inputs always give the same addition. */
export function additionTo(
  flow: Flow,
  source: string,
  shown: DraftStep[],
  rows: Rows | undefined,
  answers: Answers = {},
): Addition {
  return new Adder(flow, source, shown, rows, answers).add();
}
