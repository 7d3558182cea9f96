// Builds dist/: one module for each source file, and one bundle of what runs inside pages. --types adds declarations.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const pageFolder = path.join('browser', 'page') + path.sep;
const modules = readdirSync('src', { recursive: true })
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts') && !file.startsWith(pageFolder))
  .map((file) => path.join('src', file));

await Promise.all([
  build({ entryPoints: modules, outbase: 'src', outdir: 'dist', platform: 'node', format: 'esm', target: 'node20' }),
  build({
    entryPoints: ['src/browser/page/main.ts'],
    outfile: 'dist/page.js',
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'chrome120',
  }),
]);
if (existsSync('dist/cli/main.js')) chmodSync('dist/cli/main.js', 0o755);

if (process.argv.includes('--types')) {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--declaration', '--emitDeclarationOnly'], { stdio: 'inherit' });
}
