// The text of a flow with other targets in it. All else stays as it was written, comments and layout too.
import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  stringify,
  visit,
  type Node,
  type Pair,
} from 'yaml';
import type { Description } from '../../contract/names.js';
import { fieldsOf } from '../../flow/file/tree.js';
import type { LeafStep } from '../../flow/steps/performer.js';
import { targetsOf } from '../../flow/steps/targets.js';
import { sameDescription } from './accept.js';

export interface Change {
  step: LeafStep;
  before: Description;
  after: Description;
}

interface Splice {
  from: number;
  to: number;
  text: string;
}

/** The keys under which a step's argument may hold its target. */
const TARGET_KEYS = ['from', 'to', 'into', 'on'];

/** Quoted, so that it means the same inside braces as outside. */
const inline = (value: unknown): string =>
  stringify(value, {
    collectionStyle: 'flow',
    defaultStringType: 'QUOTE_DOUBLE',
    defaultKeyType: 'PLAIN',
    lineWidth: 0,
  }).trim();

/** The scalar that holds the name of the step's target number `index`. */
function nameNode({ action }: LeafStep, argument: unknown, index: number): unknown {
  const inner = (node: unknown, key: string): unknown => (isMap(node) ? node.get(key, true) : undefined);
  if (action === 'fill')
    return isSeq(argument) ? inner(argument.items[index], 'name') : isMap(argument) && argument.items[index]?.key;
  const target = TARGET_KEYS.map((key) => inner(argument, key)).find(Boolean) ?? argument;
  return isMap(target) ? inner(target, 'name') : target;
}

function changedArgument(step: LeafStep, changes: Change[]): unknown {
  const changed = (target: Description): Description =>
    changes.find(({ before }) => sameDescription(before, target))?.after ?? target;
  const targets = targetsOf(step).map(changed);
  if (step.action === 'fill') return fieldsOf(step).map(({ value }, index) => ({ ...targets[index], value }));
  const key = TARGET_KEYS.find((one) => one in (step.argument as object));
  return key ? { ...(step.argument as object), [key]: targets[0] } : targets[0];
}

function splicesFor(source: string, { key, value }: Pair, step: LeafStep, changes: Change[]): Splice[] {
  const byName = changes.flatMap(({ before, after }) => {
    const index = targetsOf(step).findIndex((target) => sameDescription(target, before));
    const node = nameNode(step, value, index);
    const isRenamed =
      sameDescription({ ...before, name: after.name }, after) && isScalar(node) && node.value === before.name;
    return isRenamed && node.range ? [{ from: node.range[0], to: node.range[1], text: inline(after.name) }] : [];
  });
  if (byName.length === changes.length) return byName;
  const [from = 0, end] = [key, value].map((node) => (node as Node).range?.[1]);
  return [{ from, to: source.slice(0, end).trimEnd().length, text: `: ${inline(changedArgument(step, changes))}` }];
}

export function withChanges(source: string, changes: Change[]): string {
  const lines = new LineCounter();
  const splices: Splice[] = [];
  visit(parseDocument(source, { lineCounter: lines }), {
    Map(_key, node, around) {
      const line = lines.linePos(node.range?.[0] ?? 0).line;
      const own = isSeq(around.at(-1)) ? changes.filter(({ step }) => step.line === line && node.has(step.action)) : [];
      const step = own[0]?.step;
      const pair = node.items.find(({ key }) => isScalar(key) && key.value === step?.action);
      if (step && pair && isNode(pair.value)) splices.push(...splicesFor(source, pair, step, own));
    },
  });
  return splices
    .sort((a, b) => b.from - a.from)
    .reduce((text, splice) => text.slice(0, splice.from) + splice.text + text.slice(splice.to), source);
}
