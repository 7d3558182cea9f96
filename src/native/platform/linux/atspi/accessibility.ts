import { setTimeout as delay } from 'node:timers/promises';
import type { Deadline } from '../../../../contract/deadline.js';
import type {
  Accessibility,
  DesktopWindow,
  TreeOptions,
  UiAction,
  UiElement,
  UiNode,
  UiTree,
} from '../../../desktop.js';
import { sameRect } from '../../../geometry.js';
import { notResponding } from '../frozen.js';
import { Reconnecting } from '../reconnecting.js';
import { toolkitOf, type Toolkit } from '../toolkit.js';
import type { XConnection } from '../x11/connection.js';
import { popupsOf, stackingOrder } from '../x11/windows.js';
import { perform } from './actions.js';
import { AtspiBus, isTimeout } from './bus.js';
import { addressOf, pressIndex, readElement, statesOf } from './element.js';
import { matchTopLevel, noTree, topLevelsOf } from './frames.js';
import { Walk } from './walk.js';

interface App {
  name: string;
  toolkit: Toolkit;
  /** The app's own connection where it offers one, which is twice as fast as the bus. */
  connection: AtspiBus;
  /** Its latest prompt, and when that was first seen. */
  prompt?: { handle: string; since: number };
}

/** Against clickjacking, Chromium ignores a prompt's buttons for half a second after it shows, and gives no sign. */
const PROMPT_GUARD_MS = 700;

function lastPrompt(node: UiNode): UiNode | undefined {
  const inner = node.role === 'document' ? [] : node.children.map(lastPrompt);
  return inner.findLast(Boolean) ?? (node.role === 'alert' || node.role === 'dialog' ? node : undefined);
}

export class AtspiAccessibility implements Accessibility {
  readonly bus = new Reconnecting(() => AtspiBus.open(this.env));
  private readonly apps = new Map<number, App>();

  constructor(
    private readonly display: () => Promise<XConnection>,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  tree(window: DesktopWindow, options: TreeOptions, deadline: Deadline): Promise<UiTree> {
    return this.ask(window, deadline, async (app) => {
      const { source, frame, topLevels } = await this.locate(app, window);
      // Chromium builds its tree only once a client looks like a screen reader, as one that calls GetAttributes does.
      if (app.toolkit === 'chromium') await app.connection.optional(frame.address, 'Accessible', 'GetAttributes');
      const walk = new Walk(source, options, deadline);
      const [root, popups] = await Promise.all([
        walk.node(frame.address, source, true),
        popupsOf(await this.display(), window),
      ]);
      if (!root) throw noTree(app.toolkit);
      for (const { address, extents } of topLevels) {
        const isOpenPopup = extents && popups.some((popup) => sameRect(popup, source.place(extents), 2));
        const popup = isOpenPopup ? await walk.node(address) : undefined;
        if (popup) root.children.push(popup);
      }
      const { handle } = (app.toolkit === 'chromium' && lastPrompt(root)) || {};
      if (handle !== app.prompt?.handle) app.prompt = handle ? { handle, since: performance.now() } : undefined;
      return { root, complete: walk.complete };
    });
  }

  read(window: DesktopWindow, handle: string, deadline: Deadline): Promise<UiElement | undefined> {
    const reading = this.ask(window, deadline, async (app) => {
      const address = addressOf(handle);
      if (address[0] !== app.name) return undefined;
      const { source } = await this.locate(app, window);
      const states = await statesOf(source, address);
      const element = states && (await readElement(source, address, states));
      // To save requests, a walk assumes that any action is a press. Before acting, check the actions' names.
      if (element?.actions.includes('press') && (await pressIndex(app.connection, address)) < 0) {
        element.actions = element.actions.filter((kind) => kind !== 'press');
        // In Qt, that is an item that opens a menu.
        if (element.role === 'menuitem') element.states.grabsKeyboard = true;
      }
      return element;
    });
    return reading.catch(async (error: unknown) => {
      if (deadline.signal.aborted || (await stackingOrder(await this.display())).includes(window.id)) throw error;
      return undefined;
    });
  }

  perform(window: DesktopWindow, handle: string, action: UiAction, deadline: Deadline): Promise<void> {
    return this.ask(window, deadline, async (app) => {
      const guarded = app.prompt ? app.prompt.since + PROMPT_GUARD_MS - performance.now() : 0;
      if (guarded > 0 && action.kind === 'press') await delay(guarded, undefined, { signal: deadline.signal });
      // GTK 3 runs a modal dialog inside the request that opened it, and blocks that connection until it closes.
      const spare =
        app.toolkit === 'gtk3' && action.kind === 'press' && (await (await this.bus.get()).direct(app.name));
      try {
        await perform(spare || app.connection, app.toolkit, addressOf(handle), action);
      } finally {
        if (spare) spare.close();
      }
    });
  }

  async close(): Promise<void> {
    for (const { connection } of this.apps.values()) connection.close();
    await this.bus.close();
  }

  private async ask<T>(window: DesktopWindow, deadline: Deadline, question: (app: App) => Promise<T>): Promise<T> {
    try {
      return await deadline.race(this.appOf(window.pid).then(question));
    } catch (error) {
      throw isTimeout(error) ? notResponding(window.pid) : error;
    }
  }

  private async appOf(pid: number): Promise<App> {
    const bus = await this.bus.get();
    const names = await bus.appsOf(pid);
    const known = this.apps.get(pid);
    if (known && names.includes(known.name) && !known.connection.closed.aborted) return known;
    const toolkit = await toolkitOf(pid);
    for (const name of names) {
      if ((await topLevelsOf(bus, name, toolkit)).length === 0) continue;
      const app = { name, toolkit, connection: (await bus.direct(name)) ?? bus };
      const rival = this.apps.get(pid);
      if (rival !== known && rival?.name === name) {
        if (app.connection !== bus) app.connection.close();
        return rival;
      }
      this.apps.set(pid, app);
      return app;
    }
    throw noTree(toolkit);
  }

  private async locate({ name, toolkit, connection }: App, window: DesktopWindow) {
    const topLevels = await topLevelsOf(connection, name, toolkit);
    const frame = await matchTopLevel(await this.display(), window, topLevels, toolkit);
    return { frame, topLevels, source: { bus: connection, toolkit, place: frame.place } };
  }
}
