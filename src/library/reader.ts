import { SidehandError } from '../contract/errors.js';
import { keepLooking } from '../contract/poll.js';
import { cut, quote } from '../contract/text.js';
import type { Finder } from './finder.js';
import { cellsAfter, cellsUnder, sightings } from './labels.js';
import { described, isToggle, only, sameName, type Description, type RefEntry } from './match.js';
import type { TabCaller } from './tab-caller.js';

const VALUES_SHOWN = 8;

/** Reads exact, whole content from one tab. */
export class Reader {
  constructor(
    private readonly caller: TabCaller,
    private readonly finder: Finder,
  ) {}

  /** The text of an element, or of the page. */
  async text(ref?: string): Promise<string> {
    let part = await this.caller.call('browser_read', { scope_ref: ref, format: 'text' });
    let text = part.text ?? '';
    while (part.continuation) {
      part = await this.caller.call('browser_read', { continuation: part.continuation });
      text += part.text ?? '';
    }
    return text;
  }

  async rows(ref: string): Promise<string[][]> {
    let part = await this.caller.call('browser_read', { scope_ref: ref, format: 'table' });
    if (part.missing)
      throw new SidehandError('limit_exceeded', part.missing, "Use the page's own export, if it has one.");
    const parts = [part.rows ?? []];
    while (part.continuation) {
      part = await this.caller.call('browser_read', { continuation: part.continuation });
      parts.push(part.rows ?? []);
    }
    return parts.flat();
  }

  /** The value that goes by a name, once there is one: an empty place is taken for one that is still to be filled. */
  async value(wanted: Description, timeoutMs: number): Promise<string> {
    let isEmpty = false;
    const value = await keepLooking(timeoutMs, async () => {
      const found = await this.valueNow(wanted);
      isEmpty = found === '';
      return found || undefined;
    });
    if (value) return value;
    if (!isEmpty) throw await this.finder.explainAbsence(wanted, 'read');
    throw new SidehandError('target_not_found', `${described(wanted)} is empty.`, 'Look at the page.');
  }

  private async valueNow(wanted: Description): Promise<string | undefined> {
    const candidates = await this.finder.candidates(wanted);
    const entry = only(candidates, wanted, 'read');
    if (entry) return isToggle(entry) ? String(entry.states.checked === true) : (await this.text(entry.ref)).trim();
    const { role, name, within } = wanted;
    if (role || !name) return undefined;
    const [value, ...others] = new Set(await this.labelled(name, within, candidates));
    if (others.length === 0) return value;
    const shown = [value ?? '', ...others].slice(0, VALUES_SHOWN).map((one) => quote(cut(one, 40)));
    throw new SidehandError(
      'target_ambiguous',
      `${others.length + 1} values go by ${described(wanted)}: ${shown.join(', ')}.`,
      'Tell them apart with {name, within}.',
    );
  }

  /** The values that stand beside, below or in the column of a label. */
  private async labelled(label: string, within: string | undefined, candidates: RefEntry[]): Promise<string[]> {
    const container = within === undefined ? undefined : await this.finder.findNow({ name: within }, 'container');
    const row = container ? undefined : within;
    const named = (row === undefined ? candidates : await this.finder.candidates({ name: label })).filter(({ name }) =>
      sameName(name, label),
    );
    const headers = named.filter(({ role }) => role === 'columnheader');
    const text = row === undefined ? await this.text(container?.ref) : candidates.map(({ name }) => name).join('\n');
    const seen = sightings(text, label, {
      headsColumn: headers.length > 0 && !named.some(({ role }) => role === 'rowheader'),
      isControl: named.length > 0 && named.every(({ actions }) => actions.includes('click')),
    });
    // In the text, a cell that holds a paragraph looks like an empty one. The grid tells them apart.
    const cell = named.find(({ role }) => role === 'cell' || role === 'rowheader');
    if (cell && seen.length === 1 && seen[0]?.value === '') return cellsAfter(await this.rows(cell.ref), label);
    const values: string[] = [];
    for (const { value, below } of seen) values.push(below && value && (await this.startsAnother(value)) ? '' : value);
    for (const { ref } of values.length > 0 ? [] : headers)
      values.push(...cellsUnder(await this.rows(ref), label, row));
    return values;
  }

  /** Whether this text is the next label, a button or a link such as "Back", and so no value. */
  private async startsAnother(text: string): Promise<boolean> {
    const named = (await this.finder.candidates({ name: cut(text, 200) })).filter(({ name }) => sameName(name, text));
    return (
      named.length > 0 &&
      named.every(({ role }) => role === 'term' || role === 'button' || (role === 'link' && !/\d/.test(text)))
    );
  }
}
