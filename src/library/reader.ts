import { SidehandError } from '../contract/errors.js';
import { described, descriptionIn, type Description } from '../contract/names.js';
import { keepLooking } from '../contract/poll.js';
import { cut, quote } from '../contract/text.js';
import type { ToolArguments, ToolPayload } from '../tools/registry.js';
import { kindOfRole } from '../contract/field-kinds.js';
import { readRows } from './lists.js';
import type { Operation, RefEntry } from './operation.js';

type Scope = Pick<ToolArguments<'browser_read'>, 'scope' | 'scope_ref'>;
type NamedValue = NonNullable<ToolPayload<'browser_read'>['fields']>[number];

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
    if (entry.role.endsWith('group') && entry.value !== null) return entry.value;
    return kindOfRole(entry.role) === 'toggle'
      ? String(entry.states.checked === true)
      : (await this.text(entry.ref)).trim();
  }

  private async valueNow(wanted: Description): Promise<string | undefined> {
    const entry = await this.operation.locateNow(wanted, 'read');
    if (entry) return this.valueOf(entry);
    const { role, name, within } = descriptionIn(wanted);
    if (role || !name || (wanted.column ?? wanted.nth ?? wanted.name_contains) !== undefined) return undefined;
    if (typeof within === 'object') return this.valueNow({ column: name, within });
    const { value, candidates = [] } = (await this.labelled(name, within)) ?? {};
    if (candidates.length === 0) return value;
    const shown = candidates.map((one) => quote(cut(one, 40)));
    throw new SidehandError(
      'target_ambiguous',
      `${candidates.length} values go by ${described(wanted)}: ${shown.join(', ')}.`,
      'Tell them apart with {name, within}.',
    );
  }

  /** What stands beside, below or in the column of a label. */
  private async labelled(label: string, within: string | undefined): Promise<NamedValue | undefined> {
    const { operation } = this;
    let place;
    if (within !== undefined) {
      place = await operation.locateNow({ name: within }, 'container');
      place ??= await operation.locateNow({ within }, 'record');
      if (!place) return undefined;
    }
    return (await operation.call('browser_read', { fields: [label], scope_ref: place?.ref })).fields?.[0];
  }
}
