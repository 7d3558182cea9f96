// Reads values by name: from the field with that name, or else from beside such a label in the page's text.
import { SidehandError } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';
import { discoverHosts } from '../locate/discover.js';
import { findEach, type Wanted } from '../locate/find.js';
import type { LabelFacts, Shown } from '../page/observe/labelled.js';
import type { Target } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { sightings } from '../../contract/labels.js';
import { inEachFrame, inScope, readContent } from './content.js';

/** With no `value`, nothing has that name, or several things do. */
export interface NamedValue extends Partial<Shown> {
  name: string;
  /** The different values that have this name. */
  candidates?: string[];
  /** In a PDF: where the value stands, or each of the candidates. */
  page?: number;
  pages?: number[];
}

const MOST_CANDIDATES = 20;

/** For each name, what each document has under that label. */
async function factsIn(visit: Visit, names: string[], scope: Target | undefined): Promise<LabelFacts[][]> {
  const inWorld = async (world: World): Promise<LabelFacts[]> => {
    await visit.wait(discoverHosts(world));
    return visit.page(world).labelFacts(names, scope?.id);
  };
  const [own, framed] = await Promise.all([inScope(visit, scope, inWorld), scope ? [] : inEachFrame(visit, inWorld)]);
  return names.map((_, index) => [own, ...framed].flatMap((facts) => facts[index] ?? []));
}

/** In order of preference: a label tied by markup, a label in the text, a column's header, a field in a hidden panel. */
async function byLabels(visit: Visit, names: string[], scope: Target | undefined): Promise<Shown[][]> {
  if (names.length === 0) return [];
  const facts = await factsIn(visit, names, scope);
  const { content } = await inScope(visit, scope, (world) => readContent(visit, world, 'text', scope?.id));
  const isAnotherLabel = (text: string): Promise<boolean> =>
    inScope(visit, scope, (world) => visit.page(world).startsAnother(text, scope?.id));
  const valuesOf = async (name: string, own: LabelFacts[]): Promise<Shown[]> => {
    const headsColumn = own.some((one) => one.headsColumn);
    const seen = sightings(content, name, { headsColumn, isControl: own.some(({ isControl }) => isControl) });
    const beside = own.flatMap((one) => one.beside);
    if (beside.length > 0) {
      const isKnown = (text: string): boolean =>
        beside.some(({ value }) => text.includes(value) || value.includes(text));
      const further = seen.filter(({ inline, value }) => inline && !isKnown(value));
      return [...beside, ...further.map(({ value }) => ({ value }))];
    }
    const values: Shown[] = [];
    for (const { value, below } of seen) {
      // The line below an empty value's label is the next label.
      const isEmpty = below && value && (await isAnotherLabel(value));
      values.push({ value: isEmpty ? '' : value });
    }
    const others = [own.flatMap(({ under }) => under), own.flatMap(({ folded }) => folded)];
    return [values, ...others].find(({ length }) => length > 0) ?? [];
  };
  return Promise.all(names.map((name, index) => valuesOf(name, facts[index] ?? [])));
}

function namedValue(name: string, shown: Shown[]): NamedValue {
  const distinct = [...new Map(shown.map((one) => [one.value, one])).values()];
  if (distinct.length <= 1) return { name, ...distinct[0] };
  return { name, candidates: distinct.slice(0, MOST_CANDIDATES).map(({ value }) => cut(value, 80)) };
}

/** Reads once, without waiting. A field with the name wins over a label in the text. */
export async function readFields(visit: Visit, names: string[], scope?: Target): Promise<NamedValue[]> {
  const roles = [undefined, 'radiogroup', 'group'];
  const wanted = roles.flatMap((role) => names.map((name): Wanted => ({ name, role })));
  const matches = await findEach(visit, wanted, 'read');
  const ofFields = await Promise.all(
    names.map(async (_, index) => {
      const match = roles.map((_, place) => matches[place * names.length + index]).find(Boolean);
      if (!match || match instanceof SidehandError || (scope && match.world !== scope.world)) return undefined;
      return visit.page(match.world).shownValue(match.id, scope?.id);
    }),
  );
  const others = names.filter((_, index) => !ofFields[index]);
  const labelled = await byLabels(visit, others, scope);
  return names.map((name, index) => {
    const field = ofFields[index];
    const shown = field ? [field] : (labelled[others.indexOf(name)] ?? []);
    const hasSeveralFields = matches[index] instanceof SidehandError && !scope;
    if (hasSeveralFields && shown.every(({ value }) => !value)) return { name, candidates: [] };
    return namedValue(name, shown);
  });
}

/** Why a name has no value. */
export function whyNoValue({ name, candidates, pages }: NamedValue): string {
  if (!candidates) return `Nothing goes by ${quote(name)}.`;
  if (candidates.length === 0) return `Several fields go by ${quote(name)}.`;
  const shown = candidates.map((value, index) => quote(value) + (pages ? ` on page ${pages[index]}` : ''));
  return `${candidates.length} values go by ${quote(name)}: ${shown.join(', ')}.`;
}
