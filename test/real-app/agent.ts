import { expect } from 'vitest';
import { startMcp } from '../support/mcp.js';

/** Knows only what `sidehand mcp` has said in its default text form. */
export async function startAgent(flags: string[], cwd: string) {
  const mcp = await startMcp({ flags, cwd, env: { SIDEHAND_HOME: `${cwd}/.state` } });
  let latest = '';
  const spent = { calls: 0, characters: 0 };

  /** The answer, which must be `ok`. */
  async function call(tool: string, args: Record<string, unknown> = {}) {
    latest = (await mcp.call(tool, { timeout_ms: 45_000, ...args })).mcp.text;
    spent.calls++;
    spent.characters += latest.length;
    expect(latest, tool).toMatch(/^ok\b/);
    return latest;
  }

  /** The ref on the one line of an answer that begins so. */
  function ref(start: string, answer = latest) {
    const lines = answer.split('\n').filter((line) => line.trimStart().startsWith(start));
    expect(lines, `lines that begin with ${start} in:\n${answer}\n`).toHaveLength(1);
    return / (p\d+:\d+)/.exec(lines[0])![1];
  }

  /** Searches the page for the name in `start`, or else its role. */
  async function find(start: string) {
    return ref(start, await call('get_browser_state', { query: /"([^"]+)/.exec(start)?.[1] ?? start }));
  }

  return {
    call,
    ref,
    find,
    spent,
    close: mcp.close,
    click: (start: string, args = {}) => call('browser_click', { ref: ref(start), ...args }),
    /** By the starts of lines in the latest answer. Answers that answer, whose refs are still good. */
    async fill(values: Record<string, string | object>) {
      const form = latest;
      const fields = Object.entries(values).map(([start, value]) => ({
        ref: ref(start),
        ...(typeof value === 'string' ? { value } : value),
      }));
      expect(await call('browser_fill', { fields })).toMatch(/^ok confirmed/);
      return (latest = form);
    },
  };
}
