import { unsupported } from '../../../../contract/errors.js';
import type { XConnection } from './connection.js';

const NAMED_KEYSYMS: Record<string, number> = {
  Backspace: 0xff08,
  Tab: 0xff09,
  '\t': 0xff09,
  Enter: 0xff0d,
  '\n': 0xff0d,
  Pause: 0xff13,
  Escape: 0xff1b,
  Home: 0xff50,
  ArrowLeft: 0xff51,
  ArrowUp: 0xff52,
  ArrowRight: 0xff53,
  ArrowDown: 0xff54,
  PageUp: 0xff55,
  PageDown: 0xff56,
  End: 0xff57,
  PrintScreen: 0xff61,
  Insert: 0xff63,
  ContextMenu: 0xff67,
  Delete: 0xffff,
  shift: 0xffe1,
  ctrl: 0xffe3,
  alt: 0xffe9,
  meta: 0xffeb,
};
const F1 = 0xffbe;
const UNICODE_KEYSYMS = 0x1000000;

function keysymOf(key: string): number {
  if (/^F\d+$/.test(key)) return F1 + Number(key.slice(1)) - 1;
  const point = key.codePointAt(0)!;
  return NAMED_KEYSYMS[key] ?? (point < 0x100 ? point : UNICODE_KEYSYMS + point);
}

export interface Stroke {
  keycode: number;
  shifted: boolean;
}

/** Finds the key for each character, and lends unused keycodes to those that the layout lacks. */
export class Keymap {
  private readonly lent = new Map<number, number>();
  private readonly spare: number[];

  private constructor(
    private readonly x: XConnection,
    private readonly rows: number[][],
  ) {
    const first = x.display.min_keycode;
    // Toolkits take the lowest keycode to mean no key.
    this.spare = rows.flatMap((row, index) => (index > 0 && row.every((keysym) => !keysym) ? [first + index] : []));
  }

  static async read(x: XConnection): Promise<Keymap> {
    const { min_keycode: first, max_keycode: last } = x.display;
    return new Keymap(x, await x.request('GetKeyboardMapping', first, last - first + 1));
  }

  get hasLent(): boolean {
    return this.lent.size > 0;
  }

  /** Undefined when every spare keycode is lent: `takeBack` once the app has read them. */
  strokeFor(key: string): Stroke | undefined {
    const keysym = keysymOf(key);
    for (const column of [0, 1]) {
      const row = this.rows.findIndex((keysyms) => keysyms[column] === keysym);
      if (row >= 0) return { keycode: this.x.display.min_keycode + row, shifted: column === 1 };
    }
    if (this.spare.length === 0) {
      throw unsupported('The keyboard layout has no such key, and no spare keycode.', 'Paste the text instead.');
    }
    const keycode = this.lent.get(keysym) ?? this.spare[this.lent.size];
    if (keycode === undefined) return undefined;
    if (!this.lent.has(keysym)) this.x.post('ChangeKeyboardMapping', keycode, 2, [keysym, keysym]);
    this.lent.set(keysym, keycode);
    return { keycode, shifted: false };
  }

  takeBack(): void {
    for (const keycode of this.lent.values()) this.x.post('ChangeKeyboardMapping', keycode, 2, [0, 0]);
    this.lent.clear();
  }
}
