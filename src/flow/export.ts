import path from 'node:path';
import { Document, isMap, visit } from 'yaml';
import { invalidArguments } from '../contract/errors.js';
import { mapStrings } from '../contract/text.js';
import { readTrajectory, WITHHELD, type StoredTurn } from '../record/trajectory.js';
import { FLOW_VERSION } from './schema.js';
import { literal } from './template.js';

type Written = Record<string, unknown>;
interface Entered {
  ref?: string;
  text?: string;
  value?: string;
  values?: string[];
  secret?: string;
}

const ADVICE = ` Exported from a recording. Before running it over rows, put "{{column}}" in place of the values,
 add "commit: true" to the step that submits, and an expect after it.`;

/** Thrown for an action that a flow has no step for. */
class NoStep extends Error {}

function targetOf({ elements }: StoredTurn, ref: unknown): Written {
  const element = elements[String(ref)];
  if (!element) throw new NoStep('it was aimed at a point, not at an element');
  return { role: element.role, name: element.name || undefined, within: element.context };
}

function valueOf({ text, value, values, secret }: Entered): unknown {
  const typed = values ?? text ?? value;
  return secret || typed === WITHHELD ? { secret: secret ?? 'PASSWORD' } : typed;
}

function typingSteps(turn: StoredTurn): Written[] {
  const args = turn.arguments as Entered & { mode?: string; submit?: boolean; replace?: boolean };
  const into = targetOf(turn, args.ref);
  const typed = valueOf(args);
  // Text that was added to a field's own is exported as all that the field then held.
  const readBack = turn.result?.value;
  const isAdded =
    !args.replace && typeof typed === 'string' && typeof readBack === 'string' && readBack.includes(typed);
  const value = isAdded ? readBack : typed;
  const byKeys = args.mode === 'keystrokes' && typeof value === 'string';
  const entry = byKeys ? { type: { into, text: value } } : { fill: [{ ...into, value }] };
  return args.submit ? [entry, { press: { key: 'Enter', on: into } }] : [entry];
}

function stepsOf(turn: StoredTurn): Written[] {
  const { arguments: args } = turn;
  const target = (): Written => targetOf(turn, args.ref);
  switch (turn.tool) {
    case 'browser_navigate':
      return [{ navigate: args.url ?? { history: args.history } }];
    case 'browser_click':
      if (args.modifiers) throw new NoStep('it held keys down');
      return [{ click: target() }];
    case 'browser_type':
      return typingSteps(turn);
    case 'browser_fill':
      return [{ fill: (args.fields as Entered[]).map((one) => ({ ...targetOf(turn, one.ref), value: valueOf(one) })) }];
    case 'browser_press':
      return [{ press: args.ref ? { key: args.key, on: target() } : args.key }];
    case 'browser_pointer':
      if (args.action === 'drag') throw new NoStep('flows do not drag');
      // Each step scrolls to its own element.
      return args.action === 'scroll' ? [] : [{ [String(args.action)]: target() }];
    case 'browser_set_input_files':
      return [{ upload: { to: target(), files: args.files } }];
    case 'browser_download':
      if (args.download_id) return [];
      if (!args.ref) throw new NoStep('it named a URL, not an element');
      return [{ download: { from: target(), as: args.name } }];
    case 'clipboard_write':
      if (!args.ref) throw new NoStep('it did not copy from the page');
      return [{ copy: { from: target() } }];
    case 'browser_tabs':
      return [];
    default:
      throw new NoStep('flows act on pages only');
  }
}

function expectSteps(turn: StoredTurn): Written[] {
  const byName = ({ ref, ...rest }: Written): Written => {
    const { role, name } = ref ? targetOf(turn, ref) : {};
    return { role, name, ...rest };
  };
  const lists = [turn.arguments.expect as Written[] | undefined, ...(turn.verified ?? [])];
  return lists.flatMap((predicates) => (predicates ? [{ expect: predicates.map(byName) }] : []));
}

/** Builds a flow from turns, following them from tab to tab. */
class Exporter {
  readonly steps: Written[] = [];
  url: string | undefined;
  private firstTab: string | undefined;
  private tab: string | undefined;
  private readonly opened = new Set<string>();

  add(turn: StoredTurn): void {
    const { arguments: args, result, page, tool } = turn;
    if (tool === 'browser_dialog' && args.username) throw new NoStep('flows answer no HTTP sign-in');
    if (tool === 'browser_dialog') this.answer(args);
    else if (tool === 'browser_tabs' && args.action === 'close' && page?.tab_id === this.tab) this.closeTab();
    else {
      const steps = stepsOf(turn);
      if (steps.length > 0 && page) this.goTo(page, steps);
      this.steps.push(...steps);
    }
    this.steps.push(...expectSteps(turn));
    for (const { tab_id } of result?.changes?.tabs_opened ?? []) this.opened.add(tab_id);
  }

  private answer({ action, prompt_text: text }: Written): void {
    const opener = this.steps.findLast((step) => !step.expect);
    if (opener && action !== 'inspect') opener.dialog ??= text === undefined ? action : { accept: text };
  }

  private closeTab(): void {
    if (this.tab === this.firstTab) return;
    this.steps.push({ tab: 'close' });
    this.tab = undefined;
  }

  private goTo({ tab_id: tab, url }: NonNullable<StoredTurn['page']>, steps: Written[]): void {
    if (this.url === undefined) {
      this.url = typeof steps[0]?.navigate === 'string' ? (steps.shift()?.navigate as string) : url;
      this.firstTab = tab;
    } else if (tab === this.tab) return;
    else if (tab === this.firstTab) this.steps.push({ tab: 'first' });
    else if (this.opened.delete(tab)) this.steps.push({ tab: 'opened' });
    else this.steps.push({ navigate: url });
    this.tab = tab;
  }
}

/** A recording as a flow that finds its elements by role and name, and a warning for each action left out. */
export function exportFlow(folder: string): { yaml: string; warnings: string[] } {
  const exporter = new Exporter();
  const warnings: string[] = [];
  for (const turn of readTrajectory(folder).turns) {
    try {
      if (turn.result?.status === 'ok') exporter.add(turn);
      else if (turn.result?.status !== 'refused') throw new NoStep('it failed');
    } catch (error) {
      if (!(error instanceof NoStep)) throw error;
      warnings.push(`Action ${turn.number} (${turn.tool}) is left out: ${error.message}.`);
    }
  }
  const { url, steps } = exporter;
  if (steps.length === 0) throw invalidArguments(`${folder} has no page action to export.`, 'Record some first.');

  const flow = { version: FLOW_VERSION, name: path.basename(path.resolve(folder)), url, steps };
  const document = new Document(mapStrings(flow, literal), { aliasDuplicateObjects: false });
  visit(document, {
    Map(_key, node, around) {
      node.flow = around.filter(isMap).length >= 2;
    },
  });
  document.commentBefore = [ADVICE, ...warnings].join('\n ');
  return { yaml: document.toString({ lineWidth: 120 }), warnings };
}
