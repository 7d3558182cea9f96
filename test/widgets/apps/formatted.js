import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';
import IMask from 'imask';

document.querySelector('main').innerHTML = `
  <p><label>Arrival <input id="arrival"></label> <label>Departure <input id="departure"></label></p>
  <p><label>Card <input id="card"></label> <label>Phone <input id="phone"></label> <label>Amount <input id="amount"></label></p>`;

const arrival = flatpickr('#arrival', { allowInput: true, minDate: '2024-01-01' });
const departure = flatpickr('#departure', { defaultDate: '2024-03-01' });
const mask = (id, options) => IMask(document.getElementById(id), options);
const masks = {
  card: mask('card', { mask: '0000 0000 0000 0000' }),
  phone: mask('phone', { mask: '(000) 000-0000', lazy: false }),
  amount: mask('amount', { mask: Number, scale: 2, radix: '.', thousandsSeparator: ',' }),
};

const chosen = (picker) => picker.selectedDates.map((date) => picker.formatDate(date, 'Y-m-d')).join();
window.state = () => ({
  arrival: chosen(arrival),
  departure: chosen(departure),
  ...Object.fromEntries(Object.entries(masks).map(([name, { unmaskedValue }]) => [name, unmaskedValue])),
});
