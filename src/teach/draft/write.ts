// Writes steps as the YAML of a flow file.
import { Document, isMap, isPair, isScalar, isSeq, visit } from 'yaml';
import { descriptionIn, type Description } from '../../contract/names.js';
import { mapStrings } from '../../contract/text.js';
import { FLOW_VERSION } from '../../flow/file/schema.js';
import { literal } from '../../flow/file/template.js';
import { beginsStage, pageOf, type DraftStep, type EnteredField, type Predicate } from './step.js';

type Written = Record<string, unknown>;

export interface FlowParts {
  name: string;
  url: string;
  signedOut?: Predicate;
  setup: DraftStep[];
  steps: DraftStep[];
  /** Further keys of the flow, above its steps and below them. */
  top?: Written;
  more?: Written;
}

const isNameAlone = (target: Description): boolean => Object.keys(descriptionIn(target)).every((key) => key === 'name');
const targetOf = (target: Description): unknown => (isNameAlone(target) ? target.name : target);
const oneOrAll = (predicates: Predicate[]): unknown => (predicates.length === 1 ? predicates[0] : predicates);
function dialogOf({ dialog, httpSignIn }: DraftStep): unknown {
  if (dialog !== undefined || !httpSignIn) return dialog;
  const { username = '', userSecret, secret } = httpSignIn;
  return { username: userSecret ? { secret: userSecret } : literal(username), password: { secret } };
}
const freeTextIn = (fields: EnteredField[]): true | undefined => fields.some(({ freeText }) => freeText) || undefined;

function valueOf({ secret, values }: EnteredField): unknown {
  if (secret) return { secret };
  return values.length > 1 ? values : (values[0] ?? '');
}

const valuesByName = (fields: EnteredField[]): unknown =>
  Object.fromEntries(fields.map((field) => [field.target.name, valueOf(field)]));

function fillOf(fields: EnteredField[]): unknown {
  // An object would reorder names that are whole numbers, so those need the list form.
  const fitsMap =
    fields.every(({ target }) => isNameAlone(target) && !/^\d+$/.test(target.name ?? '')) &&
    new Set(fields.map(({ target }) => target.name)).size === fields.length;
  return fitsMap ? valuesByName(fields) : fields.map((field) => ({ ...field.target, value: valueOf(field) }));
}

function actionOf(step: DraftStep): Written {
  switch (step.action) {
    case 'navigate':
      return { navigate: step.to };
    case 'fill':
      return { fill: fillOf(step.fields), free_text: freeTextIn(step.fields) };
    case 'lines':
      return {
        lines: valuesByName(step.fields),
        add: step.add && mapStrings(targetOf(step.add.target), literal),
        free_text: freeTextIn(step.fields),
      };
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
    case 'menu':
      return { menu: step.path.map(literal) };
    case 'raw':
      return step.step;
    case 'expect':
      return { expect: oneOrAll(step.predicates), rejected: mapStrings(step.refusal, literal) };
    case 'ask':
      return { ask: step.message, until: step.until && oneOrAll(step.until) };
    case 'close_tab':
      return { tab: 'close' };
    default:
      return { [step.action]: targetOf(step.on.target) };
  }
}

/** For each step, its written form after any step that switches to its tab. */
function throughTabs(steps: DraftStep[]): Written[][] {
  let first = steps[0]?.tab;
  let current = first;
  const opened = new Set<string>();
  const visited = new Set([first]);
  const switchTo = ({ tab, url, action }: DraftStep): Written[] => {
    if (tab === current) return [];
    if (tab === first) return [{ tab: 'first' }];
    if (visited.has(tab)) return [{ tab: { url_contains: literal(pageOf(url)) } }];
    if (opened.has(tab)) return [{ tab: 'opened' }];
    return action === 'navigate' ? [] : [{ navigate: literal(url) }];
  };
  return steps.map((step, index) => {
    if (beginsStage(step)) {
      // Each site has a tab of its own, which `tab: first` then means.
      first = steps[index + 1]?.tab;
      current = first;
      visited.add(first);
      return [actionOf(step)];
    }
    const { tab, action, commit, optional, timeoutMs, empty, openedTabs = [] } = step;
    if (action === 'close_tab' && (tab !== current || tab === first)) return [];
    const move = switchTo(step);
    visited.add(tab);
    current = action === 'close_tab' ? undefined : tab;
    for (const id of openedTabs) opened.add(id);
    return [...move, { ...actionOf(step), commit, dialog: dialogOf(step), optional, timeout_ms: timeoutMs, empty }];
  });
}

export function listOf(steps: DraftStep[]): Written[] {
  const list: Written[] = [];
  let inner: Written[] = [];
  for (const [index, written] of throughTabs(steps).entries()) {
    const block = steps[index]?.block;
    if (block && block !== steps[index - 1]?.block) {
      inner = [];
      list.push('if' in block ? { if: mapStrings(block.if, literal), then: inner } : { each: inner });
    }
    (block ? inner : list).push(...written);
  }
  return list;
}

const LISTS = new Set<unknown>(['questions', 'setup', 'steps', 'each', 'then', 'else']);
const keyOf = (node: unknown): unknown => (isPair(node) && isScalar(node.key) ? node.key.value : undefined);

function holdsList(node: unknown): boolean {
  return (
    isMap(node) && node.items.some((pair) => (LISTS.has(keyOf(pair)) && isSeq(pair.value)) || holdsList(pair.value))
  );
}

/** `notes` go in a comment at the top. */
export function flowText({ name, url, signedOut, setup, steps, top, more }: FlowParts, notes: string[]): string {
  const flow = {
    version: FLOW_VERSION,
    name,
    url: url || undefined,
    ...top,
    signed_out: signedOut,
    setup: setup.length > 0 ? listOf(setup) : undefined,
    steps: listOf(steps),
    ...more,
  };
  const document = new Document(flow, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_key, node, around) {
      const key = keyOf(around.at(-1));
      const isList = LISTS.has(key) && isSeq(node);
      const isStep = isSeq(around.at(-1)) && LISTS.has(keyOf(around.at(-2)));
      // A form has a line for each field, and any other step is one line.
      const isListed =
        (key === 'fill' || key === 'lines' || key === 'compare') && node.items.length > (isSeq(node) ? 1 : 2);
      const isTop = around.filter(isMap).length < 2 && key !== 'signed_out';
      node.flow = !(isTop || isList || isStep || isListed || holdsList(node));
    },
  });
  if (notes.length > 0)
    document.commentBefore = notes.map((note) => ` ${note.replace(/[\p{Cc}\u2028\u2029]/gu, ' ')}`).join('\n');
  return document.toString({ lineWidth: 0, singleQuote: true });
}
