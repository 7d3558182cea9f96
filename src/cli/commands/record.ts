import path from 'node:path';
import type { Command } from 'commander';
import { showToPerson } from '../../browser/desktop/presence.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { invalidArguments } from '../../contract/errors.js';
import { Demonstration } from '../../teach/demonstration/demonstration.js';
import { draftFlow } from '../../teach/draft/draft.js';
import { requireNewFile, type NextRunOptions } from '../../teach/draft/files.js';
import { firstRowOf, rowsInFile, rowsOfSteps } from '../../teach/draft/rows.js';
import { Caller } from '../../library/caller.js';
import { Runtime } from '../../runtime/runtime.js';
import { hasDisplay } from '../../session/settings.js';
import { sessionsOf } from '../../session/sessions.js';
import { addLaunchFlags, settingsFrom, type LaunchFlags } from '../launch-flags.js';
import { printable } from '../printable.js';
import { STOP_SIGNALS } from '../shutdown.js';
import { addRowFlags, saveDraft } from '../teach-flags.js';
import { terminalAsk } from '../terminal-ask.js';

type Flags = LaunchFlags & NextRunOptions & { out: string };

const SESSION = 'record';

async function record(url: string, flags: Flags): Promise<void> {
  const isRemote = Boolean(flags.browserEndpoint ?? flags.grid);
  if (!isRemote && (flags.headless || !hasDisplay())) {
    throw invalidArguments(
      'Recording needs a window that you can work in.',
      'Run it on a desktop, without --headless.',
    );
  }
  requireNewFile(flags.out);
  const rows = flags.rows === undefined ? undefined : await rowsInFile(flags.rows, flags.out, flags);
  const print = (text: string): void => console.log(printable(text));
  const interrupted = new Promise<void>((resolve) =>
    STOP_SIGNALS.forEach((signal) => process.on(signal, () => resolve())),
  );
  const runtime = new Runtime(settingsFrom(flags), { ask: terminalAsk() });
  try {
    const profile = flags.profile ? { mode: 'isolated_named' as const, name: flags.profile } : undefined;
    const tools = new Caller(runtime, SESSION);
    const prepared = await tools.call('browser_prepare', { profile, allow_launch: true });
    const session = sessionsOf(runtime.host).open(SESSION);
    session.hold();
    const { browser } = bindingsOf(session).binding(prepared);
    let count = 0;
    const demonstration = new Demonstration(browser, (line) => print(`${String(++count).padStart(3)}. ${line}`));
    const cells = Object.entries(rows ? firstRowOf(rows) : {}).map(([name, cell]) => `  ${name}: ${cell}`);
    if (rows) print(['Enter the first row:', ...cells].join('\n'));
    await demonstration.begin(() => tools.call('browser_navigate', { url }));
    const tab = bindingsOf(session).tab({});
    await showToPerson(browser, tab);
    print('Recording. Do the job once in the browser, then close it or press Ctrl+C here.');

    await Promise.race([demonstration.closed, interrupted]);
    const { steps, doubts } = await demonstration.finish();
    const start = { action: 'navigate', to: url, tab: tab.id, url } as const;
    const name = path.parse(flags.out).name;
    const draft = draftFlow([start, ...steps], { name, doubts, rows: rows ?? ((job) => rowsOfSteps(job, flags.out)) });
    print(`\n${draft.yaml.replace(/^#.*\n+/gm, '')}`);
    print(await saveDraft(flags.out, draft, runtime.host, flags));
  } finally {
    await runtime.close();
  }
}

export function define(command: Command): void {
  command
    .argument('<url>', 'the page to start on')
    .requiredOption('--out <flow>', 'the flow to write, a new .yaml file')
    .option('--rows <file>', 'enter its first row, whose values become columns (default: a rows file is written)');
  addLaunchFlags(addRowFlags(command)).action(record);
}
