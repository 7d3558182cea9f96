// Brings an option into a widget's list: by opening it, searching, scrolling, or unfolding its branches.
import { ignore } from '../../contract/debug.js';
import { SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { insertText, typeKeys } from '../act/keyboard.js';
import type { Offer, Offered } from '../page/controls/choice.js';
import { stepsOf } from '../page/controls/labels.js';
import { Widget } from './widget.js';

const MOST_SCROLLS = 200;
const MOST_BRANCHES = 60;

const hasMatch = ({ match }: Offer): boolean => match !== undefined;

export class OptionFinder extends Widget {
  /** The text that was last typed into the search box. */
  searched?: string;
  /** The widget has made a tag of a text that it had no option for, so later searches need not wait for suggestions. */
  makesTags = false;

  offer(wanted = '', under?: number): Promise<Offer> {
    return this.page.offer(this.id, wanted, under);
  }

  private awaitOffer(
    wanted: string,
    enough: (offer: Offer) => boolean,
    since?: number,
    under?: number,
  ): Promise<Offer> {
    return this.waitFor('the options to appear', () => this.offer(wanted, under), enough, since);
  }

  async openList(wanted = ''): Promise<Offer> {
    const isReady = ({ count, search }: Offer): boolean => count > 0 || search !== undefined;
    let offer = await this.offer(wanted);
    if (offer.open) return offer;
    await this.open();
    offer = await this.offer(wanted);
    if (isReady(offer)) return offer;
    if (!offer.open && !(await this.page.popupState(this.id)).open) {
      await this.focus().catch(ignore('focusing a list'));
      await this.key('ArrowDown');
    }
    return this.awaitOffer(wanted, isReady);
  }

  /** Some widgets search on key events and not on `input`, so the last character is sent as a key. */
  private async typeOn(input: number, text: string, wanted: string, enough: (offer: Offer) => boolean): Promise<Offer> {
    const { visit } = this.action;
    const characters = [...text];
    const last = characters.pop() ?? '';
    if (characters.length > 0) await insertText(visit, characters.join(''));
    const before = this.searched + characters.join('');
    await typeKeys(visit, last);
    if ((await this.textIn(input)) === before) await insertText(visit, last);
    this.searched = before + last;
    const typedAt = performance.now();
    await this.settleValues();
    return this.awaitOffer(wanted, (offer) => this.makesTags || enough(offer), typedAt);
  }

  /**
   * `holdBack` leaves the last character out if the option shows without it. In a search box that also shows the value,
   * the whole label then proves that the widget chose the option, and is not just what was typed.
   */
  async search(input: number, text: string, wanted: string, holdBack: boolean): Promise<Offer> {
    const characters = [...text];
    const last = holdBack && characters.length > 1 ? characters.pop() : undefined;
    await this.page.focusField(input, true);
    this.searched = '';
    if (last === undefined) return this.typeOn(input, text, wanted, hasMatch);
    const offer = await this.typeOn(input, characters.join(''), wanted, ({ count }) => count > 0);
    if (offer.match) return offer;
    await this.page.focusField(input, false);
    return this.typeOn(input, last, wanted, hasMatch);
  }

  async clearSearch(input: number): Promise<void> {
    const typed = await this.textIn(input);
    if (!this.searched || typed !== this.searched) return;
    await this.type(input, '');
    this.searched = undefined;
    await this.settleValues();
  }

  /** Shows each part of a list that renders only the rows in view, until `enough`. */
  async scrollThrough(wanted: string, first: Offer, enough = hasMatch): Promise<Offer> {
    let offer = first;
    for (let step = 0; !enough(offer) && offer.count > 0 && step < MOST_SCROLLS; step++) {
      if (!(await this.page.scrollOptions(this.id, wanted, step === 0))) break;
      await this.page.settle();
      offer = await this.offer(wanted);
    }
    return offer;
  }

  private async unfold({ id, expander, hasArrow }: Offered, wanted: string): Promise<Offer> {
    if (expander !== undefined || hasArrow) await this.click(expander ?? id);
    // Hovering may have expanded it already, in which case the click collapsed it.
    if (expander !== undefined && (await this.page.isCollapsedRow(expander))) await this.click(expander);
    return this.awaitOffer(wanted, ({ count }) => count > 0, undefined, id);
  }

  /** Follows a path such as "Japan / Osaka". Undefined if its first step is no branch. */
  async followPath([first = '', ...rest]: string[]): Promise<Offer | undefined> {
    let offer = await this.offer(first);
    const { match } = offer;
    if (!match || (match.expander === undefined && !match.hasArrow && (await this.offer('', match.id)).count === 0))
      return undefined;
    for (const step of rest) {
      if (!offer.match) break;
      offer = await this.unfold(offer.match, step);
    }
    return offer;
  }

  /** Looks into every branch, as the leaf must be the only one of its name. */
  async findLeaf(wanted: string, top: Offer): Promise<Offer | undefined> {
    const paths: string[][] = [];
    let left = MOST_BRANCHES;
    const explore = async (branches: Offered[], path: string[]): Promise<void> => {
      for (const branch of branches) {
        if (left-- <= 0) {
          const message = `There are too many branches to look for ${quote(wanted)} in.`;
          throw new SidehandError('target_not_found', message, 'Give its path, such as "Japan / Osaka".');
        }
        const inside = await this.unfold(branch, wanted);
        if (inside.match) paths.push([...path, branch.label, inside.match.label]);
        await explore(inside.branches, [...path, branch.label]);
      }
    };
    await explore(top.branches, []);
    const [path] = paths;
    const candidates = paths.map((steps) => steps.join(' / '));
    if (paths.length > 1) {
      const message = `${quote(wanted)} is in several branches: ${candidates.map(quote).join(', ')}.`;
      throw new SidehandError('target_ambiguous', message, 'Give its whole path.', { candidates });
    }
    return path && this.followPath(path);
  }

  /** A box that completes its text inline shows its list only on Alt+Down, which does not move the selection. */
  private async dropDown(wanted: string): Promise<Offer> {
    await this.key('Alt+ArrowDown');
    const offer = await this.offer(wanted);
    return offer.open ? this.awaitOffer(wanted, ({ count }) => count > 0) : offer;
  }

  /** The list, with the option in it if there is one. */
  async find(wanted: string, opened: Offer, holdBack: boolean): Promise<Offer> {
    const steps = stepsOf(wanted);
    const byPath = !opened.match && steps.length > 1 ? await this.followPath(steps) : undefined;
    if (byPath) return byPath;
    let offer = opened;
    // A list from a server is searched even if it has a match, as a second one may be on a later page.
    if (opened.search !== undefined && (!opened.match || opened.fetched)) {
      const label = opened.match?.label ?? (await this.page.labelToSearch(this.id, wanted));
      offer = await this.search(opened.search, label.split(/ [/>›»→] /).at(-1) ?? label, wanted, holdBack);
      if (!offer.open && offer.editable) offer = await this.dropDown(wanted);
      if (offer.match || (!opened.match && opened.branches.length === 0)) return this.scrollThrough(wanted, offer);
      await this.clearSearch(opened.search);
      offer = await this.openList(wanted);
    }
    if (!offer.match && offer.branches.length > 0) return (await this.findLeaf(wanted, offer)) ?? offer;
    return this.scrollThrough(wanted, offer);
  }
}
