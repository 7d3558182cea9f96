// `npm run bench`: installs what the benchmark needs, builds Sidehand, and measures.
import { existsSync, readFileSync } from 'node:fs';
import { ensurePackages, fail, run, say, setUp } from '../scripts/setup.js';

const PACKAGES = ['chromium', 'xvfb', 'openbox', 'dbus', 'at-spi2-core', 'python3.11-doc', 'python3-django'];

function readJson(file) {
  const url = new URL(file, import.meta.url);
  return existsSync(url) ? JSON.parse(readFileSync(url, 'utf8')) : undefined;
}

if (process.platform !== 'linux') fail('The benchmark runs on Linux only.');
const missing = ensurePackages(PACKAGES);
if (missing.length > 0) say(`some measures need these Debian packages, or their like: ${missing.join(' ')}`);
await setUp();

const peers = Object.entries(readJson('package.json').dependencies);
if (peers.some(([name, version]) => readJson(`node_modules/${name}/package.json`)?.version !== version)) {
  say('installing the peers in bench/package-lock.json');
  const installed = run('npm', ['ci', '--prefix', 'bench', '--ignore-scripts', '--no-audit', '--no-fund']);
  if (!installed) fail('npm could not install the peers: see its messages above.');
}

await import('./main.js');
