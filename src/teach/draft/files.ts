// Writes a drafted flow, and all that the command to run it needs.
import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { writeSheet } from '../../browser/files/sheets.js';
import { invalidArguments } from '../../contract/errors.js';
import type { NotationOptions } from '../../flow/rows/columns.js';
import type { RowOptions } from '../../flow/rows/read.js';
import { markEntered } from '../../flow/run.js';
import type { Host } from '../../session/host.js';
import type { Draft } from './draft.js';
import { firstRowOf } from './rows.js';

/** Asked before the job is done, so that the work is not lost for want of a place to put it. */
export function requireNewFile(file: string): void {
  if (existsSync(file)) throw invalidArguments(`${file} exists already.`, 'Give a new file.');
  mkdirSync(path.dirname(file), { recursive: true });
}

export function writeFlow(file: string, { yaml }: Draft): void {
  requireNewFile(file);
  writeFileSync(file, yaml, { flag: 'wx' });
}

/** A free name beside the flow, such as orders-run or orders-2.csv. */
function besideFlow(flowFile: string, ending: string): string {
  const stem = flowFile.replace(/\.(ya?ml|json)$/i, '');
  for (let count = 1; ; count++) {
    const name = `${stem}${count > 1 ? `-${count}` : ''}${ending}`;
    if (!statSync(name, { throwIfNoEntry: false })) return name;
  }
}

function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}

function isAllowed({ policy }: Host, file: string): boolean {
  try {
    return Boolean(policy.paths.resolve(file, 'read'));
  } catch {
    return false;
  }
}

export interface NextRunOptions extends RowOptions, NotationOptions {
  /** The rows' file, if there is one already. */
  rows?: string;
  profile?: string;
  /** The run's folder. Default: a new one beside the flow. */
  run?: string;
}

export interface NextRun {
  /** The rows' file, which is a new one if there was none. */
  rows?: string;
  /** The run's folder, and whether its journal has the first row as done. */
  out: string;
  skipsFirst: boolean;
  /** Folders that uploads come from, which the run must be allowed to read. */
  allowDirs: string[];
  /** What to tell a person at a terminal, ending with the command. */
  lines: string[];
}

/** Makes ready the run of a flow that has been written. */
export async function prepareRun(
  flowFile: string,
  draft: Draft,
  host: Host,
  options: NextRunOptions,
): Promise<NextRun> {
  const lines: string[] = [];
  let { rows } = options;
  if (!rows && draft.rows.columns.length > 0) {
    const row = firstRowOf(draft.rows);
    await writeSheet((rows = besideFlow(flowFile, '.csv')), 'csv', [Object.keys(row), Object.values(row)]);
    lines.push(`Add your rows to ${rows}, below the one that is there.`);
  }
  const { settings } = host;
  let secrets = settings.secretsFile;
  const missing = [...draft.secrets].filter(([name]) => !host.secrets.names.includes(name));
  if (missing.length > 0) {
    const entries = missing.map(([name, origin]) => `${name}=''\n${name}_ORIGINS=${origin}\n`).join('');
    if (!secrets) writeFileSync((secrets = besideFlow(flowFile, '.secrets.env')), entries, { flag: 'wx', mode: 0o600 });
    const named = missing.map(([name, origin]) =>
      settings.secretsFile ? `${name} and ${name}_ORIGINS=${origin}` : name,
    );
    lines.push(`Put ${named.join(', ')} in ${secrets}.`);
    if (missing.length > 1) lines.push('For a one-time code, put the otpauth:// address of its key.');
  }
  const out = options.run ?? besideFlow(flowFile, '-run');
  const skipsFirst = rows !== undefined && draft.entered;
  if (rows && skipsFirst) {
    await markEntered({ ...options, flow: flowFile, rows, out });
    lines.push(`The first row is noted as done in ${out}, so it is not entered again.`);
  }
  const folders = draft.files.filter((file) => !isAllowed(host, file)).map((file) => path.dirname(file));
  const { dateOrder, decimal, locale, numbers, encoding, sheet, hiddenRows, profile } = {
    ...draft.notation,
    ...options,
  };
  const flags = {
    rows,
    out,
    secrets,
    profile,
    'date-order': dateOrder,
    decimal,
    locale,
    numbers,
    encoding,
    sheet,
    'hidden-rows': hiddenRows,
    browser: settings.browser,
    'capability-manifest': settings.capabilityManifest,
  };
  const words = [
    ...['sidehand', 'run', flowFile],
    ...Object.entries(flags).flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, value])),
    ...[...new Set([...(settings.allowDirs ?? []), ...folders])].flatMap((folder) => ['--allow-dir', folder]),
    ...(settings.trustCerts ?? []).flatMap((file) => ['--trust-cert', file]),
    ...(skipsFirst ? ['--resume'] : []),
  ];
  // Its address may hold a password, which is not printed.
  if (settings.proxy) lines.push('Add your --proxy to the command.');
  lines.push('To run it:', `  ${words.map(shellWord).join(' ')}`);
  return { rows, out, skipsFirst, allowDirs: folders, lines };
}
