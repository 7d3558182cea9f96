/** Something that a layer keeps for as long as a session or a runtime lasts. The object itself is the key. */
export interface Resource<T, Owner> {
  create(owner: Owner): T;
  release?(value: T): void | Promise<void>;
  /** State for get_session, with no content in it. */
  describe?(value: T): Record<string, unknown>;
}

/** Lets higher layers keep state in a session or a runtime that knows nothing of them. */
export abstract class Scope {
  private readonly held = new Map<Resource<unknown, never>, unknown>();

  use<T>(resource: Resource<T, this>): T {
    if (!this.held.has(resource)) this.held.set(resource, resource.create(this));
    return this.held.get(resource) as T;
  }

  /** The value, if it was ever used. */
  peek<T>(resource: Resource<T, this>): T | undefined {
    return this.held.get(resource) as T | undefined;
  }

  describeResources(): Record<string, unknown> {
    const parts = [...this.held].map(([resource, value]) => resource.describe?.(value));
    return Object.assign({}, ...parts) as Record<string, unknown>;
  }

  /** Newest first, so each can still use the older ones. One that fails to close must not keep the others open. */
  async release(): Promise<void> {
    for (let last = [...this.held].at(-1); last; last = [...this.held].at(-1)) {
      const [resource, value] = last;
      await Promise.allSettled([(async () => resource.release?.(value))()]);
      this.held.delete(resource);
    }
  }
}
