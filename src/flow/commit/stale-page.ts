import type { Tab } from '../../library/tab.js';

/** The page that the last row's commit led to. It has that row's confirmation, which proves nothing of this one. */
export class StalePage {
  private readonly navigation: Tab['tools']['navigation'];
  private readonly fields = new Set<string>();

  constructor(private readonly tab: Tab) {
    this.navigation = tab.tools.navigation;
  }

  noteFields(refs: string[]): void {
    for (const ref of refs) this.fields.add(ref);
  }

  /** A new address is not enough, as a script may change that and keep the page. */
  async isShown(): Promise<boolean> {
    const { tools } = this.tab;
    const refs = [...this.fields];
    const { fields = [] } = refs.length > 0 ? await tools.call('browser_changed_fields', { refs }) : {};
    return fields.filter(({ state }) => state === 'gone').length < refs.length || tools.navigation === this.navigation;
  }
}
