// Steps in the words of a flow file.
import { Document, isMap, isScalar, visit } from 'yaml';
import { descriptionIn, type Description } from '../../contract/names.js';
import { FLOW_VERSION } from '../../flow/file/schema.js';
import { literal } from '../../flow/file/template.js';
import { pageOf, type DraftStep, type EnteredField, type Predicate } from './step.js';

type Written = Record<string, unknown>;

export interface FlowParts {
  name: string;
  url: string;
  signedOut?: Predicate;
  setup: DraftStep[];
  steps: DraftStep[];
  /** Further keys of the flow. */
  more?: Written;
}

const isNameAlone = (target: Description): boolean => Object.keys(descriptionIn(target)).every((key) => key === 'name');
const targetOf = (target: Description): unknown => (isNameAlone(target) ? target.name : target);
const oneOrAll = (predicates: Predicate[]): unknown => (predicates.length === 1 ? predicates[0] : predicates);
const dialogOf = ({ dialog, httpSignIn }: DraftStep): unknown =>
  dialog ?? (httpSignIn && { username: literal(httpSignIn.username), password: { secret: httpSignIn.secret } });
const valueOf = ({ secret, values }: EnteredField): unknown =>
  secret ? { secret } : values.length > 1 ? values : (values[0] ?? '');

function fillOf(fields: EnteredField[]): unknown {
  // A map would put names that are whole numbers first.
  const fitsMap = fields.every(({ target }) => isNameAlone(target) && !/^\d+$/.test(target.name ?? ''));
  if (fitsMap) return Object.fromEntries(fields.map((field) => [field.target.name, valueOf(field)]));
  return fields.map((field) => ({ ...field.target, value: valueOf(field) }));
}

function actionOf(step: DraftStep): Written {
  switch (step.action) {
    case 'navigate':
      return { navigate: step.to };
    case 'fill':
      return { fill: fillOf(step.fields), ...(step.fields.some(({ freeText }) => freeText) && { free_text: true }) };
    case 'type':
      return { type: { into: targetOf(step.field.target), text: valueOf(step.field) } };
    case 'press':
      return { press: step.on ? { key: literal(step.key), on: targetOf(step.on.target) } : literal(step.key) };
    case 'upload':
      return { upload: { to: targetOf(step.on.target), files: step.files } };
    case 'download':
      return { download: { from: targetOf(step.on.target), as: step.as } };
    case 'copy':
      return { copy: { from: targetOf(step.on.target) } };
    case 'read':
      return { read: { from: step.on && targetOf(step.on.target), ...step.part, as: step.as } };
    case 'raw':
      return step.step;
    case 'expect':
      return { expect: oneOrAll(step.predicates) };
    case 'ask':
      return { ask: step.message, until: step.until && oneOrAll(step.until) };
    case 'close_tab':
      return { tab: 'close' };
    default:
      return { [step.action]: targetOf(step.on.target) };
  }
}

/** Follows the steps from tab to tab. */
export function listOf(steps: DraftStep[]): Written[] {
  let first = steps[0]?.tab;
  const [opened, visited] = [new Set<string>(), new Set([first])];
  let current = first;
  return steps.flatMap((step, index) => {
    if (step.action === 'raw' && 'site' in step.step) {
      // A site has a tab of its own, which is then the first.
      visited.add((current = first = steps[index + 1]?.tab));
      return [step.step];
    }
    const { tab, url, action, commit, optional, timeoutMs, empty, openedTabs = [] } = step;
    if (action === 'close_tab' && (tab !== current || tab === first)) return [];
    let move: Written[] = [];
    if (tab === current) move = [];
    else if (tab === first) move = [{ tab: 'first' }];
    else if (visited.has(tab)) move = [{ tab: { url_contains: literal(pageOf(url)) } }];
    else if (opened.has(tab)) move = [{ tab: 'opened' }];
    else if (action !== 'navigate') move = [{ navigate: literal(url) }];
    visited.add(tab);
    current = action === 'close_tab' ? undefined : tab;
    for (const id of openedTabs) opened.add(id);
    return [...move, { ...actionOf(step), commit, dialog: dialogOf(step), optional, timeout_ms: timeoutMs, empty }];
  });
}

/** `notes` go in a comment at the top. */
export function flowText({ name, url, signedOut, setup, steps, more }: FlowParts, notes: string[]): string {
  const flow = {
    version: FLOW_VERSION,
    name,
    url,
    signed_out: signedOut,
    setup: setup.length > 0 ? listOf(setup) : undefined,
    steps: listOf(steps),
    ...more,
  };
  const document = new Document(flow, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_key, node, around) {
      const parent = around.at(-1);
      const key = parent && 'key' in parent && isScalar(parent.key) ? parent.key.value : undefined;
      // A form has a line for each field, and any other step is one line.
      const isListed = key === 'fill' && node.items.length > 2;
      node.flow = key === 'signed_out' || (around.filter(isMap).length >= 2 && !isListed);
    },
  });
  if (notes.length > 0)
    document.commentBefore = notes.map((note) => ` ${note.replace(/[\p{Cc}\u2028\u2029]/gu, ' ')}`).join('\n');
  return document.toString({ lineWidth: 0, singleQuote: true });
}
