import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/contract/limits.js';
import { Runtime } from '../../src/runtime/runtime.js';
import { renderResult } from '../../src/runtime/text-form.js';
import { entry, failed, ok, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const FORM = `<input aria-label="Name"><button onclick="report('saved', previousSibling.value); this.after('.')">Save</button>`;
const step = (tool: string, args = {}) => ({ tool, arguments: args });

describe('sessions', () => {
  test('a runtime holds a limited number, and none once it is closed', async () => {
    const runtime = new Runtime();
    for (let count = 0; count < LIMITS.sessions; count++)
      ok(await runtime.call('start_session', { session: `s${count}` }));
    refused(await runtime.call('start_session', {}), 'limit_exceeded');
    ok(await runtime.call('end_session', { session: 's0' }));
    ok(await runtime.call('start_session', {}));
    await runtime.close();
    refused(await runtime.call('start_session', {}), 'session_ended');
  });

  test('their state holds no content', async () => {
    await bench.open('<title>Private title</title>');
    expect(JSON.stringify(ok(await bench.call('list_sessions')))).not.toMatch(/Private|127\.0\.0\.1/);
  });

  test('text past the limit is refused', async () => {
    const text = 'é'.repeat(LIMITS.textBytes / 2 + 1);
    refused(await bench.call('browser_type', { ref: 'p1:1', text }), 'limit_exceeded');
  });

  test('a ref works only in its own session, and until the next full snapshot', async () => {
    const sessions = ['left', 'right'];
    const url = bench.site.page('<button onclick="report(`clicked`, location.hash); this.after(`.`)">Go</button>');
    const current = new Map<string, string>();
    const issued: string[] = [];
    const note = (session, state) => issued.push(current.set(session, entry(state, 'button').ref).get(session)!);
    for (const session of sessions)
      note(session, ok(await bench.call('browser_prepare', { session, url: `${url}#${session}` })));

    const move = fc.tuple(fc.constantFrom(...sessions), fc.constantFrom('look', 'query', 'click', 'click'), fc.nat(3));
    for (const [session, action, age] of fc.sample(move, { seed: 20_260_728, numRuns: 80 })) {
      if (action === 'look') note(session, await bench.call('get_browser_state', { session }));
      if (action === 'query') ok(await bench.call('get_browser_state', { session, query: 'Go' }));
      if (action !== 'click') continue;
      bench.site.reset();
      const ref = issued.at(-1 - age) ?? issued[0];
      const { status } = await bench.call('browser_click', { session, ref });
      expect([status, bench.site.events('clicked')]).toEqual(
        ref === current.get(session) ? ['ok', [`#${session}`]] : ['refused', []],
      );
    }
    for (const session of sessions) ok(await bench.call('end_session', { session }));
  });
});

describe('batch', () => {
  test('runs its steps in order', async () => {
    const page = await bench.open(FORM);
    const steps = [
      step('browser_type', { ref: page.control('Name'), text: 'Ada' }),
      step('browser_click', { ref: page.control('Save') }),
    ];
    const result = ok(await bench.call('batch', { steps }));
    expect(bench.site.events('saved')).toEqual(['Ada']);
    expect(renderResult('batch', result)).toMatch(
      /^ok\n1\. browser_type: ok confirmed.*\n2\. browser_click: ok confirmed/s,
    );
  });

  test('stops at the first that is not ok, and is refused only if nothing was sent', async () => {
    const page = await bench.open(FORM);
    const rest = [step('browser_click', { ref: 'p1:1' }), step('browser_click', { ref: page.control('Save') })];
    refused(await bench.call('batch', { steps: [step('list_sessions'), ...rest] }), 'browser_ref_stale');
    const result = await bench.call('batch', {
      steps: [step('browser_type', { ref: page.control('Name'), text: 'Ada' }), ...rest],
    });
    expect(failed(result, 'browser_ref_stale').message).toContain('step 2 of 3');
    expect(result.steps.map(({ result }) => result.status)).toEqual(['ok', 'refused']);
    expect(bench.site.events('saved')).toEqual([]);
  });

  test('takes no batch and no other session as a step', async () => {
    refused(await bench.call('batch', { steps: [step('batch')] }), 'invalid_arguments');
    refused(await bench.call('batch', { steps: [step('end_session', { session: 'other' })] }), 'invalid_arguments');
  });

  test('its text stays bounded, with the last step whole', async () => {
    const { tabId } = await bench.open('<p>Some words of a paragraph.</p>'.repeat(250));
    const result = ok(await bench.call('batch', { steps: Array(20).fill(step('browser_read', { tab_id: tabId })) }));
    const text = renderResult('batch', result);
    expect(text.length).toBeLessThan(2.2 * LIMITS.resultChars);
    expect(text.endsWith(renderResult('browser_read', result.steps[19].result))).toBe(true);
  });
});
