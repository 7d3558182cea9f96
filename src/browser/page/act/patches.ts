// Puts stand-ins for the browser's functions into a page, and takes them out again. Sent as source, so it must use
// nothing from outside itself.

export type Native = (...args: unknown[]) => unknown;
export type Around = (call: Native, args: unknown[], self: never) => unknown;
type Part = 'value' | 'get' | 'set';

/** `path` names an interface, or the window if it is empty. `names` are its members, with spaces between. */
export interface Patches {
  wrap: (path: string, names: string, around: Around, part?: Part) => void;
  onLookup: (path: string, names: string, lookedUp: (self: never) => unknown) => void;
  attach: () => true;
  detach: () => void;
  areOn: () => boolean;
}

export function createPatches(): Patches {
  const { apply, get, defineProperty, getOwnPropertyDescriptor } = Reflect;
  /** Each puts one hook in place, and returns the function that takes it out. */
  const hooks: (() => (() => void) | undefined)[] = [];
  let restores: ReturnType<(typeof hooks)[number]>[] = [];

  /** `change` gives the property's stand-in. The page may keep that, or put something of its own in its place. */
  function replace(
    path: string,
    names: string,
    change: (own: PropertyDescriptor, name: string, isOn: () => boolean) => PropertyDescriptor | undefined,
  ): void {
    for (const name of names.split(' '))
      hooks.push(() => {
        const owner = path === '' ? window : (get(window, path) as { prototype?: object } | undefined)?.prototype;
        const own = owner && getOwnPropertyDescriptor(owner, name);
        let isOn = true;
        const standIn = own && change(own, name, () => isOn);
        if (!owner || !standIn || !defineProperty(owner, name, standIn)) return undefined;
        return () => {
          isOn = false;
          const now = getOwnPropertyDescriptor(owner, name);
          if (now && now.value === standIn.value && now.get === standIn.get && now.set === standIn.set)
            defineProperty(owner, name, own);
        };
      });
  }
  function wrap(path: string, names: string, around: Around, part: Part = 'value'): void {
    replace(path, names, (own, _, isOn) => {
      const original = get(own, part) as unknown;
      if (typeof original !== 'function') return undefined;
      const proxy: Native = new Proxy(original as Native, {
        apply: (target, self: never, args: unknown[]) =>
          isOn() ? around((...given) => apply(target, self, given), args, self) : apply(target, self, args),
        // Libraries read a function's source to see whether it is the browser's own.
        get: (target, key): unknown => (key === 'toString' ? target.toString.bind(target) : get(target, key)),
      });
      return { ...own, [part]: proxy };
    });
  }
  /** Where it is enough to know that a function is about to be called, the page gets the very function. */
  function onLookup(path: string, names: string, lookedUp: (self: never) => unknown): void {
    replace(path, names, ({ value, writable, enumerable }, name, isOn) => {
      if (typeof value !== 'function' || !writable) return undefined;
      return {
        get(this: never): unknown {
          if (isOn()) lookedUp(this);
          return value;
        },
        set(this: object, given: unknown): void {
          defineProperty(this, name, { value: given, writable, enumerable, configurable: true });
        },
      };
    });
  }

  return {
    wrap,
    onLookup,
    attach(): true {
      if (restores.length === 0) restores = hooks.map((attach) => attach());
      return true;
    },
    detach: () => restores.splice(0).forEach((restore) => restore?.()),
    areOn: () => restores.length > 0,
  };
}
