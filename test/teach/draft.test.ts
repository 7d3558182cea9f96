import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { findWhole } from '../../src/contract/whole-text.js';
import { formatter } from '../../src/flow/file/formats.js';
import { loadFlow } from '../../src/flow/file/load.js';
import { allSteps } from '../../src/flow/file/tree.js';
import { parseValue } from '../../src/language/value.js';
import { draftFlow } from '../../src/teach/draft/draft.js';
import { stepsOfTurns } from '../../src/teach/draft/from-turns.js';
import { complaintIn } from '../../src/teach/draft/proof.js';
import { isOpen } from '../../src/teach/draft/questions.js';
import { rowsInFile, rowsOfSteps } from '../../src/teach/draft/rows.js';
import { withOwnSecrets } from '../../src/teach/draft/sign-in.js';
import { withChanges } from '../../src/teach/repair/copy.js';
import { scratch } from '../flow/support.js';

const { write } = scratch();
const where = { tab: 't', url: 'http://site.test/new' };
const fill = (name: string, value: string | string[], kind = 'text', more = {}) => ({
  ...where,
  action: 'fill',
  fields: [{ target: { name }, role: 'textbox', kind, values: [value].flat(), ...more }],
});
const click = (name: string, more = {}, on = {}) => ({
  ...where,
  action: 'click',
  on: { target: { name }, role: 'button', ...on },
  textBefore: '',
  ...more,
});
const saying = (text: string, line = {}) => ({ wrote: true, shown: [{ text, notice: true, ...line }] });
const SAVE = click('Save', saying('Saved'));
const column = (name: string) => ({ kind: 'column', column: name });

/** A flow loads if, and only if, no question is open. */
function draft(steps: any[], columns: Record<string, string[]> = {}, answers: any = {}, more = {}) {
  const all = Object.entries(columns).map(([name, cells]) => ({ name, cells }));
  const drafted = draftFlow(steps, {
    name: 'job',
    rows: { columns: all, notation: {}, folders: [], ...more },
    answers,
  });
  const open: any[] = drafted.questions.filter(isOpen);
  const load = () => loadFlow(write('draft.yaml', drafted.yaml));
  if (open.length > 0) expect(load).toThrow('Open question');
  else load();
  const flow = parse(drafted.yaml);
  return { ...drafted, flow, steps: flow.steps, open, kinds: open.map(({ kind }) => kind) };
}

describe('values', () => {
  test.each([
    ['text', '03/04/2027', ['2027-04-03'], '{{a | dd/mm/yyyy}}'],
    ['text', '4/3/2027', ['2027-04-03'], '{{a | m/d/yyyy}}'],
    ['text', '04.04.27', ['2027-04-04'], '{{a | dd.mm.yy}}'],
    ['text', '2027年4月3日', ['03.04.2027'], '{{a | yyyy"年"m"月"d"日"}}'],
    ['text', '2027-04-03', ['03/04/2027', '25/12/2027'], '{{a | yyyy-mm-dd}}'],
    ['text', '25/12/2027', ['25/12/2027'], '{{a | dd/mm/yyyy}}'],
    ['text', '03/04/2027', ['03/04/2027'], '{{a | text}}'],
    ['text', '3:05 PM', ['15:05'], '{{a | h:mm AM/PM}}'],
    ['picked', 'April 3, 2027', ['03.04.2027'], '{{a | yyyy-mm-dd}}'],
    ['date', '2027-04-03', ['3 April 2027'], '{{a}}'],
    ['text', '1,234.50', ['1234.5'], '{{a | #,##0.00#*}}'],
    ['text', '1234,50', ['1.234,50 €', '89,90 €'], '{{a | 0,00#*}}'],
    ['text', '1 234,5', ['1234.5'], '{{a | # ##0,#*}}'],
    ['text', '12,50 €', ['12.5'], '{{a | 0,00#*}} €'],
    ['text', '10,00', ['10,00', '20,00'], '{{a | 0,00#*}}'],
    ['text', '1200', ['$1,200', '$12.75'], '{{a | 0.#*}}'],
    ['text', '15000', ['1.5万'], '{{a | 0.#*}}'],
    ['text', '00123', ['00123', '00124'], '{{a}}'],
    ['text', '1.10', ['1.10', '1.2.3'], '{{a}}'],
    ['number', '1234.5', ['1.234,50'], '{{a}}'],
    ['text', '(030) 123-456', ['030123456'], '{{a}}'],
    ['checkbox', 'true', ['是', '否'], '{{a}}'],
    ['choice', 'K-11 Borg AS', ['K-11'], '{{a}}'],
    ['choices', ['Red', 'Blue'], ['blue; red'], '{{a | split}}'],
    ['text', 'Dear Ann, {{hi}}', ['Ann'], 'Dear {{a}}, {{"{{"}}hi}}'],
    ['text', '给张三的报价', ['张三'], '给{{a}}的报价'],
  ])('a %s field that got %j from the cells %j is filled with %s', (kind, value, cells, template) => {
    const { steps, open } = draft([fill('Field', value, kind), SAVE], { a: cells });
    expect([steps[0].fill.Field, open]).toEqual([template, []]);
  });

  test("a month's name and a whole number are written as the page's language does", () => {
    const steps = [fill('Am', '3. März 2027'), fill('Preis', '12'), { ...SAVE, language: 'de' }];
    const { flow } = draft(steps, { day: ['2027-03-03', '2027-03-04'], sum: ['12', '12.5'] });
    expect([flow.locale, flow.steps[0].fill]).toEqual([
      'de',
      { Am: '{{day | d. mmmm yyyy}}', Preis: '{{sum | 0,#*}}' },
    ]);
  });

  test('a recorded number format loses no digit of any other amount', () => {
    const amounts = fc.tuple(fc.integer({ min: -999_999, max: 999_999 }), fc.stringMatching(/^\d{0,8}$/));
    const formats = fc.constantFrom('0.#*', '0,00#*', '#.##0,#*', '#,##0.00#*', '# ##0,0#*');
    const keepsDigits = ([whole, fraction]: [number, string], format: string) => {
      const cell = fraction ? `${whole}.${fraction}` : String(whole);
      const { text } = formatter(format)(parseValue(cell, { decimal: 'point' }));
      const mark = /([.,])0*#\*/.exec(format)![1];
      expect(text).toMatch(/\d$/);
      expect(Number(text.replace(new RegExp(`[^-\\d${mark}]`, 'g'), '').replace(mark, '.'))).toBe(Number(cell));
    };
    fc.assert(fc.property(amounts, formats, keepsDigits), { seed: 24 });
  });

  test('what was entered settles the order of a date, and a header settles equal values', () => {
    const { steps, notation, open } = draft(
      [fill('Due', '2027-03-04', 'date'), fill('Price', '1'), fill('Quantity', '1'), SAVE],
      { due: ['03/04/2027'], quantity: ['1'], unit_price: ['1'] },
    );
    expect([steps[0].fill, notation, open]).toEqual([
      { Due: '{{due}}', Price: '{{unit_price}}', Quantity: '{{quantity}}' },
      { dateOrder: 'mdy' },
      [],
    ]);
  });

  test.each([
    ['Kunde;Netto;Brutto\r\nIda;10,00;11,90\r\nOle;20,00;23,80\r\n', ['Kunde', 'Netto', 'Brutto']],
    ['Liste, März\nKunde;Netto\nMüller, Ida;10,00\nLee, Ole;20,00\n', ['Kunde', 'Netto']],
    ['Betrag\n"10,00"\n"20,00"\n', ['Betrag']],
    ['Name,2026,2027\nIda,1,2\n', ['Name', '2026', '2027']],
    ['Name,,Sum\nIda,x,2\n', ['Name', 'column 2', 'Sum']],
    ['Report;March\nName,Note\nIda,a;b\nOle,c\n', ['Name', 'Note']],
  ])('the columns of %j are %j', async (text, names) => {
    const { columns } = await rowsInFile(write('rows.csv', text), 'job.yaml', {});
    expect(columns.map(({ name }) => name)).toEqual(names);
  });

  test('a slip that was typed over after a look elsewhere goes, but not a value that was added to a list', () => {
    const link = (name: string) => click(name, {}, { role: 'link' });
    const filled = (...steps: object[]) =>
      draft([...steps, SAVE], { tag: ['red'] }).steps.flatMap((step: any) => step.fill?.Tag ?? []);
    expect(filled(fill('Tag', 'rde1'), link('More'), fill('Tag', 'red'))).toEqual(['{{tag}}']);
    expect(filled(fill('Tag', 'new'), link('Add'), fill('Tag', 'red'), link('Add'))).toEqual(['new', '{{tag}}']);
  });

  test('free text in a picker is allowed, and a file is found from the flow', () => {
    const upload = { ...where, action: 'upload', on: { target: { name: 'Scan' } }, files: ['/home/ann/scans/a.pdf'] };
    const steps = [fill('City', 'Ulm', 'choice', { freeText: true }), upload, SAVE];
    expect(
      draft(steps, { city: ['Ulm'], file: ['a.pdf'] }, {}, { flowFolder: '/home/ann/jobs' }).steps.slice(0, 2),
    ).toEqual([
      { fill: { City: '{{city}}' }, free_text: true },
      { upload: { to: 'Scan', files: ['../scans/{{file}}'] } },
    ]);
  });
});

describe('questions', () => {
  test('a value that no column explains keeps the flow from running until it is answered', () => {
    const [steps, columns] = [[fill('Total', '150'), SAVE], { net: ['1.50'] }];
    const [question] = draft(steps, columns).open;
    expect(question).toMatchObject({ kind: 'value_source', field: 'Total', value: '150' });
    expect(question.answers.map(({ kind }: any) => kind)).toEqual(['column', 'constant', 'none']);
    const filled = (answer: object) => draft(steps, columns, { [question.id]: answer }).steps[0].fill?.Total;
    expect([column('net'), { kind: 'constant' }, { kind: 'constant', value: '7' }].map(filled)).toEqual([
      '{{net | 0.#*}}',
      '150',
      '7',
    ]);
    expect(() => filled(column('gross'))).toThrow('There is no column "gross"');
  });

  test('two columns with one value are asked about, and one answer settles both', () => {
    const [steps, columns] = [[fill('数量', '1'), fill('单价', '1'), SAVE], { qty: ['1'], price: ['1'] }];
    const { open } = draft(steps, columns);
    const answered = draft(steps, columns, { [open[0].id]: column('qty') });
    expect([open.length, answered.open, answered.steps[0].fill]).toEqual([
      2,
      [],
      { 数量: '{{qty}}', 单价: '{{price}}' },
    ]);
  });

  test("today's date is offered as the day of the run, and a date with no order is asked about", () => {
    const steps = [fill('Name', 'Ann'), fill('On', new Date().toLocaleDateString('sv')), SAVE];
    const [{ id, answers }] = draft(steps, { name: ['Ann'] }).open;
    expect(draft(steps, { name: ['Ann'] }, { [id]: answers[0] }).steps[0].fill.On).toBe('{{$today | yyyy-mm-dd}}');
    const [unordered] = draft([fill('Due', '04/04/2027'), SAVE], { due: ['2027-04-04'] }).open;
    expect(unordered.answers.map(({ sample }: any) => sample)).toEqual(['25/12/2027', '12/25/2027']);
  });

  test('words and choices are constants where every column has its use, and a column that was seen may go unused', () => {
    expect(
      draft([fill('Name', 'Ann'), fill('Kind', 'Bug', 'choice'), fill('Note', 'Imported'), SAVE], { name: ['Ann'] })
        .open,
    ).toEqual([]);
    const { open, questions } = draft([fill('Name', 'Ann'), SAVE], { name: ['Ann'], city: ['Oslo'] });
    expect([open, questions.map(({ kind }) => kind)]).toEqual([[], ['unused_column', 'key_column']]);
  });

  test('a cell that came onto the form in a way that was not recorded is asked about', () => {
    const opened = click('New', { ledTo: where.url, shown: [{ text: 'Name' }, { text: 'Kind' }] });
    const steps = [opened, fill('Name', 'Ann'), { ...SAVE, textBefore: 'Name\nKind\nRetail' }];
    expect(draft(steps, { name: ['Ann'], sort: ['Retail'] }).kinds).toEqual(['unused_column']);
  });

  test('an address or a code is the key of new records unless the person says otherwise, and a name is only offered', () => {
    const steps = [fill('Name', 'Ann'), fill('Mail', 'a@x.test'), SAVE];
    const columns = { name: ['Ann', 'Bo'], mail: ['a@x.test', 'b@x.test'] };
    const { flow, questions } = draft(steps, columns);
    expect([flow.key, questions[0].assumed]).toEqual(['mail', questions[0].answers[0]]);
    expect([
      draft(steps, columns, { key: { kind: 'none' } }).flow.key,
      draft([steps[0], SAVE], { name: columns.name }).flow.key,
      draft([steps[1], click('Find', { ledTo: `${where.url}?q` }), steps[0], SAVE], columns).flow.key,
    ]).toEqual([undefined, undefined, undefined]);
  });

  test('a column that is empty in the first row is not dropped without a word', () => {
    const steps = [fill('Name', 'Ann'), fill('Telefon', '', 'text', { untouched: true }), SAVE];
    const columns = { name: ['Ann', 'Bo'], mobile: ['', '555'] };
    const [{ id, answers }] = draft(steps, columns).open;
    const { flow } = draft(steps, columns, { [id]: answers[0], key: column('name') });
    expect([flow.key, flow.steps[0].fill]).toEqual(['name', { Name: '{{name}}', Telefon: '{{mobile}}' }]);
  });
});

describe('the commit and its proof', () => {
  test("an empty list's status is no complaint, unless it is shown as an error", () => {
    const line = { text: 'Keine Daten vorhanden', notice: true };
    expect([complaintIn([line]), complaintIn([{ ...line, isError: true }])]).toEqual([undefined, line.text]);
  });

  const expected = (outcome: object, name = 'Ann') =>
    draft([fill('Name', name), click('Save', outcome)], { name: [name] });

  test.each<[object, unknown]>([
    [saying('The customer “Ann Ltd” was added successfully.'), { text_is: 'The customer “*” was added successfully.' }],
    [saying('Saved as R-17 on 3 April 2027.'), { text_is: 'Saved as * on *.' }],
    [saying('Kunde Ann wurde angelegt'), { text_is: 'Kunde * wurde angelegt' }],
    [saying('问题 #17 已创建。'), { text_is: '问题 #* 已创建。' }],
    [saying('客户Ann于2027年3月4日保存成功'), { text_is: '客户*于*年*月*日保存成功' }],
    [saying('Sparat *', { isSuccess: true }), { text_is: 'Sparat \\*' }],
    [
      { wrote: true, shown: [{ text: 'Saving…', notice: true }, { text: 'Thank you, Ann!' }] },
      { text_is: 'Thank you, *!' },
    ],
    [
      { wrote: true, ledTo: 'http://site.test/customers/17/', shown: [{ text: 'Ann' }] },
      [{ url_contains: '/customers/' }, { text_is: '{{name}}' }],
    ],
  ])('after %j the flow expects %j', (outcome, predicate) => {
    const { steps, open } = expected(outcome);
    expect([steps[2], open]).toEqual([{ expect: predicate }, []]);
  });

  test('the expect is not met by a refusal that has its words, and a name is no complaint', () => {
    const { text_is } = expected(saying('Auftrag „Ann“ erstellt!')).steps[2].expect;
    expect(findWhole(['Der Auftrag konnte nicht erstellt werden.', 'Auftrag „Bo“ erstellt!'], text_is)).toContain('Bo');
    const { entered, open } = expected({ ...saying('Error Ltd was saved'), rejected: true }, 'Error Ltd');
    expect([entered, open]).toEqual([true, []]);
  });

  test.each<[object, string]>([
    [{ ...saying('Name is taken', { isError: true }), rejected: true }, 'success_sign'],
    [{ ...saying('The name could not be saved'), rejected: true }, 'was_saved'],
    [{ ...saying('Saved'), writes: [{ outcome: 'refused' }], rejected: true }, 'success_sign'],
    [saying('Kunden är spärrad'), 'success_sign'],
    [saying('Could not save', { isSuccess: true }), 'was_saved'],
    [{ wrote: true, shown: [{ text: 'Ann was not created' }] }, 'success_sign'],
    [{ shown: [{ text: 'Saved', notice: true }] }, 'saving_step'],
  ])('%j proves nothing, so it asks %s', (outcome, kind) => {
    const { kinds, steps } = expected(outcome);
    expect([kinds, steps[2]?.expect.text_is]).toEqual([[kind], undefined]);
  });

  const commitsIn = ({ steps }: any) => steps.flatMap(({ click: name, commit }: any) => (commit ? name : []));

  test('the commit is the write that saves: not a search, a page of a wizard, or signing out', () => {
    const steps = [
      fill('Find', 'Ann'),
      click('Search', { wrote: true }),
      fill('City', 'Oslo'),
      click('Save', { wrote: true }),
    ];
    const columns = { name: ['Ann'], city: ['Oslo'], phone: ['1'] };
    const ending = [fill('Phone', '1'), click('Next', saying('Saved')), click('Log out', { wrote: true })];
    expect(commitsIn(draft([...steps, ...ending], columns))).toEqual(['Next']);
    const [{ id, kind, answers }] = draft(steps, columns).open;
    expect([kind, commitsIn(draft(steps, columns, { [id]: answers[0] }))]).toEqual(['saving_step', ['Save']]);
  });

  test('a form that opens with red marks has refused nothing, and a close button is no part of a message', () => {
    const red = { rejected: true, shown: [{ text: 'Save Cancel', notice: true, isError: true }] };
    const shown = ['× Saved.', '×'].map((text) => ({ text, notice: true }));
    const pages = [
      click('New', red),
      fill('Name', 'Ann'),
      click('Next', red),
      fill('City', 'Ulm'),
      click('Next', { wrote: true, shown }),
    ];
    const { steps } = draft(pages, { name: ['Ann'], city: ['Ulm'] });
    expect([steps.flatMap((step: any) => step.click ?? []), steps.at(-1)]).toEqual([
      ['New', 'Next', 'Next'],
      { expect: { text_is: 'Saved.' } },
    ]);
    const retried = [fill('Name', 'An'), click('Save', red), fill('Name', 'Ann'), SAVE];
    expect(draft(retried, { name: ['Ann'] }).steps).toHaveLength(3);
  });

  test('a job that was done twice is written once', () => {
    const twice = draft([fill('Name', 'Bo'), SAVE, click('Add another'), fill('Name', 'Ann'), SAVE], { name: ['Ann'] });
    expect([twice.steps.length, twice.steps[0].fill, twice.doubts[0]]).toEqual([
      3,
      { Name: '{{name}}' },
      expect.stringContaining('done 2 times'),
    ]);
  });
});

describe('a record that is opened from a list', () => {
  const columns = { ref: ['K-11', 'K-22'], note: ['first', ''] };
  const inTable = (name: string, cells: object, header?: string) =>
    click(name, {}, { role: 'link', cells, column: header, inRow: { role: 'link', column: header } });
  const opened = (...steps: object[]) =>
    draft([...steps, fill('Note', 'first', 'text', { offered: ['old'] }), SAVE], columns);
  const search = [fill('Find', 'K-11'), click('Search')];
  const within = { Ref: '{{ref}}' };

  test.each<[object, object]>([
    [
      inTable('Chairs', { Ref: 'K-11', Title: 'Chairs' }, 'Title'),
      { click: { role: 'link', column: 'Title', within } },
    ],
    [inTable('Edit', { Ref: 'K-11', Title: 'Chairs' }), { click: { name: 'Edit', within } }],
    [inTable('K-11', { Ref: 'K-11', Title: 'Chairs' }, 'Ref'), { click: { name: '{{ref}}', column: 'Ref' } }],
    [click('Open', {}, { withins: ['Chairs', 'K-11'] }), { click: { name: 'Open', within: '{{ref}}' } }],
    [
      click(
        'Bug K-11: Chairs',
        { ledTo: 'http://site.test/i/K-11' },
        { role: 'link', href: 'http://site.test/i/K-11' },
      ),
      { navigate: 'http://site.test/i/{{ref}}' },
    ],
  ])('%j is found by its key, and keeps what an empty cell does not give', (step, written) => {
    const { steps, open } = opened(step);
    expect([steps[0], steps[1], open]).toEqual([written, { fill: { Note: '{{note}}' }, empty: 'keep' }, []]);
  });

  test("a search's only hit is taken if the record then shows the key, and else it is asked about", () => {
    const hit = inTable('Chairs', { Title: 'Chairs' }, 'Title');
    expect(opened(...search, { ...hit, shown: [{ text: 'K-11' }] }).steps.slice(2, 4)).toEqual([
      { click: { role: 'link', column: 'Title' } },
      { expect: { text_is: '{{ref}}' } },
    ]);
    expect([opened(...search, hit).kinds, opened(hit).kinds, opened().kinds]).toEqual([
      ['which_record'],
      ['which_record'],
      ['unused_column'],
    ]);
  });

  test("a button or an address that has a cell's word by chance is the same for every row", () => {
    const steps = [click('Open'), fill('Status', 'Open', 'choice'), fill('Kind', 'new'), SAVE];
    const { flow } = draft(steps, { status: ['Open', 'Closed'], kind: ['new', 'old'] });
    expect([flow.url, flow.steps[0]]).toEqual([where.url, { click: 'Open' }]);
  });

  test("a field in the record's own table goes by the key beside it, which is not entered again", () => {
    const inRow = { target: { name: 'Stock', within: 'Borg' }, cells: { SKU: 'K-11', Stock: '3' }, withins: ['Borg'] };
    const fields = [fill('Stock', '20', 'number', inRow), fill('Ref no.', 'K-11', 'text', { untouched: true })];
    const notice = { rejected: true, shown: [{ text: 'Fields with * are required', notice: true }] };
    const { steps } = draft([search[0], click('Search', notice), ...fields, SAVE], { ref: ['K-11'], stock: ['20'] });
    expect(steps[2].fill).toEqual([{ name: 'Stock', within: { SKU: '{{ref}}' }, value: '{{stock}}' }]);
  });

  test('a field that the person emptied for an empty cell is emptied, and one that they left is left', () => {
    const fields = [fill('Phone', '', 'text', { offered: ['555'] }), fill('Town', 'Old', 'text', { untouched: true })];
    const { steps } = draft([...search, ...fields, SAVE], {
      ref: ['K-11', 'K-2'],
      phone: ['', '1'],
      town: ['', 'Ulm'],
    });
    expect(steps.slice(2, 4)).toEqual([
      { fill: { Phone: '{{phone}}' } },
      { fill: { Town: '{{town}}' }, empty: 'keep' },
    ]);
  });
});

describe('line items', () => {
  const columns = {
    customer: ['Borg', 'Acme', 'Borg', 'Borg'],
    order: ['7', '8', '7', '9'],
    item: ['Bolt', 'Nail', 'Nut', 'Glue'],
    qty: ['1', '5', '1', '2'],
  };
  const line = (index: number, item: string, count: string) =>
    Object.entries({ Artikel: item, Menge: count }).map(([name, value]) =>
      fill(name, value, 'text', { line: { group: 'g', index, name } }),
    );

  test('lines from rows that are not adjacent, grouped by a column that is not entered', () => {
    const steps = [fill('Kunde', 'Borg'), ...line(0, 'Bolt', '1'), click('Mehr'), ...line(1, 'Nut', '1'), SAVE];
    const { flow, open, records } = draft(steps, columns);
    expect([flow.group_by, records, open, flow.steps.slice(0, 3)]).toEqual([
      'order',
      3,
      [],
      [
        { fill: { Kunde: '{{customer}}' } },
        { lines: { Artikel: '{{item}}', Menge: '{{qty}}' }, add: 'Mehr' },
        { click: 'Save', commit: true },
      ],
    ]);
  });

  test('lines that are added in a dialog become an each', () => {
    const round = (item: string) => [click('New line'), fill('Artikel', item), fill('Menge', '1'), click('OK')];
    const { flow, open } = draft([fill('Kunde', 'Borg'), ...round('Bolt'), ...round('Nut'), SAVE], columns);
    expect([flow.group_by, open, flow.steps.slice(1, 3)]).toEqual([
      'order',
      [],
      [
        {
          each: [
            { click: 'New line' },
            { fill: { Artikel: '{{item}}', Menge: '{{qty}}' }, empty: 'keep' },
            { click: 'OK' },
          ],
        },
        { click: 'Save', commit: true },
      ],
    ]);
  });

  test('one line, where other records may have more, is asked about', () => {
    const later = Object.fromEntries(Object.entries(columns).map(([name, [a, b, ...rest]]) => [name, [b, a, ...rest]]));
    expect(draft([fill('Kunde', 'Acme'), ...line(0, 'Nail', '5'), SAVE], later).kinds).toEqual(['group_column']);
  });
});

test("each sign-in has secrets of its own, none is in a row's way, and the person's name is not in the flow", () => {
  const signIn = (url: string) =>
    [fill('用户', 'ida'), fill('密码', [], 'text', { secret: 'PASSWORD' }), click('登录', { wrote: true })].map(
      (step) => ({ ...step, url }),
    );
  const shown: any[] = [
    ...signIn('http://shop.test/in'),
    fill('Order', 'A100'),
    click('Go'),
    ...signIn('http://books.test/in'),
    fill('Note', 'first'),
    SAVE,
  ];
  const typed = { 'http://shop.test PASSWORD': 'one', 'http://books.test PASSWORD': 'two' };
  const { steps, values } = withOwnSecrets(shown, { typed, known: [], cells: ['A100', 'first'] });
  expect(Object.fromEntries(values)).toEqual({
    PASSWORD: 'one',
    SIGN_IN_NAME: 'ida',
    BOOKS_PASSWORD: 'two',
    BOOKS_SIGN_IN_NAME: 'ida',
  });
  const { flow, yaml, secrets } = draft(steps, { order: ['A100'], note: ['first'] });
  expect([yaml.includes('ida'), secrets.get('BOOKS_PASSWORD'), flow.setup.length]).toEqual([
    false,
    'http://books.test',
    4,
  ]);
  expect(flow.steps[2]).toMatchObject({ if: { name: '用户' }, then: [{}, { click: '登录', commit: false }, {}] });
});

test('without rows, each field becomes a column', () => {
  const steps: any[] = [fill('Full name', 'Ann'), fill('Active', 'true', 'checkbox'), SAVE];
  const { yaml, rows } = draftFlow(steps, { name: 'job', rows: (job) => rowsOfSteps(job, 'job.yaml') });
  expect(parse(yaml).steps[0].fill).toEqual({ 'Full name': '{{Full name}}', Active: '{{Active}}' });
  expect(rows.columns.map(({ cells }) => cells)).toEqual([['Ann'], ['yes']]);
});

test("a neighbour's label in an old recording does not become a within", () => {
  const elements = {
    a: { role: 'textbox', name: 'Name:', context: 'Code:' },
    b: { role: 'textbox', name: 'Qty', context: 'Bolts' },
  };
  const fields = Object.keys(elements).map((ref) => ({ ref, value: '1' }));
  const turn: any = {
    tool: 'browser_fill',
    arguments: { fields },
    elements,
    result: { status: 'ok' },
    page: { tab_id: 't', url: where.url },
  };
  expect(draft(stepsOfTurns([turn]).steps).steps[0].fill).toEqual([
    { name: 'Name', value: '1' },
    { name: 'Qty', within: 'Bolts', value: '1' },
  ]);
});

test.each([
  ['click: Old # why', { name: 'New: "1"' }],
  ['click: { name: Old, within: Box }', { name: 'New' }],
  ['upload:\n      to: Old\n      files: [Old]\n    optional: true', { name: 'New', role: 'button' }],
  ['fill:\n      A: 007\n      Old: Old', { name: 'New', role: 'textbox' }],
  ['fill:\n    - name: Old\n      value: Old', { name: 'New' }],
])('a repaired copy of %j has the new target, and all else as it was', (written, after) => {
  const source = `version: 1\nurl: ${where.url}\nsteps:\n  - ${written}\n  - expect: { text: Old }\n`;
  const stepsIn = (text: string) => allSteps(loadFlow(write('copy.yaml', text)).steps) as any[];
  const [step] = stepsIn(source);
  const before = { name: 'Old', within: written.includes('Box') ? 'Box' : undefined };
  const [changed, last] = stepsIn(withChanges(source, [{ step, before, after }]));
  const others = (one: any) => JSON.stringify(one.argument).match(/007|"value":"Old"|:"Old"\}$|\["Old"\]/g)?.length;
  expect(JSON.stringify(changed.argument)).toContain(JSON.stringify(after.name));
  expect([changed.optional, last.argument]).toEqual([step.optional, [{ text: 'Old' }]]);
  if (step.action !== 'click') expect(others(changed)).toBe(others(step));
});
