// The pages that every driver works on.

export const FIELDS = [
  ['First name', 'Test'],
  ['Last name', 'Customer'],
  ['Email', 'customer@example.com'],
  ['Phone', '555 0100'],
  ['Company', 'Example Supplies'],
  ['Street', '12 Sample Road'],
  ['City', 'Springfield'],
  ['Region', 'North'],
  ['Postcode', '01234'],
  ['Note', 'Leave it at the side door'],
].map(([label, value]) => ({ label, name: label.toLowerCase().replace(' ', '_'), value }));

const page = (title, body) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title><link rel="icon" href="data:,">
<style>body{font:16px sans-serif}label{display:block;margin:8px 0}</style><h1>${title}</h1>${body}</html>`;

const inputs = FIELDS.map(({ label, name }) => `<label>${label} <input name="${name}"></label>`).join('');

export const formPage = () => page('New customer', `<form method="post">${inputs}<button>Submit</button></form>`);

export function customersPage(posts) {
  const row = (tag, text) => `<tr>${FIELDS.map((field) => `<${tag}>${text(field)}</${tag}>`).join('')}</tr>`;
  const rows = posts.map((post) => row('td', ({ name }) => post[name]));
  return page('Customers', `<table>${row('th', ({ label }) => label)}${rows.join('')}</table>`);
}

export const savedPage = () => page('Saved', '<p>The customer was added.</p>');

/** It tells the site what it got only when asked, so that no driver waits on a request that the measurement added. */
export const controlsPage = () =>
  page(
    'Controls',
    `<button id="add">Add one</button> <output id="count">0</output>
<label>Message <input id="message"></label> <button id="report">Report</button>
<script>
  const seen = { clicks: 0, texts: [] };
  add.onclick = (event) => { if (event.isTrusted) count.value = ++seen.clicks; };
  message.oninput = () => { if (message.value) seen.texts.push(message.value); };
  report.onclick = async () => {
    await fetch('', { method: 'POST', body: new URLSearchParams({ seen: JSON.stringify(seen) }) });
    count.value = 'Reported';
  };
</script>`,
  );

const ELEMENTS_IN_ROW = 10;
export const orderName = (index) => `Order ${String(index).padStart(6, '0')}`;
export const rowsFor = (elements) => elements / ELEMENTS_IN_ROW;

/** One table of about this many elements, with a link, a checkbox and a button in each row. */
export function ordersPage(elements) {
  const rows = Array.from(
    { length: rowsFor(elements) },
    (_, index) =>
      `<tr><td><input type="checkbox" aria-label="Select"></td><td><a href="#${index}">${orderName(index)}</a></td>` +
      `<td>${(index * 7919) % 1000} units</td><td><b>${index % 3 ? 'Open' : 'Sent'}</b></td><td><button>Edit</button></td></tr>`,
  );
  return page('Orders', `<table>${rows.join('')}</table>`);
}

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

/** One control of each common kind. */
export const kindsPage = () =>
  page(
    'Kinds',
    `<label>Text <input></label> <label>Number <input type="number"></label>
<label>Select <select><option></option><option>One</option><option>Two</option></select></label>
<label>Checkbox <input type="checkbox"></label> <label>Date <input type="date"></label>
<label>Date as text <input placeholder="dd.mm.yyyy"></label> <label>Slider <input type="range"></label>
<div role="textbox" aria-label="Editor" contenteditable style="border: 1px solid; min-height: 2em"></div>`,
  );

export const fieldsPage = (count) =>
  page(
    'Fields',
    repeat(count, (index) => `<label>Field ${index} <input></label>`),
  );

export const framesPage = (count) =>
  page(
    'Frames',
    repeat(count, (index) => `<iframe height="60" src="/framed?count=${index}"></iframe>`),
  );

export const framedPage = (index) => `<!doctype html><button onclick="this.after('Done')">Go ${index}</button>`;

export const ledgerPage = (count) =>
  page(
    'Ledger',
    `<table><tr><th>Code</th><th>Name</th><th>Sum</th></tr>
${repeat(count, (index) => `<tr><td>C-${index}</td><td>Name ${index * 7}</td><td>${index}.50</td></tr>`)}</table>`,
  );
