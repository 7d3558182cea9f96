import { parseTree, printParseErrorCode, visit, type Node, type ParseError, type ParseErrorCode } from 'jsonc-parser';
import { invalidArguments } from '../../contract/errors.js';
import { PackedList } from '../packed-list.js';
import { columnKey, TableBuilder, type Row, type Table } from './table.js';

/** Where the text of one row is. The tree of a whole file would take many times its size. */
type Span = [start: number, end: number, line: number];

const SHAPE = 'Rows are a list of objects, or one object on each line.';
const SYNTAX = { allowTrailingComma: true, allowEmptyContent: true };

function syntaxError(error: ParseErrorCode, line: number): Error {
  return invalidArguments(`Line ${line} is not valid JSON (${printParseErrorCode(error)}).`, SHAPE);
}

function* spansOfLines(text: string): Generator<Span> {
  for (let start = 0, line = 1; start < text.length; line++) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    yield [start, end, line];
    start = end;
  }
}

/** The items of a list, or those of the one list of objects that an object holds, or else the whole as one row. */
function spansOf(text: string): Iterable<Span> {
  const opened: { start: number; line: number; items?: PackedList<Span> }[] = [];
  const lists: PackedList<Span>[] = [];
  let ended: string | undefined;
  let isLines = false;
  const begin = (start: number, _length: number, line: number): void => {
    const mayHoldRows = text[start] === '[' && opened.length <= (opened[0]?.items ? 0 : 1);
    opened.push({ start, line: line + 1, items: mayHoldRows ? new PackedList() : undefined });
  };
  const end = (offset: number, length: number): void => {
    const { start = 0, line = 0, items } = opened.pop() ?? {};
    opened.at(-1)?.items?.push([start, offset + length, line]);
    if (items && (opened.length === 0 || text[items.at(0)?.[0] ?? -1] === '{')) lists.push(items);
    if (opened.length === 0) ended = text[start];
  };
  visit(
    text,
    {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end,
      onArrayEnd: end,
      onLiteralValue: (_value, start, length, line) =>
        void opened.at(-1)?.items?.push([start, start + length, line + 1]),
      onError: (error, _offset, _length, line) => {
        isLines = ended === '{' && /^\s*\{.*\}\s*\n\s*\{/m.test(text);
        if (!isLines) throw syntaxError(error, line + 1);
      },
    },
    SYNTAX,
  );
  if (isLines) return spansOfLines(text);
  return (lists.length === 1 && lists[0]) || [[0, text.length, 1]];
}

/** A number keeps the digits that it was written with. A list has an item on each line. */
function textOf(node: Node, source: string): string {
  if (node.type === 'string') return node.value as string;
  if (node.type === 'array') return (node.children ?? []).map((item) => textOf(item, source)).join('\n');
  return node.type === 'null' ? '' : source.slice(node.offset, node.offset + node.length);
}

function* fieldsOf(node: Node, prefix = ''): Generator<[string, Node]> {
  for (const { children: [key, value] = [] } of node.children ?? []) {
    const name = `${prefix}${key?.value as string}`;
    if (value?.type === 'object') yield* fieldsOf(value, `${name}.`);
    else if (value) yield [name, value];
  }
}

/** JSON or JSON Lines. A nested key is a column such as `address.city`. */
export function readJson(text: string, wanted: string[]): Table {
  const names: string[] = [];
  const places = new Map<string, number>();
  const rows = new PackedList<Row & { texts?: number[] }>();
  for (const [start, end, line] of spansOf(text)) {
    const source = text.slice(start, end);
    const errors: ParseError[] = [];
    const node = parseTree(source, errors, SYNTAX);
    if (errors[0]) throw syntaxError(errors[0].error, line);
    if (!node) continue;
    if (node.type !== 'object') throw invalidArguments(`Line ${line} holds a ${node.type}, not an object.`, SHAPE);
    const cells: string[] = [];
    let texts: number[] | undefined;
    for (const [name, value] of fieldsOf(node)) {
      const key = columnKey(name);
      const place = places.get(key) ?? names.push(name) - 1;
      if (place in cells && wanted.includes(key)) {
        throw invalidArguments(`Line ${line} has the key "${name}" twice.`, 'Rename one.');
      }
      places.set(key, place);
      cells[place] = textOf(value, source);
      if (value.type === 'string' && /\d\.\d/.test(cells[place])) (texts ??= []).push(place);
    }
    rows.push({ line, cells, texts });
  }
  const builder = new TableBuilder({ line: 1, cells: names }, wanted);
  for (const { line, cells, texts = [] } of rows) {
    builder.add({ line, cells: names.map((_, place) => cells[place] ?? '') });
    for (const place of texts) builder.noteText(place, cells[place] ?? '');
  }
  return builder.finish('typed');
}
