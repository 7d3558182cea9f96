// The one piece that runs among the page's own scripts, as only there can their timers and requests be seen. It decides
// nothing: it tells causes.ts, through events. It lies idle, and the page's functions are its own, between actions.
//
// A page must not notice it. A wrapper passes on `this` and the arguments, returns the browser's own result, and calls
// none of the page's getters. What depends on its caller's realm is never wrapped: window.postMessage takes its
// `source` from there. https://html.spec.whatwg.org/multipage/webappapis.html#incumbent
import type { Around, createPatches, Native } from './patches.js';
import type { watchPromise } from './promises.js';

export type TaskKind = 'timer' | 'frame' | 'request' | 'task' | 'reply';
/** `lost`: work was set up that cannot be followed. */
export type Sign = 'dialog' | 'leaving' | 'value' | 'motion' | 'copied' | 'unseen' | 'lost';

export type HookMessage =
  /**
   * Script set up work for later. `counted`: it took an id of the kind that timers and frames have. `dormant`: nothing
   * waits for it until `awaited` says so.
   */
  | {
      type: 'scheduled';
      id: number;
      kind: TaskKind;
      delay?: number;
      repeats?: boolean;
      counted?: boolean;
      dormant?: boolean;
      url?: string;
      opaque?: boolean;
    }
  /** That work is running, until the end of this task. */
  | { type: 'run'; id: number; again?: boolean }
  | { type: 'awaited' | 'done'; id: number }
  | { type: 'sign'; sign: Sign }
  | { type: 'error'; message: string; isRejection: boolean }
  | { type: 'answer_read'; url: string }
  | { type: 'ready' };

/** Is sent as source, so it must use nothing from outside itself. */
export function installHooks(channel: string, makePatches: typeof createPatches, watch: typeof watchPromise): void {
  const { apply, get, getOwnPropertyDescriptor } = Reflect;
  const { stringify } = JSON;
  const Message = CustomEvent;
  const listen = get(EventTarget.prototype, 'addEventListener') as Native;
  const dispatch = get(EventTarget.prototype, 'dispatchEvent') as Native;
  const send = (name: string, detail?: string): boolean =>
    !apply(dispatch, window, [new Message(name, { detail, cancelable: true })]);
  if (send(`${channel}-installed`)) return;

  const { wrap, onLookup, attach, detach, areOn } = makePatches();
  let lastId = 0;
  /** Objects whose next events are the outcome of a pending task. */
  const awaited = new WeakMap<object, number>();
  let posted: { id: number; data: unknown }[] = [];
  /** The windows that the action may have posted to, and the message that is taken for the outcome. */
  const postedTo = new Map<unknown, number>();
  let arriving: { event: Event; id: number } | undefined;
  const timers = new Map<unknown, number>();
  const frames = new Map<unknown, number>();
  const urls = new WeakMap<object, string | undefined>();
  /** The fields that the action's script has set, each with a test of whether it is still different. */
  const setFields = new Map<Element, Map<string, () => boolean>>();
  const postToPort = get(MessagePort.prototype, 'postMessage') as Native;
  let ownPort: MessagePort | undefined;

  const on = (target: EventTarget, type: string, listener: (event: never) => void, once = false): unknown =>
    apply(listen, target, [type, listener, { once }]);
  /** Whether the action is the cause of what is running. */
  const notify = (message: HookMessage): boolean => send(channel, stringify({ __proto__: null, ...message }));

  function resume(target: unknown, data?: unknown): void {
    const isCopy = (sent: unknown): boolean => Object.is(sent, data) || (typeof sent === 'object' && sent !== null);
    const byPort = target instanceof MessagePort ? posted.find((one) => isCopy(one.data))?.id : undefined;
    const byWindow = target === window && arriving?.event.eventPhase ? arriving.id : undefined;
    const id = byPort ?? byWindow ?? awaited.get(target as object);
    if (id !== undefined) notify({ type: 'run', id, again: true });
  }
  function ask(message: HookMessage): boolean {
    const event = window.event as MessageEvent | undefined;
    if (event?.isTrusted) resume(event.target, event.data);
    return notify(message);
  }
  function schedule(kind: TaskKind, details: object = {}): number | undefined {
    const id = ++lastId;
    return ask({ type: 'scheduled', id, kind, ...details }) ? id : undefined;
  }
  const sign = (name: Sign): boolean => ask({ type: 'sign', sign: name });

  const schedules =
    (kind: TaskKind, ids?: Map<unknown, number>, again = false): Around =>
    (call, args) => {
      const [callback, ...rest] = args;
      // Another frame's function has its errors reported there, and is not run once that frame has gone.
      if (!(callback instanceof Function)) {
        sign('lost');
        return call(...args);
      }
      const delay = (typeof rest[0] === 'number' || typeof rest[0] === 'string') && Number(rest[0]);
      const id = schedule(kind, { delay: delay || 0, repeats: again, counted: ids !== undefined });
      if (id === undefined) return call(...args);
      const handle = call(
        function (this: unknown, ...given: unknown[]): unknown {
          if (!notify({ type: 'run', id, again }) || !again) ids?.delete(handle);
          return apply(callback, this, given) as unknown;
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
      if (ids.delete(args[0])) notify({ type: 'done', id: id ?? 0 });
      return call(...args);
    };
  function follow(id: number | undefined, promise: unknown, onSuccess?: () => void): unknown {
    if (id === undefined) return promise;
    const isWatched = watch(promise, {
      isEager: onSuccess !== undefined,
      awaited: () => notify({ type: 'awaited', id }),
      settled: (isFulfilled) => void (notify({ type: 'run', id }) && isFulfilled && onSuccess?.()),
    });
    if (!isWatched) sign('lost');
    else if (onSuccess) notify({ type: 'awaited', id });
    return promise;
  }
  const promises: Around = (call, args) => follow(schedule('task', { dormant: true }), call(...args));
  /** `source` fires the outcome as events, of which one of `ends` is the last. */
  function awaitEvents(id: number | undefined, source: unknown, ends: string): void {
    if (id === undefined || !(source instanceof EventTarget)) return;
    awaited.set(source, id);
    notify({ type: 'awaited', id });
    for (const type of ends.split(' ')) on(source, type, () => notify({ type: 'done', id }), true);
  }
  const answers =
    (kind: TaskKind, ends: string): Around =>
    (call, args, self) => {
      const result = call(...args);
      awaitEvents(schedule(kind, { dormant: true }), result ?? self, ends);
      return result;
    };
  function urlOf(given: unknown): string | undefined {
    if (given instanceof Request) return given.url;
    return given instanceof URL ? given.href : typeof given === 'string' ? given : undefined;
  }
  const readsAnswer =
    (around: Around): Around =>
    (call, args, self: Response) => {
      const result = around(call, args, self as never);
      if (self instanceof Response && self.type === 'cors') notify({ type: 'answer_read', url: self.url });
      return result;
    };

  wrap('', 'setTimeout', schedules('timer', timers));
  wrap('', 'setInterval', schedules('timer', timers, true));
  wrap('', 'requestAnimationFrame', schedules('frame', frames));
  wrap('', 'requestIdleCallback', schedules('frame'));
  wrap('', 'clearTimeout clearInterval', cancels(timers));
  wrap('', 'cancelAnimationFrame', cancels(frames));
  wrap('Scheduler', 'postTask', schedules('task'));
  wrap('Document', 'startViewTransition', schedules('task'));

  wrap('', 'fetch', (call, args) => {
    const [input, init] = args;
    const asked: unknown = init instanceof Object ? getOwnPropertyDescriptor(init, 'mode')?.value : undefined;
    const opaque = (asked ?? (input instanceof Request && input.mode)) === 'no-cors';
    return follow(schedule('request', { url: urlOf(input), opaque, dormant: true }), call(...args));
  });
  wrap('XMLHttpRequest', 'open', (call, args, self: object) => {
    const result = call(...args);
    urls.set(self, urlOf(args[1]));
    return result;
  });
  wrap('XMLHttpRequest', 'send', (call, args, self: XMLHttpRequest) => {
    const id = schedule('request', { url: urls.get(self), dormant: true });
    const result = call(...args);
    if (self.readyState !== self.DONE) awaitEvents(id, self, 'loadend');
    return result;
  });
  wrap('Response', 'json text blob arrayBuffer formData bytes', readsAnswer(promises));
  wrap(
    'Response',
    'ok status',
    readsAnswer((call) => call()),
    'get',
  );
  wrap('Blob', 'text arrayBuffer', promises);
  wrap('ReadableStreamDefaultReader', 'read', promises);
  wrap('SubtleCrypto', 'digest encrypt decrypt sign importKey', promises);
  wrap('Scheduler', 'yield', promises);
  wrap('Clipboard', 'read readText', promises);
  wrap('Clipboard', 'write writeText', (call, args) =>
    follow(schedule('task', { dormant: true }), call(...args), () => sign('copied')),
  );
  wrap('Animation', 'finished', promises, 'get');
  wrap('FileReader', 'readAsText readAsDataURL readAsArrayBuffer', answers('task', 'loadend'));
  wrap('IDBFactory', 'open', answers('task', 'success error'));
  wrap('IDBDatabase', 'transaction', answers('task', 'complete abort'));
  wrap('IDBObjectStore', 'get getAll put add delete', answers('task', 'success error'));
  wrap('WebSocket', 'send', answers('reply', 'message'));
  wrap('Worker', 'postMessage', answers('reply', 'message'));
  // Schedulers, React's among them, post to themselves. Such a message arrives ahead of one that is posted after it.
  wrap('MessagePort', 'postMessage', (call, args) => {
    const result = call(...args);
    const id = schedule('frame');
    if (id === undefined) return result;
    posted.push({ id, data: args[0] });
    apply(postToPort, (ownPort ??= openOwnPort()), [id]);
    return result;
  });
  function openOwnPort(): MessagePort {
    const { port1, port2 } = new MessageChannel();
    on(port1, 'message', ({ data: id }: MessageEvent<number>) => {
      posted = posted.filter((one) => one.id !== id);
      notify({ type: 'done', id });
    });
    port1.start();
    return port2;
  }

  // A message to a window shows only by the way to its postMessage. A frame's outcome is its reply.
  function expectMessage(other: unknown): void {
    const [earlier, id] = [postedTo.get(other), schedule('reply')];
    if (id === undefined) return;
    if (earlier !== undefined) notify({ type: 'done', id: earlier });
    postedTo.set(other, id);
  }
  onLookup('', 'postMessage', () => expectMessage(window));
  const givesWindow: Around = (call) => {
    const other = call();
    if (other) expectMessage(other);
    return other;
  };
  wrap('HTMLIFrameElement', 'contentWindow', givesWindow, 'get');
  on(window, 'message', (event: MessageEvent) => {
    const other = postedTo.has(event.source) ? event.source : window;
    const id = event.isTrusted ? postedTo.get(other) : undefined;
    arriving = id === undefined ? undefined : { event, id };
    if (id !== undefined && postedTo.delete(other)) notify({ type: 'done', id });
  });

  const signs = (path: string, names: string, name: Sign): void => onLookup(path, names, () => sign(name));
  signs('', 'alert confirm prompt', 'dialog');
  signs('', 'open close', 'leaving');
  signs('History', 'back forward go', 'leaving');
  signs('HTMLFormElement', 'submit', 'leaving');
  onLookup('HTMLElement', 'click', (self: unknown) => {
    if (self instanceof HTMLAnchorElement) sign('leaving');
    else if (self instanceof HTMLInputElement && self.type === 'file') sign('dialog');
  });
  signs('', 'scroll scrollTo scrollBy', 'motion');
  signs('Element', 'scroll scrollTo scrollBy scrollIntoView requestFullscreen', 'motion');
  signs('HTMLMediaElement', 'play pause', 'motion');
  signs('', 'print', 'unseen');
  signs('Storage', 'setItem removeItem clear', 'unseen');
  signs('Navigator', 'sendBeacon', 'unseen');
  for (const path of ['BroadcastChannel', 'ServiceWorker']) signs(path, 'postMessage', 'unseen');
  const setSigns =
    (name: Sign): Around =>
    (call, args) => {
      sign(name);
      return call(...args);
    };
  wrap('Element', 'scrollTop scrollLeft', setSigns('motion'), 'set');
  wrap('Document', 'cookie', setSigns('unseen'), 'set');
  for (const path of ['HTMLInputElement', 'HTMLTextAreaElement', 'HTMLSelectElement'] as const) {
    for (const name of ['value', 'checked', 'selectedIndex']) {
      const setsField: Around = (call, args, self: Element) => {
        const read = (): unknown => get(window[path].prototype, name, self);
        const before = read();
        call(...args);
        if (read() === before || !sign('value')) return;
        const tests = setFields.get(self) ?? new Map<string, () => boolean>();
        if (!tests.has(name)) tests.set(name, () => read() !== before);
        setFields.set(self, tests);
      };
      wrap(path, name, setsField, 'set');
    }
  }

  function notifyError(thrown: unknown, fallback: string, isRejection: boolean): void {
    if (!areOn()) return;
    const message = thrown instanceof Error ? `${thrown.name}: ${thrown.message}` : fallback;
    ask({ type: 'error', message, isRejection });
  }
  // An error event reaches only the listeners of the world that it came from.
  on(window, 'error', ({ isTrusted, error, message }: ErrorEvent) => isTrusted && notifyError(error, message, false));
  on(window, 'unhandledrejection', ({ isTrusted, reason }: PromiseRejectionEvent) => {
    if (isTrusted) notifyError(reason, typeof reason === 'string' ? reason : 'a promise was rejected', true);
  });

  /** The isolated world asks with an event, which is cancelled to say yes. */
  function answer(name: string, reply: (event: FocusEvent) => unknown): void {
    on(window, `${channel}-${name}`, (event: FocusEvent) => reply(event) && event.preventDefault());
  }
  const changedFields = (): Element[] =>
    [...setFields].flatMap(([field, tests]) => ([...tests.values()].some((differs) => differs()) ? [field] : []));
  // A button's value is its label, and an attribute that is judged with the others.
  const isShown = (field: Element): boolean => !field.matches('[type=submit],[type=button]') && field.checkVisibility();
  answer('installed', () => true);
  answer('on', attach);
  answer('off', () => {
    postedTo.clear();
    detach();
  });
  answer('resume', ({ relatedTarget }) => resume(relatedTarget, posted[0]?.data));
  answer('shown-value', () => changedFields().some(isShown));
  answer('any-value', () => changedFields().length > 0);
  answer('forget-values', () => setFields.clear());
  notify({ type: 'ready' });
}
