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
    await person.at(BAR).sees(`last.textContent.includes('9001')`);
    await eyes.openInNewTab(desktop, depot, `${ledger}new`);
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

  test('--add: a refusal, a missing record and a look-up join a flow that was written by hand', async () => {
    const { depot, parcels } = serveDepot(site);
    const user = newUser();
    const own = `# Weights, from the scales.
version: 1
url: ${depot}home
key: code
setup:
  - fill: {User: depot-clerk,   Password: {secret: PASSWORD}}
  - click: Sign in
steps:
  - fill: { Search: "{{code}}" }
  - press: Enter
  # The code is the link.
  - click: "{{code}}"
  - click: Edit
  - fill: { Town: '{{town}}', Weight: '{{kg}}' } # never in pounds
  - { click: Save, commit: true }
  - expect: { text: was saved }   # green box
`;
    user.file('job.yaml', own);
    user.file(
      'job.csv',
      'code,town,kg\nP-71,Oslo,3.5\nP-72,Lyon,44\nP-90,Riga,8\nP-73,Linz,9\nP-91,Pisa,2\nP-74,Bern,31\n',
    );
    async function add(code: string, show: (person: Person) => Promise<unknown>) {
      const { person, finish } = await record(user, `${depot}home`, ['--add']);
      await signIn(person.at(depot), 'depot');
      await person.click('[name=q]');
      await person.type(`${code}\n`);
      await person.sees(`document.querySelector('table')`);
      await show(person);
      await person.press('Control+shift+5');
      return finish('ended');
    }

    await add('P-72', async (person) => {
      await person.click('a', 'P-72');
      await person.click('a', 'Edit');
      await person.click('[name=weight]');
      await person.press('Control+a');
      await person.type('44\n');
      await person.sees(`document.querySelector('.error')`);
    });
    await add('P-90', async (person) => {
      await person.click('a', 'New parcel');
      await person.click('[name=code]');
      await person.type('P-90\tRiga\t8\n');
      await person.sees(`document.querySelector('[role=status]')`);
    });
    const { yaml } = await add('P-71', async (person) => {
      await person.click('a', 'P-71');
      await person.sees(`document.querySelector('dl')`);
    });

    const lines = yaml.split('\n').map((line) => line.trim());
    expect(own.split('\n').filter((line) => !lines.includes(line.trim()))).toEqual([]);
    user.file('s.env', `PASSWORD=${PASSWORDS.depot}\nPASSWORD_ORIGINS=${site.url()}`);
    await user.run(['run', 'job.yaml', '--rows', 'job.csv', '--out', 'out', '--secrets', 's.env']);
    const results = resultsIn(path.join(user.work, 'out'));
    expect(results.map(({ status, check }) => check || status)).toEqual([
      'matches',
      'failed',
      'matches',
      'matches',
      'matches',
      'failed',
    ]);
    expect(results[5].error).toContain('P-74 weighs over 30 kg.');
    expect(parcels.map((one) => Object.values(one).join())).toEqual([
      ...['P-71,Oslo,3.5', 'P-72,Lyon,4.5', 'P-73,Linz,9', 'P-74,Bern,6.5', 'P-75,Cork,7.5'],
      ...['P-90,Riga,8', 'P-91,Pisa,2'],
    ]);
  });
});
