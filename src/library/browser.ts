import type { Client } from '../tools/client.js';
import type { ToolArguments } from '../tools/registry.js';
import { Caller } from './caller.js';
import { Tab } from './tab.js';

export type BrowserOptions = Omit<ToolArguments<'browser_prepare'>, 'url' | 'session'>;

/** One browser in a session of its own. It starts with its first tab. */
export class Browser implements AsyncDisposable {
  /** For the tools that have no method here. */
  readonly tools: Caller;
  private launched: Promise<string[]> | undefined;

  constructor(
    private readonly client: Client,
    readonly session: string,
    private readonly options: BrowserOptions = {},
  ) {
    this.tools = new Caller(client, session);
  }

  async open(url?: string): Promise<Tab> {
    const blankTabs = await (this.launched ??= this.launch());
    const id = blankTabs.pop() ?? (await this.tools.call('browser_tabs', { action: 'open' })).tab_id;
    const tab = new Tab(this.tools, String(id));
    if (url) await tab.goto(url);
    return tab;
  }

  async tabs(): Promise<Tab[]> {
    const { tabs = [] } = await this.tools.call('browser_tabs', { action: 'list' });
    return tabs.map(({ tab_id }) => new Tab(this.tools, tab_id));
  }

  async close(): Promise<void> {
    this.launched = undefined;
    await this.client.call('end_session', { session: this.session });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Returns the tab that a new browser starts with. Those of a browser that a person runs are not ours to use. */
  private async launch(): Promise<string[]> {
    try {
      const { tabs } = await this.tools.call('browser_prepare', { allow_launch: true, ...this.options });
      const { pid, strategy, own_browser } = this.options;
      return (pid ?? strategy) && !own_browser
        ? []
        : tabs.filter(({ url }) => url === 'about:blank').map(({ tab_id }) => tab_id);
    } catch (error) {
      this.launched = undefined;
      throw error;
    }
  }
}
