// Seeded lists that know what they hold: any way of paging, in any wording, from any page, healthy or not.
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';

const require = createRequire(import.meta.url);
const ANT = path.dirname(require.resolve('@rc-component/pagination/lib/locale/en_US'));

const muiWordings = Object.entries(require('@mui/material/locale')).flatMap(([name, { components }]) => {
  const { getItemAriaLabel: label, labelDisplayedRows: range } = components?.MuiTablePagination?.defaultProps ?? {};
  return label ? { name: `mui ${name}`, next: label('next'), back: label('previous'), range } : [];
});
const antWordings = readdirSync(ANT)
  .filter((file) => file.endsWith('.js'))
  .map((file) => [file, require(path.join(ANT, file)).default])
  .map(([file, { next_page, prev_page, page }]) => ({ name: `ant ${file}`, next: next_page, back: prev_page, page }));

const nonsense = fc
  .array(fc.constantFrom('zor', 'bli', 'quu', 'fen', 'wug', 'tak', 'ulo'), { minLength: 2, maxLength: 3 })
  .map((syllables) => syllables.join(''));
const wording = fc.oneof(
  { weight: 2, arbitrary: fc.constantFrom(...muiWordings) },
  { weight: 2, arbitrary: fc.constantFrom(...antWordings) },
  {
    weight: 1,
    arbitrary: fc.uniqueArray(nonsense, { minLength: 3, maxLength: 3 }).map(([next, back, of]) => ({
      name: 'nonsense',
      next,
      back,
      range: ({ from, to, count }) => `${from}–${to} ${of} ${count}`,
    })),
  },
);

const PAGED = ['icons', 'numbers', 'blocks', 'words', 'simple', 'select', 'cursor', 'forward'];
const GROWING = ['more', 'more row', 'scroll'];
const FAILURES = ['HTTP 500', 'dropped', 'empty', 'sign-in'];
const CHANGES = ['remove', 'insert', 'move up', 'move down', 'replace'];
const sometimes = (values, weight) => ({ weight, arbitrary: fc.constantFrom(...values) });

const list = fc.record({
  pager: fc.constantFrom(...PAGED, ...GROWING, 'none'),
  by: fc.constantFrom('link', 'link', 'form', 'GET', 'POST'),
  key: fc.constantFrom('page', 'p', 'offset', 'sivu', 'path'),
  layout: fc.constantFrom('table', 'table', 'groups', 'cards', 'boxes'),
  wording,
  size: fc.integer({ min: 2, max: 7 }),
  pages: fc.integer({ min: 1, max: 5 }),
  short: fc.nat(6),
  start: fc.nat(4),
  isAbove: fc.boolean(),
  statesTotal: fc.boolean(),
  hasClasses: fc.boolean(),
  hidesEnds: fc.boolean(),
  hasDecoy: fc.boolean(),
  fault: fc.oneof(sometimes(['none'], 5), sometimes(['slow'], 1), sometimes(FAILURES, 2), sometimes(CHANGES, 3)),
  faultAt: fc.nat(4),
  places: fc.tuple(fc.nat(40), fc.nat(40)),
});

/** Leaves out what cannot exist, and what no reader could know. */
function possible(spec) {
  const grows = GROWING.includes(spec.pager);
  if (spec.pager === 'none') spec.pages = 1;
  if (['cursor', 'forward'].includes(spec.pager)) spec.by = 'link';
  if (['icons', 'simple'].includes(spec.pager) || grows) spec.by = spec.by === 'POST' ? 'POST' : 'GET';
  if (spec.pager === 'select' && spec.by === 'form') spec.by = 'link';
  if (spec.pager === 'more row') spec.layout = 'table';
  if (spec.pager === 'icons') spec.statesTotal = true;
  spec.isAbove &&= !grows && (spec.hasClasses || spec.statesTotal);
  // A last page with no way back, under an address that means nothing, is the same as a list of one page.
  spec.start = grows || (spec.pager === 'forward' && spec.key === 'sivu') ? 1 : 1 + (spec.start % spec.pages);
  // What was added to a list by a POST cannot be asked for again, and an empty answer to a scroll is how such lists end.
  const isChange = CHANGES.includes(spec.fault);
  if (grows && isChange) spec.by = 'GET';
  if (spec.pager === 'scroll' && spec.fault === 'empty') spec.statesTotal = true;
  spec.faultAt = spec.pages > 1 ? 2 + (spec.faultAt % (spec.pages - 1)) : 0;
  return { ...spec, isHealthy: ['none', 'slow'].includes(spec.fault) || spec.faultAt === 0 };
}

export const generateLists = (seed, count) =>
  fc.sample(list, { seed, numRuns: count }).map((spec) => possible({ ...spec }));

const escape = (text) => String(text).replace(/[&<"]/g, (char) => `&#${char.charCodeAt(0)};`);
const recordOf = (number) => [`R-${number}`, number % 4 === 0 ? '' : `Town ${number % 3}`, `${(number * 37) % 100}.50`];
const HEADERS = ['Code', 'Place', 'Amount'];
const ICON = '<svg width="16" height="16"><path d="M2 2h9v9z"/></svg>';
const STYLE =
  '<style>.line{display:flex}.line>*{width:120px}ul{display:flex;gap:8px;list-style:none}li[tabindex]{cursor:pointer}.k2{font-weight:700}</style>';

export class GeneratedList {
  /** Every state that the list has been in. */
  states = [];
  isArmed = false;

  constructor(spec, base) {
    Object.assign(this, spec, { base });
    const length = spec.size * spec.pages - (spec.short % spec.size);
    this.records = Array.from({ length }, (_, index) => recordOf(index + 1));
    this.states.push([...this.records]);
    this.grows = GROWING.includes(spec.pager);
  }

  get last() {
    return Math.max(1, Math.ceil(this.records.length / this.size));
  }

  addressOf(page) {
    if (page === 1) return this.base;
    if (this.pager === 'cursor')
      return `${this.base}?${this.key === 'sivu' ? 'k' : 'cursor'}=${btoa(`at ${page} x9`).replace(/=/g, '')}7`;
    if (this.key === 'path') return `${this.base}/page/${page}`;
    return `${this.base}?${this.key}=${this.key === 'offset' ? (page - 1) * this.size : page}`;
  }

  pageOf({ path: asked, query, fields }) {
    const cursor = query.k ?? query.cursor;
    if (cursor) return Number(/\d+/.exec(atob(cursor.slice(0, -1)))[0]);
    if (query.offset) return query.offset / this.size + 1;
    return Number(
      fields.to ??
        query[this.key] ??
        query.n ??
        /page\/(\d+)/.exec(asked)?.[1] ??
        (this.by === 'link' ? 1 : this.start),
    );
  }

  /** A control that leads to a page, or what stands for it at an end of the list. */
  control(page, content, { label, kind = '', canHide = true } = {}) {
    const isOff = page < 1 || page > this.last;
    if (isOff && this.hidesEnds && canHide) return '';
    const own = `${label ? ` aria-label="${escape(label)}"` : ''}${this.hasClasses && kind ? ` class="${kind}"` : ''}`;
    if (this.by === 'link')
      return isOff ? `<span>${content}</span>` : `<a href="${this.addressOf(page)}"${own}>${content}</a>`;
    const acts = this.by === 'form' ? `href="javascript:post(${page})"` : `type="button" onclick="go(${page})"`;
    if (this.by === 'form') return isOff ? `<span>${content}</span>` : `<a ${acts}${own}>${content}</a>`;
    return `<button ${isOff ? 'disabled' : acts}${own}>${content}</button>`;
  }

  pagerOf(page, shown) {
    const { wording, last } = this;
    const from = this.grows ? 1 : (page - 1) * this.size + 1;
    const counts = { from, to: (page - 1) * this.size + shown, count: this.records.length };
    const range = wording.range?.(counts) ?? `${counts.from}-${counts.to} / ${counts.count}`;
    const total = this.statesTotal ? `<p>${escape(range)}</p>` : '';
    const box = (inner) => `<div${this.hasClasses ? ' class="pagination"' : ''}>${inner}</div>`;
    const icon = (to, label, kind) => this.control(to, ICON, { label, kind, canHide: false });
    const [back, next] = [icon(page - 1, wording.back, 'prev'), icon(page + 1, wording.next, 'next')];
    const worded = (to, text, kind) => this.control(to, escape(text), { kind });
    const marked = this.hasClasses ? `<button aria-current="true">${page}</button>` : `<span class="k2">${page}</span>`;
    const number = (one) => (one === page ? marked : this.control(one, one));
    const all = Array.from({ length: last }, (_, index) => index + 1);
    const block = page - ((page - 1) % 2);
    switch (this.pager) {
      case 'icons':
        return box(`${total}<div>${back}${next}</div>`);
      case 'numbers': {
        const near = all.filter((one) => [1, last].includes(one) || Math.abs(one - page) < 2);
        return box(`${total}<ul>${[back, ...near.map(number), next].map((part) => `<li>${part}`).join('')}</ul>`);
      }
      case 'blocks': {
        const dots = (to) => (to < 1 || to > last ? '' : this.control(to, '...'));
        return (
          box([dots(block - 1), ...all.slice(block - 1, block + 1).map(number), dots(block + 2)].join(' ')) + total
        );
      }
      case 'simple':
        return box(`<ul><li>${back}<li><input value="${page}" size="2"><span>/</span>${last}<li>${next}</ul>`);
      case 'select': {
        const options = all.map(
          (one) =>
            `<option value="${this.by === 'link' ? this.addressOf(one) : one}"${one === page ? ' selected' : ''}>${one}`,
        );
        const acts = this.by === 'link' ? 'location = this.value' : 'go(this.value)';
        return box(`${escape(wording.page ?? '')} <select onchange="${acts}">${options.join('')}</select> / ${last}`);
      }
      case 'words':
      case 'cursor':
        return total + box(`${worded(page - 1, wording.back, 'prev')} ${worded(page + 1, wording.next, 'next')}`);
      case 'forward':
        return total + box(page < last ? worded(page + 1, wording.next, 'next') : '');
      case 'more':
        return total + (page < last ? `<p>${worded(page + 1, wording.next, 'load-more')}</p>` : '');
      default:
        return total;
    }
  }

  itemsOf(records, page) {
    const cells = (record, tag) => record.map((cell) => `<${tag}>${cell}</${tag}>`).join('');
    const row = (record) => `<tr>${cells(record, 'td')}</tr>`;
    switch (this.layout) {
      case 'cards':
        return records
          .map(
            ([code, place, amount]) =>
              `<article class="card"><h3>${code}</h3><p>${place}</p><p>${amount}</p></article>`,
          )
          .join('');
      case 'boxes':
        return records.map((record) => `<div class="line">${cells(record, 'div')}</div>`).join('');
      case 'groups':
        return records
          .map((record, at) => (at % 3 ? '' : `<tr><td colspan="3">Group ${page}.${at}</td></tr>`) + row(record))
          .join('');
      default: {
        const hasMore = this.pager === 'more row' && page < this.last;
        const more = this.control(page + 1, escape(this.wording.next), { kind: 'load-more' });
        return records.map(row).join('') + (hasMore ? `<tr id="more"><td></td><td colspan="2">${more}</td></tr>` : '');
      }
    }
  }

  documentOf(items, pager) {
    const head = {
      cards: '',
      boxes: `<div class="line k2">${HEADERS.map((name) => `<div>${name}</div>`).join('')}</div>`,
    }[this.layout];
    const content =
      head === undefined
        ? `<table><thead><tr>${HEADERS.map((name) => `<th>${name}`).join('')}</thead><tbody id="items">${items}</tbody></table>`
        : `<section>${head}<div id="items">${items}</div></section>`;
    const parts = [content, `<div id="below">${pager}</div>`];
    const decoy = this.hasDecoy
      ? `<p><button onclick="fetch('${this.base}/wipe', { method: 'POST' })">Delete all</button> <a href="/help">Zorbli</a></p>`
      : '';
    const request =
      this.by === 'POST'
        ? `'${this.base}/items', { method: 'POST', body: new URLSearchParams({ to }) }`
        : `'${this.base}/items?n=' + to`;
    const script = `<form id="postback" method="post" action="${this.base}"><input type="hidden" name="to"></form><script>
      let page = 1, isLast = ${this.last === 1}, isLoading = false;
      function post(to) { postback.to.value = to; postback.submit(); }
      async function go(to) {
        if (isLoading) return;
        isLoading = true;
        const got = await fetch(${request}).then((response) => response.json()).finally(() => (isLoading = false));
        if (${this.grows} && !got.items) return void (isLast = true);
        document.getElementById('more')?.remove();
        if (${this.grows}) items.insertAdjacentHTML('beforeend', got.items);
        else items.innerHTML = got.items;
        [page, isLast, below.innerHTML] = [Number(to), got.isLast, got.pager];
      }
      if (${this.pager === 'scroll'}) onscroll = () => !isLast && scrollY + innerHeight > document.body.scrollHeight - 50 && go(page + 1);
      </script>${this.pager === 'scroll' ? '<style>tr, .card, .line { height: 600px }</style>' : ''}`;
    return `<!doctype html>${STYLE}<nav><a href="/">Home</a></nav><h1>Orders</h1>${(this.isAbove ? parts.reverse() : parts).join('')}${decoy}${this.by === 'link' ? '' : script}`;
  }

  change() {
    const { records } = this;
    const [one, other] = this.places.map((place) => place % records.length);
    const [taken] = this.fault === 'insert' ? [] : records.splice(one, 1);
    if (this.fault === 'move up') records.unshift(taken);
    if (this.fault === 'move down') records.push(taken);
    if (['insert', 'replace'].includes(this.fault)) records.splice(other, 0, recordOf(99));
    this.states.push([...records]);
  }

  /** The fault comes when its page is asked for, on the way through the list. */
  async serve(request, response) {
    const page = this.pageOf(request);
    const isHit = this.isArmed && page === this.faultAt;
    if (isHit && CHANGES.includes(this.fault) && this.states.length === 1) this.change();
    if (isHit && this.fault === 'slow') await sleep(this.places[0] === 0 ? 3_500 : 300);
    if (isHit && this.fault === 'dropped') return void response.destroy();
    if (isHit && this.fault === 'HTTP 500') return void response.writeHead(500).end('Sorry');
    if (isHit && this.fault === 'sign-in')
      return '<h1>Sign in</h1><form><input name="user"><input type="password"></form>';
    const isEmpty = isHit && this.fault === 'empty';
    const records = isEmpty ? [] : this.records.slice((page - 1) * this.size, page * this.size);
    const [items, pager] = isEmpty ? ['', ''] : [this.itemsOf(records, page), this.pagerOf(page, records.length)];
    if (!request.path.endsWith('/items')) return this.documentOf(items, pager);
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ items, pager, isLast: page >= this.last, at: Date.now() }));
  }
}
