// Runs the Windows code under Wine with Windows' own Node, and checks its declarations against the Windows headers.
// What is missing is installed first: from Debian, Wine and MinGW; from conda-forge, node.exe; from npm, koffi's binary.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ensurePackages, fail, ROOT, run, say, setUp } from './setup.js';
import { runVitest } from './vitest.js';

const CACHE = path.join(ROOT, '.cache/windows');
const KOFFI = '@koromix/koffi-win32-x64';
const DEBIAN_PACKAGES = [
  ...['wine', 'wine64', 'gcc-mingw-w64-x86-64-win32'],
  ...['xvfb', 'openbox', 'dbus', 'xdotool', 'xclip', 'x11-utils', 'wmctrl'],
];

function windowsNode() {
  if (process.env.SIDEHAND_WINDOWS_NODE) return path.resolve(process.env.SIDEHAND_WINDOWS_NODE);
  const folder = path.join(CACHE, 'node');
  const node = path.join(folder, 'node.exe');
  const from = ['--override-channels', '-c', 'conda-forge', '--platform', 'win-64'];
  if (existsSync(node) || run('micromamba', ['create', '-qy', '-p', folder, ...from, '--no-deps', 'nodejs=20']))
    return node;
  return fail('micromamba could not fetch node.exe. Install it, or set SIDEHAND_WINDOWS_NODE to a 64-bit node.exe 20.');
}

/** npm leaves it out of node_modules on Linux, as it should. */
function installKoffi() {
  const version = JSON.parse(readFileSync(path.join(ROOT, 'package.json'), 'utf8')).optionalDependencies[KOFFI];
  const folder = path.join(CACHE, `koffi-${version}`);
  const isInstalled = () => existsSync(path.join(folder, 'node_modules', KOFFI));
  if (!isInstalled()) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ optionalDependencies: { [KOFFI]: version } }));
    run('npm', ['install', '--prefix', folder, '--os=win32', '--cpu=x64', '--no-audit', '--no-fund', '--silent']);
  }
  return isInstalled() ? path.join(folder, 'node_modules') : fail(`npm could not install ${KOFFI}.`);
}

if (process.platform !== 'linux') fail('This runs Wine, on Linux. On Windows, see docs/platforms.md.');
await setUp();
const missing = ensurePackages(DEBIAN_PACKAGES, '--no-install-recommends');
if (missing.length > 0) say(`the tests need these Debian packages, or their equivalents: ${missing.join(' ')}`);
mkdirSync(CACHE, { recursive: true });
const env = { ...process.env, SIDEHAND_WINDOWS_NODE: windowsNode(), SIDEHAND_WINDOWS_MODULES: installKoffi() };
runVitest(['--config', 'test/platforms/wine/vitest.config.ts', ...process.argv.slice(2)], env);
