// A flow's steps as data, and the edits that a person makes to them. A step's id is its path in the flow's YAML.
import { createHash } from 'node:crypto';
import { readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { isCollection, isMap, isScalar, isSeq, parseDocument, visit, type Document } from 'yaml';
import { decodeText } from '../contract/decode.js';
import { messageOf } from '../contract/errors.js';
import { columnKey, type Flow, type Step } from '../flow/file/flow.js';
import { loadFlow } from '../flow/file/load.js';
import type { FieldValue } from '../flow/file/schema.js';
import { literal, placeholdersOf, render, solePlaceholder } from '../flow/file/template.js';
import { renamePatientlySync } from '../session/rename.js';
import { JobError, outdated } from './problem.js';
import type { StepEdit, StepView, ValueView } from './views.js';

type Path = (string | number)[];
type Parts = Record<string, unknown>;

const idOf = (path: Path): string => JSON.stringify(path);

export const flowText = (file: string): string => decodeText(readFileSync(file), file);
export const versionOf = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 12);

function valueView(value: FieldValue, { reads }: Flow): ValueView {
  if (typeof value === 'object' && !Array.isArray(value)) return { kind: 'secret', name: value.secret };
  const text = [value].flat().join(', ');
  const { name, format } = solePlaceholder(text) ?? {};
  if (name && reads.map(columnKey).includes(columnKey(name))) return { kind: 'read', name };
  if (name && !name.startsWith('$')) return { kind: 'column', column: name, format };
  return placeholdersOf(text).length > 0 ? { kind: 'template', text } : { kind: 'text', text: render(text, () => '') };
}

/** The members that can name a step's argument, best first. */
const NAMING_KEYS = [
  'from',
  'to',
  'into',
  'key',
  'text_is',
  'text',
  'name',
  'name_contains',
  'column',
  'filled',
  'equals',
  'any',
  'url_contains',
  'title_contains',
  'history',
  'role',
];

/** What a person would call an element, a predicate or an address. */
function nameOf(part: unknown): string | undefined {
  if (Array.isArray(part)) return part.map(nameOf).filter(Boolean).join(', ');
  if (typeof part !== 'object' || part === null) return part as string | undefined;
  return nameOf(NAMING_KEYS.map((key) => (part as Parts)[key]).find((name) => name !== undefined));
}

function fieldsOf(step: Step): [name: string, value: FieldValue, path: Path][] {
  switch (step.action) {
    case 'fill':
    case 'lines':
      return Array.isArray(step.argument)
        ? step.argument.map(({ value, ...target }, index) => [nameOf(target) ?? '', value, [index, 'value']])
        : Object.entries(step.argument).map(([name, value]) => [name, value, [name]]);
    case 'type':
      return [[nameOf(step.argument.into) ?? '', step.argument.text, ['text']]];
    case 'upload':
      return [[nameOf(step.argument.to) ?? '', step.argument.files, ['files']]];
    default:
      return [];
  }
}

export function stepViews(flow: Flow, steps: Step[], above: Path): StepView[] {
  return steps.map((step, index) => {
    const { action, argument, commit = false, optional = false } = step;
    const path = [...above, index];
    const fields = fieldsOf(step).map(([name, value, at]) => ({
      id: idOf([...path, action, ...at]),
      name,
      value: valueView(value, flow),
    }));
    const [parts = {}] = (typeof argument === 'object' ? [argument].flat() : []) as Parts[];
    const isNamed = action !== 'each' && action !== 'fill' && action !== 'lines';
    const within = step.within ?? (isNamed ? parts.within : undefined);
    return {
      id: idOf(path),
      action,
      fields,
      commit,
      optional,
      when: step.when,
      target: isNamed ? nameOf(argument) : undefined,
      within: nameOf(within && typeof within === 'object' ? Object.values(within) : within),
      as: isNamed ? (parts.as as string | undefined) : undefined,
      absent: isNamed && parts.absent === true,
      inAddress: (parts.url_contains !== undefined && nameOf(argument) === parts.url_contains) || undefined,
      then:
        step.action === 'each'
          ? stepViews(flow, step.argument, [...path, 'each'])
          : step.then && stepViews(flow, step.then, [...path, 'then']),
      else: step.else && stepViews(flow, step.else, [...path, 'else']),
    };
  });
}

const flattened = (views: StepView[]): StepView[] =>
  views.flatMap((view) => [view, ...flattened([...(view.then ?? []), ...(view.else ?? [])])]);

/** The path with the keys that the YAML has: it holds a key such as 2024 as a number. */
function inDocument(document: Document, path: Path): unknown[] {
  const found: unknown[] = [];
  for (const part of path) {
    const parent = document.getIn(found, true);
    const pair = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && String(key.value) === part);
    found.push(pair && isScalar(pair.key) ? pair.key.value : part);
  }
  return found;
}

/** The field's new value. When only the column changes, the format and any text around it (a file's folder) stay. */
function templateFor(edit: StepEdit & { kind: 'column' | 'text' }, before: ValueView): string {
  if (edit.kind === 'text') return literal(edit.text);
  if (/[{}|]/.test(edit.column))
    throw new JobError('bad_flow', "A column's name cannot have braces or a bar.", 'Rename it.');
  if (before.kind === 'template' && placeholdersOf(before.text).length === 1)
    return before.text.replace(/\{\{(?!")[^{}|]*?( *[|}])/, (_old, end: string) => `{{${edit.column}${end}`);
  return `{{${edit.column}${before.kind === 'column' && before.format ? ` | ${before.format}` : ''}}}`;
}

/** Makes the same change in the flow's check. Otherwise it would expect the old value, and each row would be a mismatch. */
function updateCheck(document: Document, before: unknown, after: string | undefined): void {
  for (const part of ['compare', 'find', 'lines']) {
    const values = document.getIn(['check', part], true);
    if (!isMap(values) || typeof before !== 'string') continue;
    const column = solePlaceholder(before)?.name;
    const isOwn = (value: unknown): boolean =>
      value === before ||
      (typeof value === 'string' && column !== undefined && solePlaceholder(value)?.name === column);
    for (const { key, value } of [...values.items]) {
      if (!isScalar(value) || !isOwn(value.value)) continue;
      if (after === undefined) values.delete(key);
      else value.value = after;
    }
    if (values.items.length === 0) document.deleteIn(['check', part]);
  }
}

/** Also removes what this leaves empty: a fill with no field, an `else` with no step. */
function remove(document: Document, path: unknown[]): void {
  document.deleteIn(path);
  const above = path.slice(0, -1);
  const parent = document.getIn(above, true);
  if (!isCollection(parent) || parent.items.length > 0 || above[0] === undefined) return;
  if (above.at(-1) === 'else' || above.length === 1) document.deleteIn(above);
  else if (above.at(-1) !== 'then') remove(document, above.slice(0, -1));
}

function apply(document: Document, flow: Flow, edit: StepEdit): void {
  if (edit.kind === 'look_first') {
    // Whoever ticks this does not see `compare`, and has not chosen to leave any field out.
    if (edit.isOn && flow.check?.compare) document.setIn(['check', 'compare_existing'], 'all');
    return document.setIn(['check', 'skip_existing'], edit.isOn);
  }
  if (edit.kind === 'key') {
    if (edit.columns.length > 0) document.set('key', document.createNode(edit.columns, { flow: true }));
    else document.delete('key');
    return;
  }
  const steps = flattened([...stepViews(flow, flow.setup, ['setup']), ...stepViews(flow, flow.steps, ['steps'])]);
  const step = steps.find(({ id, fields }) => id === edit.id || fields.some((field) => field.id === edit.id));
  const field = step?.fields.find(({ id }) => id === edit.id);
  if (!step || (!field && edit.kind !== 'remove')) throw outdated('That step');
  const pathOf = (id: string): unknown[] => inDocument(document, JSON.parse(id) as Path);
  const others = steps
    .flatMap(({ fields }) => fields)
    .filter((other) => (field ? other !== field : !step.fields.includes(other)));
  const after = field && edit.kind !== 'remove' ? templateFor(edit, field.value) : undefined;
  // The check stays as it is for a value that another field still enters.
  for (const { id, value } of field ? [field] : step.fields)
    if (!others.some((other) => JSON.stringify(other.value) === JSON.stringify(value)))
      updateCheck(document, document.getIn(pathOf(id)), after);
  const path = pathOf(edit.id);
  if (after !== undefined) return document.setIn(path, document.createNode(after));
  if (step.commit && !field)
    throw new JobError('bad_flow', 'This is the step that saves the row, so it cannot be removed.');
  const isOneOfSeveral = field && (step.action === 'fill' || step.action === 'lines');
  const isListed = isSeq(document.getIn(path.slice(0, -2), true)) && path.at(-1) === 'value';
  remove(document, isOneOfSeveral ? path.slice(0, isListed ? -1 : undefined) : pathOf(step.id));
}

/** Keeps the file's comments. An edit after which the flow would not load is refused, and changes nothing. */
export function editFlow(flow: Flow, stepsVersion: string, edit: StepEdit): void {
  const file = realpathSync(flow.file);
  const text = flowText(file);
  if (versionOf(text) !== stepsVersion) throw outdated('The flow');
  const part = `${file}.part`;
  try {
    const document = documentOf(text);
    apply(document, flow, edit);
    writeFileSync(part, document.toString({ lineWidth: 0, singleQuote: true }), { mode: statSync(file).mode });
    loadFlow(part);
    renamePatientlySync(part, file);
  } catch (error) {
    rmSync(part, { force: true });
    if (error instanceof JobError) throw error;
    throw new JobError(
      'bad_flow',
      `The job would not work after this change. ${messageOf(error).replace(/^.*?\.part:\d+: /gm, '')}`,
    );
  }
}

/** Parses a flow so that writing it back keeps each number as it was typed. A flow takes 00123 and 1.50 as text. */
export function documentOf(text: string): Document {
  const document = parseDocument(text, { merge: true });
  visit(document, {
    Scalar: (_key, node) => {
      if (typeof node.value === 'number' && String(node.value) !== node.source) node.value = node.source;
    },
  });
  return document;
}
