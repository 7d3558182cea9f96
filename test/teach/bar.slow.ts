// The bar beside a recording, with a real X server's mouse and keyboard.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { resultsIn } from '../flow/support.js';
import { newUser, type User } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { PASSWORDS, serveDepot } from './depot.js';
import { BAR, openEyes } from './eyes.js';
import type { Person } from './person.js';
import { useRecorder } from './showing.js';

const site = await startSite();
const eyes = await openEyes();
afterAll(() => site.close());

async function signIn(person: Person, name: keyof typeof PASSWORDS) {
  await person.click('[name=user]');
  await person.type(`${name}-clerk\t${PASSWORDS[name]}\n`);
}

function fillSecrets(user: User) {
  const secrets = readFileSync(path.join(user.work, 'job.secrets.env'), 'utf8');
  const passwordFor = (name: string) => (name !== 'PASSWORD' ? PASSWORDS.ledger : PASSWORDS.depot);
  user.file(
    'job.secrets.env',
    secrets.replace(/^(\w+)=''/gm, (_, name) => `${name}=${passwordFor(name)}`),
  );
}

describe.runIf(process.platform === 'linux')('the bar', { timeout: 300_000 }, () => {
  const recorder = useRecorder(eyes.site);
  const record = (user: User, url: string, flags: string[] = [], env = {}) =>
    recorder(user, url, flags, { SIDEHAND_BROWSER: eyes.browserIn(user.root), ...env });

  test('takes a list for its rows, undoes a step, and shows the page nothing', async () => {
    const { depot } = serveDepot(site);
    const user = newUser();
    const { person, finish } = await record(user, `${depot}list`);
    await signIn(person, 'depot');
    await person.sees(`document.querySelector('table')`);
    const page = () => eyes.evaluate(depot, 'document.documentElement.outerHTML');
    const before = await page();

    await person.at(BAR).click('#table');
    await person.at(depot).point('td', 'Lyon');
    await person.at(BAR).sees(`last.textContent === 'Code · Town · Label'`);
    await person.at(depot).click('a', 'P-72');
    await person.at(BAR).sees(`last.textContent.includes('Take the table')`);
    await person.click('#undo');
    await person.click('#row');
    await person.press('ArrowDown', 'ArrowDown', 'Enter');
    await person.sees(`hint.textContent.startsWith('Now do the job')`);
    expect(await page()).toBe(before);
    expect(await eyes.evaluate(depot, 'heard')).toEqual([]);

    await person.at(depot).click('a', 'P-72');
    await person.sees(`document.querySelector('dl')`);
    await person.press('Control+shift+4');
    await person.click('a', 'P-72.txt');
    await person.at(BAR).sees(`last.textContent.includes('P-72.txt')`);
    await person.click('#finish');

    const { flow, nextCommand } = await finish('ended');
    expect(flow).toMatchObject({ url: `${depot}list`, rows: { table: 'Code', pages: 'all' }, key: 'Code' });
    expect(flow.steps).toHaveLength(1);
    fillSecrets(user);
    const { code, out, err } = await user.run(nextCommand);
    expect(code, out + err).toBe(0);
    const saved = readdirSync(path.join(user.work, 'job-run')).filter((name) => name.endsWith('.txt'));
    expect(saved).toEqual(['P-71.txt', 'P-72.txt', 'P-73.txt', 'P-74.txt', 'P-75.txt']);
  });

  test('in Chinese: what is kept or copied in one site is entered in another, and checked there', async () => {
    const { depot, ledger, entries } = serveDepot(site);
    const user = newUser();
    user.file('rows.csv', 'code\nP-71\nP-73\nP-75\n');
    const { person, desktop, finish } = await record(user, `${depot}home`, ['--rows', 'rows.csv'], {
      LC_ALL: 'zh_CN.UTF-8',
    });
    await signIn(person.at(depot), 'depot');
    await person.click('[name=q]');
    await person.type('P-71\n');
    await person.click('a', 'P-71');
    await person.at(BAR).click('button', '保留此值');
    await person.at(depot).click('h1');
    await person.press('Control+l');
    await person.type(`${ledger}new`);
    await person.press('alt+Return');
    await signIn(person.at(ledger), 'ledger');
    await person.click('[name=shipment]');
    await person.type('9001');
    await person.press('Control+1');
    await person.at(depot).point('#town');
    await desktop.run('xdotool', 'click', '--repeat', '3', '--delay', '60', '1');
    await person.press('Control+c', 'Control+2');
    await person.at(ledger).click('[name=place]');
    await person.press('Control+v', 'Enter');
    await person.at(BAR).sees(`hint.className === 'good'`);
    await person.press('Control+shift+5');

    const { flow, nextCommand } = await finish('ended');
    expect(Object.keys(flow.sites)).toEqual(['second']);
    fillSecrets(user);
    const { code, out, err } = await user.run(nextCommand);
    expect(code, out + err).toBe(0);
    expect(entries).toEqual([
      { shipment: '9001', place: 'Oslo' },
      { shipment: '9003', place: 'Graz' },
      { shipment: '9005', place: 'Cork' },
    ]);
    expect(
      resultsIn(path.join(user.work, 'job-run'))
        .map(({ check }) => check)
        .slice(1),
    ).toEqual(['matches', 'matches']);
  });
});
