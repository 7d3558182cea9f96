// Bundles the app's page with its libraries, its styles and its font, so that it loads nothing from the network.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { licencesOf } from './bundle-cli.js';

const OUT = 'dist/app/page';
const STAMP = '.cache/app-page.json';

/** Through the package's index, esbuild would parse thousands of icons to keep a few dozen. */
const iconsByFile = {
  name: 'icons-by-file',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]page[\\/]ui[\\/]icons\.ts$/ }, ({ path: file }) => ({
      contents: readFileSync(file, 'utf8')
        .match(/\bIcon[A-Z]\w+/g)
        .map((name) => `export { default as ${name} } from '@tabler/icons-react/dist/esm/icons/${name}.mjs';`)
        .join('\n'),
    }));
  },
};

function digestOf(files) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(existsSync(file) ? readFileSync(file) : 'missing');
  return hash.digest('hex');
}

export async function bundleApp() {
  // Every test run builds first, and this is the slowest part.
  const last = existsSync(STAMP) && JSON.parse(readFileSync(STAMP, 'utf8') || 'false');
  if (last && last.digest === digestOf(last.files)) return;
  const { metafile } = await build({
    entryPoints: {
      main: 'src/app/page/main.tsx',
      style: 'src/app/page/styles/index.css',
      index: 'src/app/page/index.html',
    },
    outdir: OUT,
    loader: { '.html': 'copy', '.woff2': 'dataurl' },
    bundle: true,
    minify: true,
    charset: 'utf8',
    metafile: true,
    format: 'esm',
    target: ['chrome120', 'firefox121', 'safari17'],
    define: { 'process.env.NODE_ENV': '"production"' },
    plugins: [iconsByFile],
  });
  const inputs = Object.keys(metafile.inputs);
  writeFileSync(`${OUT}/LICENSES.txt`, licencesOf(inputs).join('\n'));
  const own = inputs.filter((file) => !file.includes('node_modules/'));
  const files = [...own, ...Object.keys(metafile.outputs), 'package-lock.json', 'scripts/bundle-app.js'];
  mkdirSync('.cache', { recursive: true });
  writeFileSync(STAMP, JSON.stringify({ files, digest: digestOf(files) }));
}
