import type { Contents } from '../browser/page/observe/person.js';
import { layoutOf } from '../browser/protocol/capture.js';
import { attachAside, startScreencast } from '../browser/protocol/screencast.js';
import { bindingsOf } from '../browser/tab/bindings.js';
import type { Tab } from '../browser/tab/tab.js';
import type { World } from '../browser/tab/world.js';
import { ignore } from '../contract/debug.js';
import { cut } from '../contract/text.js';
import {
  LIVE_VIEWS,
  type LiveFrame,
  type LiveStream,
  type LiveView,
  type PersonChanges,
  type ViewFacts,
} from '../session/live-view.js';
import type { Session } from '../session/session.js';
import { TabInput } from './tab-input.js';

const FRAME_SIDE_PX = 1_920;
const MOST_LISTED = 8;
const LINE_CHARS = 120;

function listed(texts: string[]): string[] | undefined {
  const some = [...new Set(texts)].slice(0, MOST_LISTED).map((text) => cut(text, LINE_CHARS));
  return some.length > 0 ? some : undefined;
}

function linesOnlyIn(one: Map<World, Contents>, other: Map<World, Contents>): string[] | undefined {
  const others = new Set([...other.values()].flatMap(({ lines }) => lines));
  return listed([...one.values()].flatMap(({ lines }) => lines.filter((line) => !others.has(line))));
}

/** A tab in the live view. It does not take the tab's lock, so it delays no call and makes no ref stale. */
class TabView implements LiveView {
  constructor(private readonly tab: Tab) {}

  get id(): string {
    return this.tab.id;
  }

  async describe(): Promise<ViewFacts> {
    const { url, dialog } = this.tab;
    return {
      title: cut(await this.tab.title(), 200),
      url: cut(url, 500),
      dialog: dialog && { kind: dialog.kind, message: cut(dialog.message, 2_000) },
    };
  }

  async open(onFrame: (frame: LiveFrame) => void): Promise<LiveStream> {
    const { tab } = this;
    const side = await attachAside(tab.browser.cdp, tab.targetId);
    let zoom = 1;
    let latest: LiveFrame | undefined;
    const show = (): void => latest && onFrame({ ...latest, width: latest.width / zoom, height: latest.height / zoom });
    // Input is in CSS pixels, and each site has a zoom of its own.
    const measure = async (): Promise<void> => {
      const measured = (await layoutOf(side.cdp)).zoom;
      if (measured === zoom) return;
      zoom = measured;
      show();
    };
    let measuredFor: number | undefined;
    startScreencast(side.cdp, FRAME_SIDE_PX, (picture, width, height) => {
      latest = { picture, width, height };
      show();
      if (measuredFor !== tab.frames.main.documents) measure().catch(ignore('measuring the zoom'));
      measuredFor = tab.frames.main.documents;
    });
    const input = new TabInput(tab, side.cdp);
    return { input: (event) => input.send(event), close: () => side.detach() };
  }

  async remember(): Promise<() => Promise<PersonChanges>> {
    const { url } = this.tab;
    const before = await this.contents();
    return async () => {
      const after = await this.contents();
      const changed = [...after].flatMap(([world, { fields }]) =>
        fields.filter(({ id, value }) => before.get(world)?.fields.some((old) => old.id === id && old.value !== value)),
      );
      return {
        url: this.tab.url === url ? undefined : cut(this.tab.url, 500),
        fields_changed: listed(changed.map(({ name }) => name)),
        text_appeared: linesOnlyIn(after, before),
        text_gone: linesOnlyIn(before, after),
      };
    };
  }

  private async contents(): Promise<Map<World, Contents>> {
    const frames = this.tab.dialog ? [] : this.tab.frames.all.filter(({ stuck }) => !stuck);
    const read = await Promise.allSettled(
      frames.map(async (frame) => {
        const world = await frame.world();
        return [world, await world.call('contents')] as const;
      }),
    );
    return new Map(read.flatMap((one) => (one.status === 'fulfilled' ? [one.value] : [])));
  }
}

/** Its tabs, and whatever else it shows. In a person's own browser, a tab outside the allowed origins is not among them. */
export function viewsOf(session: Session): LiveView[] {
  if (session.ended.aborted) return [];
  const tabs = bindingsOf(session)
    .tabs()
    .filter(({ browser, url }) => browser.facts.owned || session.host.policy.allowsUrl(url));
  return [...tabs.map((tab) => new TabView(tab)), ...(session.peek(LIVE_VIEWS) ?? [])];
}
