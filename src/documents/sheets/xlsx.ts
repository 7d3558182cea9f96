// The cells of an XLSX file, a row at a time. The usual readers hold all of a sheet's XML as a tree first.
import path from 'node:path';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { SaxesParser } from 'saxes';
import { fromBuffer, type Entry, type ZipFile } from 'yauzl';

export interface Cell {
  column: number;
  /** None for a formula that was saved without its result. */
  value?: string | number;
  /** The code of its number format, or the number of one that is built in. */
  format: string | number;
  isFormula: boolean;
}

export interface SheetRow {
  line: number;
  isHidden: boolean;
  cells: Cell[];
}

export interface Sheet {
  name: string;
  isHidden: boolean;
  part: string;
}

type Attributes = Record<string, string | undefined>;
interface Handlers {
  open?(tag: string, attributes: Attributes, parent: string): void;
  close?(tag: string, text: string, parent: string): void;
}

const isTrue = (attribute = ''): boolean => attribute === '1' || attribute === 'true';
const unescaped = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

export function positionOf(address: string): { line: number; column: number } {
  const letters = [...address.replace(/\d+$/, '')];
  const column = letters.reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0) - 1;
  return { line: Number(address.slice(letters.length)), column };
}

export class Workbook {
  readonly sheets: Sheet[] = [];
  countsFrom1904 = false;
  /** Its writer left the formulas to the spreadsheet that opens it. */
  awaitsCalculation = false;
  private readonly strings: string[] = [];
  private readonly formats: Cell['format'][] = [];

  private constructor(
    private readonly zip: ZipFile,
    private readonly parts: Map<string, Entry>,
  ) {}

  static async open(bytes: Buffer): Promise<Workbook> {
    const parts = new Map<string, Entry>();
    const zip = await promisify<Buffer, ZipFile>(fromBuffer)(bytes);
    await new Promise((resolve, reject) => {
      zip.on('entry', (entry: Entry) => parts.set(entry.fileName.toLowerCase(), entry));
      zip.on('end', resolve).on('error', reject);
    });
    const book = new Workbook(zip, parts);
    await book.readSharedParts();
    return book;
  }

  /** Returns the ranges that are merged, such as A2:A5. */
  async readSheet({ part }: Sheet, take: (row: SheetRow) => void): Promise<string[]> {
    const merged: string[] = [];
    let row: SheetRow = { line: 0, isHidden: false, cells: [] };
    let cell: Cell = { column: -1, format: 0, isFormula: false };
    let type: string | undefined;
    let written: string | undefined;
    await this.parse(part, {
      open: (tag, { r, s, t, hidden, ref = '' }) => {
        if (tag === 'row') row = { line: r ? Number(r) : row.line + 1, isHidden: isTrue(hidden), cells: [] };
        else if (tag === 'mergeCell') merged.push(ref);
        if (tag !== 'c') return;
        const column = r ? positionOf(r).column : (row.cells.at(-1)?.column ?? -1) + 1;
        cell = { column, format: this.formats[Number(s ?? 0)] ?? 0, isFormula: false };
        row.cells.push(cell);
        type = t;
        written = undefined;
      },
      close: (tag, text, parent) => {
        if (tag === 'f' && parent === 'c') cell.isFormula = true;
        // rPh holds how a Japanese name is spoken.
        else if (tag === 'v' || (tag === 't' && parent !== 'rPh')) written = (written ?? '') + text;
        else if (tag === 'c' && written !== undefined) cell.value = this.valueOf(written, type);
        else if (tag === 'row') take(row);
      },
    });
    return merged;
  }

  private valueOf(written: string, type = 'n'): Cell['value'] {
    if (type === 'n') return written.trim() === '' ? undefined : Number(written);
    if (type === 's') return this.strings[Number(written)];
    if (type === 'b') return String(isTrue(written));
    if (type !== 'd') return unescaped(written);
    const days = Date.parse(`${written.replace(/^(?=\d\d:)/, '1899-12-30T').replace(/Z$/, '')}Z`) / 86_400_000;
    return days + 25_569 - (this.countsFrom1904 && written.includes('-') ? 1462 : 0);
  }

  private async readSharedParts(): Promise<void> {
    const main = (await this.relationsOf('')).find(({ type }) => type === 'officeDocument')?.part ?? '';
    const relations = await this.relationsOf(main);
    await this.parse(main, {
      open: (tag, attributes) => {
        if (tag === 'workbookPr') this.countsFrom1904 ||= isTrue(attributes.date1904);
        if (tag === 'calcPr') this.awaitsCalculation = isTrue(attributes.fullCalcOnLoad);
        if (tag !== 'sheet') return;
        const { name = '', state = 'visible' } = attributes;
        const [, id] = Object.entries(attributes).find(([key]) => key.endsWith(':id')) ?? [];
        const own = relations.find((one) => one.id === id && one.type === 'worksheet');
        if (own) this.sheets.push({ name, isHidden: state !== 'visible', part: own.part });
      },
    });
    for (const { type, part } of relations) {
      if (type === 'styles') await this.readFormats(part);
      if (type === 'sharedStrings') await this.readStrings(part);
    }
  }

  private readFormats(part: string): Promise<void> {
    const codes = new Map<string | undefined, string | undefined>();
    return this.parse(part, {
      open: (_tag, { numFmtId, formatCode }, parent) => {
        if (parent === 'numFmts') codes.set(numFmtId, formatCode);
        if (parent === 'cellXfs') this.formats.push(codes.get(numFmtId) ?? Number(numFmtId ?? 0));
      },
    });
  }

  private readStrings(part: string): Promise<void> {
    let whole = '';
    return this.parse(part, {
      close: (tag, text, parent) => {
        if (tag === 't' && parent !== 'rPh') whole += text;
        if (tag !== 'si') return;
        this.strings.push(unescaped(whole));
        whole = '';
      },
    });
  }

  private async relationsOf(part: string): Promise<{ id?: string; type: string; part: string }[]> {
    const { dir, base } = path.posix.parse(part);
    const relations: { id?: string; type: string; part: string }[] = [];
    await this.parse(path.posix.join(dir, '_rels', `${base}.rels`), {
      open: (_tag, { Id: id, Type = '', Target = '' }) =>
        relations.push({ id, type: path.posix.basename(Type), part: path.posix.resolve('/', dir, Target).slice(1) }),
    });
    return relations;
  }

  private async parse(part: string, handlers: Handlers): Promise<void> {
    const entry = this.parts.get(part.toLowerCase());
    if (!entry) throw new Error(`it has no ${part || 'workbook'}`);
    const parser = new SaxesParser({ position: false, xmlns: false });
    const tags: string[] = [];
    let text = '';
    parser.on('opentag', ({ name, attributes }) => {
      const tag = name.slice(name.indexOf(':') + 1);
      handlers.open?.(tag, attributes, tags.at(-1) ?? '');
      tags.push(tag);
      text = '';
    });
    for (const event of ['text', 'cdata'] as const) parser.on(event, (more: string) => void (text += more));
    parser.on('closetag', () => {
      const tag = tags.pop() ?? '';
      handlers.close?.(tag, text, tags.at(-1) ?? '');
    });
    const stream = await promisify<Entry, Readable>(this.zip.openReadStream.bind(this.zip))(entry);
    for await (const chunk of stream.setEncoding('utf8')) parser.write(chunk as string);
    parser.close();
  }
}
