// Writes a drafted flow, and prepares its first run: the rows, the secrets file, the journal and the command.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseDocument } from 'yaml';
import { writeSheet } from '../../browser/files/sheets.js';
import { invalidArguments } from '../../contract/errors.js';
import type { NotationOptions } from '../../flow/rows/columns.js';
import type { RowOptions } from '../../flow/rows/read.js';
import { markEntered, type Checked } from '../../flow/run.js';
import type { Host } from '../../session/host.js';
import { SIGN_IN_NAME } from '../../session/secrets.js';
import type { Settings } from '../../session/settings.js';
import type { Draft } from './draft.js';
import { isOpen } from './questions.js';
import { firstRowOf } from './rows.js';
import { unusedName } from './words.js';

/** Call it before the job is shown, so that the person's work is not lost to a bad path. */
export function requireNewFile(file: string): void {
  if (existsSync(file)) throw invalidArguments(`${file} exists already.`, 'Give a new file.');
  mkdirSync(path.dirname(file), { recursive: true });
}

/** With `replaces`, an earlier draft that has open questions may be overwritten. */
export function writeFlow(file: string, { yaml }: Draft, replaces = false): void {
  const isDraft = replaces && existsSync(file) && parseDocument(readFileSync(file, 'utf8')).has('questions');
  if (!isDraft) requireNewFile(file);
  writeFileSync(file, yaml, { flag: isDraft ? 'w' : 'wx' });
}

export const stemOf = (flowFile: string): string => flowFile.replace(/\.(ya?ml|json)$/i, '');

/** A free name beside the flow, such as orders-run or orders-2.csv. */
function besideFlow(flowFile: string, ending: string): string {
  return unusedName(stemOf(flowFile), (stem) => existsSync(stem + ending), '-') + ending;
}

export function shellWord(word: string): string {
  if (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}

function isAllowed({ policy }: Host, file: string): boolean {
  try {
    return Boolean(policy.paths.resolve(file, 'read'));
  } catch {
    // The policy throws for a path that it does not allow.
    return false;
  }
}

export interface NextRunOptions extends RowOptions, NotationOptions {
  /** The rows' file, if there is one already. */
  rows?: string;
  profile?: string;
  /** The run's folder. Default: a new one beside the flow. */
  run?: string;
  /** Set if the check has found the first row on the site. */
  checked?: Checked;
}

export interface NextRun {
  /** The rows' file, which is a new one if there was none. */
  rows?: string;
  /** The run's folder, and whether its journal has the first row as done. */
  out: string;
  skipsFirst: boolean;
  /** The file of secrets, which is a new one if there was none. */
  secrets?: string;
  /** Folders that uploads come from, which the run must be allowed to read. */
  allowDirs: string[];
  /** What to tell a person at a terminal, ending with the command. */
  lines: string[];
}

/** dotenv has no escapes inside quotes, so use a kind of quote that the value lacks. */
function inQuotes(value: string): string {
  const mark = ["'", '`', '"'].find((one) => !value.includes(one)) ?? "'";
  return mark + value + mark;
}

/** Writes a secrets file for the secrets that are not set yet. User names are filled in, and passwords left empty. */
function prepareSecrets(
  flowFile: string,
  draft: Draft,
  host: Host,
  typed: Map<string, string>,
  lines: string[],
): string | undefined {
  const { secretsFile } = host.settings;
  const missing = [...draft.secrets].filter(([name]) => !host.secrets.names.includes(name));
  const plain = (name: string): string => (name.endsWith(SIGN_IN_NAME) ? (typed.get(name) ?? '') : '');
  const empty = [...draft.secrets.keys()].filter((name) => !host.secrets.isSet(name) && (secretsFile ?? !plain(name)));
  if (empty.length === 0) return secretsFile;
  const entries = missing.map(([name, origin]) => `${name}=${inQuotes(plain(name))}\n${name}_ORIGINS=${origin}\n`);
  const file = secretsFile ?? besideFlow(flowFile, '.secrets.env');
  if (!secretsFile) writeFileSync(file, entries.join(''), { flag: 'wx', mode: 0o600 });
  const named = empty.map((name) =>
    secretsFile && !host.secrets.names.includes(name) ? `${name} and ${name}_ORIGINS=${draft.secrets.get(name)}` : name,
  );
  lines.push(`Put ${named.join(', ')} in ${file}.`);
  if (empty.length > 1) lines.push('For a one-time code, put the otpauth:// address of its key.');
  return file;
}

/** The flags that repeat the lesson's options and settings. `folders` must be allowed as well. */
function runFlags(
  options: NextRunOptions & { out: string; secrets?: string },
  settings: Settings,
  folders: string[],
): string[] {
  const flags = {
    '--rows': options.rows,
    '--out': options.out,
    '--secrets': options.secrets,
    '--profile': options.profile,
    '--date-order': options.dateOrder,
    '--decimal': options.decimal,
    '--locale': options.locale,
    '--numbers': options.numbers,
    '--encoding': options.encoding,
    '--sheet': options.sheet,
    '--hidden-rows': options.hiddenRows,
    '--browser': settings.browser,
    '--capability-manifest': settings.capabilityManifest,
    '--allow-dir': [...new Set([...(settings.allowDirs ?? []), ...folders.map((one) => path.relative('.', one))])],
    '--trust-cert': settings.trustCerts,
  };
  const words = Object.entries(flags).flatMap(([flag, values = []]) => [values].flat().flatMap((one) => [flag, one]));
  if (settings.ownBrowser) words.push('--own-browser');
  if (typeof settings.ownBrowser === 'number') words.push(String(settings.ownBrowser));
  return words;
}

/** Prepares the run of a flow that has been written. `typed` has what the person typed for each secret. */
export async function prepareRun(
  flowFile: string,
  draft: Draft,
  host: Host,
  options: NextRunOptions,
  typed = new Map<string, string>(),
): Promise<NextRun> {
  const lines: string[] = [];
  const secrets = prepareSecrets(flowFile, draft, host, typed, lines);
  let { rows } = options;
  if (draft.questions.some(isOpen)) return { rows, out: '', secrets, skipsFirst: false, allowDirs: [], lines };
  if (!rows && draft.rows.columns.length > 0 && !draft.rows.isListed) {
    const row = firstRowOf(draft.rows);
    rows = besideFlow(flowFile, '.csv');
    await writeSheet(rows, 'csv', [Object.keys(row), Object.values(row)]);
    lines.push(`Add your rows to ${rows}, below the one that is there.`);
  }
  const out = options.run ?? besideFlow(flowFile, '-run');
  const inputs = draft.rows.isListed && firstRowOf(draft.rows);
  if (inputs) rows = undefined;
  const skipsFirst = (rows ?? inputs) !== undefined && draft.entered;
  if (skipsFirst) {
    await markEntered({ ...options, flow: flowFile, rows, inputs, out });
    lines.push(`The first row is noted as done in ${out}, so it is not entered again.`);
  }
  const folders = draft.files.filter((file) => !isAllowed(host, file)).map((file) => path.dirname(file));
  const words = ['sidehand', 'run', flowFile];
  words.push(...runFlags({ ...draft.notation, ...options, rows, out, secrets }, host.settings, folders));
  if (skipsFirst) words.push('--resume');
  // The proxy's address may hold a password, so it is not printed.
  if (host.settings.proxy) lines.push('Add your --proxy to the command.');
  lines.push('To run it:', `  ${words.map(shellWord).join(' ')}`);
  return { rows, out, secrets, skipsFirst, allowDirs: folders, lines };
}
