// Controls that a page draws from plain boxes, with no role and no input. They are known by their shape.
import { descendants, hasArea, hasPointerCursor } from './tree.js';

type DrawnRole = 'switch' | 'checkbox' | 'radio' | 'spinbutton' | 'group';

const REAL_CONTROLS =
  'input:not([type=hidden]),select,textarea,button,a[href],summary,' +
  '[role=switch],[role=checkbox],[role=radio],[role=button],[role=option],[role=treeitem],[role=tab],[role^=menuitem]';
const PSEUDOS = ['::before', '::after'];
const MOST_PARTS = 5;
const SWITCH_PX = { least: 12, most: 44 };
const MARK_PX = { least: 11, most: 28 };
const LIST_PX = 80;

/** A box that is painted for an element: its own, or that of its ::before or ::after. */
interface Shape {
  style: CSSStyleDeclaration;
  width: number;
  height: number;
  /** From the left edge of the element that was asked about. */
  centre: number;
  element?: Element;
}

/** The role is remembered, since a press or a transition may change the shape that gave it. */
const known = new WeakMap<Element, DrawnRole>();

/** A strong colour is mostly opaque, and either saturated or dark. */
function colourOf(text: string): { alpha: number; isStrong: boolean } {
  const [red = 0, green = 0, blue = 0, alpha = 1] = text.match(/[\d.]+/g)?.map(Number) ?? [];
  const most = Math.max(red, green, blue);
  const least = Math.min(red, green, blue);
  return { alpha, isStrong: alpha > 0.5 && (most - least > 60 || most < 90) };
}

const isRound = ({ style, height }: Pick<Shape, 'style' | 'height'>): boolean =>
  parseFloat(style.borderTopLeftRadius) >= (style.borderTopLeftRadius.endsWith('%') ? 40 : height * 0.4);

function pseudoShapesOf(element: Element, left: number): Shape[] {
  return PSEUDOS.map((pseudo) => getComputedStyle(element, pseudo))
    .filter(({ content, display }) => content === '""' && display !== 'none')
    .map((style) => {
      const { a, b, e } = new DOMMatrix(style.transform);
      const width = parseFloat(style.width);
      const height = parseFloat(style.height);
      const slide = (parseFloat(style.translate) || 0) * (/^[-\d.]+%/.test(style.translate) ? width / 100 : 1);
      const start = left + (parseFloat(style.left) || 0) + parseFloat(style.marginLeft) + slide + e;
      return { style, width: width * Math.hypot(a, b), height: height * Math.hypot(a, b), centre: start + width / 2 };
    });
}

/** What is painted inside an element, pictures and text aside. */
function shapesIn(root: Element): Shape[] {
  const origin = root.getBoundingClientRect().left;
  const inner = descendants(root, ':not(img,svg *)').slice(0, MOST_PARTS * 2);
  const shapes = inner.flatMap((element): Shape[] => {
    if (element.textContent.trim() !== '') return [];
    const { left, width, height } = element.getBoundingClientRect();
    const own = { element, style: getComputedStyle(element), width, height, centre: left - origin + width / 2 };
    return [own, ...pseudoShapesOf(element, left - origin)];
  });
  return [...pseudoShapesOf(root, 0), ...shapes].filter(({ style, width }) => width > 1 && style.opacity !== '0');
}

/** How far the knob of a pill-shaped track is from its middle, towards the end of a line. */
function knobOffsetOf(track: Element): number | undefined {
  const { width, height } = track.getBoundingClientRect();
  if (height < SWITCH_PX.least || height > SWITCH_PX.most || width < height * 1.4 || width > height * 4.5) return;
  const style = getComputedStyle(track);
  if (!isRound({ style, height })) return;
  const hasCaption = track.textContent.trim() !== '';
  const knob = shapesIn(track).find(
    (shape) =>
      shape.height >= height * 0.55 &&
      shape.width <= Math.min(shape.height * 1.7, width * 0.75) &&
      isRound(shape) &&
      colourOf(shape.style.backgroundColor).alpha > 0.5 &&
      // On a track with text, the knob is positioned absolutely. That tells it from a chip's icon or cross.
      (!hasCaption || (shape.style.position === 'absolute' && !shape.element?.firstElementChild)),
  );
  const offset = knob ? knob.centre - width / 2 : 0;
  return knob && offset * (style.direction === 'rtl' ? -1 : 1);
}

export const looksLikeSwitch = (element: Element): boolean => Math.abs(knobOffsetOf(element) ?? 0) > 2;

/** The ring or the box ahead of a choice's text. */
function markOf(item: Element): Shape | undefined {
  if (item.textContent.trim() === '') return undefined;
  return shapesIn(item).find(
    ({ style, width, height, centre }) =>
      height >= MARK_PX.least &&
      height <= MARK_PX.most &&
      Math.abs(width - height) < 2 &&
      centre < MARK_PX.most * 1.5 &&
      parseFloat(style.borderTopWidth) > 0 &&
      style.backgroundImage === 'none',
  );
}

function isFilled({ style, width, element }: Shape): boolean {
  const isPainted = (part: CSSStyleDeclaration): boolean => colourOf(part.backgroundColor).isStrong;
  const isTick = (part: CSSStyleDeclaration): boolean =>
    parseFloat(part.borderBottomWidth) > 0 && colourOf(part.borderBottomColor).isStrong;
  const inner = element ? shapesIn(element).filter((part) => part.style.visibility === 'visible') : [];
  return (
    isPainted(style) ||
    parseFloat(style.borderTopWidth) >= width / 4 ||
    inner.some((part) => isPainted(part.style) || isTick(part.style))
  );
}

/** A set of choices has at least one empty mark. Colour swatches and status lights are all filled. */
function markedRoleOf(item: Element): DrawnRole | undefined {
  const mark = markOf(item);
  if (!mark) return undefined;
  const neighbours = [item.previousElementSibling, item.nextElementSibling].map((one) => one && markOf(one));
  const marks = [mark, ...neighbours.filter((one) => !!one)];
  const hasTick = mark.element !== undefined && shapesIn(mark.element).length > 0;
  if (marks.every(isFilled) && !hasTick) return undefined;
  if (!isRound(mark)) return 'checkbox';
  return marks.length > 1 ? 'radio' : undefined;
}

const isSign = (element: Element | null, sign: RegExp): boolean =>
  element !== null && element.childElementCount <= 1 && sign.test(element.textContent.trim());

/** The number between a minus and a plus. */
const isStepperValue = (element: Element): boolean =>
  element.nextElementSibling !== null &&
  isSign(element.previousElementSibling, /^[-−–－]$/) &&
  isSign(element.nextElementSibling, /^[+＋]$/) &&
  isSign(element, /^-?\d+([.,]\d+)?$/);

export interface TransferParts {
  source: Element;
  buttons: Element[];
  chosen: Element;
}

/** Two lists side by side, with the buttons between them that move items from one to the other. */
export function transferPartsOf(box: Element): TransferParts | undefined {
  if (box.childElementCount < 3 || box.childElementCount > MOST_PARTS) return undefined;
  for (const middle of [...box.children].slice(1, -1)) {
    const { previousElementSibling: source, nextElementSibling: chosen } = middle;
    if (!source || !chosen || source.localName !== chosen.localName || source.clientHeight < LIST_PX) continue;
    const one = source.getBoundingClientRect();
    const between = middle.getBoundingClientRect();
    const other = chosen.getBoundingClientRect();
    const isBetween = (between.x - one.x) * (other.x - between.x) > 0 && between.width < one.width;
    if (!isBetween || Math.abs(one.top - other.top) > 2 || Math.abs(one.width - other.width) > one.width / 2) continue;
    const buttons = descendants(middle, 'button,a,[role=button],input[type=button]').filter(hasArea);
    if (buttons.length > 0 && buttons.length <= 4 && !middle.querySelector('select,textarea,input:not([type=button])'))
      return { source, buttons, chosen };
  }
  return undefined;
}

function roleByShape(element: HTMLElement): DrawnRole | undefined {
  if (element.childElementCount === 0 && isStepperValue(element)) return 'spinbutton';
  if (transferPartsOf(element)) return 'group';
  // Styles are slow to read, and this runs for most elements. Plain text is a choice only beside one of its class.
  const isLike = (other: Element | null): boolean =>
    element.className !== '' && other?.classList[0] === element.classList[0];
  const isText = element.childElementCount === 0 && element.textContent.trim() !== '';
  if (isText && !isLike(element.nextElementSibling) && !isLike(element.previousElementSibling)) return undefined;
  if (!hasPointerCursor(element) || element.offsetHeight > SWITCH_PX.most * 1.5) return undefined;
  if (element.closest(`${REAL_CONTROLS},label:has(input),label[for]`) || element.querySelector(REAL_CONTROLS))
    return undefined;
  // It only draws a hidden input, which is the real control.
  if (element.parentElement?.querySelector(':scope > input:is([type=checkbox],[type=radio])')) return undefined;
  if (looksLikeSwitch(element)) return 'switch';
  const isOutermost = element.parentElement !== null && !hasPointerCursor(element.parentElement);
  return isOutermost ? markedRoleOf(element) : undefined;
}

/** For an element that has no role of its own. */
export function drawnRoleOf(element: Element): DrawnRole | undefined {
  if (!(element instanceof HTMLElement) || element.childElementCount > MOST_PARTS) return undefined;
  const role = known.get(element) ?? roleByShape(element);
  if (role) known.set(element, role);
  return role;
}

/** Whether an element has been given its role by its shape. */
export const isDrawnControl = (element: Element): boolean => known.has(element);

/** Whether a drawn switch, checkbox or radio button is on. */
export function isDrawnOn(element: Element): boolean {
  if (known.get(element) === 'switch') return (knobOffsetOf(element) ?? 0) > 0;
  const mark = markOf(element);
  return mark !== undefined && isFilled(mark);
}
