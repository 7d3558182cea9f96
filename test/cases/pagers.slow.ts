// Pagers that are built like those of well-known back offices, each read from a page in the middle.
import { expect, test } from 'vitest';
import { ok, useBrowser } from '../support/browser.js';
import { recordsOf } from '../support/lists.js';

const bench = useBrowser();
const HEADERS = ['Code', 'Name', 'Phone'];
const HEAD = `<tr>${HEADERS.map((name) => `<th>${name}`).join('')}`;
const SIZE = 4;
const INLINE = '<style>li { display: inline; margin: 4px } .sr { position: absolute; left: -9999px }</style>';

const table = (rows: string, foot = '') => `<table>${HEAD}${rows}${foot}</table>`;
const post = (to: number | string) => `javascript:pager.to.value=${to};pager.submit()`;
const POSTBACK = '<form id="pager" method="post"><input type="hidden" name="to"></form>';

/** `page` counts from 1. `each` joins what it makes of every page number. */
const PAGERS = {
  Django: ({ rows, page, each, total }) =>
    `<form method="post"><select name="action"><option>-</select><button>Ausführen</button> <span>0 von ${SIZE} ausgewählt</span>${table(rows)}
    <p class="paginator">${each((to) => (to === page ? `<span class="this-page">${to}</span>` : `<a href="?page=${to}">${to}</a>`))} ${total} Kunden
    <a href="?all=" class="showall">Zeige alle</a></p></form>
    <nav><h3>Nach Stufe</h3><div><a href="?level=1">1</a></div><div class="selected"><a href="?level=2">2</a></div></nav>`,
  Redmine: ({ rows, page, last, each, from, to, total }) =>
    `${table(`<tr class="group"><td colspan="3">新建 <span>${SIZE}</span> <a href="#">全部收起</a>${rows}`)}
    <span class="pagination"><ul class="pages"><li class="previous">${page > 1 ? `<a href="?page=${page - 1}">« 上一页</a>` : '<span>« 上一页</span>'}
    ${each((one) => (one === page ? `<li class="current"><span>${one}</span>` : `<li class="page"><a href="?page=${one}">${one}</a>`))}
    <li class="next">${page < last ? `<a href="?page=${page + 1}">下一页 »</a>` : '<span>下一页 »</span>'}</ul>
    <span><span>(${from}-${to}/${total})</span> <span>每页显示：<span class="selected">${SIZE}</span>, <a href="?per_page=50">50</a></span></span></span>
    <p>导出 <a href="/issues.csv">CSV</a></p>`,
  Oscar: ({ rows, page, last }) =>
    `${table(rows)}<ul class="pagination"><li class="page-item ${page > 1 ? '' : 'disabled'}"><a href="${page > 1 ? `?page=${page - 1}` : '#'}">zurück</a>
    <li class="page-item active"><span>Seite ${page} von ${last}</span>
    <li class="page-item ${page < last ? '' : 'disabled'}"><a href="${page < last ? `?page=${page + 1}` : '#'}">vor</a></ul>`,
  Roundup: ({ rows, page, last, from, to, total }) => {
    const link = (one: number, text: string) =>
      `<a href="?@columns=title&@pagesize=${SIZE}&@startwith=${(one - 1) * SIZE}">${text}</a>`;
    return `${table(
      `<tr><th colspan="100" class="group">kiireellinen${rows}`,
      `<tr><th colspan="3"><table><tr><th>${page > 1 ? link(page - 1, '&lt;&lt; edellinen') : ''}<th>${from}..${to} yhteensä ${total}<th>${page < last ? link(page + 1, 'seuraava &gt;&gt;') : ''}</table>`,
    )}<a href="?@action=export_csv">Lataa</a>`;
  },
  Wagtail: ({ rows, page, last }) =>
    `${table(rows)}<nav aria-label="Sivutus"><p>Sivu ${page} / ${last}.</p><ul><li>${page > 1 ? `<a href="?page=${page - 1}">Edellinen</a>` : ''}
    <li>${page < last ? `<a href="?page=${page + 1}">Seuraava</a>` : ''}</ul></nav>`,
  'Flask-Admin': ({ rows, page, last, each }) => {
    const item = (to: number, text: unknown, state = to < 1 || to > last ? 'disabled' : '') =>
      `<li class="${state}"><a href="${state ? 'javascript:void(0)' : `?p=${to - 1}`}">${text}</a>`;
    return `${table(rows)}<ul class="pagination">${item(page > 1 ? 1 : 0, '«')}${item(page - 1, '&lt;')}
    ${each((to) => item(to, to, to === page ? 'active' : ''))}${item(page + 1, '&gt;')}${item(page < last ? last : 0, '»')}</ul>`;
  },
  Trac: ({ rows, page, each, from, to, total }) =>
    `<h2>Results <span>(${from} - ${to} of ${total})</span></h2>
    <div class="paging">${each((one) => (one === page ? `<span class="current">${one}</span>` : `<span><a href="?page=${one}" title="Page ${one}">${one}</a></span>`))}</div>
    <table><tbody><tr class="trac-group"><th colspan="3"><h2>Owner: ann</h2>${HEAD}</tbody><tbody>${rows.replace(/(?<=.)<tr>/, `${HEAD}<tr>`)}</table>`,
  MediaWiki: ({ rows, page, last }) => {
    const link = (to: number, rel: string, text: string) =>
      to < 1 || to > last
        ? `<span>${text}</span>`
        : `<a rel="${rel}" href="?limit=${SIZE}&offset=${(to - 1) * SIZE}">${text}</a>`;
    const limits = [20, 50].map((limit) => `<a href="?limit=${limit}&offset=${(page - 1) * SIZE}">${limit}</a>`);
    const bar = `<div>查看（${link(page - 1, 'prev', '上4个')} | ${link(page + 1, 'next', '下4个')}）（${limits.join(' | ')}）</div>`;
    return bar + table(rows) + bar;
  },
  PrimeFaces: ({ rows, page, last, each }) => {
    const arrow = (kind: string, to: number) =>
      `<a href="${post(to)}" class="ui-paginator-${kind} ${to === page || to < 1 || to > last ? 'ui-state-disabled' : ''}">${kind[0]}</a> `;
    return `${table(rows)}<div class="ui-paginator"><span>(${page} of ${last})</span> ${arrow('first', 1)}${arrow('prev', page - 1)}
    <span>${each((to) => `<a href="${post(to)}" class="${to === page ? 'ui-state-active' : ''}">${to}</a>`)}</span>
    ${arrow('next', page + 1)}${arrow('last', last)}<select><option>${SIZE}<option>10</select></div>${POSTBACK}`;
  },
  GridView: ({ rows, page, last }) => {
    const first = page - ((page - 1) % 2);
    const cell = (to: number, text: unknown = to) =>
      to < 1 || to > last ? '' : `<td>${to === page ? `<span>${to}</span>` : `<a href="${post(to)}">${text}</a>`}`;
    const bar = `<tr><td colspan="3"><table><tr>${cell(first - 1, '...')}${cell(first)}${cell(first + 1)}${cell(first + 2, '...')}</table>`;
    return `<table>${bar}${HEAD}${rows}${bar}</table>${POSTBACK}`;
  },
  Odoo: ({ rows, page, last, from, to, total }) =>
    `<nav><span>${from}-${to}</span> / <span>${total}</span> <span>
    <button onclick="${post(page > 1 ? page - 1 : last)}">&nbsp;</button><button onclick="${post(page < last ? page + 1 : 1)}">&nbsp;</button></span></nav>${table(rows)}${POSTBACK}`,
};

let served = 0;

function serve(draw, records: string[][], start: number) {
  return bench.site.route(`/office-${++served}-list`, ({ query, fields }) => {
    const offset = query.offset ?? query['@startwith'];
    const asked = offset ? Number(offset) / SIZE + 1 : query.p ? Number(query.p) + 1 : (fields.to ?? query.page);
    const page = Number(asked ?? start);
    const last = Math.ceil(records.length / SIZE);
    const shown = records.slice((page - 1) * SIZE, page * SIZE);
    const rows = shown.map((cells) => `<tr>${cells.map((cell) => `<td>${cell}`).join('')}`).join('');
    const each = (part) => Array.from({ length: last }, (_, index) => part(index + 1)).join(' ');
    const from = (page - 1) * SIZE + 1;
    return INLINE + draw({ rows, page, last, each, from, to: from + shown.length - 1, total: records.length });
  });
}

test.each(Object.keys(PAGERS))('%s', async (name) => {
  const startOf = { Roundup: `?@startwith=${SIZE}`, 'Flask-Admin': '?p=1', MediaWiki: `?limit=${SIZE}&offset=${SIZE}` };
  const isPosted = ['PrimeFaces', 'GridView', 'Odoo'].includes(name);
  const records = recordsOf(16);
  const page = await bench.openUnseen(
    serve(PAGERS[name], records, isPosted ? 2 : 1) + (isPosted ? '' : (startOf[name] ?? '?page=2')),
  );
  const read = async (args) => ok(await page.call('browser_read', args));
  expect(await read({ format: 'table' })).toMatchObject({ complete: false, more_pages: true });
  expect(await read({ pages: 'all' })).toMatchObject({ complete: true, rows: [HEADERS, ...records] });

  ok(await page.call('browser_navigate', { url: serve(PAGERS[name], recordsOf(3), 1) }));
  expect(await read({ pages: 'all' })).toMatchObject({ complete: true, rows: [HEADERS, ...recordsOf(3)] });
});
