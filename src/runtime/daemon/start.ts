import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync, renameSync, statSync } from 'node:fs';
import os from 'node:os';
import { within } from '../../contract/deadline.js';
import { SidehandError } from '../../contract/errors.js';
import { packageFile } from '../../contract/package.js';
import { absolutePath } from '../../session/real-path.js';
import { stateFolder, type Settings } from '../../session/settings.js';
import { logFile, type StartReport } from './protocol.js';

const START_MS = 30_000;
const LOG_BYTES = 5 * 1024 * 1024;

function openLog(): number {
  mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
  const size = statSync(logFile(), { throwIfNoEntry: false })?.size ?? 0;
  if (size > LOG_BYTES) renameSync(logFile(), `${logFile()}.old`);
  return openSync(logFile(), 'a', 0o600);
}

/** The daemon serves callers from every folder, so it keeps none of its starter's. */
function withAbsolutePaths({ cwd = '.', ...settings }: Settings): Settings {
  const absolute = (file: string): string => absolutePath(file, cwd);
  return {
    ...settings,
    allowDirs: settings.allowDirs?.map(absolute),
    flows: settings.flows?.map(absolute),
    trustCerts: settings.trustCerts?.map(absolute),
    capabilityManifest: settings.capabilityManifest && absolute(settings.capabilityManifest),
    secretsFile: settings.secretsFile && absolute(settings.secretsFile),
  };
}

/** Starts a daemon in the background, and resolves once one listens: this one, or one that got there first. */
export async function startDaemon(socket: string, settings: Settings): Promise<void> {
  const log = openLog();
  const child = spawn(
    process.execPath,
    [packageFile('dist/cli/main.js'), 'serve', '--socket', socket, '--for-parent'],
    {
      cwd: os.homedir(),
      env: { ...process.env, SIDEHAND_HOME: stateFolder() },
      detached: true,
      windowsHide: true,
      stdio: ['ignore', 'ignore', log, 'ipc'],
    },
  );
  closeSync(log);
  const reported = new Promise<StartReport | undefined>((resolve, reject) => {
    child.once('message', (report) => resolve(report as StartReport));
    child.once('disconnect', () => resolve(undefined));
    child.on('error', reject);
  });
  // As a message, because a command line would show a proxy's password to every user for as long as the daemon runs.
  child.send(withAbsolutePaths(settings));
  const report = await within(START_MS, reported);
  if (child.connected) child.disconnect();
  child.unref();
  if (report?.ready) return;
  child.kill();
  if (report) throw SidehandError.from(report.error);
  throw new SidehandError('daemon_unavailable', 'The daemon did not start.', `See ${logFile()}.`);
}
