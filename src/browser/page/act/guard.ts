// Stops input that is heading for the wrong element, before any of the page's listeners hears of it.
import { closedRoots, contains, focusedElement, lineage } from '../dom/tree.js';
import { isInPlace } from '../locate/registry.js';

export const POINTER_EVENTS = 'pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu'.split(' ');
export const KEY_EVENTS = ['keydown', 'keypress', 'beforeinput'];
const COMPLETES_A_PRESS = /click$|contextmenu/;

export function isOnPath(event: Event, element: Element): boolean {
  const path = event.composedPath();
  if (path.includes(element)) return true;
  // From outside, an event in a closed root seems to start at its host.
  return path[0] instanceof Element && closedRoots.has(path[0]) && contains(path[0], element);
}

export abstract class Guard {
  /** The target got the key, or the whole of the press. */
  received = false;
  /** The target got the start of a press. */
  pressed = false;
  /** The target got both `pointerdown` and `mousedown`. */
  wentDown = false;
  /** Input was stopped. */
  missed = false;

  abstract readonly events: string[];

  /** Whether the event may go on to the page. */
  admits(event: Event): boolean {
    if (this.judge(event)) return true;
    this.missed = true;
    event.preventDefault();
    event.stopImmediatePropagation();
    return false;
  }

  protected abstract judge(event: Event): boolean;
}

/** Keys go to one of the fields, or nowhere. */
export class KeyGuard extends Guard {
  readonly events = KEY_EVENTS;

  constructor(private readonly fields: Element[]) {
    super();
  }

  protected judge(event: Event): boolean {
    const focused = lineage(focusedElement() ?? document.documentElement);
    const isOnTarget = this.fields.some(
      (field) => isOnPath(event, field) && focused.includes(field) && isInPlace(field),
    );
    this.received ||= isOnTarget;
    return isOnTarget;
  }
}

/** The page may move, replace or reuse the target between any two events of a press, so each is checked. */
export class PressGuard extends Guard {
  readonly events = POINTER_EVENTS;
  private lastType = '';

  constructor(private readonly accepts: (event: MouseEvent, isRepeat: boolean) => boolean) {
    super();
  }

  protected judge(event: Event): boolean {
    // A label passes its click on to its control.
    const isPassedOn = event.type === 'click' && this.lastType === 'click';
    this.lastType = event.type;
    if (!this.missed && (isPassedOn || this.accepts(event as MouseEvent, this.received))) {
      this.pressed = true;
      this.wentDown ||= event.type === 'mousedown';
      this.received ||= COMPLETES_A_PRESS.test(event.type);
      return true;
    }
    // Whatever the press began, such as a drag, must hear that it is over.
    if (this.pressed && event.type.endsWith('up'))
      document.dispatchEvent(new (event.constructor as typeof MouseEvent)(event.type, event));
    return false;
  }
}
