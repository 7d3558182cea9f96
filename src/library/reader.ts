import { SidehandError } from '../contract/errors.js';
import { bareName, described, descriptionIn, sameName, type Description } from '../contract/names.js';
import { keepLooking } from '../contract/poll.js';
import { cut, quote } from '../contract/text.js';
import type { ToolArguments } from '../tools/registry.js';
import { isToggle } from './fields.js';
import { cellsAfter, cellsUnder, sightings } from './labels.js';
import { readRows } from './lists.js';
import type { Operation, RefEntry } from './operation.js';

type Scope = Pick<ToolArguments<'browser_read'>, 'scope' | 'scope_ref'>;

const VALUES_SHOWN = 8;
/** A query lists exact names first, so this many shows every one that matters. */
const QUERY_NODES = 300;

/** Reads exact, whole content from one tab. */
export class Reader {
  constructor(private readonly operation: Operation) {}

  /** The text of an element, or of the page. */
  async text(ref?: string): Promise<string> {
    let part = await this.operation.call('browser_read', { scope_ref: ref, format: 'text' });
    let text = part.text ?? '';
    while (part.continuation) {
      part = await this.operation.call('browser_read', { continuation: part.continuation });
      text += part.text ?? '';
    }
    return text;
  }

  async rows(scope: Scope): Promise<string[][]> {
    return (await readRows(this.operation, { ...scope, format: 'table' })).rows;
  }

  /** The value that goes by a name, once there is one: an empty place is taken for one that is still to be filled. */
  async value(wanted: Description): Promise<string> {
    let isEmpty = false;
    const value = await keepLooking(this.operation.waitMs, async () => {
      const found = await this.valueNow(wanted);
      isEmpty = found === '';
      return found || undefined;
    });
    if (value) return value;
    // This throws with the candidates, unless the element has come at the last moment.
    const late = isEmpty ? '' : await this.valueOf((await this.operation.locate([wanted], 'read', 0))[0]);
    if (late) return late;
    throw new SidehandError('target_not_found', `${described(wanted)} is empty.`, 'Look at the page.');
  }

  private async valueOf(entry: RefEntry): Promise<string> {
    return isToggle(entry) ? String(entry.states.checked === true) : (await this.text(entry.ref)).trim();
  }

  private async valueNow(wanted: Description): Promise<string | undefined> {
    const entry = await this.operation.locateNow(wanted, 'read');
    if (entry) return this.valueOf(entry);
    const { role, name, within } = descriptionIn(wanted);
    if (role || !name || (wanted.column ?? wanted.nth ?? wanted.name_contains) !== undefined) return undefined;
    if (typeof within === 'object') return this.valueNow({ column: name, within });
    const [value, ...others] = new Set(await this.labelled(name, within));
    if (others.length === 0) return value;
    const shown = [value ?? '', ...others].slice(0, VALUES_SHOWN).map((one) => quote(cut(one, 40)));
    throw new SidehandError(
      'target_ambiguous',
      `${others.length + 1} values go by ${described(wanted)}: ${shown.join(', ')}.`,
      'Tell them apart with {name, within}.',
    );
  }

  /** The values that stand beside, below or in the column of a label. */
  private async labelled(label: string, within: string | undefined): Promise<string[]> {
    const { operation } = this;
    const container = within === undefined ? undefined : await operation.locateNow({ name: within }, 'container');
    const row = container ? undefined : within;
    const place = row === undefined ? container : await operation.locateNow({ within: row }, 'record');
    if (within !== undefined && !place) return [];
    const named = await this.showing(label, container?.ref);
    const headers = named.filter(({ role }) => role === 'columnheader');
    const seen = sightings(await this.text(place?.ref), label, {
      headsColumn: headers.length > 0 && !named.some(({ role }) => role === 'rowheader'),
      isControl: named.length > 0 && named.every(({ actions }) => actions.includes('click')),
    });
    // In the text, a cell that holds a paragraph looks like an empty one. The grid tells them apart.
    const cell = named.find(({ role }) => role === 'cell' || role === 'rowheader');
    if (cell && row === undefined && seen.length === 1 && seen[0]?.value === '')
      return cellsAfter(await this.rows({ scope_ref: cell.ref }), label);
    const values: string[] = [];
    for (const { value, below } of seen) values.push(below && value && (await this.startsAnother(value)) ? '' : value);
    for (const { ref } of values.length > 0 ? [] : headers)
      values.push(...cellsUnder(await this.rows({ scope_ref: ref }), label, row));
    return values;
  }

  /** Every element that shows this text, for what their roles say of it. */
  private async showing(text: string, scope_ref?: string): Promise<RefEntry[]> {
    const query =
      bareName(cut(text, 200))
        .replace(/['"…-]/g, ' ')
        .trim() || text;
    const view = await this.operation.call('get_browser_state', { query, scope_ref, max_nodes: QUERY_NODES });
    return [...(view.refs ?? []), ...(view.content_refs ?? [])].filter(({ name }) => sameName(name, text));
  }

  /** Whether this text is the next label, a button or a link such as "Back", and so no value. */
  private async startsAnother(text: string): Promise<boolean> {
    const named = await this.showing(text);
    return (
      named.length > 0 &&
      named.every(({ role }) => role === 'term' || role === 'button' || (role === 'link' && !/\d/.test(text)))
    );
  }
}
