// Each kind of accessibility action, on the controls of a page in a real browser. The page says what happened to it.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find.js';
import type { DesktopWindow, UiAction, UiNode } from '../../src/native/desktop.js';
import { PATIENT } from '../support/desktop.js';
import { startSite, type Site } from '../support/site.js';
import { eventually, flatten, soon, type Rig } from './editor.js';

const PAGE = `<title>Controls</title>
  <button onclick="report('pressed', true)">Send</button>
  <label><input type="checkbox" onchange="report('checked', this.checked)">Insured</label>
  <label>Weight <input type="range" value="10" onchange="report('weight', this.value)"></label>
  <button aria-expanded="false" onclick="this.ariaExpanded = true; report('open', true)">Terms</button>
  <select size="3" aria-label="Carrier" onchange="report('carrier', this.value)">
    <option>Road</option><option>Rail</option><option>Sea</option>
  </select>
  <ul style="margin-top: 3000px"><li aria-label="Last stop" id="last">Harbour</li></ul>
  <script>
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && report('scrolled', true)).observe(last);
  </script>`;

const FLAGS = [
  '--force-renderer-accessibility',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-gpu',
  '--password-store=basic',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export function controlsContract(rigOf: () => Rig) {
  describe('controls', () => {
    let site: Site;
    let browser: ChildProcess;
    let window: DesktopWindow;
    let nodes: UiNode[];

    beforeAll(async () => {
      const { desktop, folder } = rigOf();
      site = await startSite();
      const args = [...FLAGS, `--user-data-dir=${path.join(folder, 'profile')}`, `--app=${site.page(PAGE)}`];
      browser = spawn(findBrowser(), args, { stdio: 'ignore', env: { ...process.env, ACCESSIBILITY_ENABLED: '1' } });
      await vi.waitFor(async () => {
        window = (await desktop.windows.list()).find(({ title }) => title === 'Controls')!;
        const options = { maxNodes: 2_000, hidden: true, webContent: true };
        nodes = flatten((await desktop.accessibility.tree(window, options, soon())).root);
        expect(nodes.map(({ label }) => label)).toContain('Last stop');
      }, PATIENT);
    });

    afterAll(async () => {
      if (browser?.kill()) await once(browser, 'exit');
      await site?.close();
    });

    /** Answers a way to read the control back. */
    async function perform(label: string, action: UiAction) {
      const { accessibility } = rigOf().desktop;
      const node = nodes.find((node) => node.label === label && !['text', 'group'].includes(node.role))!;
      expect(node.actions).toContain(action.kind);
      await accessibility.perform(window, node.handle, action, soon());
      return () => accessibility.read(window, node.handle, soon());
    }

    test('a button is invoked', async () => {
      await perform('Send', { kind: 'press' });
      expect(await site.event('pressed')).toBe(true);
    });

    test('a checkbox is toggled, and reads back', async () => {
      const read = await perform('Insured', { kind: 'press' });
      expect(await site.event('checked')).toBe(true);
      await eventually(read).toMatchObject({ role: 'checkbox', states: { checked: true } });
    });

    test('a slider takes a number, and reads back', async () => {
      const read = await perform('Weight', { kind: 'set_value', text: '42' });
      expect(await site.event('weight')).toBe('42');
      await eventually(read).toMatchObject({ role: 'slider', value: '42' });
    });

    test('a disclosure is expanded, and reads back', async () => {
      const read = await perform('Terms', { kind: 'press' });
      expect(await site.event('open')).toBe(true);
      await eventually(read).toMatchObject({ states: { expanded: true } });
    });

    test('an item of a list is selected, and reads back', async () => {
      const read = await perform('Rail', { kind: 'select' });
      expect(await site.event('carrier')).toBe('Rail');
      await eventually(read).toMatchObject({ states: { selected: true } });
    });

    test('an item is scrolled into view', async () => {
      expect(site.events('scrolled')).toEqual([]);
      await perform('Last stop', { kind: 'scroll_into_view' });
      expect(await site.event('scrolled')).toBe(true);
    });
  });
}
