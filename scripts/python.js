// The programs that generate and check the Python client, in a virtual environment of the clone's own.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ensurePackages, fail, ROOT, run, say } from './setup.js';

// Exact, as another version writes other code.
const PACKAGES = ['datamodel-code-generator==0.118.0', 'mypy==2.5.0'];
const isWindows = process.platform === 'win32';

/** Makes a virtual environment, and returns a function that gives the path of a program in it. */
export function virtualEnvironment(folder) {
  const program = (name) => path.join(folder, isWindows ? 'Scripts' : 'bin', name);
  const create = () => run(isWindows ? 'python' : 'python3', ['-m', 'venv', folder]);
  if (!create() && !(ensurePackages(['python3-venv']).length === 0 && create()))
    fail('This needs Python 3.10 or later.');
  return program;
}

export function pythonTools() {
  const folder = path.join(ROOT, '.cache', 'python-tools');
  const installed = path.join(folder, 'installed');
  const program = virtualEnvironment(folder);
  if (existsSync(installed) && readFileSync(installed, 'utf8') === PACKAGES.join()) return program;
  say(`installing with pip: ${PACKAGES.join(' ')}`);
  if (!run(program('pip'), ['install', '--quiet', '--disable-pip-version-check', ...PACKAGES])) fail('pip failed.');
  writeFileSync(installed, PACKAGES.join());
  return program;
}
