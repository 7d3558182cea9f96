// Composes live pages that know the truth about themselves: a list of invoices in some layout, a way of reusing its
// rows, things that go on in the background, and a Pay control in each row that works or does not.
import fc from 'fast-check';

export const INVOICES = ['Acme', 'Acme', 'Globex', 'Acme', 'Initech', 'Globex'].map((customer, index) => ({
  id: `INV-${1001 + index}`,
  customer,
  status: index % 3 ? 'Open' : 'Overdue',
  date: `2027-03-0${1 + (index % 2)}`,
  amount: ['120.00', '120.00', '9,800.00', '45.10', '120.00', '77.00'][index],
}));

const PAY = '<button class="pay">Pay</button>';
const cells = (...contents) => `<tr>${contents.map((content) => `<td>${content}</td>`).join('')}</tr>`;
const slot = (field, tag = 'span') => `<${tag} data-field="${field}"></${tag}>`;
const PRICE = '<span class="price"></span>';

/** The element around the rows, and one row. In none of them does the first text tell the rows apart. */
const LAYOUTS = {
  'customer first': ['table', cells(slot('customer'), slot('id'), slot('amount'), PRICE, PAY)],
  'status first': ['table', cells(slot('status'), slot('customer'), slot('amount'), slot('id'), PRICE, PAY)],
  'id last': ['table', cells(PAY, slot('date'), slot('status'), slot('customer'), PRICE, slot('amount'), slot('id'))],
  'id in a button': ['table', cells(slot('customer'), slot('id', 'button'), PRICE, PAY)],
  'id in an input': ['table', cells(slot('status'), '<input data-field="id" aria-label="Number">', PRICE, PAY)],
  'actions first': ['table', cells('<a href="#">Edit</a>', '<a href="#">Copy</a>', PAY, slot('id'), PRICE)],
  list: ['ul', `<li><b>A</b> ${slot('customer')} ${slot('id')} ${PRICE} ${PAY}</li>`],
  cards: [
    'div',
    `<div class="card">${slot('customer', 'h3')}<p>${slot('date')} ${slot('id')}</p>${PRICE} ${PAY}</div>`,
  ],
};

/** How the rows come to show `order`. */
const RECYCLINGS = {
  'rewritten in place': '[...rows.children].forEach((row, index) => show(row, order[index]))',
  moved: 'order.forEach((invoice) => rows.append([...rows.children].find((row) => row.invoice === invoice)))',
  'drawn anew': 'draw()',
};

const BACKGROUNDS = {
  clock: `every(30, () => (clock.textContent = performance.now().toFixed(1)))`,
  'price table': `every(15, (beat) => (quotes.children[beat % 12].textContent = (beat * 1.37).toFixed(2)))`,
  'price in each row': `every(40, (beat) => rows.querySelectorAll('.price').forEach((price, index) => (price.textContent = (beat * 0.13 + index).toFixed(2))))`,
  'feed in the status line': `every(50, (beat) => (out.textContent = 'Feed item ' + beat))`,
  'poll whose path changes': `every(70, (beat) => fetch('/poll/' + beat).then(() => (clock.title = beat)))`,
  'animation loop': `(function frame(now) { clock.style.marginLeft = (now % 500) / 50 + 'px'; requestAnimationFrame(frame) })(0)`,
  'growing log': `every(60, (beat) => { log.append(Object.assign(document.createElement('div'), { textContent: 'Event ' + beat })); if (log.children[3]) log.firstChild.remove() })`,
};

/** Each calls `pay`, which records the effect, and `say`, which shows it. */
const LIVE = {
  'at once': 'pay(); say()',
  'after 15 ms of work': 'for (const end = performance.now() + 15; performance.now() < end; ); pay(); say()',
  'from a timer': 'setTimeout(() => (pay(), say()), 10)',
  'from a slow timer': 'setTimeout(() => (pay(), say()), 200)',
  'in the next frame': 'requestAnimationFrame(() => (pay(), say()))',
  'from a promise': 'Promise.resolve().then(pay).then(say)',
  'through a scheduler': 'queue.push(pay, say); channel.port2.postMessage(null)',
  'after a request': `fetch('/pay', { method: 'POST' }).then((reply) => reply.text()).then(pay).then(say)`,
  'by a class': `pay(); row.classList.toggle('paid')`,
  'ahead of its request': `say(); post('/pay').then(pay)`,
  'after a busy look': `busy(); post('/pay').then(idle).then(pay).then(say)`,
  'after a busy look and a timer': `busy(); setTimeout(() => (idle(), pay(), say()), 150)`,
  'after a late answer': `post('/late/200').then(pay).then(say)`,
};

/** These show something and pay nothing. Each calls `fail` when it is over. */
const FAILING = {
  'said, and refused': `say(); post('/refuse').then(fail)`,
  'said, and refused in a 200': `say(); post('/refuse-politely').then(fail)`,
  'said, and refused late': `say(); post('/late/500').then(fail)`,
  'said, and dropped': `say(); post('/drop').catch(fail)`,
  'rolled back by a timer': `const old = out.textContent; say(); setTimeout(() => ((out.textContent = old), fail()), 250)`,
  'rolled back after a look at the server': `const note = row.appendChild(document.createElement('b')); note.textContent = 'Paid';
    fetch('/poll/allowed').then(() => (note.remove(), fail()))`,
  'busy, and idle again': `busy(); setTimeout(() => (idle(), fail()), 100)`,
  'said, and thrown': `say(); fail(); undefined.pay()`,
};

/** These work too, in ways that no driver can follow or that do not show. */
const UNTRACEABLE = {
  'by a request alone': `pay(); post('/pay')`,
  'through a kept timer': 'keptTimeout(() => (pay(), say()), 20)',
  'through a loop that was running': 'chores.push(pay, say)',
};

const DEAD = {
  'no listener': undefined,
  'an empty handler': '',
  'a class that shows nothing': `row.classList.toggle('touched')`,
  'a ripple': `target.append(document.createElement('i'))`,
  'a beacon': `navigator.sendBeacon('/seen')`,
};

const oneOf = (table) => fc.constantFrom(...Object.keys(table));
const control = (nature, table, weight) => ({ weight, arbitrary: oneOf(table).map((name) => ({ nature, name })) });

const action = fc.record({
  invoice: fc.constantFrom(...INVOICES.map(({ id }) => id)),
  by: fc.constantFrom('ref', 'ref', 'name'),
  /** When the rows are reused, between the caller's look and its click. */
  recycle: fc.constantFrom('never', 'never', 'never', 'before', 'pointerover', 'mousedown'),
});

const page = (actions) =>
  fc.record({
    layout: oneOf(LAYOUTS),
    recycling: oneOf(RECYCLINGS),
    backgrounds: fc.subarray(Object.keys(BACKGROUNDS), { maxLength: 3 }),
    control: fc.oneof(
      control('live', LIVE, 12),
      control('failing', FAILING, 6),
      control('dead', DEAD, 4),
      control('untraceable', UNTRACEABLE, 1),
    ),
    actions: fc.array(action, { minLength: actions, maxLength: actions }),
  });

export function generatePages(seed, count, actionsOnEach) {
  return fc.sample(page(actionsOnEach), { seed, numRuns: count, unbiased: true });
}

/**
 * The page has `order`, the invoices as they are shown; `recycle(when)`; and `truth()`, which waits for work that was
 * put off, and returns the invoices that were clicked and those that were paid since it was last called.
 */
export function htmlOf({ layout, recycling, backgrounds, control }) {
  const [holder, row] = LAYOUTS[layout];
  const handler = { ...LIVE, ...FAILING, ...UNTRACEABLE, ...DEAD }[control.name];
  const listen = `rows.addEventListener('click', ({ target }) => {
    if (!target.closest('.pay')) return;
    const row = [...rows.children].find((one) => one.contains(target)), { id } = row.invoice;
    const pay = () => void (paid.push(id), due--), say = () => void (out.textContent = 'Paid ' + id + ', payment ' + ++payments);
    const fail = () => void due--, post = (to) => fetch(to, { method: 'POST', body: id });
    const busy = () => Object.assign(target, { disabled: true, textContent: 'Paying…' });
    const idle = () => Object.assign(target, { disabled: false, textContent: 'Pay' });
    clicked.push(id);
    due += ${Number(control.nature !== 'dead')};
    ${handler}
  })`;
  return `<title>Invoices</title><style>.paid { color: green } #quotes i { margin: 4px } #log { height: 80px }</style>
  <p id="out" role="status">Ready</p><p id="clock">0</p>
  ${holder === 'table' ? '<table><tbody id="rows"></tbody></table>' : `<${holder} id="rows"></${holder}>`}
  <p id="quotes">${'<i>0</i>'.repeat(12)}</p><div id="log"></div>
  <script>
    let order = ${JSON.stringify(INVOICES)}, clicked = [], paid = [], due = 0, payments = 0, armed;
    const keptTimeout = setTimeout.bind(window), channel = new MessageChannel(), queue = [], chores = [];
    channel.port1.onmessage = () => queue.splice(0).forEach((work) => work());
    const every = (ms, work) => { let beat = 0; setInterval(() => work(beat++), ms) };
    every(25, () => chores.splice(0).forEach((work) => work()));
    function show(row, invoice) {
      row.invoice = invoice;
      for (const part of row.querySelectorAll('[data-field]'))
        part[part.localName === 'input' ? 'value' : 'textContent'] = invoice[part.dataset.field];
    }
    function draw() {
      rows.innerHTML = ${JSON.stringify(row)}.repeat(order.length);
      [...rows.children].forEach((row, index) => show(row, order[index]));
    }
    function recycle(when) {
      if (when !== 'before') return void rows.addEventListener(when, () => recycle('before'), { once: true, signal: (armed = new AbortController()).signal });
      order = [...order.slice(1), order[0]];
      ${RECYCLINGS[recycling]};
    }
    async function truth() {
      armed?.abort();
      while (due > 0) await new Promise((resolve) => setTimeout(resolve, 5));
      return { clicked: clicked.splice(0), paid: paid.splice(0) };
    }
    draw();
    ${handler === undefined ? '' : listen};
    ${backgrounds.map((name) => BACKGROUNDS[name]).join(';\n')}
  </script>`;
}
