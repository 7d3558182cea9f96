import { existsSync } from 'node:fs';
import path from 'node:path';
import sanitize from 'sanitize-filename';
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { unredacted } from '../../contract/redacted.js';
import { quote } from '../../contract/text.js';
import { parseValue, type Value } from '../../language/value.js';
import { partsBelow, realPath } from '../../session/real-path.js';
import type { Columns } from './columns.js';
import { columnKey } from '../file/flow.js';
import { formatter } from '../file/formats.js';
import { RUN_FILES } from '../journal/run-folder.js';
import type { Job } from '../journal/run-state.js';
import {
  fixedStart,
  placeholdersOf,
  render,
  renderUrl,
  solePlaceholder,
  type Lookup,
  type Placeholder,
} from '../file/template.js';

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

/** Without its dot. That of an archive such as a.tar.gz has both parts. */
export const extensionOf = (file: string): string | undefined => /\.((?:tar\.)?\w{1,10})$/.exec(file)?.[1];

export function today(): string {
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
  ) {
    if (job) this.columns = columns.seenBy(job.rows);
  }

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
    return sole ? this.valueOf(sole) : { ...this.columns.parseOther(this.text(template), true), verbatim: true };
  }

  /** What a field is to be set to: one value, or the items of a list or of a `split` cell. */
  fieldValue(template: string | string[]): Value | string[] {
    if (typeof template === 'string' && solePlaceholder(template)?.format !== 'split') return this.value(template);
    const items = [template].flat().flatMap((item) => this.text(item).split('\n'));
    return items.filter(Boolean);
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

  /** The name of a file to save. Only the flow's own slashes make folders. `extension` is a download's own, with no dot. */
  outputName(template: string, extension = ''): string {
    // The dot before {{$ext}} may be written or not, and goes where there is no extension.
    const dotted = template.replace(
      /(?<![./]|^)\.?(\{\{\s*\$ext\s*\}\})|\.(\{\{\s*\$ext\s*\}\})/g,
      extension && '.$1$2',
    );
    return render(dotted, (placeholder) => {
      const value = placeholder.name === '$ext' ? extension : this.lookup(placeholder);
      return sanitize(value, { replacement: '_' }).replace(/^\./, '_');
    });
  }

  /** The path of a file to save, which must be in the output folder and not one of the run's own. */
  outputFile(template: string, extension = ''): string {
    const name = this.outputName(template, extension);
    const file = path.join(this.folders.out, name);
    const [first = ''] = partsBelow(this.folders.out, file) ?? [];
    const isOurs = [RUN_FILES.journal, RUN_FILES.results, RUN_FILES.report].some((ours) =>
      first.toLowerCase().startsWith(ours),
    );
    if (first && !isOurs && !path.isAbsolute(name) && !path.basename(name).startsWith('.')) return file;
    throw invalidArguments(`A file cannot be saved as ${quote(name)} in the output folder.`, 'Give another name.');
  }

  private readonly lookup: Lookup = (placeholder) =>
    placeholder.format ? this.valueOf(placeholder).text : this.textOf(placeholder.name);

  private valueOf({ name, format }: Placeholder): Value {
    const { columns } = this;
    const text = this.textOf(name);
    if (format === 'split') return parseValue(splitList(text).join('\n'));
    const value = this.wasRead(name) === undefined ? columns.parse(name, text) : columns.parseOther(text);
    if (format === 'text') return { ...value, verbatim: true };
    try {
      return format ? formatter(format, columns.options.locale)(value) : value;
    } catch (error) {
      if (error instanceof SidehandError) error.message = `In ${quote(name)}: ${error.message}`;
      throw error;
    }
  }

  private wasRead(name: string): string | undefined {
    return Object.entries(this.read).findLast(([as]) => columnKey(as) === columnKey(name))?.[1];
  }

  private textOf(name: string): string {
    if (name === '$today') return today();
    if (name === '$row') return String(this.job?.row.number ?? 0);
    if (name === '$line') return String(this.line ?? 1);
    return unredacted(this.wasRead(name) ?? this.job?.row.cells[this.columns.indexOf(name) ?? -1] ?? '');
  }
}
