import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { bindingsOf } from '../../src/browser/tab/bindings.js';
import { Demonstration } from '../../src/teach/demonstration/demonstration.js';
import { draftFlow } from '../../src/teach/draft/draft.js';
import { rowsOfInputs } from '../../src/teach/draft/rows.js';
import { ok, useBrowser } from '../support/browser.js';
import { PASSWORD, serveDesk } from './desk.js';
import { personIn } from './person.js';
import { sessionsOf } from '../../src/session/sessions.js';

const bench = useBrowser({ prepare: false });
const { site } = bench;

/** A browser of its own for each job, as a demonstration hears all of a browser. */
async function show(url: string) {
  await bench.call('end_session');
  const prepared = ok(await bench.call('browser_prepare', { url }));
  const { browser } = bindingsOf(sessionsOf(bench.runtime.host).open('default')).binding(prepared);
  const listed: string[] = [];
  const demonstration = new Demonstration(browser, (line) => listed.push(line));
  await demonstration.begin(() => bench.call('browser_navigate', { url }));
  const tabs = [prepared.tab_id];
  const person = personIn(bench, () => tabs.at(-1)).at(prepared.page.url);
  async function finish(row: Record<string, string> = {}) {
    const { steps, doubts } = await demonstration.finish();
    const draft = draftFlow(steps, {
      name: 'job',
      doubts,
      rows: rowsOfInputs(row, path.join(bench.folder, 'job.yaml')),
    });
    return { ...draft, flow: parse(draft.yaml) };
  }
  return { person, tabs, listed, finish, demonstration };
}

test('a sign-in, a detour, a rejected try and corrections leave a setup and one fill', async () => {
  const { form } = serveDesk(site, { signIn: true });
  const { person, listed, finish } = await show(form);
  await person.click('[name=user]');
  await person.type('bo');
  await person.press('Tab');
  await person.type(PASSWORD);
  await person.press('Enter');
  await person.at(form).click('a', 'Help');
  await person.at(form.replace('new', 'help')).click('a');
  await person.at(form).click('#code');
  await person.type('7');
  await person.click('button', 'Save');
  await person.click('h1');
  await person.click('#code');
  await person.type('K9');
  await person.press('Tab');
  await person.type('Anx');
  await person.press('Backspace', 'n', 'Enter');
  await person.sees(`document.title !== 'Desk'`);

  const { flow, yaml, doubts } = await finish({ id: 'K9', name: 'Ann', country: 'France' });
  expect(flow).toMatchObject({
    url: form,
    signed_out: { role: 'textbox', name: 'Password' },
    setup: [
      { navigate: form },
      { fill: { User: 'bo', Password: { secret: 'PASSWORD' } } },
      { click: 'Sign in' },
      { expect: { name: 'Password', absent: true } },
    ],
  });
  expect(flow.steps).toEqual([
    { fill: { Code: '{{id}}', Name: '{{name}}', Country: '{{country}}' } },
    { click: 'Save', commit: true },
    { expect: { text_is: 'Customer *, was added to the list.' } },
  ]);
  expect(doubts).toEqual([]);
  expect(listed.slice(0, 3)).toEqual([
    'fill "User" with "bo"',
    'fill "Password" with the secret PASSWORD',
    'click "Sign in"',
  ]);
  expect(yaml + listed).not.toContain(PASSWORD);
});

test('a banner, a row of a table, a frame, pickers, an upload, a dialog, a new tab and a download', async () => {
  site.file('receipt.pdf', 'receipt');
  const receipt = site.page('<a href="/files/receipt.pdf">Receipt</a>', '/receipt');
  const inner = site
    .page('<label>Note <input id="note" autocomplete="new-password"></label>', '/note')
    .replace('127.0.0.1', 'localhost');
  const days = Array.from(
    { length: 30 },
    (_, day) => `<span onclick="due.value = '${day + 1}.4.2027'; month.hidden = true">${day + 1}</span> `,
  );
  const url = site.page(`
    <table>${['INV-1', 'INV-2'].map((id) => `<tr><td>Acme<td>${id}<td><button onclick="order.hidden = false">Open</button>`).join('')}</table>
    <div id="order" hidden>
      <div><label for="due">Due</label> <input id="due"> <a href="#" onclick="month.hidden = false; return false">Calendar</a></div>
      <div id="month" hidden style="position: absolute; background: white">${days.join('')}</div>
      <fieldset><legend>Post</legend><label><input type="radio" name="post" checked>Slow</label><label><input type="radio" name="post">Fast</label></fieldset>
      <p><label><input type="checkbox" id="gift">Gift</label> <label><input type="checkbox">Insured</label>
      <p><button onclick="Object.assign(document.createElement('input'), { type: 'file' }).click()">Attach</button>
      <p><iframe src="${inner}" style="height: 40px; border: 0"></iframe>
      <p><button onclick="if (confirm('Sure?')) fetch('/orders', { method: 'POST' }).then(() => { fetch('/collect', { method: 'POST' }); done.hidden = false })">Send</button>
    </div>
    <p id="done" hidden><span role="status">Order 5512 received at 10:41</span> <a href="/receipt" target="_blank">Print</a>
    <div style="position: fixed; bottom: 0">We use cookies. <button onclick="fetch('/agreed', { method: 'POST' }); this.parentElement.remove()">Fine</button></div>`);
  const { person, tabs, finish } = await show(url);
  await person.click('button', 'Fine');
  await person.click('tr + tr button');
  await person.click('a', 'Calendar');
  await person.click('#month span', '9');
  await person.click('label', 'Fast');
  await person.click('#gift');
  ok(await bench.call('browser_type', { find: 'Note', text: 'For Ann Lee', mode: 'keystrokes' }));
  ok(await bench.call('browser_set_input_files', { find: 'Attach', files: [bench.file('scans/a.txt', 'a')] }));
  await person.click('button', 'Send');
  ok(await bench.call('browser_dialog', { action: 'accept' }));
  await person.click('a', 'Print');
  tabs.push((await bench.tabs()).at(-1).tab_id);
  await person.at(receipt).click('a');

  const { flow } = await finish({
    invoice: 'INV-2',
    date: '2027-04-09',
    post: 'fast',
    gift: 'yes',
    insured: 'no',
    name: 'Ann Lee',
    scan: 'scans/a.txt',
  });
  expect(flow.steps).toEqual([
    { click: 'Fine', optional: true },
    { click: { name: 'Open', within: '{{invoice}}' } },
    {
      empty: 'keep',
      fill: {
        Due: '{{date | d.m.yyyy}}',
        Post: '{{post}}',
        Gift: '{{gift}}',
        Insured: '{{insured}}',
        Note: 'For {{name}}',
      },
    },
    { upload: { to: 'Attach', files: ['{{scan}}'] } },
    { click: 'Send', commit: true, dialog: 'accept' },
    { expect: { text_is: 'Order * received at * Print' } },
    { click: 'Print' },
    { tab: 'opened' },
    { download: { from: 'Receipt' } },
  ]);
});

test('a message that comes just before the next press is the answer to the step before it', async () => {
  const url = site.page(`
    <label>Name <input></label> <button onclick="fetch('/orders', { method: 'POST' })">Send</button>
    <p><button id="close" onpointerover="done.hidden = false" onclick="done.hidden = true">Close</button>
    <p id="done" role="status" hidden>Order received`);
  const { person, finish } = await show(url);
  await person.click('input');
  await person.type('Ann');
  await person.click('button', 'Send');
  await person.click('#close');

  const { flow } = await finish({ name: 'Ann' });
  expect(flow.steps).toEqual([
    { fill: { Name: '{{name}}' } },
    { click: 'Send', commit: true },
    { expect: { text_is: 'Order received' } },
    { click: 'Close' },
  ]);
});

test('a widget before its hidden select is one field, and a message is read once its page has its styles', async () => {
  let release = () => {};
  const styled = new Promise<void>((resolve) => (release = resolve));
  site.route('/late.css', async (_, response) => {
    await styled;
    response.writeHead(200, { 'content-type': 'text/css' }).end('button { display: block }');
  });
  site.route('/kept', () => {
    setTimeout(release, 400);
    return '<p class=success><button>x</button> It was kept.</p><link rel=stylesheet href=/late.css>';
  });
  const url = site.page(`<form method=post action=/kept><label for=kind>Kind</label>
    <div><a href="javascript:void(0)" tabindex=-1 id=face onclick="list.hidden = false">None</a><input role=button aria-haspopup=true aria-labelledby=face style="width: 0"></div>
    <select id=kind name=kind hidden><option value=none> <option>Retail</select><p><button>Keep</button></form>
    <ul id=list role=listbox hidden style="position: absolute"><li role=option onclick="face.textContent = kind.value = 'Retail'; list.hidden = true">Retail</ul>`);
  const { person, finish } = await show(url);
  await person.click('#face');
  await person.click('[role=option]');
  await person.click('button');
  await person.at(site.url('/kept')).sees(`document.readyState === 'complete'`);

  expect((await finish({ kind: 'Retail' })).flow.steps).toEqual([
    { fill: { Kind: '{{kind}}' } },
    { click: 'Keep', commit: true },
    { expect: { text_is: 'It was kept.' } },
  ]);
});

test('the page that a save led to is known, though its tab is closed at once', async () => {
  site.route('/orders', () => '<p role=status>Saved.</p><table><thead><tr><th>Code<tbody><tr><td>K-45</table>');
  const url = site.page('<form method=post action=/orders><button>Save</button></form>');
  const { person, tabs, demonstration } = await show(url);
  await person.click('button');
  await person.at(site.url('/orders')).sees(`document.readyState === 'complete'`);
  ok(await bench.call('browser_tabs', { action: 'close', tab_id: tabs[0] }));

  const save = (await demonstration.finish()).steps.at(-1);
  expect(save?.shown).toContainEqual({ text: 'Saved.', notice: true });
  expect(save?.view?.tables).toEqual([{ columns: ['Code'], rows: [['K-45']] }]);
});

test('the list that a search led to is whole, though a nameless link clears that search', async () => {
  const list = site.page(
    `<form><input name=search value=K-45 aria-label=Search> <a href="?page_size=20"><b style="padding: 6px; border: solid"></b></a></form>
    <table><thead><tr><th>Code<th>Town<tbody><tr><td>K-45<td>Oslo</table>`,
    '/customers/',
  );
  await show(`${list}?search=K-45&page_size=20`);
  expect(ok(await bench.call('browser_read', { format: 'table', pages: 'all' })).complete).toBe(true);
});
