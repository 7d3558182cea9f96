// What a commit finds in its form, and what it makes of the form that the site sends back.
import { expect, test, vi } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { namesOf, ROW_STEPS, statusesIn } from './store.js';
import { flowOf, flowRunner } from './support.js';

vi.setConfig({ testTimeout: 90_000 });
const bench = useBrowser({ prepare: false });
const run = flowRunner(bench);

const formOf = (name = '', error = '') => `<form method=post><p><label>Name
  <input name=name value="${name}" pattern="[A-Z].*" ${error && 'aria-invalid=true aria-describedby=why'}></label>
  <span id=why class=error>${error}</span></p><button>Save</button></form>`;

/** After a save it sends the browser back to /form, where `next` gives the form under the message. */
function serveForm(next: (saved: string) => string = () => formOf()) {
  const names: string[] = [];
  let saved: string | undefined;
  bench.site.route('/list', () => `<table><tr><th>Name${names.map((name) => `<tr><td>${name}`).join('')}</table>`);
  const url = bench.site.route('/form', ({ method, fields }, response) => {
    const name = String(fields.name);
    if (method === 'GET') {
      const page = saved ? `<p role=status>Saved</p>${next(saved)}` : formOf();
      saved = undefined;
      return page;
    }
    if (name === 'Taken') return formOf(name, 'That name is taken');
    if (name !== 'Lost') names.push((saved = name));
    response.writeHead(303, { location: '/form' }).end();
  });
  const loads = () => bench.site.requests.filter(({ method, path }) => method === 'GET' && path === '/form').length;
  return { url, names, loads };
}

test('a form that comes back with an error ends its row before the deadline, and a check settles it', async () => {
  const { url, names } = serveForm();
  // No row could wait this long within the test's own time.
  const flow = `timeout_ms: 300000\n${flowOf(ROW_STEPS, url)}`;
  const first = await run(flow, namesOf('Taken'));
  expect(first.rows).toMatchObject([{ status: 'unknown', error: expect.stringContaining('Name: That name is taken') }]);
  const checked = await run(`${flow}check: { url: /list, find: { Name: '{{name}}' } }`, namesOf('Ada', 'Taken'));
  expect([statusesIn(checked), names]).toEqual([['done', 'failed'], ['Ada']]);
  expect(checked.rows[1]!.error).toContain('That name is taken');
});

test("a fresh form that a commit has led to is not loaded again, and its message is no other row's", async () => {
  const { url, names, loads } = serveForm((saved) =>
    saved === 'Eve'
      ? formOf().replace('<form', '<form onsubmit="history.pushState(0, 0, `?x`); return false"')
      : formOf(),
  );
  const flow = flowOf(ROW_STEPS.replace('{ text: Saved }', '{ text: Saved }\n    timeout_ms: 2000'), url);
  await run(flow, namesOf('Ada', 'Bo', 'Cy', 'Dee'));
  // One after each commit, and one each for the first two rows.
  expect([names.splice(0).length, loads()]).toEqual([4, 6]);

  const result = await run(flow, namesOf('Ada', 'Bo', 'Lost', 'Eve', 'Unsent', 'Flo'));
  expect(statusesIn(result)).toEqual(['done', 'done', 'unknown', 'done', 'unknown', 'done']);
  expect(names).toEqual(['Ada', 'Bo', 'Eve', 'Flo']);
});

test('a form that comes back with the saved record in it is loaded again', async () => {
  const { url, loads } = serveForm((saved) => formOf(saved));
  await run(flowOf(ROW_STEPS, url), namesOf('Ada', 'Bo', 'Cy'));
  expect(loads()).toBe(6);
});

test('a box that a click has ticked, and an upload, are set again if the page has reset them', async () => {
  const url = bench.site.page(`<form method=post action=/sent enctype=multipart/form-data>
    <label><input type=checkbox name=agree> Agree</label>
    <fieldset><legend>Post</legend><label><input type=radio name=post value=air> Air</label>
      <label><input type=radio name=post value=sea> Sea</label></fieldset>
    <label>Scan <input type=file name=scan></label>
    <label>Photo <input type=file name=photo onchange="taken.append(files[0].name)"></label><p id=taken></p>
    <label>Name <input name=name oninput="agree.checked = false; scan.value = photo.value = ''"></label>
    <button>Save</button></form>`);
  const [scan, photo] = [bench.file('scan.txt', 'scan'), bench.file('photo.txt', 'photo')];
  const steps = `
  - click: Agree
  - click: Air
  - upload: { to: Scan, files: ${scan} }
  - upload: { to: Photo, files: ${photo} }
  - fill: { Post: Sea, Name: Ada }
  - { click: Save, commit: true }
  - expect: { text: Received }`;
  expect((await run(flowOf(steps, url))).rows).toMatchObject([{ status: 'done' }]);
  expect(bench.site.posts.map(({ fields }) => fields)).toEqual([{ agree: 'on', post: 'sea', name: 'Ada' }]);
  // The page has listed the photo, so it is not handed over twice.
  expect(bench.site.uploads.map(({ name }) => name)).toEqual(['scan.txt']);
});

test('steps lead to the list that the rows come from, each time that it is opened', async () => {
  const url = bench.site
    .page(`<button onclick="list.hidden = false">Show open</button><table id=list hidden><tr><th>Code<th>Page
    ${['A1', 'B2'].map((code) => `<tr><td>${code}<td><a href="${bench.site.page(`Total: ${code}0`)}">View</a>`).join('')}</table>`);
  const steps = "- click: { name: View, within: '{{Code}}' }\n- read: { from: Total, as: total }";
  const { rows } = await run(`rows: { steps: [click: Show open], table: Code }\n${flowOf(steps, url)}`);
  expect(rows.map(({ total }) => total)).toEqual(['A10', 'B20']);
});
