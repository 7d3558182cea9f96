// What a person does in the app, through one real daemon. The tests are one story, and each goes on from the last.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find.js';
import { User } from '../support/cli.js';
import { startDesktop } from '../support/desktop.js';
import { eventually } from '../support/site.js';
import { personAt } from '../teach/person.js';
import { CLERK, startClaims } from './claims-site.js';
import { look, PICTURES } from './look.js';

const HOSTILE = '<img src=x onerror=alert(1)>';

describe.runIf(process.platform === 'linux')('the app', { timeout: 180_000 }, async () => {
  if (process.platform !== 'linux') return;
  const { site, flow, hold, stored } = await startClaims();
  const desktop = await startDesktop({ size: '1400x1100' });
  const user = new User();
  const daemon = await user.serve([], { DISPLAY: process.env.DISPLAY });
  const link = /http\S+/.exec((await user.run(['app'])).out)![0];
  const browser = await chromium.launch({ executablePath: findBrowser() });
  afterAll(async () => {
    await browser.close();
    await user.dispose();
    await Promise.all([desktop.stop(), site.close()]);
  });

  const complaints: string[] = [];
  async function open(locale: string) {
    const page = await browser.newPage({ locale, viewport: { width: 1280, height: 820 } });
    page.setDefaultTimeout(40_000);
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && complaints.push(message.text()));
    page.on('request', (request) => request.url().startsWith(link) || complaints.push(request.url()));
    return page;
  }
  const [page, chinese] = [await open('en-GB'), await open('zh-CN')];
  await page.goto(link);
  beforeEach(({ onTestFailed }) => {
    onTestFailed(async () => console.log(await page.locator('body').innerText(), daemon.log()));
    return () => expect(complaints.splice(0)).toEqual([]);
  });

  const press = (name: string | RegExp, within: Pick<Page, 'getByRole'> = page) =>
    within.getByRole('button', { name, exact: true }).click();
  const follow = (name: string | RegExp) => page.getByRole('link', { name, exact: true }).click();
  const sees = (text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor();
  const row = (text: string) => page.getByRole('row').filter({ hasText: text });
  const item = (text: string) => page.getByRole('region').filter({ hasText: text });
  const references = (prefix: string) => stored(prefix).map(({ reference }) => reference);

  async function choose(button: string, file: string) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(button)]);
    await chooser.setFiles(file);
  }

  /** The same screen in Chinese has these words. */
  async function lookAtBoth(name: string, ...words: string[]) {
    await look(page, name);
    await chinese.goto(page.url());
    for (const text of words) await chinese.getByText(text).filter({ visible: true }).first().waitFor();
    if (PICTURES) await look(chinese, name);
    await chinese.goto('about:blank');
  }

  async function openJob(name: string, tab?: string) {
    await follow('Jobs');
    await follow(name);
    if (tab) await follow(tab);
  }

  test('starts: the first screen offers the demo, whose rows go in', async () => {
    await page.getByRole('link', { name: 'Teach a job' }).waitFor();
    await lookAtBoth('welcome', '试用演示');
    await page.getByRole('button', { name: 'Try the demo' }).press('Enter');
    await page.getByRole('table').waitFor();
    await lookAtBoth('demo', '先试一行');
    await press('Try one row');
    await sees('1 row entered and partly checked');
    await sees('The check did not compare “Receipt”');
    const demo = await page.getByRole('link', { name: /^127/ }).getAttribute('href');
    const listed = await (await fetch(demo!)).text();
    expect([/Train to Z/, /three people/].map((claim) => listed.split(claim).length - 1)).toEqual([1, 0]);
  });

  test('teaches: one row by hand, a question, steps in plain words, and changes to them', async () => {
    const rows = 'reference,employee,manager,amount\nT-1,Ada,Grace,12.5\nT-2,Bo,Linus,20\nT-3,Cy,Edsger,30\n';
    await follow('Jobs');
    await follow('Teach a job');
    await page.getByLabel('Where do you enter the rows?').fill(site.url('/claims/new'));
    await page.getByLabel('What is the job called?').fill('Taught');
    await choose('Choose a file', user.file('taught.csv', rows));
    await lookAtBoth('teach-set-up', '打开浏览器');
    await press('Open the browser');
    await sees('Enter this row in the browser');

    const person = personAt(desktop, site).at(site.url('/sign-in'));
    await person.click('[name=user]');
    await person.type(`${CLERK.user}\t${CLERK.password}\n`);
    await person.at(site.url('/claims/new')).click('[name=reference]');
    await person.type('T-1\tAda');
    await person.click('[name=amount]');
    await person.type('12.5\tBy hand');
    await person.click('button');
    await person.sees(`document.querySelector('[role=status]')`);
    await sees('Click “Submit claim”');
    await lookAtBoth('teach-recording', '点击“Submit claim”');
    await press('Finish');

    await sees('Sidehand wants to be sure');
    await lookAtBoth('teach-question', '想确认一下');
    const [question, ended] = [
      page.getByRole('group').getByRole('radio').first(),
      page.getByRole('button', { name: 'See its steps' }),
    ];
    while ((await question.or(ended).waitFor(), await question.isVisible())) {
      const asked = await page.locator('legend:visible').innerText();
      await page
        .getByRole('radio', { name: /same every time|column “reference”|was saved|Submit claim|Leave it out/ })
        .first()
        .check();
      await press('Next');
      await page.getByText(asked).waitFor({ state: 'detached' });
    }
    await lookAtBoth('teach-ended', '查看步骤');
    await press('See its steps');

    await press('Change Employee');
    await page.getByLabel('Column', { exact: true }).selectOption('manager');
    await look(page, 'steps-change');
    await press('Save');
    await sees('Column “manager”');
    await press('Change Note');
    await page.getByLabel('Value', { exact: true }).fill('{{Edited}}');
    await press('Save');
    await sees('“{{Edited}}”');
    await page.getByRole('combobox', { name: /tells one record/ }).selectOption('reference');
    await press('Save this choice');
    await page.getByText('Saved', { exact: true }).waitFor();
    await lookAtBoth('steps', '“manager”列');
    await follow('Go on to run it');
    await press('Enter all 2 rows');
    await sees('2 rows entered');
    await row('T-1').getByText('Entered by you').waitFor();
    expect(stored('T-').map(({ reference, employee, amount, note }) => [reference, employee, +amount, note])).toEqual([
      ['T-1', 'Ada', 12.5, 'By hand'],
      ['T-2', 'Linus', 20, '{{Edited}}'],
      ['T-3', 'Edsger', 30, '{{Edited}}'],
    ]);
  });

  test('runs: a file as an office saves it is settled by its samples, and one row is tried', async () => {
    expect((await user.run(['job', 'add', 'Claims', user.file('claims.yaml', flow)])).err).not.toMatch(/error/i);
    await openJob('Claims');
    await page.getByLabel('User name').fill(CLERK.user);
    await page.getByLabel('Password', { exact: true }).fill(CLERK.password);
    await lookAtBoth('run-empty', '把表格拖到这里');
    await press('Save sign-in');
    const rows = `reference;Name of staff;date;amount;note;approve
R-1;Jörg Müller;03/04/2027;1.250;Train;
R-2;Ada;04/04/2027;18;${HOSTILE};
R-3;Bo;05/04/2027;9000;Laptop;
R-4;Maximiliane von Hohenberg;06/04/2027;40;Taxi;
R-5;Cy;07/04/2027;lots;Lunch;
R-6;Di;08/04/2027;60;Gift;yes
R-7;Ed;09/04/2027;70;Hotel;
R-8;Flo;10/04/2027;80;Parking;
`;
    await choose('Choose a file', user.file('april.csv', Buffer.from(rows, 'latin1')));
    const pick = (name: RegExp) => page.getByRole('radio', { name }).first().check();
    await pick(/Jörg Müller/);
    await look(page, 'run-encoding');
    await press('Use these');
    await page.getByLabel('Which column has “employee”?').selectOption('Name of staff');
    await press('Use these');
    await pick(/3 April 2027/);
    await pick(/^1250/);
    await lookAtBoth('run-choices', '日在前');
    await press('Use these');

    await row('R-5').getByText('Not a number').waitFor();
    expect(await row('R-1').innerText()).toMatch(/Jörg Müller\s+3 Apr 2027.*1250/s);
    expect(await row('R-2').innerText()).toContain(HOSTILE);
    await lookAtBoth('run-preview', '不是数字');
    await press('Try one row');
    await sees('1 row entered and checked');
    expect(stored('R-')).toEqual([
      { reference: 'R-1', employee: 'Jörg Müller', day: '2027-04-03', amount: '1250.00', note: 'Train' },
    ]);
    await look(page, 'run-tried');
  });

  test('follows: progress, the live tab and reasons; a row that waits holds up no other', async () => {
    const release = hold('R-8');
    await press('Enter the 6 good rows');
    await row('R-3').getByText('an amount above 5,000 needs approval').waitFor();
    await eventually(() => references('R-').includes('R-8'));
    release();
    await row('R-6').getByText('Needs you').waitFor();
    await page.getByRole('img', { name: 'Live picture of New claim' }).waitFor();
    await page.getByRole('progressbar').waitFor();
    expect(references('R-')).toEqual(['R-1', 'R-2', 'R-4', 'R-7', 'R-8']);
    await lookAtBoth('following', '网站拒绝了这一行：“Please correct');
    await follow('Jobs');
    await lookAtBoth('jobs', '正在运行');
  });

  test('corrects: a question, a rejected row, a bad cell and a mismatch, from one inbox', async () => {
    await follow(/^Inbox/);
    await item('Approve this claim')
      .getByRole('heading', { name: /Row 7.*R-6/ })
      .waitFor();
    await look(page, 'inbox-question');
    await press('Done', item('Approve this claim'));
    await sees('1 row sent to the site, but not found to be right');
    await row('Maximiliane von Hohenberg').getByRole('cell', { name: 'Maximiliane von Hohe', exact: true }).waitFor();
    await eventually(() =>
      item('R-4')
        .locator('img')
        .evaluate((picture: HTMLImageElement) => (picture.scrollIntoView(), picture.naturalWidth)),
    );
    await lookAtBoth('inbox', '与网站不一致');

    for (const [reference, amount] of [
      ['R-3', '900'],
      ['R-5', '50'],
    ]) {
      await item(reference).getByLabel('amount').fill(amount);
      await press('Save and try again', item(reference));
    }
    await press('Mark as done', item('R-4'));
    await sees('Nothing needs you');
    await eventually(() => stored('R-').length === 8);
    expect(Object.fromEntries(stored('R-').map(({ reference, amount }) => [reference, +amount]))).toEqual({
      ...{ 'R-1': 1250, 'R-2': 18, 'R-3': 900, 'R-4': 40, 'R-5': 50, 'R-6': 60, 'R-7': 70, 'R-8': 80 },
    });
    await press('Download results', page.getByRole('listitem').filter({ hasText: /^Claims/ }));
    await look(page, 'inbox-empty');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: 'Results (CSV)' }).click(),
    ]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(/R-[35].*done/);
  });

  test('schedules: every Monday at 8, then a folder, whose file is read as the last was; a webhook hears of trouble', async () => {
    await openJob('Claims', 'Schedule');
    await page.getByRole('radio', { name: /At set times/ }).check();
    await sees(/Mon.* 0?8:00/);
    await press('Save schedule');
    await sees('Saved');
    const { next_run } = (await user.json(['job', 'list'])).find(({ name }) => name === 'Claims');
    expect([new Date(next_run).getDay(), new Date(next_run).getHours()]).toEqual([1, 8]);
    await lookAtBoth('schedule', '接下来的运行');

    const folder = user.folder('home/arrivals');
    await page.getByLabel('In a chat or another system').fill(site.route('/hook', () => 'Thanks'));
    await press('Save notices');
    await page.getByRole('radio', { name: /When a file arrives/ }).check();
    await press('Browse…');
    await page.getByRole('button', { name: 'arrivals' }).waitFor();
    await look(page, 'schedule-folder');
    await press('arrivals');
    await sees(folder);
    await press('Use this folder');
    await press('Save schedule');
    await item('When should').getByText('Saved', { exact: true }).waitFor();
    const rows =
      'reference;Name of staff;date;amount;note;approve\nS-1;Zoë;02/05/2027;2.500;;\nS-2;Al;03/05/2027;7000;;\n';
    user.file(path.join(folder, 'may.csv'), Buffer.from(rows, 'latin1'));
    await follow('History');
    await sees('A file arrived');
    expect(stored('S-')).toMatchObject([{ employee: 'Zoë', day: '2027-05-02', amount: '2500.00' }]);
    const notice = await eventually(() => site.requests.find((request) => request.path === '/hook'));
    expect(JSON.parse(String(notice.body))).toMatchObject({ job: 'Claims', ok: false, counts: { failed: 1 } });
    await lookAtBoth('history', '收到新文件');
  });

  test('shares: the file has no secret or row, and an import runs only once its sites have been shown', async () => {
    await press('Share');
    await look(page, 'share');
    const [download] = await Promise.all([page.waitForEvent('download'), follow('Download the job file')]);
    const file = user.file(download.suggestedFilename(), readFileSync(await download.path()));
    expect(readFileSync(file, 'latin1')).not.toMatch(/correct-horse|clerk|R-1|arrivals/);
    await follow('Settings');
    await lookAtBoth('settings', '删除这个任务');
    await press('Delete this job');
    await press('Delete this job', page.getByRole('dialog'));
    await choose('Import a job', file);
    await item('Before this job can run').getByText(site.url().slice(0, -1)).waitFor();
    expect(await page.getByRole('link', { name: 'Run', exact: true }).count()).toBe(0);
    await lookAtBoth('review', '会打开的网站');
    await press('Allow this job');

    await follow('Steps');
    await press(/^Remove the step: Ask you/);
    await press('Remove', page.getByRole('dialog'));
    await page.getByRole('button', { name: /^Remove the step: Ask you/ }).waitFor({ state: 'detached' });
    await follow('Run');
    await page.getByLabel('User name').fill(CLERK.user);
    await page.getByLabel('Password', { exact: true }).fill(CLERK.password);
    await press('Save sign-in');
    const dropped = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], 'june.csv'));
      return transfer;
    }, 'reference,employee,date,amount,note,approve\nI-1,Ada,2027-06-01,5,,yes\n');
    await page.getByText('Drop a spreadsheet here').dispatchEvent('drop', { dataTransfer: dropped });
    await Promise.all([page.waitForResponse(/job\.edit/), page.getByLabel('Look each row up first').click()]);
    await eventually(() => page.getByLabel('Look each row up first').isChecked());
    await press('Enter 1 row');
    await sees('1 row entered and checked');
    expect(references('I-')).toEqual(['I-1']);
  });

  test('100,000 rows scroll to their end, with only those in sight on the page', async () => {
    const rows = Array.from({ length: 100_000 }, (_, index) => `L-${index + 1},Ada,2027-06-01,${index % 900},\n`);
    await choose(
      'Choose another file',
      user.file('large.csv', `reference,employee,date,amount,note\n${rows.join('')}`),
    );
    await page.getByRole('button', { name: 'Enter all 100,000 rows' }).waitFor();
    await row('L-2').first().waitFor();
    await page.getByRole('group', { name: 'Rows', exact: true }).press('End');
    await row('L-100000').waitFor();
    expect(await page.getByRole('row').count()).toBeLessThan(40);
    await look(page, 'large');
  });

  test('after a kill it says that it is disconnected, and nothing else', async () => {
    daemon.child.kill('SIGKILL');
    await page.getByRole('heading', { name: 'Disconnected' }).waitFor();
    expect(await page.getByRole('button').count()).toBe(0);
    await look(page, 'disconnected');
  });
});
