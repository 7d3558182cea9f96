// One form, its messages and its rows, in six languages. The site's own records are the judge.
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { flowRunner } from './support.js';

const bench = useBrowser();
const run = flowRunner(bench);

/** Labels and cells are in the order of FIELDS. */
const FIELDS = ['name', 'day', 'at', 'sum', 'paid', 'due', 'price'];
const SITES = [
  {
    lang: 'en-GB',
    labels: 'Name|Day|Time|Amount|Paid|Due|Price',
    words: 'Save|Entry saved|This name is taken|Yes|No',
    pattern: 'dd/mm/yyyy',
    due: '09/04/2027',
    rows: [
      'Ada;Thu 4th March 2027;3:30 p.m.;£1,234.50;yes;9 Apr 2027;£19.90',
      'Bo;04/03/27;9am;(£5.00);no;25/12/2027;£7',
    ],
  },
  {
    lang: 'de',
    labels: 'Name|Tag|Uhrzeit|Betrag|Bezahlt|Fällig|Preis',
    words: 'Speichern|Eintrag gespeichert|Der Name ist vergeben|Ja|Nein',
    pattern: 'TT.MM.JJJJ',
    due: '09.04.2027',
    rows: [
      'Jürgen;4. März 2027;15.30 Uhr;1.234,50 €;ja;2027-04-09;19,90 EUR',
      'Bo;04.03.27;9 Uhr;5,00- €;nein;25.12.2027;7 €',
    ],
  },
  {
    lang: 'fr',
    labels: 'Nom|Jour|Heure|Montant|Payé|Échéance|Prix',
    words: 'Enregistrer|Saisie enregistrée|Ce nom est déjà pris|Oui|Non',
    pattern: 'jj/mm/aaaa',
    due: '09/04/2027',
    rows: [
      'Zoé;jeudi 4 mars 2027;15h30;1 234,50 €;oui;9 avr. 2027;19,90 €',
      'Bo;04/03/2027;9h;−5 €;non;25/12/2027;7 €',
    ],
  },
  {
    lang: 'ru',
    labels: 'Имя|День|Время|Сумма|Оплачено|Срок|Цена',
    words: 'Сохранить|Запись сохранена|Это имя занято|Да|Нет',
    pattern: 'ДД.ММ.ГГГГ',
    due: '09.04.2027',
    rows: [
      'Анна;4 марта 2027 г.;15:30;1 234,50 руб.;да;9 апреля 2027;19,90 ₽',
      'Bo;04.03.2027;9:00;-5 ₽;нет;25.12.2027;7',
    ],
  },
  {
    lang: 'zh-CN',
    labels: '姓名|日期|时间|金额|已付|到期|单价',
    words: '保存|保存成功|名称已存在|是|否',
    pattern: 'yyyy/mm/dd',
    due: '2027/04/09',
    rows: [
      '王芳;2027年3月4日 星期四;下午 3:30;1,234.50元;√;20270409;¥19.90',
      'Bo;2027.3.4;上午9点;-5元;×;2027/12/25;7元',
    ],
  },
  {
    lang: 'ja',
    labels: '氏名|日付|時刻|金額|支払済|期限|単価',
    words: '保存|保存しました|この名前は使用されています|はい|いいえ',
    pattern: 'yyyy年mm月dd日',
    due: '2027年04月09日',
    rows: [
      '佐藤;令和9年3月4日;午後3時30分;１，２３４．５０円;○;R9.4.9;19.90',
      'Bo;2027/3/4(木);午前9時;▲5;×;２０２７／１２／２５;7',
    ],
  },
];

describe.each(SITES)('in $lang', ({ lang, labels: allLabels, words, pattern, due, rows }) => {
  const labels = allLabels.split('|');
  const [save, saved, taken, yes, no] = words.split('|');
  const local = (number: number) => number.toLocaleString(lang, { minimumFractionDigits: 2 });

  test('local cells go into each kind of field, are read back, and a refusal is given in its own words', async () => {
    const { site } = bench;
    const records: Record<string, any>[] = [];
    const page = (body: string) => `<!doctype html><html lang="${lang}"><meta charset="utf-8">${body}`;
    const inputs = [
      '',
      'type=date',
      'type=time',
      'type=number step=any',
      'type=checkbox',
      `placeholder="${pattern}"`,
      `inputmode=decimal placeholder="${local(0)}"`,
    ];
    const fields = FIELDS.map(
      (name, index) => `<p><label>${labels[index]} <input name=${name} ${inputs[index]}></label>`,
    );
    const form = `<form method=post action=/${lang}/save>${fields.join('')}<button>${save}</button></form>`;
    site.route(`/${lang}/save`, ({ fields }, response) => {
      if (fields.name !== 'Taken') return (records.push(fields), page(`<p role=status>${saved}`));
      response.statusCode = 422;
      return page(`<p role=alert>${taken}</p>${form}`);
    });
    site.route(`/${lang}/list`, () => {
      const lines = records.map(({ name, day, at, sum, paid }) => {
        const when = (style: object) => new Date(`${day}T${at}Z`).toLocaleString(lang, { ...style, timeZone: 'UTC' });
        return [
          name,
          when({ dateStyle: 'long' }),
          when({ timeStyle: 'short', hour12: true }),
          local(Number(sum)),
          paid ? yes : no,
        ];
      });
      return page(
        `<table><tr><th>${labels.slice(0, 5).join('<th>')}${lines.map((cells) => `<tr><td>${cells.join('<td>')}`).join('')}</table>`,
      );
    });
    const templates = (count: number) =>
      JSON.stringify(Object.fromEntries(labels.slice(0, count).map((label) => [label, `{{${label}}}`])));
    const flow = `version: 1
url: ${site.route(`/${lang}/new`, () => page(form))}
check: { url: /${lang}/list, find: ${templates(1)}, compare: ${templates(5)} }
steps:
  - fill: ${templates(FIELDS.length)}
  - { click: ${save}, commit: true }
  - expect: { text: ${saved} }`;

    const result = await run(flow, [labels.join(';'), ...rows, rows[0].replace(/^[^;]+/, 'Taken')].join('\n'));
    expect(result.rows.map(({ status, check, error }) => [status, check, error])).toEqual([
      ['done', 'matches', ''],
      ['done', 'matches', ''],
      ['failed', '', expect.stringContaining(taken)],
    ]);
    expect(records.map((record) => ({ ...record, sum: Number(record.sum) }))).toEqual([
      { name: rows[0].split(';')[0], day: '2027-03-04', at: '15:30', sum: 1234.5, paid: 'on', due, price: local(19.9) },
      {
        name: 'Bo',
        day: '2027-03-04',
        at: '09:00',
        sum: -5,
        due: due.replace('09', '25').replace('04', '12'),
        price: '7',
      },
    ]);
  });
});

test('a field that shows no kind gets a cell as it is written, unless the site could take it for another day', async () => {
  const { site } = bench;
  const cases = [
    ['', '03/04/2027', undefined],
    ['en-US', '03/04/2027', undefined],
    ['en', '03.04.2027', undefined],
    ['fr', '03/04/2027', '03/04/2027'],
    ['', '03.04.2027', '03.04.2027'],
    ['', '25/12/2027', '25/12/2027'],
    ['', '4 mars 2027', '4 mars 2027'],
    ['', '20270304', '20270304'],
    ['de', '1.250', '1.250'],
    ['de', 'ja', 'ja'],
  ];
  const got: Record<string, unknown> = {};
  site.route('/plain/save', ({ fields }) => ((got[String(fields.id)] = fields.text), 'Saved'));
  const url = site.route(
    '/plain',
    ({ query: { lang, id } }) => `<html lang="${lang}"><form method=post action=/plain/save>
    <input type=hidden name=id value=${id}><label>Text <input name=text value="0,5"></label><button>Save</button></form>`,
  );
  const flow = `version: 1
url: ${url}?lang={{lang}}&id={{id}}
steps: [fill: { Text: '{{text}}' }, { click: Save, commit: true }, expect: { text: Saved }]`;
  const csv = ['id;lang;text', ...cases.map(([lang, text], id) => `${id};${lang};${text}`)].join('\n');
  const { rows } = await run(flow, csv, { dateOrder: 'dmy', decimal: 'comma' });
  expect(cases.map((_, id) => got[id])).toEqual(cases.map(([, , expected]) => expected));
  expect(rows[0].error).toMatch(/swap day and month.*dd\/mm\/yyyy/);
});
