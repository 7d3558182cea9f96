import { existsSync } from 'node:fs';
import path from 'node:path';
import sanitize from 'sanitize-filename';
import { invalidArguments, SidehandError } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import { partsBelow, realPath } from '../session/real-path.js';
import { columnKey } from './flow.js';
import { RUN_FILES, type Entry } from './ledger.js';
import type { Table } from './rows/table.js';
import { fixedStart, placeholdersOf, render, renderUrl, solePlaceholder, type Lookup } from './template.js';
import { Notation, type NotationOptions } from './values/notation.js';

export interface Folders {
  /** Where a file to upload is looked for, in this order. */
  inputs: string[];
  out: string;
}

/** What the rows of a run have in common. */
export class Columns {
  private readonly indexes: Map<string, number>;
  private readonly notations = new Map<number | undefined, Notation>();

  constructor(
    private readonly table: Table,
    private readonly options: NotationOptions,
  ) {
    this.indexes = new Map(table.columns.map((name, index) => [columnKey(name), index]));
  }

  indexOf(name: string): number | undefined {
    return this.indexes.get(columnKey(name));
  }

  notationOf(name = ''): Notation {
    const index = name ? this.indexOf(name) : undefined;
    let notation = this.notations.get(index);
    if (!notation) {
      const values = index === undefined ? [] : this.table.rows.map(({ cells }) => cells[index] ?? '');
      this.notations.set(index, (notation = new Notation(this.options, values, this.table.numbers)));
    }
    return notation;
  }
}

function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** The values of one row, and the ways in which they go into text, fields, URLs and paths. */
export class Scope {
  readonly read: Record<string, string>;

  constructor(
    private readonly columns: Columns,
    private readonly folders: Folders,
    private readonly entry?: Entry,
    readInSetup: Record<string, string> = {},
  ) {
    this.read = { ...readInSetup };
  }

  text(template: string): string {
    return render(template, this.lookup);
  }

  /** A date, a number or a yes is put as this kind of field takes it. */
  forField(template: string, kind: string): string {
    const sole = solePlaceholder(template);
    const text = this.text(template);
    return sole?.format ? text : this.columns.notationOf(sole?.name).forField(text, kind);
  }

  url(template: string, base?: string): string {
    return renderUrl(template, this.lookup, base);
  }

  /** Files to upload. A cell may name several, one on each line, or none. */
  inputFiles(template: string): string[] {
    const hasValues = placeholdersOf(template).length > 0;
    if (hasValues && this.text(template) === render(template, () => '')) return [];
    const written = fixedStart(template).replace(/[^\\/]*$/, '');
    const names = solePlaceholder(template) ? this.text(template).split('\n') : [this.text(template)];
    return names.map((name) => {
      const places = this.folders.inputs
        .map((base) => ({ file: path.resolve(base, name), folder: path.resolve(base, written) }))
        .filter(({ file, folder }) => !hasValues || partsBelow(realPath(folder), realPath(file)));
      const found = places.find(({ file }) => existsSync(file));
      if (found) return found.file;
      if (places[0] && places.length === this.folders.inputs.length)
        throw new SidehandError('file_not_found', `There is no file ${places[0].file}.`, 'Mend the row.');
      throw new SidehandError(
        'path_not_allowed',
        `${quote(name)} leads out of ${path.resolve(this.folders.inputs[0] ?? '', written)}.`,
        'Move the file there, or write its folder in the flow: "/its/folder/{{column}}".',
      );
    });
  }

  /** A file in the output folder. Only the flow's own slashes make folders. */
  outputFile(template: string): string {
    const name = render(template, (placeholder) =>
      sanitize(this.lookup(placeholder), { replacement: '_' }).replace(/^\./, '_'),
    );
    const file = path.join(this.folders.out, name);
    const [first = ''] = partsBelow(this.folders.out, file) ?? [];
    const isOurs = Object.values(RUN_FILES).some((ours) => first.toLowerCase().startsWith(ours));
    if (first && !isOurs && !path.isAbsolute(name) && !path.basename(name).startsWith('.')) return file;
    throw invalidArguments(`A file cannot be saved as ${quote(name)} in the output folder.`, 'Give another name.');
  }

  private readonly lookup: Lookup = ({ name, format }) => {
    const value = this.valueOf(name);
    return format ? this.columns.notationOf(name).formatted(value, format) : value;
  };

  private valueOf(name: string): string {
    if (name === '$today') return today();
    if (name === '$row') return String(this.entry?.number ?? 0);
    const read = Object.entries(this.read).findLast(([as]) => columnKey(as) === columnKey(name));
    return read?.[1] ?? this.entry?.row.cells[this.columns.indexOf(name) ?? -1] ?? '';
  }
}
