// Builds dist/: a module for each source file of the library, and bundles of the CLI, the app's page and what runs
// inside pages. --types adds declarations.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { bundleApp } from './bundle-app.js';
import { bundleCli } from './bundle-cli.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const modules = readdirSync('src', { recursive: true })
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'))
  .filter((file) => !['cli', path.join('app', 'page')].some((folder) => file.startsWith(folder + path.sep)))
  .map((file) => path.join('src', file));

// See src/browser/page/aliases.ts.
const aliased = `children childNodes childElementCount firstElementChild parentElement parentNode ownerDocument
  nextElementSibling previousElementSibling localName tagName nodeType textContent shadowRoot classList isConnected
  matches closest contains querySelector querySelectorAll getAttribute hasAttribute getBoundingClientRect`.split(/\s+/);

await Promise.all([
  bundleCli(),
  bundleApp(),
  build({ entryPoints: modules, outbase: 'src', outdir: 'dist', platform: 'node', format: 'esm', target: 'node20' }),
  build({
    entryPoints: { page: 'src/browser/page/main.ts', demonstration: 'src/browser/page/demonstration/main.ts' },
    outdir: 'dist',
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'chrome120',
    define: { ALIASED_MEMBERS: JSON.stringify(aliased) },
    mangleProps: new RegExp(`^(${aliased.join('|')})$`),
    mangleCache: Object.fromEntries(aliased.map((name) => [name, `$${name}`])),
  }),
]);

if (process.argv.includes('--types')) {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--declaration', '--emitDeclarationOnly', '--noCheck'], { stdio: 'inherit' });
}
