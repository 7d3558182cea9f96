import type { Deadline } from '../../../../contract/deadline.js';
import type { TreeOptions, UiNode } from '../../../desktop.js';
import type { Address } from './bus.js';
import { extentsOf, handleOf, readElement, statesOf, type Source } from './element.js';

/** One reading of a window's tree. Each level is asked for at once, as the time goes in round trips. */
export class Walk {
  complete = true;
  private readonly seen = new Set<string>();

  constructor(
    private readonly source: Source,
    private readonly options: TreeOptions,
    private readonly deadline: Deadline,
  ) {}

  async node(address: Address, source = this.source, isRoot = false): Promise<UiNode | undefined> {
    this.deadline.check();
    if (this.seen.has(handleOf(address))) return undefined;
    if (this.seen.size >= this.options.maxNodes) return void (this.complete = false);
    this.seen.add(handleOf(address));
    const states = await statesOf(source, address);
    if (!states || !(states.showing || isRoot || this.options.hidden)) return undefined;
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
    const children = await Promise.all(below.map((child) => this.node(child, source)));
    const node = { ...element, children: children.filter((child) => child !== undefined) };
    // All that tells GTK 4's menu button is the button within it.
    const inner =
      source.toolkit === 'gtk4' && node.role === 'button' && node.children.find(({ role }) => role === 'button');
    if (inner) node.states.grabsKeyboard = inner.states.grabsKeyboard = true;
    return node;
  }

  /** A spreadsheet has millions of cells, and makes each one that it is asked for. */
  private async childrenOf(address: Address, mayBeEndless: boolean): Promise<Address[]> {
    const { bus } = this.source;
    const count = mayBeEndless ? ((await bus.property<number>(address, 'Accessible', 'ChildCount')) ?? 0) : 0;
    const most = Math.floor(this.options.maxNodes / 2);
    if (count <= most) return (await bus.optional<Address[]>(address, 'Accessible', 'GetChildren')) ?? [];
    this.complete = false;
    const first = Array.from({ length: most }, (_, index) =>
      bus.optional<Address>(address, 'Accessible', 'GetChildAtIndex', 'i', index),
    );
    return (await Promise.all(first)).filter((child) => child !== undefined);
  }
}
