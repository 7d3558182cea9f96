// From launch_app's arguments to the one program that they name, and what it may open.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import which from 'which';
import { invalidArguments, SidehandError, unsupported } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import type { Host } from '../../session/host.js';
import type { Desktop, InstalledApp, LaunchTarget } from '../desktop.js';
import { namesOf } from './policy.js';

export interface LaunchArguments {
  name?: string;
  path?: string;
  aumid?: string;
  bundle_id?: string;
  urls?: string[];
  args?: string[];
  additional_arguments?: string[];
  creates_new_application_instance?: boolean;
}

async function findInstalled(desktop: Desktop, name: string): Promise<InstalledApp> {
  const installed = await desktop.processes.installed();
  const wanted = name.trim().toLowerCase();
  const byName = installed.filter((app) => app.name.toLowerCase() === wanted);
  const [app, another] = byName.length > 0 ? byName : installed.filter((one) => namesOf(one).includes(wanted));
  if (app && !another) return app;
  const similar = installed.filter((one) => namesOf(one).some((known) => known.includes(wanted))).slice(0, 10);
  const choices = similar.map((one) => `${quote(one.name)} (${one.aliases[0] ?? one.location})`).join(', ');
  throw new SidehandError(
    app ? 'target_ambiguous' : 'target_not_found',
    `${app ? 'Several apps are' : 'No app is'} named ${quote(name)}.`,
    choices ? `Give one of: ${choices}.` : 'Call list_apps, or give path.',
  );
}

export async function targetOf(
  desktop: Desktop,
  { name, path: program, aumid, bundle_id, urls }: LaunchArguments,
): Promise<LaunchTarget> {
  const given = [name, program, aumid, bundle_id].filter(Boolean).length;
  if (given > 1 || (given === 0 && !urls))
    throw invalidArguments('Give one of name, path, aumid and bundle_id, or only urls.');
  if (name) return { kind: 'installed', app: await findInstalled(desktop, name) };
  if (aumid || bundle_id) {
    const kind = aumid ? 'aumid' : 'bundle_id';
    if (process.platform === (aumid ? 'win32' : 'darwin')) return { kind, id: (aumid ?? bundle_id)! };
    throw unsupported(`Apps have no ${kind} on this platform.`, 'Give name or path.');
  }
  if (!program) return { kind: 'default' };
  const found = program.endsWith('.app') && existsSync(program) ? program : await which(program, { nothrow: true });
  if (found) return { kind: 'path', path: path.resolve(found) };
  throw new SidehandError(
    'file_not_found',
    `${quote(program)} is not a program.`,
    'Check the path; open files with urls.',
  );
}

function pathOf(fileUrl: string): string {
  try {
    return fileURLToPath(fileUrl);
  } catch {
    throw invalidArguments(`${quote(fileUrl)} is not the URL of a file on this machine.`, 'Give its path.');
  }
}

/** A URL that policy allows, or the real path of a file that it does. */
export function checkedUrl({ policy }: Host, given: string): string {
  if (/^[a-z][a-z\d+.-]+:/i.test(given) && !/^file:/i.test(given)) {
    if (!URL.canParse(given)) throw invalidArguments(`${quote(given)} is not a URL.`);
    if (policy.allowsUrl(given)) return given;
    throw new SidehandError('policy_denied', `${quote(given)} is outside the allowed origins.`, 'Open an allowed one.');
  }
  const file = policy.paths.resolve(/^file:/i.test(given) ? pathOf(given) : given, 'read');
  if (existsSync(file)) return file;
  throw new SidehandError(
    'file_not_found',
    `There is no file ${quote(given)}.`,
    'Check the path; a URL needs its scheme.',
  );
}
