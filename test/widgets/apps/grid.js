import { TabulatorFull as Tabulator } from 'tabulator-tables';
import 'tabulator-tables/dist/css/tabulator.css';

const shipped = [];
const grid = new Tabulator(document.querySelector('main'), {
  height: 300,
  data: Array.from({ length: 5000 }, (_, index) => ({ id: index + 1, parcel: `Parcel ${index + 1}`, note: 'none' })),
  columns: [
    { title: 'Parcel', field: 'parcel', width: 160 },
    { title: 'Note', field: 'note', editor: 'input', width: 160 },
    {
      title: 'Action',
      formatter: () => '<button>Ship</button>',
      cellClick: (_, cell) => shipped.push(cell.getData().id),
    },
  ],
});
window.state = () => ({ shipped, notes: grid.getData().filter(({ note }) => note !== 'none') });
