import { existsSync } from 'node:fs';
import path from 'node:path';
import sanitize from 'sanitize-filename';
import { invalidArguments, SidehandError } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import { parseValue, type Value } from '../language/value.js';
import { partsBelow, realPath } from '../session/real-path.js';
import type { Columns } from './columns.js';
import { columnKey } from './flow.js';
import { RUN_FILES } from './run-folder.js';
import type { Job } from './run-state.js';
import { fixedStart, placeholdersOf, render, renderUrl, solePlaceholder, type Lookup } from './template.js';

export interface Folders {
  /** Where a file to upload is looked for, in this order. */
  inputs: string[];
  out: string;
}

function splitList(text: string): string[] {
  return text
    .split(/[,;\n，；、]/)
    .map((item) => item.trim())
    .filter(Boolean);
}

function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** The values of one row, and the ways in which they go into text, fields, URLs and paths. */
export class Scope {
  constructor(
    private readonly columns: Columns,
    private readonly folders: Folders,
    private readonly job?: Pick<Job, 'row' | 'rows'>,
    readonly read: Record<string, string> = {},
    /** Inside `each` and `lines`: which row of the group this is. */
    private readonly line?: number,
  ) {}

  /** A scope for each row of the group. They share what is read. */
  get lines(): Scope[] {
    if (this.line !== undefined || !this.job) return [this];
    return this.job.rows.map(
      (row, index) => new Scope(this.columns, this.folders, { row, rows: [row] }, this.read, index + 1),
    );
  }

  /** Whether the template has values, and all of them are empty. */
  isBlank(template: string): boolean {
    const placeholders = placeholdersOf(template);
    return placeholders.length > 0 && placeholders.every((placeholder) => this.lookup(placeholder) === '');
  }

  text(template: string): string {
    return render(template, this.lookup);
  }

  /** The text with what it means, in the notation of its column. */
  value(template: string): Value {
    const sole = solePlaceholder(template);
    const text = this.text(template);
    if (sole && !sole.format) return this.columns.parse(sole.name, text);
    const meant = sole && sole.format !== 'split' ? this.columns.parse(sole.name, this.valueOf(sole.name)) : undefined;
    return { ...(meant ?? parseValue(text)), text, verbatim: true };
  }

  /** A date, a number or a yes is put as this kind of field takes it. */
  forField(template: string, kind: string): string {
    const sole = solePlaceholder(template);
    const text = this.text(template);
    return sole?.format ? text : this.columns.forField(sole?.name, text, kind);
  }

  /** Whether `forField` gives the same for every kind of field that takes it. */
  isPlain(template: string): boolean {
    const sole = solePlaceholder(template);
    return Boolean(sole?.format) || this.columns.notationOf(sole?.name).isPlain(this.text(template));
  }

  url(template: string, base?: string): string {
    return renderUrl(template, this.lookup, base);
  }

  /** Files to upload. A cell may name several, one on each line, or none. */
  inputFiles(template: string): string[] {
    const hasValues = placeholdersOf(template).length > 0;
    if (this.isBlank(template)) return [];
    const written = fixedStart(template).replace(/[^\\/]*$/, '');
    const names = solePlaceholder(template) ? this.text(template).split('\n') : [this.text(template)];
    return names.map((name) => {
      const places = this.folders.inputs
        .map((base) => ({ file: path.resolve(base, name), folder: path.resolve(base, written) }))
        .filter(({ file, folder }) => !hasValues || partsBelow(realPath(folder), realPath(file)));
      const found = places.find(({ file }) => existsSync(file));
      if (found) return found.file;
      if (places[0] && places.length === this.folders.inputs.length)
        throw new SidehandError('file_not_found', `There is no file ${places[0].file}.`, 'Correct the row.');
      throw new SidehandError(
        'path_not_allowed',
        `${quote(name)} leads out of ${path.resolve(this.folders.inputs[0] ?? '', written)}.`,
        'Move the file there, or write its folder in the flow: "/its/folder/{{column}}".',
      );
    });
  }

  /** A file in the output folder. Only the flow's own slashes make folders. `extension` is a download's own, with no dot. */
  outputFile(template: string, extension = ''): string {
    // The dot before {{$ext}} may be written or not, and goes where there is no extension.
    const dotted = template.replace(
      /(?<![./]|^)\.?(\{\{\s*\$ext\s*\}\})|\.(\{\{\s*\$ext\s*\}\})/g,
      extension && '.$1$2',
    );
    const name = render(dotted, (placeholder) => {
      const value = placeholder.name === '$ext' ? extension : this.lookup(placeholder);
      return sanitize(value, { replacement: '_' }).replace(/^\./, '_');
    });
    const file = path.join(this.folders.out, name);
    const [first = ''] = partsBelow(this.folders.out, file) ?? [];
    const isOurs = [RUN_FILES.journal, RUN_FILES.results, RUN_FILES.report].some((ours) =>
      first.toLowerCase().startsWith(ours),
    );
    if (first && !isOurs && !path.isAbsolute(name) && !path.basename(name).startsWith('.')) return file;
    throw invalidArguments(`A file cannot be saved as ${quote(name)} in the output folder.`, 'Give another name.');
  }

  private readonly lookup: Lookup = ({ name, format }) => {
    const value = this.valueOf(name);
    if (format === 'split') return splitList(value).join('\n');
    return format ? this.columns.notationOf(name).formatted(value, format) : value;
  };

  private valueOf(name: string): string {
    if (name === '$today') return today();
    if (name === '$row') return String(this.job?.row.number ?? 0);
    if (name === '$line') return String(this.line ?? 1);
    const read = Object.entries(this.read).findLast(([as]) => columnKey(as) === columnKey(name));
    return read?.[1] ?? this.job?.row.cells[this.columns.indexOf(name) ?? -1] ?? '';
  }
}
