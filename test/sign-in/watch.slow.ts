import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Runtime } from '../../src/runtime/runtime.js';
import { renderResult } from '../../src/runtime/text-form.js';
import { ownerLink } from '../../src/watch/server.js';
import { look } from '../app/look.js';
import { confirmed, ok, refused, useBrowser } from '../support/browser.js';
import { send } from '../support/cli.js';
import { eventually } from '../support/site.js';
import { clickPicture, colourAt, connect, usePersonsBrowser } from './watcher.js';
import { sessionsOf } from '../../src/session/sessions.js';

const openInOwnBrowser = usePersonsBrowser();
const bench = useBrowser();

const at = (top: number) => `style="position:absolute;left:0;top:${top}px;width:200px;height:40px"`;
const HOSTILE = '<img src=/seen onerror=alert(1)>';
const FORM = `<title>${HOSTILE}</title><input aria-label=Answer id=answer ${at(0)}>
  <select aria-label=Size id=size ${at(50)}><option>Small<option>Large</select>
  <button ${at(100)} onclick="if (confirm('Sure?')) { report('sent', [answer.value, size.value]); note.textContent = 'Passed' }">Send</button>
  <button ${at(150)} onclick="document.body.style.background = '#00f'; report('painted')">Paint</button><p id=note ${at(200)}>Waiting</p>`;

describe("the owner's page", () => {
  test('shows the tab live, and each call with its evidence and its mark; titles stay text', async () => {
    const tab = await bench.open(FORM);
    const page = await openInOwnBrowser(await ownerLink(bench.runtime.host));
    await page.getByRole('img', { name: `Live picture of ${HOSTILE}` }).waitFor();
    ok(await tab.click('Paint'));
    confirmed(await tab.type('Answer', 'unlisted'));
    await eventually(async () => (await colourAt(page, 600, 400))[2] > 240 && (await colourAt(page, 600, 400))[0] < 15);

    await page.getByText('Every action').click();
    await page
      .getByRole('listitem')
      .filter({ hasText: /Type\s+Answer.*confirmed\s*value read back/s })
      .waitFor();
    await page
      .getByRole('listitem')
      .filter({ hasText: /Click\s+Paint/ })
      .focus();
    const top = await page.locator('.mark:not(.fading)').evaluate((mark) => parseFloat(mark.style.top));
    expect((top / 100) * (await tab.evaluate('innerHeight'))).toBeCloseTo(170, -1);
    expect(await page.locator('body').innerText()).not.toContain('unlisted');
    expect(await page.locator('img').count()).toBe(0);
  });

  test('a pause holds calls, and refuses them clearly at their deadline', async () => {
    const tab = await bench.open(FORM);
    const page = await openInOwnBrowser(await ownerLink(bench.runtime.host));
    await page.getByText('Every action').click();
    await page.getByRole('button', { name: 'Pause' }).press('Enter');
    await page.getByRole('button', { name: 'Resume' }).waitFor();
    refused(await tab.click('Paint', { timeout_ms: 50 }), 'session_paused');
    const held = tab.click('Paint', { timeout_ms: 30_000 });
    await page.getByText('running').waitFor();
    expect(bench.site.events('painted')).toEqual([]);
    await page.keyboard.press('Enter');
    ok(await held);
    expect(bench.site.events('painted')).toHaveLength(1);
  });

  test('a person takes over; the agent hears what changed, and nothing keeps what was typed', async () => {
    const tab = await bench.open(FORM);
    const folder = path.join(bench.folder, 'recording');
    ok(await bench.call('start_recording', { output_dir: folder }));
    const page = await openInOwnBrowser(await ownerLink(bench.runtime.host));
    await page.getByRole('button', { name: 'Take over' }).click();
    await page.getByRole('button', { name: 'Give back' }).waitFor();
    const held = tab.click('Paint', { timeout_ms: 50_000 });

    await clickPicture(page, 100, 20);
    await page.keyboard.type('zebraX');
    await page.keyboard.press('Backspace');
    await page.context().grantPermissions(['clipboard-write']);
    await page.evaluate(() => navigator.clipboard.writeText(' größe'));
    await page.keyboard.press('ControlOrMeta+V');
    await clickPicture(page, 100, 70);
    await page.getByRole('option', { name: 'Large' }).click();
    await clickPicture(page, 100, 120);
    await page.getByRole('dialog').filter({ hasText: 'Sure?' }).getByRole('button', { name: 'OK' }).click();
    expect(await bench.site.event('sent')).toEqual(['zebra größe', 'Large']);
    await clickPicture(page, 600, 400);
    for (const key of ['Escape', 'Escape', 'Enter']) await page.keyboard.press(key);

    const result = await held;
    refused(result, 'session_paused');
    expect(bench.site.events('painted')).toEqual([]);
    expect(result.taken_over).toEqual([
      { tab_id: tab.tabId, fields_changed: ['Answer', 'Size'], text_appeared: ['Passed'], text_gone: ['Waiting'] },
    ]);
    expect(renderResult('browser_click', result)).toContain('text appeared: "Passed"');
    ok(await bench.call('stop_recording'));
    const files = readdirSync(folder, { recursive: true }).map(String);
    const recorded = files
      .filter((file) => file.endsWith('.json'))
      .map((file) => readFileSync(path.join(folder, file)));
    expect(recorded.join() + JSON.stringify([result, bench.runtime.host.activity.calls])).not.toContain('zebra');
  });

  test("reaches a page's lists, calendars and dialogs by keyboard, in a frame too", async () => {
    const inner = bench.site.page(`<input type=date aria-label=Day value=2027-03-04 onchange="report('day', value)">`);
    await bench.open(`<input ${at(0)}><select onchange="report('size', value)"><option>Small<option>Large</select>
      <button onclick="report('named', prompt('Who?'))">Name</button><button onclick="report('sure', confirm('Sure?'))">Ask</button>
      <iframe src=${inner} style="position:absolute;left:300px;top:200px;border:0"></iframe>`);
    const page = await openInOwnBrowser(await ownerLink(bench.runtime.host));
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const focused = (selector: string) => page.locator(`${selector}:focus`).waitFor();
    await page.getByRole('button', { name: 'Take over' }).click();
    await clickPicture(page, 100, 20);
    await press('Tab', 'Alt+ArrowDown');
    await focused('select');
    await press('ArrowDown', 'Enter');
    expect(await bench.site.event('size')).toBe('Large');
    await press('Tab', 'Enter');
    await focused('[role=dialog] input');
    await press('A', 'Enter');
    expect(await bench.site.event('named')).toBe('A');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await press('Tab', 'Enter');
    await focused('[role=dialog] button');
    await press('Escape');
    expect(await bench.site.event('sure')).toBe(false);
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    await press('Tab', 'Space');
    await page.getByRole('button', { name: '17 March 2027' }).waitFor();
    await look(page, 'live-calendar');
    await page.getByRole('button', { name: '17 March 2027' }).press('Enter');
    expect(await bench.site.event('day')).toBe('2027-03-17');
    await page.getByRole('button', { name: 'Give back' }).click();
    await page.getByText('Working').waitFor();
  });

  test('in a narrow window the tab is at its full size, and a probe that finds nothing is no refusal', async () => {
    const tab = await bench.open(FORM);
    const page = await openInOwnBrowser(await ownerLink(bench.runtime.host), { viewport: { width: 420, height: 800 } });
    const canvas = page.locator('.screen:not(.blank) canvas');
    await canvas.waitFor();
    expect((await canvas.boundingBox())!.width).toBe(await tab.evaluate('innerWidth'));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(420);
    await tab.call('browser_verify', { expect: [{ text: 'Rejected' }], timeout_ms: 1_000 });
    await page.getByText('Every action').click();
    await page
      .getByRole('listitem')
      .filter({ hasText: /Look for\s+Rejected\s*not there/ })
      .waitFor();
    await look(page, 'live');
  });

  test('a double click on Allow answers one question', async () => {
    const { activity } = bench.runtime.host;
    const moot = new AbortController();
    onTestFinished(() => moot.abort());
    const page = await openInOwnBrowser(await ownerLink(bench.runtime.host));
    const [first] = ['First?', 'Other?'].map((text) => activity.ask('default', text, moot.signal));
    const allow = page.getByRole('button', { name: 'Allow' });
    await allow.click();
    expect(await first).toBe(true);
    await page.getByText('Other?').waitFor();
    // However long the system lets the second click take.
    await allow.click({ trial: true });
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await look(page, 'live-question');
    expect([...activity.questions].map(({ text }) => text)).toEqual(['Other?']);
  });

  test('answers a --confirm question, which the link of a hand-over cannot; then shows how things ended', async () => {
    const runtime = new Runtime({ headless: true, confirm: true });
    onTestFinished(() => runtime.close());
    const page = await openInOwnBrowser(await ownerLink(runtime.host));
    await page.getByText('Nothing is running').waitFor();
    const launching = runtime.call('browser_prepare', {});
    await page.getByRole('button', { name: 'Allow' }).click();
    ok(await launching);

    const { url } = await runtime.call('browser_hand_over', { message: 'Help', timeout_ms: 1 });
    const clicking = runtime.call('browser_click', { x: 5, y: 5 });
    const guest = await connect(url!);
    await page.getByText('Allow Sidehand to click').waitFor();
    const [{ id }] = runtime.host.activity.questions;
    await guest.send({ type: 'answer', id, agreed: true });
    await guest.send({ type: 'drive', session: 'default', driver: 'paused' });
    expect(guest.seen.state).toMatchObject({ questions: [], calls: [] });
    expect(sessionsOf(runtime.host).find('default')!.control.driver).toBe('agent');
    await page.getByRole('button', { name: 'Deny' }).click();
    refused(await clicking, 'policy_denied');

    await runtime.call('end_session', {});
    await page.getByText('This browser has closed').waitFor();
    expect((await send(url!)).status).toBe(403);
    await runtime.close();
    await page.getByText('Sidehand has stopped').waitFor();
  });

  test('needs its link, a loopback Host and its own Origin; and sends frames only when asked', async () => {
    const tab = await bench.open(FORM);
    const link = await ownerLink(bench.runtime.host);
    const statuses = [
      [link],
      [new URL('/', link).href],
      [`${link.slice(0, -1)}x/`],
      [link, { host: 'shop.test' }],
    ] as const;
    const replies = await Promise.all(statuses.map(([url, headers]) => send(url, undefined, headers)));
    expect(replies.map(({ status }) => status)).toEqual([200, 403, 403, 403]);
    await expect(connect(link, { origin: bench.site.url().slice(0, -1) })).rejects.toThrow('403');

    const { seen, send: say } = await connect(link);
    await say({ type: 'input', input: 'nonsense' });
    ok(await tab.click('Paint'));
    expect(seen.frames).toBe(0);
    await say({ type: 'show', serial: 1, session: 'default', view: tab.tabId });
    await eventually(() => seen.frames > 0);
  });
});

describe('browser_hand_over', () => {
  const message = `Pass the check ${HOSTILE}`;

  test('gives its link at the deadline, goes on waiting, and ends when until holds', async () => {
    const tab = await bench.open(`<button ${at(0)} onclick="textContent = 'Passed'">I am human</button>`);
    const args = { message, until: [{ text: 'Passed' }] };
    const first = await tab.call('browser_hand_over', { ...args, timeout_ms: 100 });
    refused(first, 'operation_timeout');
    expect(renderResult('browser_hand_over', first)).toContain(first.url);

    const waiting = tab.call('browser_hand_over', { ...args, timeout_ms: 50_000 });
    const page = await openInOwnBrowser(first.url);
    await page.getByRole('alert').filter({ hasText: message }).waitFor();
    await look(page, 'guest');
    expect(await page.getByRole('link').count()).toBe(0);
    for (const link of [first.url, await ownerLink(bench.runtime.host)]) {
      expect((await send(`${link}api/state`, {})).status).toBe(403);
    }
    await clickPicture(page, 100, 20);
    expect(ok(await waiting)).toMatchObject({ ended_by: 'until', taken_over: [{ text_appeared: ['Passed'] }] });
    await page.getByText('The tab has been given back').waitFor();

    const guest = await connect(first.url);
    await guest.send({ type: 'show', serial: 1, session: 'default', view: tab.tabId });
    ok(await tab.call('browser_read'));
    expect(guest.seen).toMatchObject({ frames: 0, state: { sessions: [] } });
  });

  test('an answer between two calls is kept for the next, and says whether until holds', async () => {
    const tab = await bench.open('<p>Waiting');
    const ask = (timeout_ms: number) =>
      tab.call('browser_hand_over', { message, until: [{ text: 'Passed' }], timeout_ms });
    const page = await openInOwnBrowser((await ask(1)).url);
    await page.getByRole('button', { name: 'Done' }).click();
    expect(ok(await ask(30_000))).toMatchObject({ ended_by: 'person', expect: [{ status: 'unsatisfied' }] });

    const again = ask(30_000);
    await page.getByRole('button', { name: 'I can’t' }).click();
    refused(await again, 'policy_denied');
  });
});
