// Opens a browser with the bar beside it, for a person to show a job in.
import { writeFileSync } from 'node:fs';
import { showToPerson } from '../../browser/desktop/presence.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { ignore } from '../../contract/debug.js';
import { within } from '../../contract/deadline.js';
import { invalidArguments } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { Caller } from '../../library/caller.js';
import type { Host } from '../../session/host.js';
import { sessionsOf } from '../../session/sessions.js';
import { hasDisplay, type Settings } from '../../session/settings.js';
import type { Client } from '../../tools/client.js';
import type { DraftStep, Shown } from '../draft/step.js';
import { Bar, type BarOptions } from './bar/bar.js';
import { Demonstration } from './demonstration.js';

export interface DemonstrateOptions extends BarOptions {
  /** The page to start on. */
  url: string;
  profile?: string;
  /** Called with each step's title, in English, as it is recorded. */
  onStep?(title: string): void;
}

export interface Demonstrated extends Shown {
  /** What was typed for each secret, by its origin, a space and its name. It must be written nowhere. */
  secretValues: Record<string, string>;
}

export interface Recording {
  /** Resolves when the person has pressed Finish, or closed the job's tabs. */
  ended: Promise<void>;
  /** The steps so far. */
  steps(): DraftStep[];
  /** May be called before `ended`. The caller closes the runtime. */
  finish(): Promise<Demonstrated>;
}

const SESSION = 'record';

export function requireWindow({ browserEndpoint, grid, headless }: Settings): void {
  if (!(browserEndpoint ?? grid) && (headless || !hasDisplay()))
    throw invalidArguments(
      'Recording needs a window that you can work in.',
      'Run it on a desktop, without --headless.',
    );
}

export async function demonstrate(runtime: Client & { host: Host }, options: DemonstrateOptions): Promise<Recording> {
  const { url, profile: name } = options;
  const tools = new Caller(runtime, SESSION);
  const profile = name ? { mode: 'isolated_named' as const, name } : undefined;
  const prepared = await tools.call('browser_prepare', { profile, allow_launch: true });
  const session = sessionsOf(runtime.host).open(SESSION);
  session.hold();
  const { browser } = bindingsOf(session).binding(prepared);
  const tab = bindingsOf(session).tab({});
  const demonstration = new Demonstration(browser, (title) => options.onStep?.(title));
  const bar = new Bar(demonstration, options);
  // Without the bar a job can still be shown, and its shortcuts work.
  await within(LIMITS.callMs, bar.open(browser)).catch(ignore('opening the bar'));
  await demonstration.begin(() => tools.call('browser_navigate', { url, tab_id: tab.id }));
  // Only after navigating: a blank tab focuses the address bar, and a password typed there would go to a search engine.
  await showToPerson(browser, tab);
  return {
    ended: Promise.race([demonstration.closed, bar.finished]),
    steps: () => demonstration.notes.listed,
    async finish() {
      bar.close();
      const { steps, doubts } = await demonstration.finish();
      const isOpened = steps[0]?.action === 'navigate';
      const start = isOpened ? [] : [{ action: 'navigate', to: url, tab: tab.id, url } as const];
      const shown: Shown = { steps: [...start, ...steps], doubts };
      const { SIDEHAND_KEEP_STEPS: file } = process.env;
      if (file) writeFileSync(file, JSON.stringify(shown), { mode: 0o600 });
      return { ...shown, secretValues: demonstration.notes.typedSecrets };
    },
  };
}
