import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { renderResult } from '../../src/runtime/text-form.js';
import { Bench, failed, ok, refused } from '../support/browser.js';
import { User } from '../support/cli.js';

const SECRET = 'correct-horse-77';
const user = new User();
const bench = new Bench();
const { site } = bench;

beforeAll(() => bench.start({ secretsFile: user.file('secrets.env', `PASSWORD=${SECRET}`, 0o600) }, {}));
afterAll(() => Promise.all([bench.stop(), user.dispose()]));

const timeoutOf = (result: any) => (expect(result.error?.code).toBe('operation_timeout'), result.error.message);

test('a slow server is named, and the page is not blamed', async () => {
  const page = await bench.open(`<a href="${site.route('/never', () => {})}">Report</a>`);
  const message = timeoutOf(await page.click('Report', { timeout_ms: 1500 }));
  expect(message).toContain("The server has not sent the tab's next page.");
  expect(message).not.toContain('frozen');
});

test('a script that never ends is named, and so is the call that another waits behind', async () => {
  const page = await bench.open(`<button onclick="report('hit'); for (;;);">Spin</button>`);
  const spinning = page.click('Spin', { timeout_ms: 4000 });
  await site.event('hit');
  expect(timeoutOf(await page.call('browser_read', { timeout_ms: 100 }))).toBe(
    'Timed out after 100 ms, waiting for another call on this tab.',
  );
  expect(timeoutOf(await spinning)).toBe(
    "Timed out after 4000 ms, waiting for the page to take the input. The page's script is busy or frozen.",
  );
  await bench.reset();
});

test('an error that is no timeout says where the time went', async () => {
  const page = await bench.open('<button>Export</button>');
  const result = await page.call('browser_download', { ref: page.control('Export'), timeout_ms: 3000 });
  expect(failed(result, 'browser_download_failed').detail.waited_for).toContainEqual({
    what: 'a download to start',
    ms: expect.any(Number),
  });
  expect(renderResult('browser_download', result)).toMatch(/\nWaited .*\d+ ms for a download to start/);
});

test('SIDEHAND_DEBUG=1 prints steps, evidence and timings, and nothing private', async () => {
  const next = site.page('<h1>Next</h1>');
  const page = await bench.open(`<label>Note <input></label><a href="${next}">On</a>`);
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  ok(await page.call('browser_read'));
  expect(write).not.toHaveBeenCalled();

  vi.stubEnv('SIDEHAND_DEBUG', '1');
  onTestFinished(() => void vi.stubEnv('SIDEHAND_DEBUG', undefined));
  ok(await page.type('Note', 'a private note'));
  ok(await page.click('On'));
  refused(await page.call('browser_click', { find: { name: `Log in as ${SECRET}` }, timeout_ms: 1000 }));
  const printed = write.mock.calls.map(([text]) => String(text));
  const [typed, clicked, missed] = printed.filter((text) => !text.startsWith('sidehand: ignored'));
  expect(typed).toMatch(/^sidehand: browser_type \(\d+ ms\) ok confirmed: value_read_back\n/);
  expect(clicked).toMatch(/confirmed: navigated[^]*Input.dispatchMouseEvent \(\d+ ms\)[^]*event: navigated/);
  expect(missed).toMatch(/wait for .*\[secret:PASSWORD\]/);
  expect(printed.join('')).not.toMatch(new RegExp(`${SECRET}|private note`));
});
