// Enters, updates and reads back records in Redmine in Chinese, Oscar's dashboard in German and Roundup in French.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { ensurePackages, fail, ROOT, run, say, setUp } from './setup.js';
import { runVitest } from './vitest.js';

const DEBIAN_PACKAGES = ['redmine', 'redmine-sqlite', 'ruby-webrick', 'python3-venv'];
const FROM_PYPI = { oscar: 'django-oscar[sorl-thumbnail]==4.2.*', roundup: 'roundup==2.*' };

/** A variable such as SIDEHAND_OSCAR_PYTHON, with the Python that it names, or else one in .cache. */
function pythonWith([name, requirement]) {
  const variable = `SIDEHAND_${name.toUpperCase()}_PYTHON`;
  if (process.env[variable]) return [variable, process.env[variable]];
  const folder = path.join(ROOT, '.cache', name);
  const python = path.join(folder, 'bin', 'python');
  if (existsSync(python) && run(python, ['-c', `import ${name}`])) return [variable, python];
  say(`installing ${requirement} into .cache/${name}`);
  if (!run('python3', ['-m', 'venv', folder]) || !run(python, ['-m', 'pip', 'install', '-q', requirement]))
    fail(`${requirement} could not be installed. Set ${variable} to a Python that has it.`);
  return [variable, python];
}

await setUp();
const missing = ensurePackages(DEBIAN_PACKAGES, '--no-install-recommends');
if (missing.length > 0) fail(`These Debian packages are needed: ${missing.join(' ')}`);
runVitest(['--config', 'test/office-apps/vitest.config.ts', ...process.argv.slice(2)], {
  ...process.env,
  ...Object.fromEntries(Object.entries(FROM_PYPI).map(pythonWith)),
});
