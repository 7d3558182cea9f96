import Sortable from 'sortablejs';

const list = (id, items) =>
  `<ul id="${id}" aria-label="${id}">${items.map((item) => `<li data-id="${item}" style="padding: 12px">${item}</li>`).join('')}</ul>`;
document.querySelector('main').innerHTML =
  list('native', ['Wash', 'Dry', 'Fold']) + list('fallback', ['Plan', 'Build', 'Ship']);

const native = Sortable.create(document.getElementById('native'), { animation: 100 });
const fallback = Sortable.create(document.getElementById('fallback'), { forceFallback: true });
window.state = () => ({ native: native.toArray(), fallback: fallback.toArray() });
