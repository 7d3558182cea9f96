import type { Deadline } from '../../../../contract/deadline.js';
import type { TreeOptions, UiNode } from '../../../desktop.js';
import type { Address } from './bus.js';
import { extentsOf, handleOf, readElement, statesOf, type Source } from './element.js';

/** GTK 3 and Qt give a table's cells as one flat list. This puts them in rows, as other toolkits do. */
function inRows(table: string, children: (UiNode | undefined)[], width: number): UiNode[] {
  if (width === 0 || children.some((child) => child?.role === 'row'))
    return children.filter((child) => child !== undefined);
  const rows: UiNode[] = [];
  for (let start = 0; start < children.length; start += width) {
    const cells = children
      .slice(start, start + width)
      .flatMap((cell, column) =>
        cell ? { ...cell, column, role: cell.role === 'treeitem' && width > 1 ? 'cell' : cell.role } : [],
      );
    const states = { enabled: true, showing: true };
    if (cells.length > 0)
      rows.push({ handle: `${table}#${start}`, role: 'row', label: '', states, actions: [], children: cells });
  }
  return rows;
}

/** One reading of a window's tree. Each level is asked for at once, as the time goes in round trips. */
export class Walk {
  complete = true;
  private readonly seen = new Set<string>();

  constructor(
    private readonly source: Source,
    private readonly options: TreeOptions,
    private readonly deadline: Deadline,
  ) {}

  /** `isWanted`: it is read even if it is not showing. */
  async node(address: Address, source = this.source, isWanted = false): Promise<UiNode | undefined> {
    this.deadline.check();
    if (this.seen.has(handleOf(address))) return undefined;
    if (this.seen.size >= this.options.maxNodes) {
      this.complete = false;
      return undefined;
    }
    this.seen.add(handleOf(address));
    const states = await statesOf(source, address);
    if (!states || !(states.showing || isWanted || this.options.hidden)) return undefined;
    const [element, addresses] = await Promise.all([
      readElement(source, address, states),
      this.childrenOf(address, states.managesDescendants),
    ]);
    if (!element) return undefined;
    const below = element.role === 'document' && !this.options.webContent ? [] : addresses;
    // Chromium counts its own controls in logical pixels, and a page's in physical ones.
    if (element.role === 'document' && source === this.source && source.toolkit === 'chromium') {
      source = { ...source, place: (extents) => extents };
      element.frame = await extentsOf(source.bus, source.toolkit, address);
    }
    const isTable = element.role === 'table' || element.role === 'tree';
    // Qt says that an item which is scrolled out of view is not showing. GTK says that it is.
    const wantsAll = this.options.offscreen === true && source.toolkit === 'qt' && (isTable || element.role === 'list');
    const [children, width] = await Promise.all([
      Promise.all(below.map((child) => this.node(child, source, wantsAll))),
      isTable ? this.rowWidth(address) : 0,
    ]);
    const node = { ...element, children: inRows(element.handle, children, width) };
    const field = node.role === 'combobox' && node.children.find(({ role }) => role === 'textbox');
    if (field) node.value = field.value;
    // GTK 4's menu button can be recognized only by the second button inside it.
    const inner =
      source.toolkit === 'gtk4' && node.role === 'button' && node.children.find(({ role }) => role === 'button');
    if (inner) node.states.grabsKeyboard = inner.states.grabsKeyboard = true;
    return node;
  }

  /** How many of a table's children make a row. Qt counts a column of row headers among them, but not in `NColumns`. */
  private async rowWidth(address: Address): Promise<number> {
    const { bus } = this.source;
    const [rows = 0, columns = 0, count] = await Promise.all([
      bus.property<number>(address, 'Table', 'NRows'),
      bus.property<number>(address, 'Table', 'NColumns'),
      bus.property<number>(address, 'Accessible', 'ChildCount'),
    ]);
    return columns > 0 && count === (rows + 1) * (columns + 1) ? columns + 1 : columns;
  }

  /** A spreadsheet has millions of cells, and makes each one that it is asked for. */
  private async childrenOf(address: Address, mayBeEndless: boolean): Promise<Address[]> {
    const { bus } = this.source;
    const count = mayBeEndless ? ((await bus.property<number>(address, 'Accessible', 'ChildCount')) ?? 0) : 0;
    const most = this.options.maxItems ?? Math.floor(this.options.maxNodes / 2);
    if (count <= most) return (await bus.optional<Address[]>(address, 'Accessible', 'GetChildren')) ?? [];
    this.complete = false;
    const first = Array.from({ length: most }, (_, index) =>
      bus.optional<Address>(address, 'Accessible', 'GetChildAtIndex', 'i', index),
    );
    return (await Promise.all(first)).filter((child) => child !== undefined);
  }
}
