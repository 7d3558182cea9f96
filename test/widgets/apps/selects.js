import Choices from 'choices.js';
import 'choices.js/public/assets/styles/choices.css';
import $ from 'jquery';
import installSelect2 from 'select2';
import 'select2/dist/css/select2.css';

const options = ['', 'Guinea-Bissau', 'Guinea', 'Norway', 'Peru'].map((label) => `<option>${label}</option>`);
const select = (id, label, attributes = '') =>
  `<div><label id="${id}-label" for="${id}">${label}</label><select id="${id}" ${attributes} style="width: 300px">${options.slice(attributes ? 1 : 0).join('')}</select></div>`;
document.querySelector('main').innerHTML = [
  select('home', 'Home'),
  select('visited', 'Visited', 'multiple'),
  select('origin', 'Origin'),
  select('markets', 'Markets', 'multiple'),
].join('');

const home = new Choices('#home', { labelId: 'home-label', shouldSort: false });
const visited = new Choices('#visited', { labelId: 'visited-label', removeItemButton: true });
installSelect2(window, $);
$('#origin, #markets').select2();

window.state = () => ({
  home: home.getValue(true),
  visited: visited.getValue(true),
  origin: $('#origin').select2('data')[0].id,
  markets: $('#markets')
    .select2('data')
    .map(({ id }) => id),
});
