export function isDebugging(): boolean {
  return ['1', 'true'].includes(process.env.SIDEHAND_DEBUG?.toLowerCase() ?? '');
}

/**
 * For `.catch(ignore('closing the tab'))`: an error that changes no outcome still shows under SIDEHAND_DEBUG=1.
 * Its message is left out, as it may quote a page or a secret.
 */
export function ignore(during: string): (error: unknown) => undefined;
export function ignore<const T>(during: string, fallback: T): (error: unknown) => T extends readonly [] ? never[] : T;
export function ignore(during: string, fallback?: unknown): (error: unknown) => unknown {
  return (error) => {
    if (!isDebugging()) return fallback;
    const { code, name = 'an error' } = (error ?? {}) as Partial<NodeJS.ErrnoException>;
    process.stderr.write(`sidehand: ignored ${code ?? name} while ${during}\n`);
    return fallback;
  };
}
