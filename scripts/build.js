// Builds dist/: a module for each source file of the library, the CLI as a bundle, and a bundle of what runs inside
// pages. --types adds declarations.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const bundledFolders = [path.join('browser', 'page'), 'cli'].map((folder) => folder + path.sep);
const modules = readdirSync('src', { recursive: true })
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'))
  .filter((file) => !bundledFolders.some((folder) => file.startsWith(folder)))
  .map((file) => path.join('src', file));

// Node spends longer finding and linking the hundreds of files of these packages than running them, and every
// `sidehand mcp` waits for that. So the CLI carries its own copy.
const INLINED = [
  '@exodus/bytes',
  '@modelcontextprotocol/server',
  '@modelcontextprotocol/node',
  'async-mutex',
  'commander',
  'env-paths',
  'zod',
];
const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const external = Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !INLINED.includes(name));

rmSync('dist/cli', { recursive: true, force: true });
await Promise.all([
  build({
    entryPoints: ['src/cli/main.ts'],
    // As deep as any module that looks for the package's root.
    outdir: 'dist/cli',
    bundle: true,
    splitting: true,
    minifyWhitespace: true,
    minifySyntax: true,
    external,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    // Inlined CommonJS requires Node's own modules.
    banner: { js: "import{createRequire as requireFor}from'node:module';const require=requireFor(import.meta.url);" },
  }),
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
chmodSync('dist/cli/main.js', 0o755);

if (process.argv.includes('--types')) {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--declaration', '--emitDeclarationOnly'], { stdio: 'inherit' });
}
