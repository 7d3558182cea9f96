// What a row's status says, against what the site stored. Each row's name picks how the site behaves.
import { beforeEach, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { flowOf, flowRunner } from './support.js';
import { namesOf, ROW_STEPS, statusesIn, useStore } from './store.js';

const bench = useBrowser({ prepare: false });
const run = flowRunner(bench);
const store = useStore(bench.site);
beforeEach(store.reset);

test('a page that says Saved at once is believed only as far as its write is accepted', async () => {
  const url = store.app(`save.onclick = () => { say('Saved'); post(); if (field.value === 'Twice') post(); }`);
  const names = namesOf('Ada', 'Status 500', 'Status 422', 'Body error', 'Twice', 'Bob');
  const { rows } = await run(flowOf(ROW_STEPS, url), names);
  expect(store.names).toEqual(['Ada', 'Twice', 'Twice', 'Bob']);
  expect(rows).toMatchObject([
    { status: 'done' },
    { status: 'unknown', error: expect.stringContaining('HTTP 500') },
    { status: 'failed', error: 'The site rejected it: "That name is taken"' },
    { status: 'unknown', error: expect.stringContaining('Quota used up') },
    { status: 'unknown', error: expect.stringContaining('twice') },
    { status: 'done' },
  ]);
});

test('values that a late load overwrites are set again, and one that will not stay is not sent', async () => {
  bench.site.route('/record', async ({ query }) => (await store.after(query.after), 'Old'));
  const url = store.app(
    `save.disabled = true;
    field.oninput = () => fetch('/happened?what=During');
    help.onmouseover = () => fetch('/happened?what=After');
    fetch('/record' + location.search).then(() => { field.value = 'Old name'; save.disabled = false; });
    save.onclick = () => post().then(() => say('Saved'));`,
    '<a id=help href=/>Help</a>',
  );
  const steps = ROW_STEPS.replace('  - { click', '  - hover: Help\n  - { click');
  await run(flowOf(steps, `${url}?after={{name}}`), namesOf('After'));
  bench.site.reset();
  await run(flowOf(steps, `${url}?after={{name}}`), namesOf('During'));
  expect(store.names.splice(0)).toEqual(['After', 'During']);

  const rivals = bench.site.page(`<form method=post action=/save>
    <label>Name <input name=name oninput="form.note.value = 'Other'"></label>
    <label>Note <input name=note oninput="form.name.value = 'Other'"></label><button>Save</button></form>`);
  const { rows } = await run(flowOf(`\n  - fill: { Note: First }${ROW_STEPS}`, rivals), namesOf('Bob'));
  expect(rows).toMatchObject([{ status: 'failed', error: expect.stringContaining('keeps changing') }]);
  expect(store.names).toEqual([]);
});

test("a picker's free text fails its row, unless the step allows it", async () => {
  const url = bench.site.page(`<form method=post action=/save><input type=hidden name=id id=key>
    <label>Name <input name=name id=field role=combobox aria-autocomplete=list aria-controls=list></label>
    <ul id=list role=listbox hidden><li role=option>Acme Ltd</ul><button>Save</button></form><script>
    field.oninput = () => (list.hidden = false);
    list.onmousedown = () => { field.value = 'Acme Ltd'; key.value = 7; list.hidden = true; };</script>`);
  const { rows } = await run(flowOf(ROW_STEPS, url), namesOf('Acme', 'Acme Ltd'));
  expect(rows).toMatchObject([{ status: 'failed', error: expect.stringContaining('free_text') }, { status: 'done' }]);
  await run(flowOf(ROW_STEPS.replace(`' }\n`, `' }\n    free_text: true\n`), url), namesOf('Acme'));
  expect(bench.site.posts.map(({ fields }) => fields)).toEqual([
    { id: '7', name: 'Acme Ltd' },
    { id: '', name: 'Acme' },
  ]);
});

test("an alert's words confirm or reject a row, and a question's do not", async () => {
  const url = store.app(`save.onclick = async () => {
    if (!confirm('Saved records are final. Go on?')) return;
    if (field.value === 'Refused') return alert('No such branch');
    if (field.value === 'Lost') return alert('It could not be Saved');
    await post();
    alert('Saved');
  }`);
  const steps = `${ROW_STEPS.replace('commit: true', 'commit: true, dialog: accept')}\n    rejected: { text: No such }`;
  const { rows } = await run(flowOf(steps, url), namesOf('Ada', 'Refused', 'Lost'));
  expect(store.names).toEqual(['Ada']);
  expect(rows).toMatchObject([
    { status: 'done' },
    { status: 'failed', error: 'The site rejected it: "No such branch"' },
    { status: 'unknown', error: expect.stringContaining('could not be') },
  ]);
});

test('with no commit marked, a row that sent a write is not repeated, and one that only read is', async () => {
  const url = bench.site.page(`<form method=post action=/save><label>Name <input name=name></label>
    <button type=button onclick="if (form.name.value === 'Early') form.save.remove()">Preview</button>
    <button name=save>Save</button></form>`);
  const flow = flowOf(
    `  - fill: { Name: '{{name}}' }\n  - click: Preview\n  - { click: Save, timeout_ms: 1500 }\n  - expect: { text: Saved }`,
    url,
  );
  const names = namesOf('Ada', 'Stored 500', 'Early');
  const first = await run(flow, names);
  expect(statusesIn(first)).toEqual(['done', 'unknown', 'failed']);
  await run(flow, names, { out: first.out, resume: true });
  expect(store.names).toEqual(['Ada', 'Stored 500']);
});

test('fail ends a row in the words of its flow, before a commit or in place of its confirmation', async () => {
  const url = store.app(
    `save.onclick = () => field.value === 'Twin' ? say('A twin exists') : post().then(() => say('Saved'))`,
  );
  const steps = `
  - if: { equals: ['{{name}}', Nobody] }
    then: [{ fail: '{{name}} is no customer' }]
  - fill: { Name: '{{name}}' }
  - { click: Save, commit: true }
  - if: { text: twin exists }
    then: [{ fail: Merge it by hand }]
    else: [{ expect: { text: Saved } }]`;
  expect((await run(flowOf(steps, url), namesOf('Nobody', 'Twin', 'Ada'))).rows).toMatchObject([
    { status: 'failed', error: 'Nobody is no customer' },
    { status: 'failed', error: 'Merge it by hand' },
    { status: 'done' },
  ]);
  expect(store.names).toEqual(['Ada']);
});

test("a step stays in its own row of the site's list", async () => {
  const link = (name: string) => `<a href="${bench.site.file(`${name}.txt`, name)}">Download</a>`;
  const url = bench.site.page(`<table><tr><th>Code<th>Title<th>File<tr><td>A<td>Lease<td>
    <tr><td>B<td>Lease<td>${link('b')}<tr><td>Lease<td>Other<td>${link('c')}</table>`);
  const { rows } = await run(`version: 1\nurl: ${url}\nrows: { table: Code }\nkey: Code\nsteps:
  - { download: { from: { name: Download, within: '{{title}}' } }, optional: true }`);
  expect(rows.map(({ status, files }) => `${status} ${files}`)).toEqual(['done ', 'done b.txt', 'done c.txt']);
});

test('the first page of a list is not taken for all of it', async () => {
  const url = bench.site.page(`<table><tr><th>Code<th>Title<tr><td>A<td>Lease<tr><td>B<td>Deed</table>
    <nav><b aria-current="page">1</b> <a href="?page=2">2</a> <a href="?page=2" rel="next">Next</a></nav>`);
  const saving = (more: string) => `version: 1\nurl: ${url}\nsteps: [table: { from: Code, as: all.csv${more} }]`;
  const [refused] = (await run(saving(''))).rows;
  expect(refused).toMatchObject({ status: 'failed', files: '', error: expect.stringContaining('"pages: all"') });
  expect((await run(saving(', pages: 1'))).rows).toMatchObject([{ status: 'done', files: 'all.csv' }]);
  const listed = (more: string) =>
    `version: 1\nurl: ${url}\nrows: { table: Code${more} }\nsteps: [expect: { text: Deed }]`;
  await expect(run(listed(''))).rejects.toThrow('seems to have other pages');
  expect((await run(listed(', pages: 1'))).rows).toMatchObject([{ status: 'done' }, { status: 'done' }]);
});
