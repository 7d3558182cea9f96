// The values that were kept or copied: which of them a flow needs, and what it calls them.
import { plainText } from '../../../contract/names.js';
import { mapStrings, quote } from '../../../contract/text.js';
import { columnKey } from '../../../flow/file/flow.js';
import { literal } from '../../../flow/file/template.js';
import { RESERVED_COLUMNS } from '../../../flow/file/validate.js';
import { sameValue } from '../../../language/compare.js';
import { addressOpenedBy, entriesOf, fieldsOf, type DraftStep } from '../step.js';
import { SHORTEST_TELLING, unusedName } from '../words.js';

export function freeName(wanted: string, taken: string[]): string {
  const base = wanted.replace(/[{}|$]/g, '').trim() || 'value';
  const keys = [...taken, ...RESERVED_COLUMNS].map(columnKey);
  return unusedName(base, (name) => keys.includes(columnKey(name)));
}

/** Replaces the row's cells in the text around a read value by their columns. */
function withColumns(pattern: string, cells: Record<string, string>): string {
  const [name, cell] =
    Object.entries(cells).find(([, text]) => text.length >= SHORTEST_TELLING && pattern.includes(text)) ?? [];
  if (!cell) return literal(pattern);
  const parts = pattern.split(cell).map((part) => withColumns(part, cells));
  return parts.join(`{{${name}}}`);
}

function isUsed(value: string, later: DraftStep[]): boolean {
  const texts = entriesOf(later).flatMap(({ values, spellings = [] }) => [...values, ...spellings]);
  texts.push(...later.flatMap((step) => addressOpenedBy(step) ?? []));
  return texts.some((text) => plainText(text).includes(plainText(value)) || sameValue(value, text) === 'yes');
}

/**
 * Names the read values, and drops a copy that was never pasted or that the row has anyway. `cells` is the first row.
 */
export function withReads(steps: DraftStep[], cells: Record<string, string>, doubts: string[]): DraftStep[] {
  const names = Object.keys(cells);
  const known = Object.values(cells);
  return steps.flatMap((step, index): DraftStep[] => {
    if (step.action !== 'read') return [step];
    const { value, copied } = step;
    const typed = entriesOf(steps.slice(0, index)).flatMap(({ values }) => values);
    if (copied && ([...known, ...typed].includes(value) || !isUsed(value, steps.slice(index + 1)))) return [];
    if (!step.on && !step.part) {
      doubts.push(`Nothing on its page says what ${quote(value)} is, so the flow cannot read it there.`);
      return [];
    }
    const as = freeName(step.as, names);
    names.push(as);
    known.push(value);
    const part = step.part && mapStrings(step.part, (pattern) => withColumns(pattern, cells));
    return [{ ...step, as, part }];
  });
}

/** Adds a read for a value that the person saw on another site and retyped, if exactly one label there has it. */
export function withSeenValues(steps: DraftStep[], cells: string[], siteOf: (step: DraftStep) => string): DraftStep[] {
  const reads = new Map<DraftStep, DraftStep[]>();
  const known = [...cells];
  for (const [index, step] of steps.entries()) {
    if (step.action === 'read') known.push(step.value);
    for (const { values, kind, untouched } of fieldsOf(step)) {
      const [value = ''] = values;
      const isNew = kind !== 'checkbox' && !untouched && !known.some((one) => sameValue(one, value) === 'yes');
      const labelsIn = ({ view }: DraftStep): string[] =>
        (view?.values ?? []).filter((one) => !one.inField && one.value === value).map(({ label }) => label);
      const seen = steps.slice(0, index).findLast((one) => siteOf(one) !== siteOf(step) && labelsIn(one).length > 0);
      const [label, other] = new Set(seen && isNew && value.length >= SHORTEST_TELLING ? labelsIn(seen) : []);
      known.push(value);
      if (!seen?.view || !label || other) continue;
      const where = { id: `${seen.id}-read-${known.length}`, tab: seen.tab, url: seen.view.url, view: seen.view };
      const read: DraftStep = { action: 'read', on: { target: { name: label } }, as: label, value, ...where };
      reads.set(seen, [...(reads.get(seen) ?? []), read]);
    }
  }
  return steps.flatMap((step) => [step, ...(reads.get(step) ?? [])]);
}
