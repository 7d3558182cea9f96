import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import http from 'node:http';
import { once } from 'node:events';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { CLERK, startBackOffice } from '../django/backoffice.js';
import { newUser, type User } from '../support/cli.js';
import { eventually, startSite } from '../support/site.js';
import { serveApp } from '../widgets/apps.js';
import { csvOf, useRecorder } from './showing.js';
import { fillIn, serveModel } from './stand-in.js';

const site = await startSite({ probe: true });
afterAll(() => site.close());

/** The one that the person enters, and 20 more. */
const ROWS = 21;
const count = (length: number, from = 0) => Array.from({ length }, (_, index) => from + index);
const pick = <T>(items: T[], index: number) => items[index % items.length];
const dayOf = (index: number) => `2027-0${pick([4, 5, 3], index)}-${String(1 + ((13 + index) % 28)).padStart(2, '0')}`;

function setPassword(user: User, password: string) {
  const secrets = readFileSync(path.join(user.work, 'job.secrets.env'), 'utf8');
  user.file('job.secrets.env', secrets.replace("''", `'${password}'`));
}

/** Serves another site's pages as this one's, so that a person's eyes reach them and a label can be changed. */
function relay(origin: string, edit: (html: string) => string) {
  for (const folder of ['/admin/*', '/static/*']) {
    site.route(folder, async ({ method, headers, body }, response) => {
      const request = http.request(origin + response.req.url, { method, headers, agent: false });
      const [reply] = await once(request.end(body), 'response');
      const content = await buffer(reply);
      delete reply.headers['content-length'];
      response.statusCode = reply.statusCode;
      response.setHeaders(new Map(Object.entries(reply.headers)));
      return reply.headers['content-type']?.includes('html') ? edit(content.toString()) : void response.end(content);
    });
  }
}

describe.runIf(process.platform === 'linux')('sidehand record', { timeout: 400_000 }, () => {
  const record = useRecorder(site);

  test('Django admin: one order by hand, 20 by the flow, and more after one repair', async () => {
    const office = await startBackOffice();
    onTestFinished(() => office.stop());
    const customers = ['Acme Ltd', 'Acme Ltd North', 'Borg AS'];
    office.insert(
      'customer',
      customers.map((name, index) => ({ name, email: `${index}@example.com` })),
    );
    let label = 'Reference';
    relay(office.origin, (html) => html.replace('>Reference:<', `>${label}:<`));
    const user = newUser();
    const orderOf = (index: number) => ({
      reference: `PO-${700 + index}`,
      shipping: pick(['Road', 'Sea', 'Air'], index),
      due: dayOf(index),
      customer: pick(customers, index + 2),
      scan: path.relative(user.work, user.file(`scans/${index}.txt`, `scan ${index}`)),
    });
    const entered = () =>
      office.sql(
        'select reference, shipping, due, name customer, scan from office_order join office_customer c on c.id = customer_id order by 1',
      );
    const orders = count(ROWS).map(orderOf);
    user.file('rows.csv', csvOf(orders));

    const { person, choose, finish } = await record(user, site.url('/admin/'), ['--rows', 'rows.csv']);
    await person.at(site.url('/admin/login/?next=/admin/')).click('#id_username');
    await person.type(`${CLERK.username}\t${CLERK.password}\n`);
    await person.at(site.url('/admin/')).click('.model-order .addlink');
    await person.at(site.url('/admin/office/order/add/')).click('#id_reference');
    await person.type('PO-7x');
    await person.press('Backspace', '0', '0');
    await person.click('#id_shipping');
    await person.press('ArrowDown', 'ArrowDown', 'Enter');
    await person.click('#id_due');
    await person.type(orders[0].due);
    await person.click('.select2-selection');
    await person.click('.select2-search__field');
    await person.type('bor');
    await person.sees(`document.querySelectorAll('.select2-results__option').length === 1`);
    await person.click('.select2-results__option', 'Borg AS');
    await person.click('#id_scan');
    await choose(path.join(user.work, orders[0].scan));
    await person.sees('id_scan.files.length');
    await person.click('[name=_save]');
    await person.at(site.url('/admin/office/order/')).sees(`document.querySelector('.success')`);
    const { output, yaml, flow, nextCommand } = await finish('close');

    expect(output + yaml).not.toContain(CLERK.password);
    expect(output.match(/^ {2}- [A-Z].*/gm)).toEqual([expect.stringContaining('The check leaves out')]);
    expect(flow.steps.slice(1)).toEqual([
      {
        fill: {
          Reference: '{{reference}}',
          Shipping: '{{shipping}}',
          Due: '{{due | yyyy-mm-dd}}',
          Customer: '{{customer}}',
        },
      },
      { upload: { to: 'Scan', files: ['{{scan}}'] } },
      { click: 'Save', commit: true },
      { expect: { text_is: 'The order “*” was added successfully.' } },
    ]);
    setPassword(user, CLERK.password);
    expect(await user.run(nextCommand)).toMatchObject({ code: 0 });
    expect(entered()).toEqual(orders);

    label = 'Order number';
    const more = count(3, ROWS).map(orderOf);
    user.file('rows.csv', csvOf([...orders, ...more]));
    const model = serveModel(site, [fillIn({ [label]: '' })]);
    expect(await user.run([...nextCommand, '--repair', ...model.flags])).toMatchObject({ code: 0 });
    expect([entered(), model.requests.length]).toEqual([[...orders, ...more], 1]);
    expect(model.requests[0].text).not.toContain(CLERK.password);
    expect(readFileSync(path.join(user.work, 'job-run/job.repaired.yaml'), 'utf8')).toBe(
      yaml.replace('Reference:', '"Order number":'),
    );
  });

  test('a React form made with Mantine: one claim by hand, and 20 by the flow', async () => {
    const teams = ['Sales', 'Sales support', 'Legal'];
    const claims = count(ROWS).map((index) => ({
      name: `Ann Lee ${index}`,
      day: dayOf(index),
      team: pick(teams, index + 1),
      city: pick(['Oslo', 'Lyon', 'Osaka'], index),
      kinds: pick([['Train', 'Hotel'], ['Meals']], index),
      pay: pick(['Cash', 'Bank'], index),
      urgent: index % 3 === 0,
    }));
    const saved: object[] = [];
    site.route('/claims', ({ body }, response) => void response.end(`C-${saved.push(JSON.parse(String(body)))}`));
    const user = newUser();
    user.file('rows.csv', csvOf(claims.map((claim) => ({ ...claim, urgent: claim.urgent ? 'yes' : 'no' }))));

    const url = await serveApp(site, path.resolve('test/teach/claim.jsx'));
    const { person, paste, finish } = await record(user, url, ['--rows', 'rows.csv']);
    await person.click('#name');
    await paste(claims[0].name);
    await person.click('#day');
    await person.click('[aria-label="14 April 2027"]');
    await person.click('#team');
    await person.click('[role=option]', 'Sales support');
    await person.click('#city');
    await person.type('osl');
    await person.press('ArrowDown', 'Enter');
    await person.click(':has(> * > #kinds)');
    for (const kind of ['Train', 'Hotel']) await person.click('[role=option]', kind);
    await person.click('#name');
    await person.click('label', 'Cash');
    await person.click('label', 'Urgent');
    await person.click('[type=submit]');
    await person.point('*:not(:has(*))', 'Thanks, Ann Lee 0. Claim C-1 has been submitted.');
    await person.sees(`document.getAnimations().length === 0`);
    const { output, flow, nextCommand } = await finish();

    expect(output).not.toContain('Unsure of');
    expect(flow.steps).toEqual([
      { fill: expect.anything() },
      { click: 'Submit claim', commit: true },
      { expect: { text_is: 'Thanks, *. Claim * has been submitted.' } },
    ]);
    expect(await user.run(nextCommand)).toMatchObject({ code: 0 });
    expect(saved).toEqual(claims.map((claim) => ({ ...claim, team: `t${teams.indexOf(claim.team)}` })));
  });

  test('a wizard with a late banner, a step back, a frame, a dialog, a new tab and a download, and no rows yet', async () => {
    const note = site.page(
      `<label>Note <textarea oninput="parent.postMessage(value, '*')"></textarea></label>`,
      '/memo',
    );
    const frame = note.replace('127.0.0.1', 'localhost');
    const booked: object[] = [];
    site.route('/bookings', ({ body }, response) => void response.end(String(booked.push(JSON.parse(String(body))))));
    site.file('ticket.txt', 'ticket');
    const ticket = site.page('<h1>Your ticket</h1><a href="/files/ticket.txt">Get the file</a>', '/ticket');
    const url = site.page(`<h1>Book a room</h1><form id="booking">
      <section><label>Guest <input name="guest"></label> <label>Nights <input name="nights" type="number"></label>
        <button type="button" onclick="go(1)">Next</button></section>
      <section hidden><iframe src="${frame}" style="border: 0"></iframe><label><input type="checkbox" name="late">Late arrival</label>
        <button type="button" onclick="go(0)">Back</button> <button type="button" onclick="go(2)">Next</button></section>
      <section hidden><p>Check it.</p><button type="button" onclick="book(this)">Book</button></section>
      <section hidden><p role="status" id="result"></p><a href="/ticket" target="_blank">Show the ticket</a></section></form>
      <div id="veil" hidden style="position: fixed; inset: 0; background: #eee">This site uses cookies.
        <button onclick="document.cookie = 'asked=1'; veil.remove()">Accept</button></div>
      <script>
        let note = '';
        onmessage = ({ data }) => (note = data);
        onload = () => document.cookie.includes('asked') || setTimeout(() => (veil.hidden = false), 400);
        const go = (to) => document.querySelectorAll('section').forEach((one, index) => (one.hidden = index !== to));
        async function book(button) {
          button.disabled = true;
          if (!confirm('Book it?')) return;
          const body = JSON.stringify({ ...Object.fromEntries(new FormData(booking)), note });
          result.textContent = 'Booking B-' + (await (await fetch('/bookings', { method: 'POST', body })).text()) + ' is confirmed.';
          go(3);
        }
      </script>`);
    const user = newUser();
    const { person, paste, finish } = await record(user, url);
    await person.click('#veil button');
    await person.click('[name=guest]');
    await person.type('Ann Lea\t2');
    await person.click('button', 'Next');
    await person.click('button', 'Back');
    await person.click('[name=guest]');
    await person.press('Control+a');
    await paste('Ann Lee');
    await person.click('button', 'Next');
    await person.clickInFrame(frame, 'textarea');
    await person.type('Sea view');
    await person.click('[name=late]');
    await person.click('button', 'Next');
    await person.click('button', 'Book');
    await eventually(async () => booked.length > 0 || void (await person.press('Enter')));
    await person.click('a');
    await person.at(ticket).click('a');
    await eventually(() => existsSync(path.join(user.home, 'Downloads/ticket.txt')));
    const { flow, nextCommand } = await finish();

    expect(flow.setup).toEqual([{ navigate: url }, { click: 'Accept', optional: true, timeout_ms: 3000 }]);
    expect(flow.steps).toEqual([
      { click: 'Accept', optional: true },
      { fill: { Guest: '{{Guest}}', Nights: '{{Nights}}' } },
      { click: 'Next' },
      { fill: { Note: '{{Note}}', 'Late arrival': '{{Late arrival}}' }, empty: 'keep' },
      { click: 'Next' },
      { click: 'Book', commit: true, dialog: 'accept' },
      { expect: { text_is: 'Booking * is confirmed.' } },
      { click: 'Show the ticket' },
      { tab: 'opened' },
      { download: { from: 'Get the file' } },
    ]);
    appendFileSync(path.join(user.work, 'job.csv'), 'Bo,5,Quiet,no\r\nCy,1,,yes\r\n');
    expect(await user.run(nextCommand)).toMatchObject({ code: 0 });
    expect(booked).toEqual([
      { guest: 'Ann Lee', nights: '2', note: 'Sea view', late: 'on' },
      { guest: 'Bo', nights: '5', note: 'Quiet' },
      { guest: 'Cy', nights: '1', note: '', late: 'on' },
    ]);
  });

  test("an HTTP sign-in is answered in the browser's own prompt", async () => {
    const accepted = `Basic ${btoa('bo:open-sesame')}`;
    const names: unknown[] = [];
    const url = site.route('/guarded', ({ headers, method, fields }, response) => {
      if (headers.authorization !== accepted)
        return void response.writeHead(401, { 'www-authenticate': 'Basic realm="desk"' }).end();
      if (method === 'POST') return (names.push(fields.name), '<p role="status">Saved</p>');
      return '<form method="post"><label>Name <input name="name"></label></form>';
    });
    const user = newUser();
    user.file('rows.csv', 'name\nAnn\nCy');
    const { person, finish } = await record(user, url, ['--rows', 'rows.csv']);
    // Nothing says when the prompt takes keys, and it comes again if it missed some.
    const isIn = () => site.requests.some(({ headers }) => headers.authorization === accepted);
    for (let tries = 0; tries < 4 && !isIn(); tries++) {
      await person.type('bo\topen-sesame\n');
      await vi.waitUntil(isIn, 5_000).catch(() => undefined);
    }
    await person.click('input');
    await person.type('Ann\n');
    await person.sees(`document.querySelector('[role=status]')`);
    const { yaml, nextCommand } = await finish();

    expect(yaml).toContain('dialog: { username: { secret: HTTP_SIGN_IN_NAME }, password: { secret: HTTP_PASSWORD } }');
    setPassword(user, 'open-sesame');
    expect(await user.run(nextCommand)).toMatchObject({ code: 0 });
    expect(names).toEqual(['Ann', 'Cy']);
  });
});
