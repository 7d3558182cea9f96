// Where this copy came from. It is never looked up by name in a registry, where the name may be someone else's.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { unsupported } from '../../contract/errors.js';
import { checkout, gitDependency, tarball, type Source } from './kinds.js';

interface Manifest {
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
}

interface Lockfile {
  packages?: Record<string, { resolved?: string; integrity?: string }>;
}

function readJson<T>(file: string): T | undefined {
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as T) : undefined;
}

/** `root` is the package's folder. */
export function sourceOf(root: string): Source {
  if (existsSync(path.join(root, '.git'))) return checkout(root);
  const name = path.basename(root);
  const project = path.dirname(path.dirname(root));
  const lockfile = readJson<Lockfile>(path.join(project, 'node_modules', '.package-lock.json'));
  const { resolved = '', integrity } = lockfile?.packages?.[`node_modules/${name}`] ?? {};
  const manifest = readJson<Manifest>(path.join(project, 'package.json'));
  const spec =
    { ...manifest?.devDependencies, ...manifest?.optionalDependencies, ...manifest?.dependencies }[name] ?? '';
  // A registry's package resolves to a tarball too, but is asked for by a version or by npm:.
  if (/^git(\+\w+)?:/.test(resolved) && spec) return gitDependency({ project, name, spec }, resolved);
  if (/^(file|https?):/.test(spec) && integrity) return tarball({ project, name, spec }, integrity);
  throw unsupported(
    `The copy in ${root} is no git checkout, and npm has no record of a git URL or a tarball for it.`,
    'Install it again in the way that you first did. No registry was asked: a package of this name there may not be Sidehand.',
  );
}
