// A private desktop and a runtime for one test file, with a person who works in an editor on it.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, vi } from 'vitest';
import { Runtime } from '../../src/runtime/runtime.js';
import type { Settings } from '../../src/session/settings.js';
import { PATIENT, startDesktop, type TestDesktop } from './desktop.js';
import { checkedCall } from './results.js';

export function useDesktop(options: Parameters<typeof startDesktop>[0] & { settings?: Settings } = {}) {
  const bench = {
    desktop: undefined as unknown as TestDesktop,
    runtime: undefined as unknown as Runtime,
    launched: [] as number[],

    async call(tool: string, args: object = {}): Promise<any> {
      const result = await checkedCall(bench.runtime, tool, args);
      if (tool === 'launch_app' && result.pid && !result.reused) bench.launched.push(result.pid);
      return result;
    },

    async ok(tool: string, args: object = {}) {
      const result = await bench.call(tool, args);
      expect(result.status, `${tool}: ${JSON.stringify(result.error)}`).toBe('ok');
      return result;
    },

    file(name: string, content: string | Buffer = '') {
      const file = path.join(bench.desktop.home, name);
      writeFileSync(file, content);
      return file;
    },

    /** Launches an app through Sidehand, and answers its window's address. */
    async launch(args: object) {
      const [{ pid, window_id }] = (await bench.ok('launch_app', args)).windows;
      return { pid, window_id };
    },

    /** Looks until the window has such an element. */
    element(window: object, role: string, label: string | RegExp = /(?:)/) {
      const matches = (one: any) =>
        one.role === role && (typeof label === 'string' ? one.label === label : label.test(one.label));
      return vi.waitFor(async () => {
        const state = await bench.ok('get_window_state', window);
        const found = state.elements.find(matches);
        if (!found) throw new Error(`No ${role} ${label} in:\n${state.tree_markdown}\n${state.note}`);
        return found;
      }, PATIENT);
    },

    async on(window: object, role: string, label?: string | RegExp) {
      return { element_token: (await bench.element(window, role, label)).element_token };
    },

    dialogOf({ window_id }: { window_id: number }) {
      const find = async () =>
        (await bench.ok('list_windows')).windows.find((one) => one.owner_window_id === window_id);
      return vi.waitUntil(find, PATIENT);
    },

    /** An editor that Sidehand did not start, in front and focused. */
    async person() {
      const { desktop } = bench;
      const name = `person-${Math.random().toString(36).slice(2)}.txt`;
      const file = bench.file(name);
      const { pid, windowId } = await desktop.openWindow('mousepad', ['--disable-server', file], new RegExp(name));
      await desktop.activate(windowId);
      return {
        pid,
        window_id: windowId,
        /** Types steadily with the real keyboard while `work` runs, then saves, and expects every key in the file. */
        async typesDuring(work: () => Promise<unknown>, { characters = 45, delayMs = 20 } = {}) {
          const round = 'the quick brown fox jumps over 13 lazy dogs. '.repeat(10).slice(0, characters);
          let typed = readFileSync(file, 'utf8');
          let working = true;
          const typing = (async () => {
            for (; working; typed += round) await desktop.run('xdotool', 'type', '--delay', String(delayMs), round);
          })();
          try {
            await work();
          } finally {
            working = false;
            await typing;
          }
          await desktop.run('xdotool', 'key', 'ctrl+s');
          await vi.waitFor(() => expect(readFileSync(file, 'utf8')).toBe(typed), { timeout: 10_000 });
        },
      };
    },
  };

  beforeAll(async () => {
    bench.desktop = await startDesktop(options);
    bench.runtime = new Runtime({ cwd: bench.desktop.home, ...options.settings });
  });
  afterAll(async () => {
    for (const pid of bench.launched) await bench.runtime.dispatch('kill_app', { pid });
    await bench.runtime.close();
    await bench.desktop.stop();
  });
  return bench;
}
