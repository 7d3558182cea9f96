import { describe, expect, test } from 'vitest';
import { confirmed, entry, failed, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;

test('one call fills every native control, and the site gets just that', async () => {
  const page = await bench.open('text/sign-up.html');
  const values = {
    Name: 'Zoë <b>',
    Email: 'zoe@example.org',
    Password: 'correct horse',
    Seats: '12',
    About: 'Two\nlines',
    Terms: 'true',
    News: 'false',
    Tips: 'true',
    Team: 'true',
    Region: 'Europe',
    Tools: ['Drill', 'Plane'],
    Alerts: 'true',
  };
  const { fields } = confirmed(await page.fill(values));
  expect(fields).toMatchObject(Object.keys(values).map((name) => ({ ref: page.control(name), effect: 'confirmed' })));
  confirmed(await page.click('Create account'));
  expect(site.posts.map((post) => post.fields)).toEqual([
    {
      name: 'Zoë <b>',
      email: 'zoe@example.org',
      password: 'correct horse',
      seats: '12',
      about: 'Two\r\nlines',
      terms: 'on',
      tips: 'on',
      plan: 'team',
      region: 'eu',
      tools: ['Drill', 'Plane'],
      alerts: 'true',
    },
  ]);
});

test('a radio group takes the label of its choice', async () => {
  const page = await bench.open('text/sign-up.html');
  confirmed(await page.call('browser_fill', { fields: [{ ref: page.ref('radiogroup', 'Plan'), value: 'Team' }] }));
  expect(await page.evaluate('document.forms[0].plan.value')).toBe('team');
});

test.each([
  ['Terms', 'perhaps', 'invalid_arguments'],
  ['Region', 'Atlantis', 'target_not_found'],
  ['Region', 'Asia', 'browser_action_unavailable'],
  ['Seats', 'a dozen', 'invalid_arguments'],
])('%s cannot take "%s", and no field is touched', async (name, value, code) => {
  const page = await bench.open('text/sign-up.html');
  const form = () => page.evaluate('[...new FormData(document.forms[0])].join()');
  const before = await form();
  refused(await page.fill({ Name: 'Ada', [name]: value }), code);
  expect(await form()).toBe(before);
});

test('every ref is checked before the first field is touched', async () => {
  const page = await bench.open('<input id="first" aria-label="First"><input id="second" aria-label="Second">');
  await page.evaluate('second.remove()');
  refused(await page.fill({ First: 'a', Second: 'b' }), 'browser_ref_stale');
  expect(await page.evaluate('first.value')).toBe('');
});

test('a field that an earlier one enables, and options that an earlier one loads, are filled in turn', async () => {
  const page = await bench.open(`<select aria-label="Country"
      onchange="city.disabled = false; city.innerHTML = '<option>Oslo<option>Bergen'"><option>None<option>Norway</select>
    <select id="city" aria-label="City"></select>`);
  confirmed(await page.fill({ Country: 'Norway', City: 'Bergen' }));
  expect(await page.evaluate('city.value')).toBe('Bergen');
});

test('a field that hydration blanks is caught by the last read-back', async () => {
  const page = await bench.open(
    `<input id="first" aria-label="First"><input aria-label="Second" oninput="first.value = ''">`,
  );
  const result = await page.fill({ First: 'Ada', Second: 'Byron' });
  failed(result, 'browser_input_incomplete');
  expect(result.fields).toMatchObject([
    { status: 'failed', value: '' },
    { status: 'ok', value: 'Byron' },
  ]);
});

test('the page hears change and blur for the last field too', async () => {
  const page = await bench.open(`<input aria-label="Name" onchange="report('saved', this.value)">
    <input aria-label="Price" onblur="this.value = Math.round(this.value)">`);
  confirmed(await page.fill({ Name: 'Ada' }));
  expect(site.events('saved')).toEqual(['Ada']);
  expect(await page.fill({ Price: '1.5' })).toMatchObject({ status: 'failed', fields: [{ value: '2' }] });
});

test("each field returns the page's own validation message", async () => {
  const page = await bench.open(`<input aria-label="Code" oninput="this.setCustomValidity('Codes begin with X')">
    <input aria-label="User" aria-describedby="why" onblur="this.ariaInvalid = true; why.textContent = 'That name is taken'">
    <p id="why"></p>`);
  const { fields } = await page.fill({ Code: 'A1', User: 'ada' });
  expect(fields).toMatchObject([{ validation: 'Codes begin with X' }, { validation: 'That name is taken' }]);
});

describe('native selects', () => {
  test('a label that is there twice is refused with the candidates', async () => {
    const page = await bench.open('choices/selects.html');
    expect(JSON.stringify(refused(await page.fill({ City: 'Portland' }), 'target_ambiguous'))).toMatch(/us[^]*uk/);
    expect(site.events('chosen')).toEqual([]);
  });

  test("a label beats another option's value", async () => {
    const page = await bench.open('choices/selects.html');
    confirmed(await page.fill({ Floor: '2' }));
    expect(await page.evaluate('floor.selectedOptions[0].text')).toBe('2');
  });

  test('an exact label beats a prefix, and a value tells twins apart', async () => {
    const page = await bench.open('choices/selects.html');
    confirmed(await page.fill({ Country: 'Guinea', City: 'uk' }));
    expect(site.events('chosen')).toEqual(['gn', 'uk']);
  });

  test.each([
    ['Pear', 'Pear'],
    ['Equatorial Guinea', 'gq'],
  ])('a click on the option %s chooses it', async (label, value) => {
    const page = await bench.open('choices/selects.html');
    confirmed(await page.call('browser_click', { ref: entry(await page.query(label), 'option', label).ref }));
    expect(site.events('chosen')).toEqual([value]);
  });

  test('a select that its model draws anew is read back from the new one', async () => {
    const page = await bench.open(`<div id="app" onchange="model = event.target.value; draw()"></div><script>
      var model = 'S';
      const draw = () => (app.innerHTML = '<select aria-label="Size">' +
        ['S', 'M'].map((size) => '<option' + (size === model ? ' selected>' : '>') + size).join('') + '</select>');
      draw()</script>`);
    confirmed(await page.fill({ Size: 'M' }));
    expect(await page.evaluate('model')).toBe('M');
  });

  test('a select that its model puts back is partial', async () => {
    const page = await bench.open(`<select aria-label="Size" onchange="this.value = 'S'"><option>S<option>M</select>`);
    expect(await page.fill({ Size: 'M' })).toMatchObject({ status: 'failed', fields: [{ value: 'S' }] });
  });
});

describe('ARIA choices', () => {
  test.each([
    ['mounts its list under body', 'Country', 'portalled'],
    ['suggests 600 ms late', 'Destination', 'late'],
    ['lives in a shadow root', 'Origin', 'shadowed'],
  ])('a combobox that %s is opened, picked and confirmed', async (_, name, id) => {
    const page = await bench.open('choices/comboboxes.html');
    expect(confirmed(await page.fill({ [name]: 'Guinea' })).fields[0].value).toBe('Guinea');
    expect(await page.evaluate('chosen')).toEqual({ [id]: 'Guinea' });
  });

  test.each(['Country', 'Destination'])('%s has no such option, and nothing is picked', async (name) => {
    const page = await bench.open('choices/comboboxes.html');
    const result = await page.fill({ [name]: 'Atlantis' });
    failed(result, 'target_not_found');
    if (name === 'Country') expect(JSON.stringify(result)).toContain('Norway');
    expect(await page.evaluate('[chosen, portalled.ariaExpanded]')).toEqual([{}, 'false']);
  });

  test.each(['cheap flights', 'Nor'])('a search box with the combobox role keeps the free text "%s"', async (text) => {
    const page = await bench.open('choices/comboboxes.html');
    expect(await page.fill({ Search: text })).toMatchObject({
      effect: 'unverifiable',
      fields: [{ status: 'ok', effect: 'unverifiable', free_text: true, value: text }],
    });
    expect(await page.evaluate('[free.value, chosen]')).toEqual([text, {}]);
  });

  test('a listbox ends with just the values asked for', async () => {
    const page = await bench.open('choices/comboboxes.html');
    confirmed(await page.fill({ Toppings: ['Olives', 'Basil'] }));
    const selected = `[...document.querySelectorAll('li[aria-selected=true]')].map((item) => item.textContent)`;
    expect(await page.evaluate(selected)).toEqual(['Olives', 'Basil']);
  });

  test('a slider is moved by its keys', async () => {
    const page = await bench.open(`<div id="volume" role="slider" tabindex="0" aria-label="Volume" style="height: 20px"
      aria-valuemin="0" aria-valuemax="20" aria-valuenow="4"
      onkeydown="this.ariaValueNow -= { ArrowLeft: 1, ArrowDown: 1, ArrowRight: -1, ArrowUp: -1 }[event.key] ?? 0"></div>`);
    confirmed(await page.fill({ Volume: '9' }));
    expect(await page.evaluate('volume.ariaValueNow')).toBe('9');
  });
});
