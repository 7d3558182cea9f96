import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find.js';
import { useDesktop } from '../support/desktop-bench.js';
import { eventually, startSite } from '../support/site.js';

const bench = useDesktop();
const site = await startSite();
afterAll(() => site.close());

test('text for whichever field has the focus is recorded, unless that is a password field', async () => {
  const { home, openWindow } = bench.desktop;
  const url = site.page(`<title>Sign in</title><input aria-label="User" autofocus>
    <input aria-label="Password" type="password" oninput="report('password', value)">`);
  const flags = ['--no-sandbox', '--no-first-run', '--disable-background-networking', '--password-store=basic'];
  const args = [...flags, '--force-renderer-accessibility', `--user-data-dir=${home}/profile`, `--app=${url}`];
  const env = { ...process.env, ACCESSIBILITY_ENABLED: '1' };
  const { pid, windowId: window_id } = await openWindow(findBrowser(), args, /Sign in/, { env });
  const window = { pid, window_id };
  const focusOn = (label: string) => eventually(async () => (await bench.element(window, 'textbox', label)).focused);

  await focusOn('User');
  await bench.ok('start_recording', { output_dir: 'recording' });
  await bench.ok('type_text', { ...window, text: 'ada' });
  await bench.ok('press_key', { ...window, key: 'Tab' });
  await focusOn('Password');
  await bench.ok('type_text', { ...window, text: 'hunter2' });
  await bench.ok('stop_recording');

  const turn = (name: string) => readFileSync(path.join(home, 'recording', name, 'action.json'), 'utf8');
  await eventually(() => site.events('password').includes('hunter2'));
  expect(JSON.parse(turn('turn-00001')).arguments.text).toBe('ada');
  expect(JSON.parse(turn('turn-00003')).arguments.text).toBe('[password]');
  expect(turn('turn-00003')).not.toContain('hunter2');
});
