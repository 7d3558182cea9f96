// Pins a release: node test/release/pin.js BUILT_CHECKOUT test/release/COMMIT
// That checkout's own code writes a recording, a flow, a half-done journal and a named profile. Run it on Linux.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ORIGIN, startClaimsSite } from './site.js';
import { surfaceOf } from './surface.js';

const FLOW = `version: 1
name: Claims
url: ${ORIGIN}/new
steps:
  - click: Pick
    within: '{{kind}}'
  - fill: { Full name: '{{name}}', Country: '{{country}}' }
  - click: Submit
    commit: true
    dialog: accept
  - expect: { text: Saved }
  - read: { from: Reference, as: reference }
`;
const ROWS = 'name,country,kind\nAnn,France,Travel\nBo,Guinea,Meals\nCy,France,Meals\nDi,Guinea,Travel\n';
/** The rest of a profile is caches, and logs that name this machine's folders. */
const PROFILE_STATE =
  /^Sidehand |^Default\/(Preferences|Cookies|Local Storage\/leveldb\/(CURRENT|MANIFEST-\d+|\d+\.\w+))$/;

const [root, out] = process.argv.slice(2).map((folder) => path.resolve(folder));
const cli = path.join(root, 'dist/cli/main.js');
const home = (process.env.SIDEHAND_HOME = mkdtempSync(path.join(os.tmpdir(), 'sidehand-pin-')));
mkdirSync(out);
process.chdir(out);
writeFileSync('surface.json', `${JSON.stringify(await surfaceOf(root), null, 2)}\n`);

let run;
const site = await startClaimsSite(({ name }) => name === 'Bo' && run.kill('SIGKILL'));
const { Sidehand } = await import(pathToFileURL(path.join(root, 'dist/index.js')).href);
const sidehand = new Sidehand({ headless: true, proxy: site.proxy });
async function call(tool, args = {}) {
  const result = await sidehand.call(tool, args);
  assert.equal(result.status, 'ok', JSON.stringify(result));
  return result;
}

const { refs } = await call('browser_prepare', { url: `${ORIGIN}/new` });
const ref = (name) => refs.findLast((entry) => entry.name.startsWith(name)).ref;
await call('start_recording', { output_dir: 'recording' });
await call('browser_click', { ref: ref('Pick') });
await call('browser_type', { ref: ref('Full name'), text: 'Eve' });
await call('browser_fill', { fields: [{ ref: ref('Country'), value: 'Guinea' }] });
await call('browser_click', { ref: ref('Submit') });
await call('browser_dialog', { action: 'accept' });
await call('browser_verify', { expect: [{ text: 'Saved' }] });
await call('stop_recording');
await call('end_session');
execFileSync(process.execPath, [cli, 'recording', 'export', 'recording', '--out', 'exported.yaml']);

await call('browser_prepare', { profile: { mode: 'isolated_named', name: 'work' }, url: `${ORIGIN}/sign-in` });
await sidehand.close();
const profile = path.join(home, 'profiles', 'work');
for (const file of readdirSync(profile, { recursive: true }))
  if (PROFILE_STATE.test(file) && statSync(path.join(profile, file)).isFile())
    cpSync(path.join(profile, file), path.join('profile', file));

// Killed as the site takes the second row: one is done, one unknown, and two were never tried.
writeFileSync('flow.yaml', FLOW);
writeFileSync('rows.csv', ROWS);
const flags = ['--rows', 'rows.csv', '--out', path.join(home, 'run'), '--headless', '--proxy', site.proxy];
run = spawn(process.execPath, [cli, 'run', 'flow.yaml', ...flags], { stdio: 'inherit' });
await once(run, 'exit');
cpSync(path.join(home, 'run', 'journal.jsonl'), path.join('run', 'journal.jsonl'));
site.close();
rmSync(home, { recursive: true, force: true });
