// A job that the recorder is unsure of, from the demonstration to the site's own record, with real X input.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { newUser } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { useRecorder } from './showing.js';

const site = await startSite({ probe: true });
afterAll(() => site.close());

const LINE = '<tr><td><input name="artikel"><td><input name="preis">';
const FORM = `<script>document.documentElement.lang = 'de'</script><form method="post">
  <label>Kunde <input name="kunde"></label> <label>Kostenstelle <input name="stelle"></label>
  <table><thead><tr><th>Artikel<th>Preis<tbody id="zeilen">${LINE}</table>
  <button type="button" onclick='zeilen.insertAdjacentHTML("beforeend", ${JSON.stringify(LINE)})'>Weitere</button>
  <button>Los</button></form>`;
const ROWS = `Beleg;Kunde;Artikel;Preis
7;Ida;Stuhl;1.200,00 €
8;Ole;Tisch;19,495 €
7;Ida;Lampe;89,90 €
8;Ole;Regal;5 €
8;Ole;Kabel;0,50 €
9;Gesperrt;Tisch;1 €
`;

describe.runIf(process.platform === 'linux')('open questions', { timeout: 200_000 }, () => {
  const record = useRecorder(site);

  test('keep a flow with line items from running, until they are answered and it has been tried', async () => {
    const orders: string[][] = [];
    const url = site.route('/auftrag', ({ method, body }) => {
      if (method === 'GET') return FORM;
      const values = [...new URLSearchParams(String(body)).values()];
      if (values[0] === 'Gesperrt') return `<p role="status">Auftrag 0 nicht erstellt.</p>`;
      return `<p role="status">Auftrag ${orders.push(values)} erstellt.</p>`;
    });
    const user = newUser();
    user.file('rows.csv', ROWS);
    const { person, finish } = await record(user, url, ['--rows', 'rows.csv']);
    await person.click('[name=kunde]');
    await person.type('Ida\t4711\tStuhl\t1200');
    await person.click('button', 'Weitere');
    await person.click('tr:nth-child(2) input');
    await person.type('Lampe\t89,90');
    await person.click('button', 'Los');
    await person.sees(`document.querySelector('[role=status]')`);
    const { output } = await finish('interrupt', 1);
    expect(output).toMatch(/Where does "4711" in "Kostenstelle" come from\?\n {2}1\. It is the same for every row/);

    const refused = await user.run(['run', 'job.yaml', '--rows', 'rows.csv', '--out', 'early']);
    expect([refused.code, refused.err]).toEqual([2, expect.stringContaining('sidehand answer job.yaml')]);

    const answered = await user.run(['answer', 'job.yaml', '1']);
    expect([answered.code, answered.out]).toEqual([
      0,
      expect.stringContaining('The dry run of the second row passed.'),
    ]);
    expect([orders.length, readdirSync(user.work).filter((name) => /questions|trial/.test(name))]).toEqual([1, []]);

    const command = /^ {2}sidehand (run .*)$/m.exec(answered.out)![1].split(' ');
    expect((await user.run(command)).code).toBe(1);
    expect(orders).toEqual([
      ['Ida', '4711', 'Stuhl', '1200', 'Lampe', '89,90'],
      ['Ole', '4711', 'Tisch', '19,495', 'Regal', '5', 'Kabel', '0,50'],
    ]);
    // The refusal fits the expect's wildcard, and is no proof all the same.
    expect(readFileSync(path.join(user.work, 'job-run/results.csv'), 'utf8')).toMatch(
      /Gesperrt.*unknown.*the opposite/,
    );
  });
});
