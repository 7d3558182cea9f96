// A person shows a job to `sidehand record`, with a real X server's mouse and keyboard.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { parse } from 'yaml';
import { sidehand } from '../flow/support.js';
import type { User } from '../support/cli.js';
import { startDesktop, type TestDesktop } from '../support/desktop.js';
import { eventually, type Site } from '../support/site.js';
import { personAt } from './person.js';

/** The deadlines of a launch and a navigation. */
const LAUNCH_MS = 60_000;

export const csvOf = (rows: object[]) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.map((cell) => `"${cell}"`).join()).join('\n');

export function useRecorder(site: Site, size = '1400x1100') {
  let desktop: TestDesktop;
  beforeAll(async () => void (desktop = await startDesktop({ size })));
  afterAll(() => desktop.stop());

  return async function record(user: User, url: string, flags: string[] = [], settings = {}) {
    // What the person downloads goes to their home.
    const env = { ...process.env, HOME: user.home, ...settings };
    const { child, ended } = sidehand(['record', url, '--out', 'job.yaml', ...flags], { cwd: user.work, env });
    onTestFinished(async ({ task }) => {
      child.kill('SIGINT');
      const { output } = await ended;
      if (task.result?.state === 'fail') console.log(output);
    });
    let said = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (said += text));
    await vi.waitUntil(() => said.includes('Recording.') || child.exitCode !== null, LAUNCH_MS);
    const person = personAt(desktop, site).at(url);

    /** Answers the desktop's file chooser. */
    async function choose(file: string) {
      const chooser = async () => (await desktop.windows()).find(({ title }) => /^Open File/.test(title));
      await desktop.activate((await eventually(chooser)).windowId);
      // Typing would race with the chooser's completion.
      await copy(file);
      await person.press('slash', 'Control+a', 'Control+v');
      await eventually(async () => !(await chooser()) || void (await person.press('Enter')));
    }

    async function copy(text: string) {
      const owner = desktop.spawn('xclip', ['-selection', 'clipboard', '-quiet'], {
        stdio: ['pipe', 'ignore', 'ignore'],
      });
      owner.stdin!.end(text);
      await eventually(
        async () => (await desktop.run('xclip', '-o', '-selection', 'clipboard').catch(String)) === text,
      );
    }

    async function paste(text: string) {
      await copy(text);
      await person.press('Control+v');
    }

    /** Ends the recording, by Ctrl+C or by closing the window, unless the bar has ended it. */
    async function finish(how: 'interrupt' | 'close' | 'ended' = 'interrupt', exitCode = 0) {
      if (how === 'interrupt') child.kill('SIGINT');
      else if (how === 'close') await person.press('Control+shift+w');
      const { code, output } = await ended;
      expect(code, output).toBe(exitCode);
      const yaml = readFileSync(path.join(user.work, 'job.yaml'), 'utf8');
      const nextCommand = /^ {2}sidehand (run .*)$/m.exec(output)?.[1].split(' ') ?? [];
      return { output, yaml, flow: parse(yaml), nextCommand };
    }

    return { person, desktop, choose, paste, finish };
  };
}
