// For an icon with no name: what its markup and its styles say of its purpose.
import { cut } from '../../../contract/text.js';

const CLUE_CHARS = 40;
const MOST_PARTS = 6;
const PICTURES = ['background-image', 'mask-image', 'content'];
/** The file names of sprite sheets and spacer images. */
const SAYS_NOTHING = /sprite|^(dot|blank|clear|spacer|pixel|transparent|empty|s|icons?)\.\w+$|icons[-_]/i;
const TOOLTIP_ATTRIBUTE = /^data-(.*-)?(tooltip(-content)?|title|tip|color)$/;
const VALUE_FIELDS = 'input:not([type=image],[type=button],[type=submit]),textarea,select,[contenteditable]';
const ICON_CLASS = /icon|^(fa|bi|mdi|lucide|ic|ti|ri|ph|pi|codicon)[-_]/i;
/** Sizes, states and layout. */
const MODIFIER =
  /[-_](\d+x|x?[sml]|xs|sm|md|lg|xl|small|medium|large|fw|solid|regular|light|spin|only|left|right|size\w*|root|wrapper|container|button|btn|\d{2})$|^(btn|button|icon)s?$/i;
const UTILITY =
  /^-?([mp][trblxyse]?|[wh]|size|text|bg|flex|items|justify|rounded|border|gap|inline|block|cursor|absolute|relative|d|col|float|pull|align)(-|$)|[:[/]/;
/** Names that a build tool or a counter has made up. */
const GENERATED = /^(css|sc|jss|svelte|ng|ember|ext|mui|radix|react)[-_\d]|^[:«_]|\d{4}|\d[a-z]+\d|^.{1,2}$/i;

function fileName(url: string | null | undefined): string | undefined {
  const name = url
    ?.match(/^(?!data:|blob:)[^?]+/)?.[0]
    .split(/[/#]/)
    .at(-1);
  return name && !SAYS_NOTHING.test(name) ? name : undefined;
}

export function styledPictureOf(element: Element): string | undefined {
  for (const part of [undefined, '::before', '::after']) {
    const style = getComputedStyle(element, part);
    const url = PICTURES.map((name) => /url\("(.*?)"\)/.exec(style.getPropertyValue(name))?.[1]).find(Boolean);
    // A shifted image is a sprite sheet, whose name says nothing of this icon.
    if (url) return style.backgroundPosition.includes('-') ? '' : (fileName(url) ?? '');
  }
  return undefined;
}

/** The symbol, or the glyph of an icon font, that a style draws before or after an element. */
export function glyphOf(element: Element): string {
  const drawn = (part: string): string | undefined =>
    /^"([\p{Co}\p{So}×√])\ufe0f?"/u.exec(getComputedStyle(element, part).content)?.[1];
  return drawn('::before') ?? drawn('::after') ?? '';
}

function classesOf(element: Element, isWanted: (name: string) => boolean): string | undefined {
  const names = [...element.classList].filter((name) => isWanted(name) && !UTILITY.test(name) && !GENERATED.test(name));
  // "arrow-left" ends like a modifier, and so counts where nothing else does.
  const telling = names.filter((name) => !MODIFIER.test(name));
  const rest = names.filter((name) => /[-_]\w+[-_](left|right)$/.test(name));
  // A class that another one extends says less than that one.
  const all = [...telling, ...rest];
  return all.filter((name) => !all.some((other) => other !== name && other.startsWith(name))).join(' ') || undefined;
}

const sourceOf = (part: Element): string | null =>
  part.localName === 'use' ? (part.getAttribute('href') ?? part.getAttribute('xlink:href')) : part.getAttribute('src');

/** Best first. */
const SOURCES: ((part: Element) => string | null | undefined)[] = [
  (part) => part.getAttribute(part.getAttributeNames().find((name) => TOOLTIP_ATTRIBUTE.test(name)) ?? 'data-icon'),
  (part) => fileName(sourceOf(part)),
  styledPictureOf,
  (part) => classesOf(part, (name) => ICON_CLASS.test(name) && /[-_\d]/.test(name)),
  (part) => part.getAttribute('href')?.match(/^(?!javascript:)#?[^#?][^?]*/)?.[0],
  (part) => [part.getAttribute('data-testid'), part.id].find((name) => name && !GENERATED.test(name)),
  (part) => classesOf(part, () => true),
];

/** Every name that the markup has for an icon's picture. Other classes count only where it has none. */
export function iconNamesOf(icon: Element): string[] {
  const parts = [icon, ...icon.querySelectorAll('use,svg')];
  const names = parts.flatMap((part) => [
    ...['data-icon', 'data-testid', 'icon', 'name'].map((name) => part.getAttribute(name)),
    fileName(sourceOf(part)),
    ...[...part.classList].filter((name) => ICON_CLASS.test(name) && /[-_]/.test(name)),
  ]);
  const found = [...names, styledPictureOf(icon)].filter((name): name is string => Boolean(name));
  return found.length > 0 ? found : [...icon.classList];
}

export function clueTo(control: Element): string | undefined {
  const parts = [control, ...control.querySelectorAll(':not(svg *),use')].slice(0, MOST_PARTS);
  // A field's classes are about its looks.
  const sources = control.matches(VALUE_FIELDS) ? SOURCES.slice(0, 1) : SOURCES;
  for (const source of sources) {
    const clue = parts.map(source).findLast(Boolean);
    if (clue) return cut(clue, CLUE_CHARS);
  }
  return undefined;
}
