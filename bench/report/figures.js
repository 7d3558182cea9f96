// From samples to figures.

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function format(value) {
  if (value === undefined) return '';
  return value.toLocaleString('en', { maximumFractionDigits: value < 20 ? 1 : 0 });
}

/** The rows that every driver has. `goal` is the most that Sidehand may take, as a share of the best peer. */
export const COMPARED = [
  { id: 'start', title: 'Start to first snapshot', unit: 'ms', goal: 1 },
  { id: 'snapshot', title: 'Snapshot of a ten-field form', unit: 'ms', goal: 1 },
  { id: 'click', title: 'Click', unit: 'ms', goal: 1 },
  { id: 'type', title: 'Type into a field', unit: 'ms', goal: 1 },
  { id: 'form', title: 'Open, snapshot, fill ten fields, submit', unit: 'ms', goal: 0.7 },
  { id: 'form-tokens', title: 'Text read in that job', unit: 'tokens', goal: 1 },
  { id: 'large', title: 'Snapshot of stdtypes.html', unit: 'ms', goal: 0.2 },
  { id: 'large-tokens', title: 'Text of that snapshot', unit: 'tokens', goal: 0.25 },
  { id: 'tools', title: 'Tool list with no display', unit: 'tokens', goal: 1 },
  { id: 'tools-native', title: 'Tool list with the native tools', unit: 'tokens', goal: 1.5 },
];

export function figureOf({ samples }, row, driver = 'sidehand') {
  const values = samples[row]?.[driver];
  return values && median(values);
}

/** Sidehand's figure over the best peer's. */
export function ratioOf(results, row) {
  const peers = results.drivers.filter(({ id, isFloor }) => id !== 'sidehand' && !isFloor);
  const theirs = peers.flatMap(({ id }) => figureOf(results, row, id) ?? []);
  const ours = figureOf(results, row);
  return ours === undefined || theirs.length === 0 ? undefined : ours / Math.min(...theirs);
}
