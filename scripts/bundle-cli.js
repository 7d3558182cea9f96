// Bundles the CLI, with a chunk for each command. Every `sidehand mcp` and every `sidehand call` waits for Node to
// find and compile what it imports, so the packages on that path are inlined, less the parts that are not used.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

// As deep in the package as the module that looks for the package's root.
const OUT = 'dist/cli';

const INLINED = [
  '@exodus/bytes',
  '@modelcontextprotocol/node',
  '@modelcontextprotocol/server',
  'async-mutex',
  'commander',
  'csv-stringify',
  'entities',
  'env-paths',
  'sanitize-filename',
  'which',
  'yaml',
  'zod',
];

/** Imported as one object, zod comes whole, with its messages in every language. */
const zodByMember = {
  name: 'zod-by-member',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]src[\\/].*\.ts$/ }, ({ path: file }) => ({
      contents: readFileSync(file, 'utf8').replace("import { z } from 'zod'", "import * as z from 'zod'"),
      loader: 'ts',
    }));
  },
};

/** The MCP SDK loads Ajv for forms that we never send. It ships a validator a seventh the size. */
const smallValidator = {
  name: 'small-validator',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]server[\\/]dist[\\/]shimsNode\.mjs$/ }, () => ({
      contents: `export { default as process } from 'node:process';
        export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from './validators/cfWorker.mjs';`,
    }));
  },
};

export function licencesOf(inputs) {
  const folders = new Set(inputs.map((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0]).filter(Boolean));
  return [...folders].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice)/i.test(file))
      .map(
        (file) => `== ${folder.split('node_modules/').pop()} ==\n\n${readFileSync(path.join(folder, file), 'utf8')}`,
      ),
  );
}

export async function bundleCli() {
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const { metafile } = await build({
    entryPoints: ['src/cli/main.ts'],
    outdir: OUT,
    bundle: true,
    splitting: true,
    minifyWhitespace: true,
    minifySyntax: true,
    metafile: true,
    external: Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !INLINED.includes(name)),
    plugins: [zodByMember, smallValidator],
    platform: 'node',
    format: 'esm',
    target: 'node20',
    // Inlined CommonJS requires Node's own modules.
    banner: { js: "import{createRequire as requireFor}from'node:module';const require=requireFor(import.meta.url);" },
  });
  // Afterwards and not before, so that a command that starts during a build still finds its chunks.
  for (const file of readdirSync(OUT)) {
    if (!metafile.outputs[`${OUT}/${file}`]) rmSync(path.join(OUT, file), { recursive: true, force: true });
  }
  writeFileSync(`${OUT}/LICENSES.txt`, licencesOf(Object.keys(metafile.inputs)).join('\n'));
  chmodSync(`${OUT}/main.js`, 0o755);
}
