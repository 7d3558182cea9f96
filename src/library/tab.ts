import { hasCode, SidehandError } from '../contract/errors.js';
import type { Description, Purpose } from '../contract/names.js';
import { keepLooking } from '../contract/poll.js';
import { unredacted } from '../contract/redacted.js';
import { quote } from '../contract/text.js';
import type { ToolArguments, ToolName } from '../tools/registry.js';
import type { ActOptions, DownloadOptions, TypeOptions, Value } from './arguments.js';
import type { Answer, Caller } from './caller.js';
import { Element } from './element.js';
import { fillFields, type Field, type Filled } from './fields.js';
import { readList, requireWhole, type ListContent, type ListOptions } from './lists.js';
import { Operation, type WaitOptions } from './operation.js';
import { namingUnmet, type Predicate } from './predicates.js';
import { Reader } from './reader.js';
import { TabCaller } from './tab-caller.js';

/** A name, a finer description, or an element that was found before. */
export type Target = string | Description | Element;
export type Download = Answer<'browser_download'>;

export type { ActOptions, WaitOptions };
export interface SaveOptions extends DownloadOptions {
  of?: Target;
  /** For a picture: all of the page, and not only what is in view. */
  fullPage?: boolean;
}

const descriptionOf = (target: string | Description): Description =>
  typeof target === 'string' ? { name: target } : target;

/** One browser tab. A name is looked up afresh each time, and any outcome but `ok` throws a SidehandError. */
export class Tab implements AsyncDisposable {
  /** For the tools that have no method here, and for a standing answer to dialogs. */
  readonly tools: TabCaller;

  constructor(
    session: Caller,
    readonly id: string,
  ) {
    this.tools = new TabCaller(session, id);
  }

  /** The one element with this name, or with this role and name. */
  async find(target: string | Description, options: WaitOptions = {}): Promise<Element> {
    const [entry] = await this.operation(options).locate([descriptionOf(target)], 'any');
    return new Element(this, entry);
  }

  goto(
    to: string | { history: 'back' | 'forward' | 'reload'; resubmit?: boolean },
    options: ActOptions = {},
  ): Promise<Answer<'browser_navigate'>> {
    const where = typeof to === 'string' ? { url: to } : to;
    return this.tools.call(
      'browser_navigate',
      { ...where, no_cache: this.tools.noCache, timeout_ms: options.timeoutMs },
      options.dialog,
    );
  }

  click(target: Target, options: ActOptions = {}): Promise<Answer<'browser_click'>> {
    return this.on(target, 'click', options, 'browser_click', {});
  }

  pointer(
    action: 'hover' | 'double_click' | 'right_click',
    target: Target,
    options: ActOptions = {},
  ): Promise<Answer<'browser_pointer'>> {
    return this.on(target, 'any', options, 'browser_pointer', { action });
  }

  /** Sets fields of any kind, in this order. A later one may be one that an earlier one reveals. */
  fill(fields: Record<string, Value> | Field[], options: ActOptions = {}): Promise<Filled[]> {
    const list = Array.isArray(fields) ? fields : Object.entries(fields).map(([name, value]) => ({ name, value }));
    return fillFields(list, this.operation(options));
  }

  type(target: Target, text: string, options: TypeOptions = {}): Promise<Answer<'browser_type'>> {
    const { mode, replace, submit } = options;
    return this.on(target, 'fill', options, 'browser_type', { text, mode, replace, submit });
  }

  press(key: string, options: ActOptions & { on?: Target } = {}): Promise<Answer<'browser_press'>> {
    if (options.on) return this.on(options.on, 'any', options, 'browser_press', { key });
    return this.operation(options).call('browser_press', { key });
  }

  upload(
    target: Target,
    files: string | string[],
    options: ActOptions = {},
  ): Promise<Answer<'browser_set_input_files'>> {
    return this.on(target, 'upload', options, 'browser_set_input_files', { files: [files].flat() });
  }

  /** Returns when the file is whole. */
  download(target: Target, options: DownloadOptions = {}): Promise<Download> {
    const { folder, name } = options;
    return this.on(target, 'click', options, 'browser_download', { destination_root: folder, name });
  }

  /** The value that goes by this name: a field's or an output's, or the one beside such a label in the text. */
  read(target: Target, options: WaitOptions = {}): Promise<string> {
    const reader = new Reader(this.operation(options));
    return target instanceof Element ? reader.text(target.entry.ref) : reader.value(descriptionOf(target));
  }

  /** Puts what `read` gives on the clipboard, and returns it. */
  async copy(target: Target, options?: WaitOptions): Promise<string> {
    const text = unredacted(await this.read(target, options));
    await this.tools.session.call('clipboard_write', { text });
    return text;
  }

  /** All the visible text. */
  text(): Promise<string> {
    return new Reader(this.operation({})).text();
  }

  /** A table's rows, headers first. `target` may also be one of its column headers. */
  table(target: Target = { role: 'table' }, options: ListOptions = {}): Promise<string[][]> {
    const operation = this.operation(options);
    return new Reader(operation).rows(this.listArguments(target, operation, options));
  }

  /** The records of a table, or of repeated cards or list items. Without a target, the page's one table or main list. */
  records(target?: Target, options: ListOptions = {}): Promise<ListContent> {
    const operation = this.operation(options);
    return readList(operation, {
      ...this.listArguments(target, operation, options),
      pages: options.pages ?? (options.next ? 'all' : 1),
    });
  }

  /** The same, as a .csv, .xlsx or .json file. It never overwrites one, so `path` is where it went. */
  async saveRecords(file: string, target?: Target, options: ListOptions = {}): Promise<Answer<'browser_read'>> {
    const operation = this.operation(options);
    const saved = await operation.call('browser_read', {
      ...this.listArguments(target, operation, options),
      out_file: file,
    });
    requireWhole(saved);
    return saved;
  }

  /** Saves the page, or `of`, as a file. */
  save(format: 'pdf' | 'png' | 'html', options: SaveOptions = {}): Promise<Answer<'browser_save'>> {
    const args = { format, destination_root: options.folder, name: options.name, full_page: options.fullPage };
    if (options.of) return this.on(options.of, 'scope', options, 'browser_save', args);
    return this.operation(options).call('browser_save', args);
  }

  /** Waits until all of these hold. */
  async expect(predicates: Predicate | Predicate[], options: WaitOptions = {}): Promise<void> {
    const expect = [predicates].flat();
    await this.tools.call('browser_verify', { expect, timeout_ms: options.timeoutMs }).catch((error: unknown) => {
      throw namingUnmet(error, expect);
    });
  }

  /** The tab that this one opened, or the one open tab whose URL or title contains a text. */
  async other(
    wanted: 'opened' | { url_contains?: string; title_contains?: string },
    options: WaitOptions = {},
  ): Promise<Tab> {
    const id = await keepLooking(this.operation(options).waitMs, async () => {
      const { tabs = [] } = await this.tools.call('browser_tabs', { action: 'list' });
      if (wanted === 'opened') {
        const opened = this.tools.openedTabs.splice(0);
        return opened.findLast((openedId) => tabs.some(({ tab_id }) => tab_id === openedId));
      }
      const { url_contains = '', title_contains = '' } = wanted;
      const found = tabs.filter(({ url, title }) => url.includes(url_contains) && title.includes(title_contains));
      if (found.length <= 1) return found[0]?.tab_id;
      const titles = found.map(({ title }) => quote(title)).join(', ');
      throw new SidehandError('target_ambiguous', `Several tabs match: ${titles}.`, 'Give more of the URL or title.');
    });
    if (id) return new Tab(this.tools.session, id);
    const message = wanted === 'opened' ? 'The page opened no tab.' : `No tab matches ${JSON.stringify(wanted)}.`;
    throw new SidehandError('browser_tab_not_found', message, 'Look at what the step before it did.');
  }

  /** Closes the tab, even if its page asks to stay. */
  async close(): Promise<void> {
    await this.tools.call('browser_tabs', { action: 'close' }, 'accept').catch((error: unknown) => {
      if (!hasCode(error, 'browser_tab_not_found', 'browser_binding_stale', 'session_ended')) throw error;
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private operation(options: ActOptions): Operation {
    return new Operation(this.tools, options);
  }

  private listArguments(
    target: Target | undefined,
    operation: Operation,
    { pages, next }: ListOptions,
  ): ToolArguments<'browser_read'> {
    if (target instanceof Element) return { scope_ref: target.entry.ref, pages, next };
    return { scope: target === undefined ? undefined : operation.find(descriptionOf(target), 'table'), pages, next };
  }

  private on<Name extends ToolName>(
    target: Target,
    purpose: Purpose,
    options: ActOptions,
    tool: Name,
    args: ToolArguments<Name>,
  ): Promise<Answer<Name>> {
    const operation = this.operation(options);
    const where =
      target instanceof Element ? { ref: target.entry.ref } : { find: operation.find(descriptionOf(target), purpose) };
    return operation.call(tool, { ...args, ...where });
  }
}
