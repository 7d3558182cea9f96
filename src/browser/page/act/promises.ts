// Hears how a page's promise ends, and leaves it as it is. Sent as source, so it must use nothing from outside itself.

export interface PromiseWatcher {
  /** The page has begun to wait for it. */
  awaited?(): void;
  /** Comes just before the page's own reaction, in the same task. */
  settled(isFulfilled: boolean): void;
  /** Listen even if the page never does. */
  isEager?: boolean;
}

/**
 * A promise made by `then` would settle later than the browser's, and a handler on the browser's would hide a rejection
 * that the page ignores. So ours is added only as the page adds its own: `await` and `then` both look up the promise's
 * constructor first. https://tc39.es/ecma262/#sec-promise-resolve
 *
 * False if it is no promise.
 */
export function watchPromise(promise: unknown, watcher: PromiseWatcher): boolean {
  if (typeof promise !== 'object' || promise === null || !('then' in promise)) return false;
  const { defineProperty, deleteProperty, get, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
  // Zone.js and its like replace Promise and its `then`, and cannot replace `await`.
  const isNative = getPrototypeOf(promise) === getPrototypeOf((async () => {})());
  const key = isNative ? 'constructor' : 'then';
  const earlier = getOwnPropertyDescriptor(promise, key);
  let isAwaited = false;

  const listen = async (): Promise<void> => {
    try {
      await (promise as Promise<unknown>);
    } catch (reason) {
      watcher.settled(false);
      if (isAwaited) return;
      throw reason;
    }
    watcher.settled(true);
  };
  const onLookup = (): unknown => {
    if (earlier) defineProperty(promise, key, earlier);
    else deleteProperty(promise, key);
    isAwaited = true;
    watcher.awaited?.();
    if (!isNative)
      (promise as PromiseLike<unknown>).then(
        () => watcher.settled(true),
        () => watcher.settled(false),
      );
    else if (!watcher.isEager) void listen();
    return get(promise, key);
  };
  if (isNative && watcher.isEager) void listen();
  return defineProperty(promise, key, { get: onLookup, configurable: true });
}
