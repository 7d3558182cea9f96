import { createHash } from 'node:crypto';
import path from 'node:path';
import { isMap, isNode, isScalar, LineCounter, parseDocument, visit, type Document } from 'yaml';
import { z } from 'zod';
import { decodeText } from '../../contract/decode.js';
import { messageOf } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';
import { MAIN_SITE, mistakesIn, type Flow, type Mistake, type Site, type Step } from './flow.js';
import { readInputFile } from '../../documents/input-file.js';
import {
  ACTIONS,
  flowSchema,
  KNOWN_KEYS,
  type ActionName,
  type WrittenSite,
  type WrittenSteps,
  type DocumentRows,
  type SiteList,
} from './schema.js';
import { originOf } from './origin.js';
import { splitStages } from './stages.js';
import { validateFlow } from './validate.js';

type Path = readonly PropertyKey[];

const HINT = 'Fix the flow; docs/flows.md describes each step.';
const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[];

/** A YAML document that knows the line of each of its parts. */
class Source {
  readonly document: Document;
  private readonly lines = new LineCounter();

  constructor(private readonly text: string) {
    this.document = parseDocument(text, { lineCounter: this.lines, prettyErrors: false, merge: true });
  }

  /** The line of the key at this path, or of the nearest part around it that exists. */
  lineOf = (where: Path): number => {
    const parent: unknown = this.document.getIn(where.slice(0, -1), true);
    const pair = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && key.value === where.at(-1));
    const node: unknown = pair ? pair.key : this.document.getIn(where, true);
    if (isNode(node) && node.range) return this.lineAt(node.range[0]);
    return where.length > 0 ? this.lineOf(where.slice(0, -1)) : 1;
  };

  syntaxMistakes(): Mistake[] {
    const mistakes = this.document.errors.slice(0, 1).map(({ pos, message }) => {
      const line = this.lineAt(pos[0]);
      const written = quote(cut(this.text.split('\n')[line - 1] ?? '', 80)).replaceAll('\u00a0', '<no-break space>');
      return { line, message: `${written} is not valid YAML here. ${message}.` };
    });
    visit(this.document, {
      Pair: (_index, { key }) => {
        if (!isMap(key)) return;
        mistakes.push({ line: this.lineAt(key.range?.[0] ?? 0), message: 'Put a template in quotes: "{{name}}".' });
      },
    });
    return mistakes;
  }

  /** The data, with each number as the text that it was written as. */
  data(): unknown {
    visit(this.document, {
      Scalar: (_key, node) => {
        if (typeof node.value === 'number') node.value = node.source;
      },
    });
    return this.document.toJS();
  }

  private lineAt(offset: number): number {
    return this.lines.linePos(offset).line;
  }
}

/** Zod's message for a union is only "Invalid input". This takes the issues of the branch that has the value's shape. */
function flatten(issue: z.core.$ZodIssue, above: Path = []): z.core.$ZodIssue[] {
  const where = [...above, ...issue.path];
  const isOtherShape = (inner: z.core.$ZodIssue): boolean =>
    inner.path.length === 0 &&
    (inner.code === 'invalid_type' ||
      (inner.code === 'invalid_value' && typeof inner.input === 'object') ||
      (inner.code === 'invalid_union' && inner.errors.every((branch) => branch.some(isOtherShape))));
  const meant = issue.code === 'invalid_union' && issue.errors.find((branch) => !branch.some(isOtherShape));
  return meant ? meant.flatMap((inner) => flatten(inner, where)) : [{ ...issue, path: where }];
}

function isStep(where: Path): boolean {
  return typeof where.at(-1) === 'number' && ['setup', 'steps', 'then', 'else', 'each'].includes(String(where.at(-2)));
}

function keysAt(where: Path): string[] | undefined {
  if (where.length === 0) return KNOWN_KEYS.flow;
  if (where.length === 2 && where[0] === 'sites') return KNOWN_KEYS.site;
  if (where.at(-1) === 'check') return KNOWN_KEYS.check;
  return isStep(where) ? KNOWN_KEYS.step : undefined;
}

function describe(issue: z.core.$ZodIssue, source: Source): Mistake {
  const { path: where } = issue;
  if (issue.code === 'unrecognized_keys') {
    const known = keysAt(where);
    return {
      line: source.lineOf([...where, ...issue.keys.slice(0, 1)]),
      message: `Unknown key ${issue.keys.map(quote).join(', ')}.${known ? ` The keys here are: ${known.join(', ')}.` : ''}`,
    };
  }
  const line = source.lineOf(where);
  if (where.length === 0) return { line, message: 'A flow has the keys version, url and steps.' };
  const key = where.findLast((part) => typeof part === 'string');
  if (issue.input === undefined || issue.input === null) return { line, message: `${key} needs a value.` };
  const problem = issue.message === 'Invalid input' ? `cannot be ${JSON.stringify(issue.input)}` : issue.message;
  return { line, message: `${key}: ${problem.replace(/^Invalid (input|option): /, '')}.` };
}

/** Reads and checks a flow. Its mistakes come as one error, each with its line. */
export function loadFlow(file: string): Flow {
  const source = new Source(decodeText(readInputFile(file), file));
  const mistakes = source.syntaxMistakes();
  const fail = (): Error => mistakesIn(file, mistakes, HINT);
  if (mistakes.length > 0) throw fail();

  let parsed;
  try {
    parsed = flowSchema.parse(source.data(), { reportInput: true });
  } catch (error) {
    if (!(error instanceof z.ZodError)) mistakes.push({ line: 1, message: messageOf(error) });
    else mistakes.push(...error.issues.flatMap((issue) => flatten(issue)).map((issue) => describe(issue, source)));
    throw fail();
  }

  if (parsed.questions?.length) {
    const open = parsed.questions.map((question, index) => ({
      line: source.lineOf(['questions', index]),
      message: `Open question: ${question}`,
    }));
    throw mistakesIn(
      file,
      open,
      `Answer with: sidehand answer ${file}. Or correct the flow, and delete its questions.`,
    );
  }

  const stepsOf = (list: WrittenSteps, where: Path): Step[] =>
    list.map((written, index) => {
      const line = source.lineOf([...where, index]);
      const given = { ...written };
      for (const key of ['then', 'else', 'each']) {
        if (key in given) given[key] = stepsOf(given[key] as WrittenSteps, [...where, index, key]);
      }
      const [action = 'click', ...others] = ACTION_NAMES.filter((name) => name in given);
      const { [action]: argument, ...options } = given;
      if (argument === undefined) mistakes.push({ line, message: `A step needs one of: ${ACTION_NAMES.join(', ')}.` });
      if (others.length > 0) {
        mistakes.push({ line, message: `This step has ${action} and ${others.join(' and ')}. Start each with "- ".` });
      }
      return { ...options, action, argument, line } as Step;
    });
  const siteOf = ({ url, setup = [], signed_out: signedOut, check }: WrittenSite, where: Path): Site => ({
    url,
    setup: stepsOf(setup, [...where, 'setup']),
    signedOut,
    check: check && {
      ...check,
      url: check.url ?? url,
      steps: stepsOf(check.steps ?? [], [...where, 'check', 'steps']),
      line: source.lineOf([...where, 'check']),
    },
  });
  const main = siteOf({ ...parsed, url: parsed.url ?? 'about:blank' }, []);
  const others = Object.entries(parsed.sites ?? {}).map(
    ([name, site]) => [name, siteOf(site, ['sites', name])] as const,
  );
  // The flow's own check may name the address of another site, and is then that site's.
  const checked = originOf(main.check?.url ?? '');
  const [, owner] = others.find(([, { url, check }]) => !check && checked && originOf(url) === checked) ?? [];
  if (owner && checked !== originOf(main.url)) {
    owner.check = main.check;
    main.check = undefined;
  }
  const sites = others.length > 0 ? Object.fromEntries(others) : undefined;
  const list = parsed.rows?.table === undefined ? undefined : (parsed.rows as SiteList);
  const written = {
    url: main.url,
    setup: main.setup,
    steps: stepsOf(parsed.steps, ['steps']),
    key: parsed.key,
    groupBy: parsed.group_by,
    rows: list && { ...list, steps: list.steps && stepsOf(list.steps, ['rows', 'steps']) },
    documents: parsed.rows?.files === undefined ? undefined : (parsed.rows as DocumentRows),
    empty: parsed.empty,
    locale: parsed.locale,
  };
  if (parsed.url === undefined && (written.rows || splitStages(written.steps).some(({ site }) => site === MAIN_SITE)))
    mistakes.push({ line: 1, message: 'url needs a value.' });
  if (mistakes.length > 0) throw fail();

  const { columns, reads, mistakes: found } = validateFlow({ ...written, ...main, sites }, source.lineOf);
  mistakes.push(...found);
  if (mistakes.length > 0) throw fail();

  // The fingerprint leaves out keys such as signed_out and check, so that a run can be resumed after adding one.
  const entered = { ...written, sites: sites && others.map(([name, { url, setup }]) => [name, url, setup]) };
  const meaning = JSON.stringify(entered, (key, value: unknown) =>
    typeof value === 'number' && (key === 'line' || key === 'timeout_ms') ? undefined : value,
  );
  return {
    ...written,
    file,
    name: parsed.name ?? path.basename(file),
    ...main,
    sites,
    permissions: parsed.permissions,
    timeoutMs: parsed.timeout_ms,
    columns,
    reads,
    fingerprint: createHash('sha256').update(meaning).digest('base64url'),
  };
}
