// Edits the text of a flow in place, so that all else stays as it was written, comments and layout too.
import { Document, isMap, isScalar, isSeq, parseDocument, visit, type Node, type YAMLMap, type YAMLSeq } from 'yaml';
import { invalidArguments } from '../../../contract/errors.js';

export type Path = (string | number)[];

const LISTS = new Set<unknown>(['steps', 'then', 'else']);

/** The YAML of `key: value`, with each step on one line. With an empty key, the value alone on one line. */
function partText(key: string, value: unknown): string {
  const document = new Document(key ? { [key]: value } : value, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_key, node, around) {
      const parent = around.at(-1);
      const isList = isSeq(node) && parent && 'key' in parent && isScalar(parent.key) && LISTS.has(parent.key.value);
      const isBlock = key !== '' && (around.length === 1 || isList || isSeq(parent) || node === document.get('check'));
      node.flow = !isBlock;
    },
  });
  return document.toString({ lineWidth: 0, singleQuote: true });
}

/** Immutable: each edit returns a new FlowText. */
export class FlowText {
  private readonly document;
  private readonly newline: string;

  constructor(readonly text: string) {
    this.document = parseDocument(text, { merge: true });
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
  }

  /** The value as it is written, without the loader's defaults. */
  get(path: Path): unknown {
    const node: unknown = this.document.getIn(path, true);
    return isMap(node) || isSeq(node) || isScalar(node) ? node.toJS(this.document) : undefined;
  }

  /** Adds a key to the map at `path`. One that is there already stays as a comment. */
  withKey(path: Path, key: string, value: unknown): FlowText {
    const map = this.collection(path, isMap) as YAMLMap<Node, Node | null>;
    const old = map.items.find((pair) => isScalar(pair.key) && pair.key.value === key);
    const last = old ?? map.items.at(-1);
    const end = this.endOf(last?.value ?? last?.key);
    if (map.flow)
      return old
        ? this.spliced(startOf(old.value), end, JSON.stringify(value))
        : this.spliced(end, end, `, "${key}": ${JSON.stringify(value)}`);
    const indent = ' '.repeat(this.columnAt(startOf(map.items[0]?.key)));
    const added = this.lines(partText(key, value), indent);
    const lineEnd = this.lineEnd(end);
    if (!old) return this.spliced(lineEnd, lineEnd, this.newline + added);
    const start = startOf(old.key);
    const kept = this.text.slice(start, lineEnd).replace(new RegExp(`\\n {0,${indent.length}}`, 'g'), `\n${indent}# `);
    return this.spliced(start, lineEnd, `${added.trimStart()}${this.newline}${indent}# Before: ${kept}`);
  }

  /** Adds an alternative to the predicate at `path`, wrapping that in `any` if need be. */
  withAlternative(path: Path, value: unknown): FlowText {
    const any: unknown = this.document.getIn([...path, 'any'], true);
    const inline = partText('', value).trim();
    if (isSeq(any)) {
      const end = this.endOf(any.items.at(-1) as Node);
      if (any.flow) return this.spliced(end, end, `, ${this.inline(value)}`);
      const indent = ' '.repeat(this.columnAt(startOf(any)));
      return this.spliced(this.lineEnd(end), this.lineEnd(end), `${this.newline}${indent}- ${inline}`);
    }
    const map = this.collection(path, isMap) as YAMLMap;
    const start = startOf(map);
    const end = this.endOf(map);
    const old = this.text.slice(start, end);
    if (map.flow)
      return this.spliced(start, end, `{ ${this.isJson ? '"any"' : 'any'}: [${old}, ${this.inline(value)}] }`);
    const indent = ' '.repeat(this.columnAt(start));
    const first = this.text.slice(start, this.lineEnd(end)).replaceAll('\n', '\n    ');
    return this.spliced(
      start,
      this.lineEnd(end),
      ['any:', `${indent}  - ${first}`, `${indent}  - ${inline}`].join(this.newline),
    );
  }

  /** Puts the steps `from` up to `to` of the list at `path` under an `if`. */
  withBranch(path: Path, from: number, to: number, condition: unknown, otherwise: unknown[]): FlowText {
    const list = this.collection(path, isSeq) as YAMLSeq<Node>;
    const start = startOf(list.items[from]);
    const end = this.endOf(list.items[to - 1]);
    if (list.flow) {
      const parts = [`"if": ${JSON.stringify(condition)}`, `"then": [${this.text.slice(start, end)}]`];
      return this.spliced(start, end, `{ ${parts.join(', ')}, "else": ${JSON.stringify(otherwise)} }`);
    }
    const indent = ' '.repeat(this.columnAt(startOf(list)));
    const dash = this.text.lastIndexOf(`\n${indent}-`, start) + 1;
    // The comments just above a step are about that step.
    const top = dash - (/(?<=\n)(?:[ \t]*#.*\r?\n)*$/.exec(this.text.slice(0, dash))?.[0].length ?? 0);
    const own = this.text.slice(top, this.lineEnd(end)).replace(/^(?=.)/gm, '    ');
    const lines = [
      `${indent}- if: ${partText('', condition).trim()}`,
      `${indent}  then:`,
      own,
      this.lines(partText('else', otherwise), `${indent}  `),
    ];
    return this.spliced(top, this.lineEnd(end), lines.join(this.newline));
  }

  private get isJson(): boolean {
    return isMap(this.document.contents) && this.document.contents.flow === true;
  }

  private inline(value: unknown): string {
    return this.isJson ? JSON.stringify(value) : partText('', value).trim();
  }

  private collection(path: Path, isRight: (node: unknown) => boolean): unknown {
    const node: unknown = path.length > 0 ? this.document.getIn(path, true) : this.document.contents;
    if (isRight(node)) return node;
    throw invalidArguments(
      `The flow's ${path.join('.')} is a list of several tests or an alias, which cannot be added to.`,
      'Write it out as one, and show it again.',
    );
  }

  /** Where a node's last value ends. A block's own range also covers the comments and empty lines after it. */
  private endOf(node: Node | null | undefined): number {
    if (isSeq(node) && !node.flow) return this.endOf(node.items.at(-1) as Node);
    if (isMap(node) && !node.flow) return this.endOf((node.items.at(-1)?.value ?? node.items.at(-1)?.key) as Node);
    return this.text.slice(0, node?.range?.[1]).trimEnd().length;
  }

  private columnAt(offset: number): number {
    return offset - this.text.lastIndexOf('\n', offset - 1) - 1;
  }

  private lineEnd(offset: number): number {
    return offset + this.text.slice(offset).search(/\r?\n|$/);
  }

  private lines(text: string, indent: string): string {
    return text
      .trimEnd()
      .replace(/^(?=.)/gm, indent)
      .replaceAll('\n', this.newline);
  }

  private spliced(from: number, to: number, text: string): FlowText {
    return new FlowText(this.text.slice(0, from) + text + this.text.slice(to));
  }
}

const startOf = (node: Node | null | undefined): number => node?.range?.[0] ?? 0;
