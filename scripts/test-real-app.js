// Does a day's jobs in Gitea through `sidehand mcp`. Gitea is SIDEHAND_GITEA, or else conda-forge's, through micromamba.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fail, ROOT, run, say, setUp } from './setup.js';
import { runVitest } from './vitest.js';

function gitea() {
  if (process.env.SIDEHAND_GITEA) return path.resolve(process.env.SIDEHAND_GITEA);
  const folder = path.join(ROOT, '.cache/gitea');
  const program = path.join(folder, 'bin/gitea');
  if (existsSync(program)) return program;
  say('installing Gitea from conda-forge into .cache/gitea');
  // The jobs go by the wording of this release's pages.
  const installed = run('micromamba', [
    'create',
    '-qy',
    '-p',
    folder,
    '--override-channels',
    '-c',
    'conda-forge',
    'gitea=1.25',
  ]);
  if (!installed)
    fail('Gitea could not be installed. Install micromamba, or set SIDEHAND_GITEA to a Gitea 1.25 executable.');
  return program;
}

await setUp();
runVitest(['--config', 'test/real-app/vitest.config.ts', ...process.argv.slice(2)], {
  ...process.env,
  SIDEHAND_GITEA: gitea(),
});
