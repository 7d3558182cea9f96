// Enters, updates and reads back records in Redmine, in Chinese, and in Oscar's dashboard, in German.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { ensurePackages, fail, ROOT, run, say, setUp } from './setup.js';
import { runVitest } from './vitest.js';

const DEBIAN_PACKAGES = ['redmine', 'redmine-sqlite', 'ruby-webrick', 'python3-venv'];
const OSCAR = 'django-oscar[sorl-thumbnail]==4.2.*';

/** The Python that SIDEHAND_OSCAR_PYTHON names, or else one in .cache. */
function pythonWithOscar() {
  if (process.env.SIDEHAND_OSCAR_PYTHON) return process.env.SIDEHAND_OSCAR_PYTHON;
  const folder = path.join(ROOT, '.cache', 'oscar');
  const python = path.join(folder, 'bin', 'python');
  if (existsSync(path.join(folder, 'bin', 'django-admin'))) return python;
  say(`installing ${OSCAR} into .cache/oscar`);
  if (!run('python3', ['-m', 'venv', folder]) || !run(python, ['-m', 'pip', 'install', '-q', OSCAR]))
    fail(`${OSCAR} could not be installed. Set SIDEHAND_OSCAR_PYTHON to a Python that has it.`);
  return python;
}

await setUp();
const missing = ensurePackages(DEBIAN_PACKAGES, '--no-install-recommends');
if (missing.length > 0) fail(`These Debian packages are needed: ${missing.join(' ')}`);
runVitest(['--config', 'test/office-apps/vitest.config.ts', ...process.argv.slice(2)], {
  ...process.env,
  SIDEHAND_OSCAR_PYTHON: pythonWithOscar(),
});
