import { setTimeout as sleep } from 'node:timers/promises';
import { SidehandError } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import type { Desktop } from '../native/desktop.js';
import { check, skipped, type Finding } from './finding.js';

/** Focus is polled, as the platforms share no event for it, and often enough to see it taken and given back. */
const SAMPLE_MS = 10;

function broken(message: string): SidehandError {
  const remedy = 'Run it again with your hands off the keyboard and mouse. If it stays, use --headless where you can.';
  return new SidehandError('foreground_changed', message, remedy);
}

/** Watches the person's window from now on. Returns a function that ends the watch and judges it. */
export async function watchBackground({
  focus,
  screen,
  windows,
}: Desktop): Promise<(browserPid?: number) => Promise<Finding>> {
  const [persons, pointer] = await Promise.all([focus.active(), screen.cursor()]);
  if (persons === undefined)
    return () => Promise.resolve(skipped('background', 'No window has the focus to begin with.'));

  let watching = true;
  const watch = check('background', async () => {
    for (; watching; await sleep(SAMPLE_MS)) {
      const active = await focus.active();
      if (active === persons) continue;
      const taker = (await windows.list()).find(({ id }) => id === active);
      throw broken(taker ? `The focus went to ${quote(taker.title)}.` : 'Your window lost the focus.');
    }
    return 'your focus, pointer and window order stayed as they were';
  });

  return async (browserPid) => {
    watching = false;
    const kept = await watch;
    if (kept.status !== 'ok') return kept;
    return check('background', async () => {
      const [now, all] = await Promise.all([screen.cursor(), windows.list()]);
      if (now.x !== pointer.x || now.y !== pointer.y) throw broken('The pointer moved.');
      const depth = all.find(({ id }) => id === persons)?.zIndex ?? Infinity;
      if (all.some(({ pid, zIndex, onScreen }) => pid === browserPid && onScreen && (zIndex ?? -1) > depth)) {
        throw broken('The browser came above your window.');
      }
      return kept.detail;
    });
  };
}
