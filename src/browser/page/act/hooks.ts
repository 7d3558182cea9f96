// The one piece that runs among the page's own scripts, as only there can their timers and requests be seen. It decides
// nothing: it tells causes.ts, through events. It lies idle, and the page's functions are its own, between actions.

export type LeadKind = 'timer' | 'frame' | 'request' | 'task' | 'reply';
export type Sign = 'dialog' | 'leaving' | 'value' | 'motion' | 'copied' | 'unseen';

export type HookMessage =
  /** Script set up work for later. `counted`: it took an id of the kind that timers and frames have. */
  | {
      type: 'lead';
      id: number;
      kind: LeadKind;
      delay?: number;
      repeats?: boolean;
      counted?: boolean;
      url?: string;
      opaque?: boolean;
    }
  /** That work is running, until the end of this task. */
  | { type: 'run'; id: number; again?: boolean }
  | { type: 'done'; id: number }
  | { type: 'sign'; sign: Sign }
  | { type: 'ready' };

type Native = (...args: unknown[]) => unknown;
type Around = (call: Native, args: unknown[], self: never) => unknown;
type Part = 'value' | 'get' | 'set';

/** Is sent as source, so it must use nothing from outside itself. */
export function installHooks(channel: string): void {
  const { apply, get } = Reflect;
  const { stringify } = JSON;
  const [Message, listen, dispatch] = [
    CustomEvent,
    ...['addEventListener', 'dispatchEvent'].map((name) => get(EventTarget.prototype, name) as Native),
  ] as [typeof CustomEvent, Native, Native];
  const hooks: { owner: object; name: string; part: Part; around: Around }[] = [];
  let restores: (() => void)[] = [];
  let lastId = 0;
  /** Objects whose next events are the outcome of a lead. */
  const awaited = new WeakMap<object, number>();
  let posted: { id: number; data: unknown }[] = [];
  const timers = new Map<unknown, number>();
  const frames = new Map<unknown, number>();
  const urls = new WeakMap<object, string>();
  const { port1: afterPost, port2: postAfter } = new MessageChannel();
  const post = postAfter.postMessage.bind(postAfter);

  const on = (target: EventTarget, type: string, listener: (event: never) => void): unknown =>
    apply(listen, target, [type, listener]);
  /** Whether the action is the cause of what is running. */
  const tell = (message: HookMessage): boolean =>
    !apply(dispatch, window, [new Message(channel, { detail: stringify(message), cancelable: true })]);

  function resume(target: unknown, data?: unknown): void {
    const isCopy = (sent: unknown): boolean => Object.is(sent, data) || (typeof sent === 'object' && sent !== null);
    const byPort = target instanceof MessagePort ? posted.find((one) => isCopy(one.data))?.id : undefined;
    const id = byPort ?? awaited.get(target as object);
    if (id !== undefined) tell({ type: 'run', id, again: true });
  }
  function ask(message: HookMessage): boolean {
    const event = window.event as MessageEvent | undefined;
    if (event?.isTrusted) resume(event.target, event.data);
    return tell(message);
  }
  function lead(kind: LeadKind, details: object = {}): number | undefined {
    const id = ++lastId;
    return ask({ type: 'lead', id, kind, ...details }) ? id : undefined;
  }
  function hook(path: string, names: string, around: Around, part: Part = 'value'): void {
    const owner = path === '' ? window : (get(window, path) as { prototype?: object } | undefined)?.prototype;
    if (owner) for (const name of names.split(' ')) hooks.push({ owner, name, part, around });
  }

  const schedules =
    (kind: LeadKind, ids: Map<unknown, number> | undefined, again = false): Around =>
    (call, [callback, ...rest]) => {
      const id = lead(kind, { delay: Number(rest[0]) || 0, repeats: again, counted: ids !== undefined });
      if (id === undefined || typeof callback !== 'function') return call(callback, ...rest);
      const handle = call(
        function (this: unknown, ...args: unknown[]): unknown {
          if (!again || !tell({ type: 'run', id, again })) ids?.delete(handle);
          if (!again) tell({ type: 'run', id });
          return apply(callback, this, args) as unknown;
        },
        ...rest,
      );
      ids?.set(handle, id);
      return handle;
    };
  const cancels =
    (ids: Map<unknown, number>): Around =>
    (call, args) => {
      const id = ids.get(args[0]);
      if (ids.delete(args[0])) tell({ type: 'done', id: id ?? 0 });
      return call(...args);
    };
  /** The page gets a promise that follows the browser's, so that a rejection which it ignores is still reported. */
  function follow(id: number | undefined, start: () => unknown): unknown {
    const promise = start();
    if (id === undefined) return promise;
    if (typeof (promise as Partial<Promise<unknown>> | undefined)?.finally !== 'function')
      return (tell({ type: 'done', id }), promise);
    return (promise as Promise<unknown>).finally(() => tell({ type: 'run', id }));
  }
  const promises: Around = (call, args) => follow(lead('task'), () => call(...args));
  /** `source` fires the outcome as events, of which one of `ends` is the last. */
  function awaitEvents(id: number | undefined, source: unknown, ends: string): void {
    if (id === undefined || !(source instanceof EventTarget)) return;
    awaited.set(source, id);
    for (const type of ends.split(' ')) apply(listen, source, [type, () => tell({ type: 'done', id }), { once: true }]);
  }
  const answers =
    (kind: LeadKind, ends: string): Around =>
    (call, args, self) => {
      const result = call(...args);
      awaitEvents(lead(kind), result ?? self, ends);
      return result;
    };
  const signs =
    (sign: Sign): Around =>
    (call, args) => (ask({ type: 'sign', sign }), call(...args));
  const urlOf = (given: unknown): string => (given instanceof Request ? given.url : String(given));

  hook('', 'setTimeout', schedules('timer', timers));
  hook('', 'setInterval', schedules('timer', timers, true));
  hook('', 'requestAnimationFrame', schedules('frame', frames));
  hook('', 'requestIdleCallback', schedules('frame', undefined));
  hook('', 'clearTimeout clearInterval', cancels(timers));
  hook('', 'cancelAnimationFrame', cancels(frames));
  hook('Scheduler', 'postTask', schedules('task', undefined));
  hook('Document', 'startViewTransition', (call, args) =>
    typeof args[0] === 'function' ? schedules('task', undefined)(call, args, undefined as never) : call(...args),
  );

  hook('', 'fetch', (call, args) => {
    const { mode } = (args[1] ?? args[0] ?? {}) as RequestInit;
    return follow(lead('request', { url: urlOf(args[0]), opaque: mode === 'no-cors' }), () => call(...args));
  });
  hook('XMLHttpRequest', 'open', (call, args, self: object) => (urls.set(self, urlOf(args[1])), call(...args)));
  hook('XMLHttpRequest', 'send', (call, args, self: object) => {
    awaitEvents(lead('request', { url: urls.get(self) }), self, 'loadend');
    return call(...args);
  });
  hook('Response', 'json text blob arrayBuffer formData bytes', promises);
  hook('Blob', 'text arrayBuffer', promises);
  hook('ReadableStreamDefaultReader', 'read', promises);
  hook('SubtleCrypto', 'digest encrypt decrypt sign importKey', promises);
  hook('Scheduler', 'yield', promises);
  hook('Clipboard', 'read readText', promises);
  hook('Clipboard', 'write writeText', (call, args) => {
    const writing = promises(call, args, undefined as never) as Promise<void>;
    return writing.then(() => void ask({ type: 'sign', sign: 'copied' }));
  });
  hook('Animation', 'finished', promises, 'get');
  hook('FileReader', 'readAsText readAsDataURL readAsArrayBuffer', answers('task', 'loadend'));
  hook('IDBFactory', 'open', answers('task', 'success error'));
  hook('IDBDatabase', 'transaction', answers('task', 'complete abort'));
  hook('IDBObjectStore', 'get getAll put add delete', answers('task', 'success error'));
  hook('WebSocket', 'send', answers('reply', 'message'));
  hook('Worker', 'postMessage', answers('reply', 'message'));
  // Schedulers, React's among them, post to themselves. Such a message arrives ahead of one that is posted after it.
  hook('MessagePort', 'postMessage', (call, args) => {
    const result = call(...args);
    const id = lead('frame');
    if (id === undefined) return result;
    posted.push({ id, data: args[0] });
    post(id);
    return result;
  });
  afterPost.onmessage = ({ data: id }: MessageEvent<number>) => {
    posted = posted.filter((one) => one.id !== id);
    tell({ type: 'done', id });
  };

  hook('', 'alert confirm prompt', signs('dialog'));
  hook('', 'open close', signs('leaving'));
  hook('History', 'back forward go', signs('leaving'));
  hook('HTMLFormElement', 'submit', signs('leaving'));
  hook('HTMLElement', 'click', (call, args, self: HTMLElement) => {
    if (self.matches('a,[type=file]')) ask({ type: 'sign', sign: self.matches('a') ? 'leaving' : 'dialog' });
    return call(...args);
  });
  hook('', 'scroll scrollTo scrollBy', signs('motion'));
  hook('Element', 'scroll scrollTo scrollBy scrollIntoView requestFullscreen', signs('motion'));
  hook('Element', 'scrollTop scrollLeft', signs('motion'), 'set');
  hook('HTMLMediaElement', 'play pause', signs('motion'));
  hook('', 'print', signs('unseen'));
  hook('Storage', 'setItem removeItem clear', signs('unseen'));
  hook('Document', 'cookie', signs('unseen'), 'set');
  hook('Navigator', 'sendBeacon', signs('unseen'));
  for (const path of ['BroadcastChannel', 'ServiceWorker']) hook(path, 'postMessage', signs('unseen'));
  const setsValue: Around = (call, args, self: HTMLInputElement) => {
    const state = (): string => `${self.value} ${self.checked}`;
    const before = state();
    call(...args);
    if (state() !== before) ask({ type: 'sign', sign: self.checkVisibility() ? 'value' : 'unseen' });
  };
  for (const path of ['HTMLInputElement', 'HTMLTextAreaElement', 'HTMLSelectElement'])
    hook(path, 'value checked selectedIndex', setsValue, 'set');

  function attach({ owner, name, part, around }: (typeof hooks)[number]): void {
    const current = (): unknown => get(Object.getOwnPropertyDescriptor(owner, name) ?? {}, part);
    const original = current();
    if (typeof original !== 'function') return;
    let isOn = true;
    const proxy = new Proxy(original as Native, {
      // A page may have kept the proxy, or wrapped it in a function of its own.
      apply: (target, self: never, args: unknown[]) =>
        isOn ? around((...given) => apply(target, self, given), args, self) : apply(target, self, args),
    });
    Reflect.defineProperty(owner, name, { [part]: proxy });
    restores.push(() => {
      isOn = false;
      if (current() === proxy) Reflect.defineProperty(owner, name, { [part]: original });
    });
  }

  on(window, `${channel}-on`, (event: Event) => {
    event.preventDefault();
    if (restores.length === 0) hooks.forEach(attach);
  });
  on(window, `${channel}-off`, () => {
    for (const restore of restores) restore();
    restores = [];
  });
  on(window, `${channel}-resume`, ({ relatedTarget }: FocusEvent) => resume(relatedTarget, posted[0]?.data));
  tell({ type: 'ready' });
}
