// Seven jobs, each shown once with a real X server's mouse and keyboard, and then run on other rows as it was written.
// What was captured stays in .cache/shown, so that a fault in drafting can be replayed with no browser.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readTable } from '../../src/documents/sheets/read.js';
import { resultsIn, scratch } from '../flow/support.js';
import { newUser } from '../support/cli.js';
import { BAR, openEyes } from '../teach/eyes.js';
import type { Person } from '../teach/person.js';
import { useRecorder } from '../teach/showing.js';
import { PASSWORD, startOscar, startRedmine, startRoundup, type Application } from './servers.js';

const SHOWN = path.resolve('.cache/shown');
mkdirSync(SHOWN, { recursive: true });
const eyes = await openEyes();
// Wide enough for the bar to float beside the browser.
const recorder = useRecorder(eyes.site, '2100x1100');

function useApplication(start: typeof startRedmine) {
  const [files, application] = [scratch(), {} as Application];
  beforeAll(async () => void Object.assign(application, await start(files)));
  afterAll(() => application.stop?.());
  return application;
}

async function show(name: string, url: string, files: Record<string, string> = {}) {
  const user = newUser();
  for (const [file, text] of Object.entries(files)) user.file(file, text);
  const env = { SIDEHAND_BROWSER: eyes.browserIn(user.root), SIDEHAND_KEEP_STEPS: path.join(SHOWN, `${name}.json`) };
  const recording = await recorder(user, url, files['rows.csv'] ? ['--rows', 'rows.csv'] : [], env);
  const { person, paste, desktop } = recording;
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') await desktop.run('scrot', '-o', path.join(SHOWN, `${name}.png`)).catch(String);
  });
  const origin = new URL(url).origin;
  person.at(origin);
  const out = path.join(user.work, 'job-run');
  return {
    ...recording,
    user,
    out,
    /** X has no keys for most of these texts. */
    async enter(selector: string, text: string) {
      await person.click(selector);
      await person.press('Control+a');
      await paste(text);
    },
    async press(button: 'table' | 'row' | 'value') {
      await person.at(BAR).click(`#${button}`);
      person.at(origin);
    },
    /** Presses Finish, puts the password where `record` says, and runs the command that it prints. */
    async run() {
      await person.at(BAR).click('#finish');
      const { flow, yaml, nextCommand } = await recording.finish('ended');
      writeFileSync(path.join(SHOWN, `${name}.yaml`), yaml);
      const secrets = readFileSync(path.join(user.work, 'job.secrets.env'), 'utf8');
      user.file('job.secrets.env', secrets.replaceAll("=''", `=${PASSWORD}`));
      const ran = await user.run(nextCommand);
      expect(ran.code, ran.out + ran.err).toBe(0);
      const checks = resultsIn(out).map(({ check }) => check);
      return { flow, checks: checks.slice(1), again: () => user.run([...new Set([...nextCommand, '--resume'])]) };
    },
  };
}

async function signIn(person: Person, field: string, name: string) {
  await person.click(field);
  await person.type(`${name}\t${PASSWORD}\n`);
  await person.sees(`document.readyState === 'complete' && !document.querySelector('${field}')`);
}

describe('Redmine, in Chinese', () => {
  const redmine = useApplication(startRedmine);
  const issues = () =>
    redmine.sql(`select subject, e.name, due_date, v.value from issues i join enumerations e on e.id = priority_id
      join custom_values v on v.customized_id = i.id and v.custom_field_id = 1 order by i.id`);

  test('enter', async () => {
    const rows = `标题,级别,截止,金额
空调不制冷,高,2040/3/24,"1,280.5"
更换灯管,低,2040/11/5,35.25
打印机卡纸,紧急,2040年12月25日,7`;
    const { person, enter, run } = await show('enter', `${redmine.origin}/projects/repairs/issues/new`, {
      'rows.csv': rows,
    });
    await signIn(person, '#username', 'admin');
    await enter('#issue_subject', '空调不制冷');
    await person.click('#issue_priority_id');
    await person.press('ArrowDown', 'Enter');
    await person.click('label[for=issue_due_date]');
    await person.type('03242040');
    await enter('#issue_custom_field_values_1', '1280.5');
    await person.click('[name=commit]');
    await person.at(BAR).sees(`['good', 'inviting'].includes(hint.className)`);
    await person.at(redmine.origin).sees(`document.querySelector('#flash_notice')`);
    expect((await run()).checks).toEqual(['matches', 'matches']);
    expect(await issues()).toEqual([
      ['空调不制冷', '高', '2040-03-24', '1280.5'],
      ['更换灯管', '低', '2040-11-05', '35.25'],
      ['打印机卡纸', '紧急', '2040-12-25', '7'],
    ]);
  });

  test('find and update', async () => {
    const rows = '标题,新费用,截止\n更换灯管,48.5,2041-01-20\n打印机卡纸,19,\n空调不制冷,,2041-02-03';
    const { person, enter, run } = await show('update', redmine.origin, { 'rows.csv': rows });
    await signIn(person, '#username', 'admin');
    await enter('#q', '更换灯管');
    await person.press('Enter');
    await person.click('#search-results dt a');
    await person.click('a.icon-edit');
    await person.click('label[for=issue_due_date]');
    await person.type('01202041');
    await enter('#issue_custom_field_values_1', '48.5');
    await person.click('#issue-form [name=commit]');
    await person.sees(`document.querySelector('#flash_notice')`);
    expect((await run()).checks).toEqual(['matches', 'matches']);
    expect(await issues()).toEqual([
      ['空调不制冷', '高', '2041-02-03', '1280.5'],
      ['更换灯管', '低', '2041-01-20', '48.5'],
      ['打印机卡纸', '紧急', '2040-12-25', '19'],
    ]);
  });

  test('save a paged list', async () => {
    const { person, press, run, out } = await show('list', `${redmine.origin}/projects/repairs`);
    await signIn(person, '#username', 'admin');
    await person.click('#main-menu a.issues');
    await person.sees(`document.querySelector('table.issues')`);
    await press('table');
    await person.click('td.subject a');
    await run();
    const { columns, rows } = await readTable(path.join(out, 'job.xlsx'), [], {});
    const saved = Array.from({ length: rows.length }, (_, at) => [rows.at(at)!.cells[columns.indexOf('主题')]]);
    expect(saved).toEqual(await redmine.sql('select subject from issues order by id desc'));
    expect(saved).toHaveLength(3);
  });
});

describe('Oscar, in German, and Roundup, in French', () => {
  const oscar = useApplication(startOscar);
  const roundup = useApplication(startRoundup);

  test('line items', async () => {
    const rows = 'Gruppe;Wert\nFarbe;Grün\nFarbe;Weiß\nGröße;klein\nGröße;mittel\nGröße;groß\nHolz;Eiche';
    const url = `${oscar.origin}/dashboard/catalogue/attribute-option-group/create/`;
    const { person, enter, run } = await show('lines', url, { 'rows.csv': rows });
    await signIn(person, '#id_username', 'clerk@example.org');
    await enter('#id_name', 'Farbe');
    await person.click('[href="#attribute_options"]');
    await enter('#id_options-0-option', 'Grün');
    await enter('#id_options-1-option', 'Weiß');
    await person.click('.fixed-actions-group [type=submit]');
    await person.click('td a', 'Farbe');
    await person.click('[href="#attribute_options"]');
    const { flow, checks } = await run();
    expect(flow).toMatchObject({ group_by: 'Gruppe', check: { lines: { Option: '{{Wert}}' } } });
    expect(checks.slice(1)).toEqual(Array(4).fill('matches'));
    const stored = await oscar.sql(`select name || ';' || option from catalogue_attributeoption o
      join catalogue_attributeoptiongroup g on g.id = group_id order by o.id`);
    expect(stored.flat()).toEqual(rows.split('\n').slice(1));
  });

  test('attach a file', async () => {
    const titles = ['Fuite au sous-sol', 'Écran cassé', 'Clé perdue', 'Porte bloquée'];
    const files = Object.fromEntries(titles.map((title, at) => [`pièces/devis-${at + 1}.txt`, `Devis : ${title}`]));
    const rows = ['Objet;Pièce', ...titles.map((title, at) => `${title};pièces/devis-${at + 1}.txt`)].join('\n');
    const { person, enter, choose, run, user } = await show('attach', roundup.origin, { ...files, 'rows.csv': rows });
    await signIn(person, '[name=__login_name]', 'admin');
    await person.click('a[href="issue?@template=item"]');
    await enter('[name=title]', titles[0]);
    await person.click('[name=priority]');
    await person.press('ArrowDown', 'ArrowDown', 'Enter');
    await person.click('[type=file]');
    await choose(path.join(user.work, 'pièces/devis-1.txt'));
    await person.click('[name=submit_button]');
    await person.sees(`document.querySelector('table.files')`);
    expect((await run()).checks).toEqual(Array(3).fill('matches'));
    const stored = await roundup.sql(`select _title, _name, _priority from _issue i
      join issue_files on nodeid = i.id join _file f on f.id = linkid order by i.id`);
    expect(stored).toEqual(titles.map((title, at) => [title, `devis-${at + 1}.txt`, 2]));
  });

  test("this week's downloads", async () => {
    await roundup.sql(`update _issue set _creation = '20200101080000.000' where id = 2`);
    const { person, enter, press, run, out } = await show('downloads', roundup.origin);
    await signIn(person, '[name=__login_name]', 'admin');
    await person.click('a[href="issue?@template=search"]');
    await enter('[name=creation]', '-7d;');
    await person.press('Enter');
    await person.sees(`document.querySelector('table.list')`);
    await press('row');
    await person.click('table.list a', 'Clé perdue');
    await person.at(BAR).sees(`hint.textContent.startsWith('Now do the job')`);
    await person.at(roundup.origin).click('table.list a', 'Clé perdue');
    await person.click('table.files a');
    await person.sees(`document.contentType === 'text/plain'`);
    const { again } = await run();
    const saved = () =>
      readdirSync(out)
        .filter((name) => name.endsWith('.txt'))
        .map((name) => readFileSync(path.join(out, name), 'utf8'));
    expect(saved()).toEqual(['Devis : Fuite au sous-sol', 'Devis : Clé perdue', 'Devis : Porte bloquée']);
    await roundup.sql(`update _issue set _creation = (select max(_creation) from _issue) where id = 2`);
    expect((await again()).code).toBe(0);
    expect(saved()).toHaveLength(4);
  });

  test('one site into another', async () => {
    const rows = 'Bestellung\n100002\n100005\n100008';
    const { person, desktop, enter, run } = await show('sites', `${oscar.origin}/dashboard/orders/`, {
      'rows.csv': rows,
    });
    await signIn(person, '#id_username', 'clerk@example.org');
    await enter('[name=order_number]', '100002');
    await person.press('Enter');
    await person.point('td', 'kunde1@example.org');
    await desktop.run('xdotool', 'click', '--repeat', '3', '--delay', '60', '1');
    await person.press('Control+c');
    await eyes.openInNewTab(desktop, oscar.origin, `${roundup.origin}/`);
    await signIn(person.at(roundup.origin), '[name=__login_name]', 'admin');
    await person.click('a[href="issue?@template=item"]');
    await person.click('[name=title]');
    await person.type('Commande 100002 de ');
    await person.press('Control+v');
    await person.click('[name=priority]');
    await person.press('ArrowDown', 'Enter');
    await person.click('[name=submit_button]');
    await person.sees(`document.querySelector('.ok-message')`);
    expect((await run()).checks).toEqual(['matches', 'matches']);
    expect((await roundup.sql(`select _title from _issue where _title like 'Commande%' order by id`)).flat()).toEqual([
      'Commande 100002 de kunde1@example.org',
      'Commande 100005 de kunde4@example.org',
      'Commande 100008 de kunde7@example.org',
    ]);
  });
});
