// From the tool calls of a recording or a session to steps.
import { kindOfRole, type FieldKind } from '../../contract/field-kinds.js';
import { descriptionIn, withoutMarks, type Description } from '../../contract/names.js';
import { MAIN_SITE } from '../../flow/file/flow.js';
import { WITHHELD, type RecordedElement, type Turn } from '../../recordings/trajectory.js';
import { isPageTool } from '../../recordings/history.js';
import { AppTurns, isInApp, NoStep } from './from-app-turns.js';
import { complaintIn } from './proof.js';
import { secretNameFor } from './sign-in.js';
import {
  entryKind,
  HTTP_SECRET,
  type Deed,
  type DraftStep,
  type EnteredField,
  type Predicate,
  type Shown,
  type ShownText,
  type Subject,
} from './step.js';

interface Aim {
  ref?: string;
  find?: Description;
}
interface Filled {
  kind?: FieldKind;
  free_text?: boolean;
}
interface Entered extends Aim {
  text?: string;
  value?: string;
  values?: string[];
  secret?: string;
}

/** Lines of an outline, by the role that they start with. */
const NOTICE_LINE = /^\s*(alert|alertdialog|status)\b/;
const CONTROL_LINE = /^\s*(button|link|textbox|combobox|option|columnheader|checkbox|radio)\b/;

const isField = (role: string): boolean => kindOfRole(role) !== undefined;

/** Whether the target needs a `within`. The recorded context may be its row, or only a neighbouring field's label. */
function needsContext({ role, context, namesakes }: RecordedElement, labels: Set<string>): boolean {
  if (!context || namesakes?.includes(role)) return Boolean(context);
  const isLabel = /[:*]$/.test(context) || labels.has(context);
  return namesakes === undefined ? !isLabel : !isLabel && !isField(role) && role !== 'button';
}

/** The texts of an outline, line by line. */
function shownIn(outline: unknown): ShownText[] {
  let noticeDepth = Infinity;
  return (typeof outline === 'string' ? outline : '').split('\n').flatMap((line) => {
    const depth = line.search(/\S/);
    if (depth <= noticeDepth) noticeDepth = NOTICE_LINE.test(line) ? depth : Infinity;
    if (CONTROL_LINE.test(line) && noticeDepth === Infinity) return [];
    const quoted = line.replace(/ in "(?:[^"\\]|\\.)*"$/, '').match(/"(?:[^"\\]|\\.)*"/g) ?? [];
    return quoted.map((text) => ({
      text: (JSON.parse(text) as string).replace(/\s*\S*…$/, ''),
      notice: noticeDepth !== Infinity || undefined,
    }));
  });
}

class TurnReader {
  readonly steps: DraftStep[] = [];
  private readonly labels: Set<string>;
  private readonly apps: AppTurns;
  private readonly firstUrl: string;

  constructor(turns: Turn[]) {
    const fields = turns.flatMap(({ elements }) => Object.values(elements)).filter(({ role }) => isField(role));
    this.labels = new Set(fields.map(({ name }) => name));
    const first = turns.find(({ page }) => page);
    this.firstUrl = (first?.arguments.url as string | undefined) ?? first?.page?.url ?? '';
    this.apps = new AppTurns(this.steps, this.firstUrl);
  }

  add(turn: Turn): void {
    const { tool, arguments: args, page, result } = turn;
    if (!isPageTool(tool)) return this.apps.add(turn);
    const isOpening = tool === 'browser_tabs' && args.action === 'open';
    const where = { tab: (isOpening ? result?.tab_id : page?.tab_id) ?? '', url: page?.url ?? String(args.url) };
    if (page && isInApp(this.steps.at(-1))) this.returnToSite(where, tool === 'browser_navigate');
    if (tool === 'browser_dialog' && (args.username ?? args.username_secret)) {
      const {
        username,
        username_secret: userSecret,
        secret = HTTP_SECRET,
      } = args as Record<string, string | undefined>;
      const to = turn.led_to ?? result?.changes?.navigation?.url ?? where.url;
      const httpSignIn = { username, userSecret, secret, origin: new URL(to).origin };
      const opener = this.steps.at(-1);
      if (opener) Object.assign(opener, { httpSignIn, ledTo: to });
      else this.steps.push({ action: 'navigate', to, httpSignIn, ...where });
    } else if (tool === 'browser_dialog') {
      const opener = this.steps.findLast(({ action }) => action !== 'expect');
      const text = args.prompt_text as string | undefined;
      if (opener) opener.dialog ??= text === undefined ? (args.action as 'accept' | 'dismiss') : { accept: text };
      if (opener) this.noteOutcome(opener, turn);
    } else {
      const steps = this.deedsOf(turn).map((deed) => ({ ...deed, ...where }));
      this.steps.push(...steps);
      // A tab or a message may come late, and is then reported by the next call.
      const last = steps.at(-1) ?? this.steps.findLast(({ action }) => action !== 'expect');
      if (last) this.noteOutcome(last, turn);
    }
    for (const predicates of [args.expect as Predicate[] | undefined, ...(turn.verified ?? [])]) {
      if (predicates)
        this.steps.push({ action: 'expect', predicates: predicates.map((one) => this.predicate(turn, one)), ...where });
    }
  }

  /** A stage on the site starts at the flow's url, so it must navigate to any other page. */
  private returnToSite(where: { tab: string; url: string }, navigates: boolean): void {
    this.steps.push({ action: 'raw', step: { site: MAIN_SITE }, title: 'go to the site', ...where });
    if (!navigates && where.url !== this.firstUrl) this.steps.push({ action: 'navigate', to: where.url, ...where });
  }

  private noteOutcome(step: DraftStep, { wrote, led_to, result }: Turn): void {
    const { tabs_opened = [], navigation, outline, validation, failed_requests } = result?.changes ?? {};
    step.wrote ||= wrote || undefined;
    step.ledTo = led_to ?? navigation?.url ?? step.ledTo;
    step.shown = [...(step.shown ?? []), ...shownIn(outline ?? result?.outline)];
    step.rejected ||= Boolean(validation ?? failed_requests ?? complaintIn(step.shown)) || undefined;
    if (tabs_opened.length > 0)
      step.openedTabs = [...(step.openedTabs ?? []), ...tabs_opened.map(({ tab_id }) => tab_id)];
  }

  private predicate(turn: Turn, { ref, any, within_column, ...rest }: Predicate): Predicate {
    const { role, name } = turn.elements[String(ref)] ?? {};
    const place = descriptionIn({ within: rest.within, within_column } as Description);
    const alternatives = Array.isArray(any) && { any: any.map((one: Predicate) => this.predicate(turn, one)) };
    return { role, name, ...rest, ...place, ...alternatives };
  }

  private subject({ elements }: Turn, { ref, find }: Aim): Subject {
    const element = elements[String(ref)];
    if (find) return { target: descriptionIn(find), role: element?.role };
    if (!element) throw new NoStep('it was aimed at a point, not at an element');
    const { role, context, namesakes } = element;
    const name = withoutMarks(element.name);
    const within = needsContext(element, this.labels) ? context : undefined;
    // A fill matches only fields, so a field needs no role. A button does, as a link may have the same name.
    const isPlain = isField(role) || role === 'generic' || namesakes?.every((other) => other === role);
    const target = { role: name && isPlain ? undefined : role, name: name || undefined, within };
    return { target, role, withins: context ? [context] : [] };
  }

  private field(turn: Turn, entered: Entered, { kind: planned, free_text }: Filled = {}): EnteredField {
    const subject = this.subject(turn, entered);
    const values = entered.values ?? [entered.text ?? entered.value ?? ''];
    const secret = entered.secret ?? (values[0] === WITHHELD ? secretNameFor(subject.target.name) : undefined);
    if (secret) return { ...subject, kind: 'text', values: [], secret };
    // Older recordings lack the kind, and the role too of a field that was given by name.
    const isAnswer = subject.role === undefined && (values[0] === 'true' || values[0] === 'false');
    const kind = entryKind(planned ?? (isAnswer ? 'toggle' : kindOfRole(subject.role)), subject.role);
    if (kind !== 'option') return { ...subject, kind, values, freeText: free_text };
    return values[0] === 'true'
      ? { ...subject, kind, values: [subject.target.name ?? ''] }
      : { ...subject, kind: 'choice', values };
  }

  private typing(turn: Turn): Deed[] {
    const args = turn.arguments as Entered & { mode?: string; submit?: boolean; replace?: boolean };
    const field = this.field(turn, args);
    // If the text was appended, use the field's whole value afterwards.
    const readBack = turn.result?.value;
    const [typed] = field.values;
    if (!args.replace && typed && typeof readBack === 'string' && readBack.includes(typed)) field.values = [readBack];
    if (field.role === 'combobox' && args.submit) field.freeText = true;
    const entry: Deed =
      args.mode === 'keystrokes' && !field.secret ? { action: 'type', field } : { action: 'fill', fields: [field] };
    return args.submit ? [entry, { action: 'press', key: 'Enter', on: field }] : [entry];
  }

  private clicking(turn: Turn): Deed[] {
    if (turn.arguments.modifiers) throw new NoStep('it held keys down');
    const on = this.subject(turn, turn.arguments);
    if (turn.result?.effect === 'suspected_noop' || (kindOfRole(on.role) === 'text' && !turn.result?.changes?.outline))
      return [];
    if (on.role === 'radio')
      return [{ action: 'fill', fields: [{ ...on, kind: 'option', values: [on.target.name ?? ''] }] }];
    return [{ action: turn.result?.changes?.downloads ? 'download' : 'click', on }];
  }

  private deedsOf(turn: Turn): Deed[] {
    const { arguments: args, tool } = turn;
    const hasElement = Boolean(args.ref ?? args.find);
    const on = (): Subject => this.subject(turn, args);
    if (Object.keys(args).length === 0) throw new NoStep('its text is too long for a flow');
    switch (tool) {
      case 'browser_navigate': {
        const inHistory = { history: String(args.history), ...(args.resubmit === true && { resubmit: true as const }) };
        return [{ action: 'navigate', to: (args.url as string | undefined) ?? inHistory }];
      }
      case 'browser_click':
        return this.clicking(turn);
      case 'browser_type':
        return this.typing(turn);
      case 'browser_fill': {
        const results = turn.result?.fields as Filled[] | undefined;
        const fields = (args.fields as Entered[]).map((one, index) => this.field(turn, one, results?.[index]));
        return [{ action: 'fill', fields }];
      }
      case 'browser_press':
        return Array.from({ length: Number(args.count ?? 1) }, () => ({
          action: 'press',
          key: String(args.key),
          on: hasElement ? on() : undefined,
        }));
      case 'browser_pointer':
        // Each step scrolls to its own element.
        if (args.action === 'scroll') return [];
        if (args.action === 'hover' || args.action === 'double_click' || args.action === 'right_click')
          return [{ action: args.action, on: on() }];
        throw new NoStep('flows do not drag or select');
      case 'browser_set_input_files':
        return [{ action: 'upload', on: on(), files: args.files as string[] }];
      case 'browser_download':
        if (args.download_id) return [];
        if (!hasElement) throw new NoStep('it named a URL, not an element');
        return [{ action: 'download', on: on(), as: args.name as string | undefined }];
      case 'clipboard_write':
        if (!hasElement) throw new NoStep('it did not copy from the page');
        return [{ action: 'copy', on: on() }];
      case 'browser_tabs':
        if (args.action === 'open' && args.url) return [{ action: 'navigate', to: args.url as string }];
        return args.action === 'close' ? [{ action: 'close_tab' }] : [];
      case 'browser_hand_over': {
        const until = (args.until as Predicate[] | undefined)?.map((one) => this.predicate(turn, one));
        return [{ action: 'ask', message: String(args.message), until }];
      }
      case 'browser_verify':
        return [];
      default:
        throw new NoStep('flows have no such step');
    }
  }
}

/**
 * The usable part of a call. One that failed counts only if it wrote or navigated, or for the fields that it did fill.
 */
function salvaged(turn: Turn): Turn | undefined {
  const { tool, result, arguments: args } = turn;
  if (result?.status === 'ok') return turn;
  const rest = { ...args, expect: undefined };
  const results = (result?.fields ?? []) as { status: string }[];
  if (tool === 'browser_fill' && results.some(({ status }) => status === 'ok')) {
    return {
      ...turn,
      result: result && { ...result, fields: results.filter(({ status }) => status === 'ok') },
      arguments: { ...rest, fields: (args.fields as Entered[]).filter((_, index) => results[index]?.status === 'ok') },
    };
  }
  if (tool === 'browser_verify' || tool === 'browser_navigate' || result?.status !== 'failed') return undefined;
  return turn.wrote || turn.led_to ? { ...turn, arguments: rest } : undefined;
}

/** The steps, and a line about each action that is left out although it may have mattered. */
export function stepsOfTurns(turns: (Turn & { number?: number })[]): Shown {
  const reader = new TurnReader(turns);
  const doubts: string[] = [];
  for (const [index, turn] of turns.entries()) {
    try {
      const usable = salvaged(turn);
      if (usable) reader.add(usable);
      else if (turn.result?.status !== 'refused' && turn.tool !== 'browser_verify') throw new NoStep('it failed');
    } catch (error) {
      if (!(error instanceof NoStep)) throw error;
      doubts.push(`Action ${turn.number ?? index + 1} (${turn.tool}) is left out: ${error.message}.`);
    }
  }
  return { steps: reader.steps, doubts };
}
