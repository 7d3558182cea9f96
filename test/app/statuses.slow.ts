// The app says of each row only what is known of it.
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find.js';
import { User } from '../support/cli.js';
import { CLERK, startClaims } from './claims-site.js';
import { look, PICTURES } from './look.js';

const ROWS = `reference;employee;date;amount;note;approve
R-1;Ada;2027-04-03;12,50;"Train; return";
R-2;Maximiliane von Hohenberg;2027-04-06;40;Taxi;
R-3;Bo;2027-04-07;5;Tea;
R-4;Cy;2027-04-08;6;Bus;
`;

test('rows that are partly checked, on the site already, or marked as done', { timeout: 180_000 }, async () => {
  const { site, flow, add, stored } = await startClaims();
  add({ reference: 'R-3', employee: 'Bo', day: '2027-04-07', amount: '5', note: 'Tea' });
  add({ reference: 'R-4', employee: 'Cy', day: '2027-04-08', amount: '6', note: 'By a colleague' });
  const user = new User();
  const browser = await chromium.launch({ executablePath: findBrowser() });
  onTestFinished(async () => void (await Promise.all([browser.close(), user.dispose(), site.close()])));
  await user.serve([]);
  const partial = `${flow}  compare: { Employee: '{{employee}}', Date: '{{date}}', Amount: '{{amount}}' }\n`;
  await user.run(['job', 'add', 'Claims', user.file('claims.yaml', partial)]);
  const page = await browser.newPage({ locale: 'en-GB', viewport: { width: 1280, height: 820 } });
  page.setDefaultTimeout(30_000);
  await page.goto(/http\S+/.exec((await user.run(['app'])).out)![0]);
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const row = (text: string) => page.getByRole('row').filter({ hasText: text });
  const item = (text: string) => page.getByRole('region').filter({ hasText: text });
  // The tab's own title, which is not always the document's.
  const cdp = await page.context().newCDPSession(page);
  const tabTitle = async () => (await cdp.send('Target.getTargetInfo')).targetInfo.title;
  const titleComesToBe = (title: string) => expect.poll(tabTitle, { timeout: 10_000 }).toBe(title);

  await page.getByRole('link', { name: 'Claims', exact: true }).click();
  await page.getByLabel('User name').fill(CLERK.user);
  await page.getByLabel('Password', { exact: true }).fill(CLERK.password);
  await press('Save sign-in');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press('Choose a file')]);
  await chooser.setFiles(user.file('april.csv', ROWS));
  await Promise.all([page.waitForResponse(/job\.edit/), page.getByLabel('Look each row up first').click()]);
  await press('Enter all 4 rows');
  await page.getByText('1 row entered and partly checked').waitFor();
  await page.getByText('The check did not compare “Note”').waitFor();
  await row('R-4').getByText('Note is “By a colleague” on the site').waitFor();
  expect(await row('R-1').innerText()).toMatch(/Done, partly checked\s+Not compared: Note/);
  expect(await row('R-3').innerText()).toMatch(/On the site already\s+R-3/);
  expect(stored('R-').map(({ reference }) => reference)).toEqual(['R-3', 'R-4', 'R-1', 'R-2']);
  await titleComesToBe('● Needs you – Sidehand');

  await page.getByRole('link', { name: 'Open the inbox' }).click();
  for (const reference of ['R-2', 'R-4']) await item(reference).getByRole('button', { name: 'Mark as done' }).click();
  await page.getByText('Nothing needs you').waitFor();
  await titleComesToBe('Sidehand');
  await page.goBack();
  await row('R-4').getByText('Marked as done').waitFor();
  await titleComesToBe('Sidehand');

  await look(page, 'statuses');
  if (PICTURES) {
    const chinese = await browser.newPage({ locale: 'zh-CN' });
    await chinese.goto(page.url());
    await chinese.getByText('未比对：Note').waitFor();
    await look(chinese, 'statuses');
  }
  const results = async () => {
    await press('Download results');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: 'Results (CSV)' }).click(),
    ]);
    return readFileSync(await download.path(), 'utf8').split('\n');
  };
  await expect
    .poll(results, { timeout: 10_000 })
    .toEqual([
      '\ufeffreference;employee;date;amount;note;approve;status;error;check;not_compared;person;skipped',
      expect.stringContaining('R-1;Ada;2027-04-03;"12,50";"Train; return";;done;;matches;Note;;'),
      expect.stringContaining(';done;;;;marked it as done;'),
      expect.stringContaining(';done;;matches;;;'),
      expect.stringContaining(';done;;;;marked it as done;'),
      '',
    ]);
});
