import { COMPARED, figureOf, format, ratioOf } from './figures.js';

export function printResults(results) {
  const rows = Object.entries(results.samples).map(([row, byDriver]) => {
    const figures = Object.keys(byDriver).map((id) => [id, format(figureOf(results, row, id))]);
    const goal = COMPARED.find(({ id }) => id === row)?.goal;
    const ratio = goal && ratioOf(results, row);
    return [row, { ...Object.fromEntries(figures), ...(ratio && { ratio: ratio.toFixed(2), goal }) }];
  });
  const columns = [...results.drivers.map(({ id }) => id), 'ratio', 'goal'];
  console.table(
    Object.fromEntries(rows),
    columns.filter((column) => rows.some(([, cells]) => column in cells)),
  );
}
