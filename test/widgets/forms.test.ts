import { describe, expect, test } from 'vitest';
import { confirmed, entry, failed, ok, useBrowser } from '../support/browser.js';
import { openApp } from './apps.js';

const bench = useBrowser();
const state = (page) => page.evaluate('state()');

describe('React', () => {
  test("a controlled form's state holds what was filled in", async () => {
    const page = await openApp(bench, 'react');
    confirmed(
      await page.fill({ Name: 'Ada', Bio: 'One\nTwo', Born: '1815-12-10', Level: '70', Plan: 'Team', Agree: 'true' }),
    );
    expect(await state(page)).toMatchObject({
      name: 'Ada',
      bio: 'One\nTwo',
      born: '1815-12-10',
      level: '70',
      plan: 'team',
      agree: true,
    });
  });

  test('a value that the model turns down is no success', async () => {
    const page = await openApp(bench, 'react');
    const result = await page.fill({ Zip: 'N1 9GU' });
    failed(result, 'browser_input_incomplete');
    expect(result.fields).toMatchObject([{ value: '19', restored: true }]);
    expect((await state(page)).zip).toBe('');
  });

  test('react-select: portalled, unsearchable, late-loading and multiple', async () => {
    const page = await openApp(bench, 'react');
    confirmed(await page.fill({ Country: 'Guinea', Size: 'Large', City: 'Bern', Tags: ['Green', 'Blue'] }));
    expect(await state(page)).toMatchObject({
      country: 'guinea',
      size: 'large',
      city: 'bern',
      tags: ['green', 'blue'],
    });
    expect((await page.look()).outline).toContain('Guinea');
    confirmed(await page.fill({ Country: 'Norway', Size: 'Large' }));
    expect(await state(page)).toMatchObject({ country: 'norway', size: 'large' });
  });

  test.each([
    ['Country', 'Atlantis'],
    ['City', 'Ber'],
  ])('react-select: %s has no option "%s", and keeps none', async (name, value) => {
    const page = await openApp(bench, 'react');
    failed(await page.fill({ [name]: value }), 'target_not_found');
    expect(await state(page)).not.toHaveProperty(name.toLowerCase());
  });

  test('react-select: a new option is made through the entry that offers it', async () => {
    const page = await openApp(bench, 'react');
    const { changes } = confirmed(
      await page.call('browser_type', { ref: page.ref('combobox', 'Team'), text: 'Legal' }),
    );
    confirmed(await page.call('browser_click', { ref: entry(changes, 'option', 'Create "Legal"').ref }));
    expect((await state(page)).team).toBe('Legal');
  });
});

test("Vue's models hold what was filled in, and a revealed field works", async () => {
  const page = await openApp(bench, 'vue');
  const { changes } = confirmed(
    await page.fill({
      Name: 'Ada',
      Age: '36',
      Friday: 'true',
      Size: 'Large',
      Tools: ['Drill'],
      Company: 'true',
      Note: 'Lazy',
    }),
  );
  confirmed(await page.call('browser_type', { ref: entry(changes, 'textbox', 'VAT number').ref, text: 'NO123' }));
  expect(await state(page)).toEqual({
    name: 'Ada',
    age: 36,
    days: ['Friday'],
    size: 'l',
    tools: ['Drill'],
    firm: true,
    note: 'Lazy',
    vat: 'NO123',
  });
});

describe.each([
  ['Choices', 'Home', 'Visited'],
  ['select2', 'Origin', 'Markets'],
])('%s', (_, single, multiple) => {
  test('takes one choice, and then another', async () => {
    const page = await openApp(bench, 'selects');
    for (const country of ['Guinea', 'Peru']) {
      confirmed(await page.fill({ [single]: country }));
      expect((await state(page))[single.toLowerCase()]).toBe(country);
      await page.look();
    }
  });

  test('ends with just the choices asked for', async () => {
    const page = await openApp(bench, 'selects');
    for (const countries of [
      ['Guinea', 'Norway'],
      ['Norway', 'Peru'],
    ]) {
      confirmed(await page.fill({ [multiple]: countries }));
      expect((await state(page))[multiple.toLowerCase()]).toEqual(countries);
      await page.look();
    }
  });

  test('picks nothing in place of a missing option', async () => {
    const page = await openApp(bench, 'selects');
    failed(await page.fill({ [single]: 'Norwich' }), 'target_not_found');
    expect((await state(page))[single.toLowerCase()]).toBeFalsy();
  });
});

describe('flatpickr', () => {
  test('takes a typed date, and a date that it drops is no success', async () => {
    const page = await openApp(bench, 'formatted');
    confirmed(await page.fill({ Arrival: '2024-03-04', Card: '4242' }));
    expect((await state(page)).arrival).toBe('2024-03-04');
    failed(await page.fill({ Arrival: '1999-01-01' }), 'browser_input_incomplete');
    expect((await state(page)).arrival).toBe('2024-03-04');
  });

  test('a read-only field is set through its calendar, from `changes`', async () => {
    const page = await openApp(bench, 'formatted');
    const { changes } = confirmed(await page.click('Departure'));
    confirmed(await page.call('browser_click', { ref: entry(changes, undefined, 'March 14, 2024').ref }));
    expect((await state(page)).departure).toBe('2024-03-14');
  });
});

test('IMask holds the digits, and a cut fraction is no success', async () => {
  const page = await openApp(bench, 'formatted');
  const { fields } = confirmed(await page.fill({ Card: '4242424242424242', Phone: '5551234567', Amount: '1234.5' }));
  expect(fields.map((field) => field.value)).toEqual(['4242 4242 4242 4242', '(555) 123-4567', '1,234.5']);
  expect(await state(page)).toMatchObject({ card: '4242424242424242', phone: '5551234567', amount: '1234.5' });
  failed(await page.fill({ Amount: '9.999' }), 'browser_input_incomplete');
});

test("Shoelace's form data holds what was filled in, and its dialog is answered", async () => {
  const page = await openApp(bench, 'shoelace');
  const values = {
    Name: 'Ada',
    Bio: 'One',
    Country: 'Guinea',
    Tools: ['Drill', 'Plane'],
    Agree: 'true',
    Alerts: 'true',
    Team: 'true',
    Level: '40',
  };
  confirmed(await page.fill(values));
  const { changes } = confirmed(await page.click('Review'));
  ok(await page.call('browser_click', { ref: entry(changes, 'button', 'Send').ref }));
  expect(await state(page)).toEqual({
    name: 'Ada',
    bio: 'One',
    country: 'gn',
    tools: ['drill', 'plane'],
    agree: 'on',
    alerts: 'on',
    plan: 'team',
    level: '40',
    sent: true,
  });
});
