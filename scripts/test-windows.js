// Runs the Win32 back end under Wine with Windows' own Node, and checks its declarations against the Windows headers.
// What is missing is installed first: from Debian, Wine and MinGW; from conda-forge, node.exe; from npm, koffi's binary.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import which from 'which';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const CACHE = path.resolve('.cache/windows');
const KOFFI = '@koromix/koffi-win32-x64';
/** Debian's packages, by a program that each provides. */
const PACKAGES = {
  wine: ['wine', 'wine64'],
  'x86_64-w64-mingw32-gcc': ['gcc-mingw-w64-x86-64-win32'],
  Xvfb: ['xvfb'],
  openbox: ['openbox'],
  'dbus-daemon': ['dbus-daemon'],
  xdotool: ['xdotool'],
  xclip: ['xclip'],
  xprop: ['x11-utils'],
  wmctrl: ['wmctrl'],
};

const has = (program) => which.sync(program, { nothrow: true }) !== null;
const run = (program, ...args) => execFileSync(program, args, { stdio: 'inherit' });

function fail(message) {
  console.error(message);
  process.exit(2);
}

function installPackages() {
  const missing = Object.entries(PACKAGES).flatMap(([program, packages]) => (has(program) ? [] : packages));
  if (missing.length === 0) return;
  if (!has('apt-get')) fail(`Install your system's equivalents of: ${missing.join(' ')}`);
  const apt = [...(process.getuid() === 0 ? [] : ['sudo']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  run(...apt, 'update');
  run(...apt, 'install', '-y', '--no-install-recommends', ...missing);
}

function windowsNode() {
  if (process.env.SIDEHAND_WINDOWS_NODE) return path.resolve(process.env.SIDEHAND_WINDOWS_NODE);
  const folder = path.join(CACHE, 'node');
  const node = path.join(folder, 'node.exe');
  if (existsSync(node)) return node;
  if (!has('micromamba')) fail('Install micromamba, or set SIDEHAND_WINDOWS_NODE to a 64-bit node.exe, version 20.');
  const from = ['--override-channels', '-c', 'conda-forge', '--platform', 'win-64'];
  run('micromamba', 'create', '-qy', '-p', folder, ...from, '--no-deps', 'nodejs=20');
  return node;
}

/** npm leaves it out of node_modules on Linux, as it should. */
function installKoffi() {
  const version = JSON.parse(readFileSync('package.json', 'utf8')).optionalDependencies[KOFFI];
  const folder = path.join(CACHE, `koffi-${version}`);
  if (!existsSync(path.join(folder, 'node_modules', KOFFI))) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ optionalDependencies: { [KOFFI]: version } }));
    run('npm', 'install', '--prefix', folder, '--os=win32', '--cpu=x64', '--no-audit', '--no-fund', '--silent');
  }
  return path.join(folder, 'node_modules');
}

if (process.platform !== 'linux') fail('This runs Wine, on Linux. On Windows, see docs/platforms.md.');
mkdirSync(CACHE, { recursive: true });
installPackages();
const env = { ...process.env, SIDEHAND_WINDOWS_NODE: windowsNode(), SIDEHAND_WINDOWS_MODULES: installKoffi() };

const report = path.join(CACHE, 'report.json');
rmSync(report, { force: true });
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/platforms/wine/vitest.config.ts'];
const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
const { status } = spawnSync(process.execPath, [...vitest, ...reporters, ...process.argv.slice(2)], {
  stdio: 'inherit',
  env,
});
if (!existsSync(report)) fail('The tests did not run.');
const { numPassedTests, numFailedTests, numPendingTests } = JSON.parse(readFileSync(report, 'utf8'));
// A suite that cannot start fails the run without failing a test.
const failed = numFailedTests || Number(status !== 0);
console.log(`${numPassedTests} passed, ${failed} failed${numPendingTests ? `, ${numPendingTests} skipped` : ''}`);
process.exitCode = failed ? 1 : 0;
