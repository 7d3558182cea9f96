import { SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { keepLooking } from '../../contract/poll.js';
import { quote } from '../../contract/text.js';
import type { RefEntry } from '../../library/operation.js';
import type { Clock, StepContext } from './performer.js';

interface Line {
  free: boolean;
  fields: RefEntry[];
}

const valuesIn = ({ fields }: Line): string =>
  JSON.stringify(fields.map(({ value, states }) => [value, states.checked]));

/** The lines of a form, as one `lines` step fills them. */
export class FormLines {
  /** The values of lines that have been filled, but that the page still reports as free. */
  private readonly taken: string[] = [];
  private unknown: string[] = [];

  constructor(
    private readonly columns: string[],
    private readonly context: StepContext,
  ) {}

  /** The first free line, which is added if there is none. */
  async next(clock: Clock): Promise<{ line: Line; index: number }> {
    const { tab, step, target } = this.context;
    let lines = await this.read(clock);
    if (lines.length === 0) {
      await tab.tools.call('browser_settle', { timeout_ms: clock().timeoutMs });
      lines = await this.read(clock);
    }
    let free = this.firstFree(lines);
    if (!free && step.add) {
      await tab.click(target(step.add), clock());
      free = await keepLooking(clock().timeoutMs ?? LIMITS.callMs, async () => {
        const now = await this.read(clock);
        // A new line may come filled in, as a copy of the one above.
        const added = now.filter((line) => !lines.some((old) => old.fields[0]?.ref === line.fields[0]?.ref));
        const [line] = added.length === 1 && now.length > lines.length ? added : [];
        return this.firstFree(now) ?? (line && { line, index: now.indexOf(line) });
      });
    }
    if (free) return free;
    if (this.unknown.length > 0) {
      const message = `No line of the form has a field ${this.unknown.map(quote).join(' or ')}.`;
      throw new SidehandError('target_not_found', message, 'Use its column header or its label.');
    }
    const absent = (message: string, hint: string): Error => new SidehandError('target_not_found', message, hint);
    if (step.add) throw absent('No free line came after add was pressed.', 'The form may take no more lines.');
    throw absent('The form has no free line left.', 'Name the control that adds one, with add.');
  }

  async noteFilled(index: number, clock: Clock): Promise<void> {
    const line = (await this.read(clock))[index];
    if (line?.free) this.taken.push(valuesIn(line));
  }

  private firstFree(lines: Line[]): { line: Line; index: number } | undefined {
    const taken = [...this.taken];
    for (const [index, line] of lines.entries()) {
      if (!line.free) continue;
      if (!taken.includes(valuesIn(line))) return { line, index };
      taken.splice(taken.indexOf(valuesIn(line)), 1);
    }
    return undefined;
  }

  private async read(clock: Clock): Promise<Line[]> {
    const { tab, target } = this.context;
    const { within } = target({});
    const scope = typeof within === 'object' ? { within, purpose: 'record' as const } : within;
    const args = { columns: this.columns, scope, timeout_ms: clock().timeoutMs };
    const { lines, unknown, found = [] } = await tab.tools.call('browser_find_lines', args);
    this.unknown = unknown;
    const entries = new Map(found.map((entry) => [entry.ref, entry]));
    return lines.map(({ free, refs }) => ({ free, fields: refs.flatMap((ref) => entries.get(ref) ?? []) }));
  }
}
