import { z } from 'zod';
import type { Changes } from '../../browser/observe/updates.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import type { Result } from '../../contract/result.js';
import { cut, head, quote } from '../../contract/text.js';
import { changesSchema } from '../browser/shapes.js';
import { pageLines } from '../browser/text.js';
import { defineTool, stepProgress, toolInput } from '../tool.js';
import { mergeChanges, type StepResult, type Tabs } from './batch-changes.js';

const stepSchema = z.strictObject({
  tool: z.string().max(64),
  arguments: z.record(z.string(), z.unknown()).optional(),
});

const stepResultSchema = z.object({ tool: z.string(), result: z.custom<Result>() });

function checkSteps(steps: z.infer<typeof stepSchema>[], label: string): void {
  for (const [index, step] of steps.entries()) {
    if (step.tool === 'batch') {
      throw invalidArguments(`Step ${index + 1} is a batch inside a batch.`, 'List its steps in this one.');
    }
    if ((step.arguments?.session || label) !== label) {
      throw invalidArguments(
        `Step ${index + 1} names another session than the batch's, ${quote(label)}.`,
        'Give `session` once, on the batch itself.',
      );
    }
  }
}

/** For steps before a navigation: drops their url and stale refs, but for those that name the record acted on. */
function withoutStaleRefs(result: Result): Result {
  const { found } = result as { found?: { context?: string }[] };
  return Object.assign({}, result, { found: found?.filter(({ context }) => context), url: undefined });
}

/** The most characters that each text may keep for all to fit the budget. Short ones leave their share to the rest. */
function fairShare(texts: string[], budget: number): number {
  const lengths = texts.map((text) => text.length).sort((a, b) => a - b);
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(budget / (lengths.length - index));
    if (length > share) return share;
    budget -= length;
  }
  return Infinity;
}

/** Whole lines only, so that no ref and no quotation is left in half. */
function shortened(text: string, max: number): string {
  if (text.length <= max) return text;
  const kept = head(text, max);
  return `${kept.slice(0, Math.max(kept.lastIndexOf('\n'), text.indexOf('\n')))}\n(cut: read it outside a batch)`;
}

export const batch = defineTool({
  name: 'batch',
  description: 'Run several tools in order in one call. Stops at the first that is not ok.',
  input: toolInput({ steps: z.array(stepSchema).max(LIMITS.batchSteps) }),
  output: z.object({
    steps: z.array(stepResultSchema).describe('The steps that ran, each with its result but for `changes`'),
    changes: changesSchema.optional().describe('What the steps have changed together'),
    completed: z.number().describe('How many were ok'),
    total: z.number(),
  }),
  kind: 'control',
  destructive: true,
  area: 'session',
  listed: 'always',
  // Each step has its own deadline.
  timeoutMs: LIMITS.maxCallMs,
  async run({ steps }, { call, invoke, label, session, progress }) {
    checkSteps(steps, label);
    const ran: StepResult[] = [];
    const startedAt = performance.now();
    const tabs: Tabs = {
      idOf(ref) {
        const open = session.ended.aborted ? [] : bindingsOf(session).tabs();
        return open.find(({ refs }) => refs.find(ref))?.id;
      },
      async changesSoFar(tab_id) {
        const result = await invoke('get_browser_state', { tab_id, changed_since: startedAt });
        return result.status === 'ok' ? ((result as { changes?: Changes }).changes ?? {}) : undefined;
      },
    };
    for (const [index, { tool, arguments: args }] of steps.entries()) {
      call.report({ steps: ran, completed: index, total: steps.length });
      const result = await invoke(tool, args);
      ran.push({ tool, result });
      progress?.(stepProgress(ran.length, steps.length));
      if (result.status === 'ok') continue;
      if (result.status === 'failed') call.markSent();
      call.report(await mergeChanges(ran, tabs));
      const { code, message, hint } = result.error;
      const where = `Stopped at step ${index + 1} of ${steps.length}`;
      throw new SidehandError(code, `${where}: ${cut(message, 300)}`, hint, { step: index + 1, tool });
    }
    return { ...(await mergeChanges(ran, tabs)), completed: ran.length, total: steps.length };
  },
  text({ steps = [], total = 0, changes }, render) {
    const texts = steps.map(({ tool, result }, index) => {
      const name = /^\w+$/.test(tool) ? tool : quote(tool);
      return `${index + 1}. ${name}: ${render(tool, changes?.navigation ? withoutStaleRefs(result) : result)}`;
    });
    // The last step shows the state that the caller goes on from, so it stays whole.
    const last = texts.pop();
    const share = fairShare(texts, LIMITS.resultChars);
    const notRun = total - steps.length;
    return [
      ...texts.map((text) => shortened(text, share)),
      last,
      notRun > 0 && `${notRun} more did not run.`,
      ...pageLines({ changes }),
    ];
  },
});
