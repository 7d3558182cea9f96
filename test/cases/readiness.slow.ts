// A target that is not ready is waited for, unless a dialog stands before it that awaits an answer.
import { expect, test } from 'vitest';
import { confirmed, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;

const SAVE = `<main id="main"><button id="save" onclick="report('hit', this.getBoundingClientRect().left); this.after('Saved')">Save</button>
  <input id="note" aria-label="Note"></main>`;
const FULL = 'position: fixed; inset: 0; background: #0008';
const layer = (content: string, attributes = '') => `<div id="layer" ${attributes} style="${FULL}">${content}</div>`;
/** Longer than the moment that any obstacle gets. */
const later = (code: string) => `void setTimeout(() => { ${code} }, 1_000)`;

test.each([
  ['disabled', '<script>save.disabled = true</script>', 'save.disabled = false'],
  ['inert', '<script>main.inert = true</script>', 'main.inert = false'],
  ['deaf to the pointer', `<script>save.style.pointerEvents = 'none'</script>`, `save.style.pointerEvents = ''`],
  ['under an empty layer', layer(''), 'layer.remove()'],
  [
    'under a dialog of progress',
    layer('<progress></progress><button>Stop</button>', 'role="dialog"'),
    'layer.remove()',
  ],
])('a button that is %s is clicked once it is not', async (_, obstacle, removal) => {
  const url = site.page(SAVE + obstacle);
  const page = await bench.open(url);
  await page.evaluate(later(removal));
  confirmed(await page.call('browser_click', { find: 'Save' }));
  expect(await page.evaluate('main.innerText.match(/Saved/g).length')).toBe(1);
});

test.each([
  ['browser_fill', { fields: [{ find: 'Note', value: 'x' }] }],
  ['browser_type', { find: 'Note', text: 'x' }],
])('%s waits for a field that is read-only', async (tool, args) => {
  const page = await bench.open(`${SAVE}<script>note.readOnly = true</script>`);
  await page.evaluate(later('note.readOnly = false'));
  confirmed(await page.call(tool, args));
  expect(await page.evaluate('note.value')).toBe('x');
});

test('a field under a loading indicator is filled after the load has written to it', async () => {
  const page = await bench.open(SAVE + layer('Loading…'));
  await page.evaluate(later(`note.value = 'loaded'; layer.remove()`));
  confirmed(await page.fill({ Note: 'mine' }));
  expect(await page.evaluate(`[note.value, document.body.innerText.includes('Loading')]`)).toEqual(['mine', false]);
});

test('a button that glides for longer than a moment is clicked where it comes to rest', async () => {
  const page = await bench.open(SAVE);
  await page.evaluate(`void save.animate({ translate: ['600px', '0px'] }, 2_400)`);
  confirmed(await page.click('Save'));
  expect(site.events('hit')).toEqual([8]);
});

test.each([
  ['a modal dialog', '<dialog id="ask"><button>Yes</button></dialog><script>ask.showModal()</script>'],
  [
    'a dialog beside its backdrop',
    `${layer('')}<div role="dialog" style="position: fixed; top: 99px"><button>Yes</button></div>`,
  ],
  ['a dialog with no role', `${layer('')}<div style="position: fixed; inset: 30%"><button>Yes</button></div>`],
])('a button behind %s is refused without waiting', async (_, dialog) => {
  const page = await bench.open(SAVE);
  const ref = page.control('Save');
  await page.evaluate(
    `void document.body.append(document.createRange().createContextualFragment(${JSON.stringify(dialog)}))`,
  );
  refused(await page.call('browser_click', { ref, timeout_ms: 600_000 }), 'browser_target_covered');
  expect(site.events('hit')).toEqual([]);
});
