// The files that one job saves in the output folder.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { reserve, safeName } from '../../browser/files/save.js';
import { extensionOf, type Scope } from '../rows/scope.js';
import { RUN_FILES, STAGING_FOLDER } from '../journal/run-folder.js';
import { renamePatientlySync } from '../../session/rename.js';

const withoutCopyNumber = (file: string): string => file.replace(/ \(\d+\)(?=(\.\w+)*$)/, '');
const taken = (): Promise<never> => Promise.reject(Object.assign(new Error('The name is taken.'), { code: 'EEXIST' }));

export class Outputs {
  /** By their paths from the output folder. */
  readonly files: string[] = [];
  /** For each of those that is a table, the rows below its header. */
  rows: Record<string, number> | undefined;
  /** Called as soon as a file has its name, before anything else can run. */
  onSaved: (() => void) | undefined;

  /** `earlier`: what a cut-off attempt at this job saved. A dry run keeps nothing. `inherited`: from its earlier stages. */
  constructor(
    private readonly out: string,
    readonly earlier: string[] = [],
    private readonly keeps = true,
    private readonly inherited: string[] = [],
  ) {}

  /** The file that an earlier stage of this job has saved under this name, if any. It may have got a copy's number, or any `{{$ext}}`. */
  savedAs(template: string, scope: Scope): string | undefined {
    const own = this.inherited.map((file) => path.join(this.out, file));
    return own.findLast((file) => {
      const wanted = scope.outputName(template, extensionOf(file));
      const named = path.join(this.out, path.dirname(wanted), safeName(path.basename(wanted)));
      return named === file || named === withoutCopyNumber(file);
    });
  }

  /** A new folder for a file to arrive in. */
  stage(): string {
    const folder = path.join(this.out, STAGING_FOLDER, randomUUID());
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  /** Moves a file to its place, or to the first free name like it. It replaces only this job's own earlier copy. */
  async keep(staged: string, wanted: string, rows?: number): Promise<void> {
    if (!this.keeps) return;
    const folder = path.dirname(wanted);
    const name = safeName(path.basename(wanted));
    mkdirSync(folder, { recursive: true });
    const move = (file: string): Promise<void> => {
      renamePatientlySync(staged, file);
      const kept = path.relative(this.out, file).replaceAll(path.sep, '/');
      this.files.push(kept);
      if (rows !== undefined) (this.rows ??= {})[kept] = rows;
      this.onSaved?.();
      return Promise.resolve();
    };
    const own = this.earlier
      .filter((file) => !this.files.includes(file))
      .map((file) => path.join(this.out, file))
      .find((file) => withoutCopyNumber(file) === withoutCopyNumber(path.join(folder, name)));
    if (own) return move(own);
    const isReserved = (file: string): boolean =>
      Object.values(RUN_FILES).includes(path.relative(this.out, file).toLowerCase());
    await reserve(folder, name, (file) => (existsSync(file) || isReserved(file) ? taken() : move(file)));
  }
}
