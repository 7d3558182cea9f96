import { once } from 'node:events';
import { Option, type Command } from 'commander';
import { copyDemoFiles, demoSite } from '../../demo/saved-job.js';
import { defaultSocket, type StartReport } from '../../runtime/daemon/protocol.js';
import { asSidehandError } from '../../runtime/outcome.js';
import { Daemon } from '../../server/daemon.js';
import { AlreadyRunning } from '../../server/socket.js';
import type { Settings } from '../../session/settings.js';
import { autostartOf } from '../autostart/system.js';
import { settingsFrom } from '../launch-flags.js';
import { addServeFlags, type ServeFlags } from '../serve-flags.js';
import { exitOnSignal, surviveStrayRejections } from '../shutdown.js';
import { terminalAsk } from '../terminal-ask.js';

type Flags = ServeFlags & { forParent?: boolean; untilInputEnds?: boolean };

async function serve(flags: Flags, settings: Settings): Promise<void> {
  const socket = flags.socket ?? defaultSocket();
  const daemon: Daemon = new Daemon({
    ...flags,
    settings,
    socket,
    ask: terminalAsk(),
    onStop: () => stop(),
    demoSite,
    demoFiles: copyDemoFiles,
    autostart: autostartOf(socket),
  });
  const stop = exitOnSignal(() => daemon.close());
  surviveStrayRejections();
  if (flags.untilInputEnds) process.stdin.on('close', stop).resume();
  await daemon.listen();
  const { url, token_file: tokenFile } = daemon.status;
  console.log(`Sidehand is listening at ${socket}`);
  if (url) console.log(`and at ${url}, with the bearer token in ${tokenFile ?? 'SIDEHAND_TOKEN'}`);
}

/** Started in the background by a client, which sends the settings and waits to hear. */
async function serveForParent(flags: ServeFlags): Promise<void> {
  const [settings] = (await once(process, 'message')) as [Settings];
  const report = await serve(flags, settings).then(
    (): StartReport => ({ ready: true }),
    (error: unknown): StartReport =>
      error instanceof AlreadyRunning ? { ready: true } : { ready: false, error: asSidehandError(error).toBody() },
  );
  // The parent may have gone, which is no reason to stop.
  process.send?.(report, () => undefined);
}

export function define(command: Command): void {
  addServeFlags(command)
    .option('--until-input-ends', 'stop when standard input closes, as it does when the program that started this ends')
    .addOption(new Option('--for-parent').hideHelp())
    .action((flags: Flags) => (flags.forParent ? serveForParent(flags) : serve(flags, settingsFrom(flags))));
}
