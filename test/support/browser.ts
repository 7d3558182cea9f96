import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, vi } from 'vitest';
import { Runtime } from '../../src/runtime/runtime.js';
import type { Settings } from '../../src/session/settings.js';
import { startDesktop, type TestDesktop } from './desktop.js';
import { checkedCall, entry, ok } from './results.js';
import { Site } from './site.js';

export * from './results.js';

/** SIDEHAND_TEST_HEADED=1 runs the same tests in a window, on an X server of their own. */
export const HEADED = process.env.SIDEHAND_TEST_HEADED === '1';

/** One tab. */
class Page {
  /** The latest full snapshot. */
  state: any;

  constructor(
    private readonly bench: Bench,
    readonly tabId: string,
    readonly url: string,
  ) {}

  call(tool: string, args: object = {}) {
    return this.bench.call(tool, { tab_id: this.tabId, ...args });
  }

  /** Takes a new full snapshot, which makes older refs stale. */
  async look(args: object = {}) {
    return (this.state = ok(await this.call('get_browser_state', args)));
  }

  async query(query: string) {
    return ok(await this.call('get_browser_state', { query }));
  }

  /** From the latest full snapshot. */
  entry(role?: string, name?: Name) {
    return entry(this.state, role, name);
  }

  ref(role?: string, name?: Name): string {
    return this.entry(role, name).ref;
  }

  /** The one control of any role with this name. */
  control(name: Name): string {
    return entry({ ...this.state, content_refs: [] }, undefined, name).ref;
  }

  click(name: Name, args: object = {}) {
    return this.call('browser_click', { ref: this.control(name), ...args });
  }

  type(name: Name, text: string, args: object = {}) {
    return this.call('browser_type', { ref: this.control(name), text, ...args });
  }

  /** One browser_fill, from names to a value or several. */
  fill(values: Record<string, string | string[]>, args: object = {}) {
    const fields = Object.entries(values).map(([name, value]) => ({
      ref: this.control(name),
      ...(Array.isArray(value) ? { values: value } : { value }),
    }));
    return this.call('browser_fill', { fields, ...args });
  }

  /** Waits for this text, and takes a new snapshot. */
  async until(text: string) {
    ok(await this.call('browser_verify', { expect: [{ text }] }));
    return this.look();
  }

  /** Runs code in the page through the site's probe, unknown to Sidehand. `url` picks a frame or a later document. */
  evaluate(code: string, url = this.url) {
    return this.bench.site.probe!.evaluate(url, code);
  }
}

/** A site, a runtime and its browser, with a home folder of their own. */
export class Bench {
  readonly site = new Site();
  runtime!: Runtime;
  /** What browser_prepare answered. */
  prepared: any;
  /** The working folder, which tools may read and write. */
  folder = '';
  home = '';
  desktop?: TestDesktop;

  private root = '';

  async start(settings: Settings, prepare: object | false) {
    this.root = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'sidehand-test-')));
    const [home, folder, temporary] = ['home', 'work', 'tmp'].map((name) => path.join(this.root, name));
    for (const made of [home, folder, temporary]) mkdirSync(made);
    Object.assign(this, { home, folder });
    const env = { HOME: home, USERPROFILE: home, TMPDIR: temporary, SIDEHAND_HOME: path.join(home, 'state') };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const headless = settings.headless ?? !HEADED;
    if (!headless) this.desktop = await startDesktop();
    else for (const name of ['DISPLAY', 'WAYLAND_DISPLAY']) vi.stubEnv(name, undefined);
    await this.site.start({ probe: true });
    this.runtime = new Runtime({ cwd: folder, ...settings, headless });
    if (prepare) this.prepared = ok(await this.call('browser_prepare', { allow_launch: true, ...prepare }));
  }

  call(tool: string, args: object = {}) {
    return checkedCall(this.runtime, tool, args);
  }

  /** Opens HTML, a path under test/fixtures or a URL in a new tab, and takes a snapshot. */
  async open(source: string) {
    const page = await this.openUnseen(source);
    await page.look();
    return page;
  }

  async openUnseen(source: string) {
    const url = source.includes('<') ? this.site.page(source) : this.site.url(source);
    return new Page(this, ok(await this.call('browser_tabs', { action: 'open', url })).tab_id, url);
  }

  /** A tab that a page opened. */
  adopt(tab: { tab_id: string; url: string }) {
    return new Page(this, tab.tab_id, tab.url);
  }

  async tabs(): Promise<any[]> {
    return ok(await this.call('browser_tabs', { action: 'list' })).tabs;
  }

  /** Writes a file in the working folder, and returns its path. */
  file(name: string, bytes: string | Buffer) {
    const file = path.join(this.folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, bytes);
    return file;
  }

  /** A new, empty folder that tools may write. */
  emptyFolder() {
    return mkdtempSync(path.join(this.folder, 'out-'));
  }

  /** Closes every tab but the first, whatever it shows, and forgets what the site saw. */
  async reset() {
    for (const { tab_id } of this.prepared ? await this.tabs() : []) {
      if (tab_id === this.prepared.tabs[0].tab_id) continue;
      const result = await this.call('browser_tabs', { action: 'close', tab_id });
      if (result.changes?.dialog) await this.call('browser_dialog', { action: 'accept', tab_id });
    }
    this.site.reset();
  }

  async stop() {
    await this.runtime?.close();
    await this.site.close();
    await this.desktop?.stop();
    vi.unstubAllEnvs();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** One bench for the tests of a file or a `describe`. With `prepare: false`, no browser is launched. */
export function useBrowser({ settings = {}, prepare = {} }: { settings?: Settings; prepare?: object | false } = {}) {
  const bench = new Bench();
  beforeAll(() => bench.start(settings, prepare));
  afterEach(() => bench.reset());
  afterAll(() => bench.stop());
  return bench;
}
