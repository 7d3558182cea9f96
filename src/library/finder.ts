import { keepLooking } from '../contract/poll.js';
import type { ToolArguments } from '../tools/registry.js';
import { bareName, notFound, only, sameName, type Description, type Purpose, type RefEntry } from './match.js';
import type { TabCaller } from './tab-caller.js';

/** A query lists exact names first, so this many shows every match that matters. */
const QUERY_NODES = 300;
const WHOLE_PAGE_NODES = 600;
const ROLES_TO_SUGGEST: Partial<Record<Purpose, string[]>> = {
  any: ['button', 'link'],
  click: ['button', 'link'],
  fill: ['textbox', 'combobox', 'spinbutton', 'checkbox'],
  upload: ['button'],
  table: ['table'],
};

interface View {
  entries: RefEntry[];
  complete: boolean;
}

/** Finds elements of one tab by role and name: one match, or an error with the candidates. */
export class Finder {
  /** Whether a full snapshot may be taken. It makes older refs stale, and on a large page it settles nothing. */
  private maySnapshot = true;

  constructor(private readonly caller: TabCaller) {}

  /** From now on, refs that were found stay valid. */
  keepRefs(): void {
    this.maySnapshot = false;
  }

  async find(wanted: Description, purpose: Purpose, timeoutMs: number): Promise<RefEntry> {
    const found = await keepLooking(timeoutMs, () => this.findNow(wanted, purpose));
    if (found) return found;
    throw await this.explainAbsence(wanted, purpose);
  }

  async findNow(wanted: Description, purpose: Purpose): Promise<RefEntry | undefined> {
    return only(await this.candidates(wanted), wanted, purpose);
  }

  /** The first of these, and those after it for as long as they are in the page too: with one snapshot if it can. */
  async findLeading(
    wanted: (Description & { element?: { entry: RefEntry } })[],
    purpose: Purpose,
    timeoutMs: number,
  ): Promise<RefEntry[]> {
    const page = wanted.length > 2 && this.maySnapshot ? await this.view({ max_nodes: WHOLE_PAGE_NODES }) : undefined;
    if (page?.complete === false) this.maySnapshot = false;
    const found: RefEntry[] = [];
    for (const one of wanted) {
      const entry =
        one.element?.entry ||
        (page?.complete && !one.within && only(page.entries, one, purpose)) ||
        (await (found.length === 0 ? this.find(one, purpose, timeoutMs) : this.findNow(one, purpose)));
      if (!entry) break;
      found.push(entry);
    }
    return found;
  }

  async inside({ ref }: RefEntry): Promise<RefEntry[]> {
    return (await this.view({ scope_ref: ref, max_nodes: WHOLE_PAGE_NODES })).entries;
  }

  async explainAbsence(wanted: Description, purpose: Purpose): Promise<Error> {
    const roles = wanted.role ? [wanted.role] : (ROLES_TO_SUGGEST[purpose] ?? []);
    const words = bareName(wanted.name ?? '').split(' ', 3);
    const views = await Promise.all([...words, ...roles].filter(Boolean).map((query) => this.query(query)));
    return notFound(wanted, purpose, views.flat());
  }

  /** What a query finds of it: more than its matches. */
  async candidates({ role, name, within }: Description): Promise<RefEntry[]> {
    const words = name || role || '';
    if (!within) return this.query(words);
    const around = await this.query(within);
    const container = only(around, { name: within }, 'container');
    if (container) return this.query(words, container.ref);
    // A query brings the rest of each row that it matches. Of those, only rows with that very text count.
    const rows = new Set(around.filter((entry) => sameName(entry.name, within)).map((entry) => entry.context));
    const isThere = ({ context }: RefEntry): boolean => context !== undefined && sameName(context, within);
    const inRows = around.filter((entry) => isThere(entry) || (entry.context !== undefined && rows.has(entry.context)));
    // A large card is not brought whole.
    const others = (await this.query(words)).filter(
      (entry) => isThere(entry) && !inRows.some(({ ref }) => ref === entry.ref),
    );
    return [...inRows, ...others];
  }

  private async query(words: string, scope?: string): Promise<RefEntry[]> {
    const query = words.replace(/[:*…’']|\((required|optional)\)/gi, ' ').trim() || words;
    return (await this.view({ query, scope_ref: scope, max_nodes: QUERY_NODES })).entries;
  }

  private async view(args: ToolArguments<'get_browser_state'>): Promise<View> {
    const state = await this.caller.call('get_browser_state', args);
    const entries = [...(state.refs ?? []), ...(state.content_refs ?? [])] as RefEntry[];
    return { entries, complete: state.snapshot?.complete === true };
  }
}
