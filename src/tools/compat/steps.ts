// Cua Driver's batch of native actions. Each step is a call of its own, so it is authorized, asked about and recorded.
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { hasCode, invalidArguments, messageOf, SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { deliveryModeSchema, imageFields, type Result } from '../../contract/result.js';
import { seenBy } from '../../native/state/seen.js';
import type { Arguments } from '../../session/call.js';
import { count } from '../native/shapes.js';
import { defineTool, stepProgress, toolInput, type ToolContext } from '../tool.js';
import { passOn, without } from './extension.js';
import {
  checkSchema,
  findTarget,
  namesWindow,
  namingSchema,
  placeSchema,
  requireCheck,
  timeoutSchema,
  type Check,
  type Held,
  type Place,
} from './step-targets.js';

const ACTIONS = [
  'click',
  'double_click',
  'right_click',
  'set_value',
  'type_text',
  'press_key',
  'hotkey',
  'scroll',
  'drag',
  'move_cursor',
];
/** Skipped between steps. As the last step, one is the observation. */
const READS = ['get_window_state', 'zoom'];
const DEFAULT_MS = { find: 3_000, wait_for: 5_000, expect: 2_000 };
const NAMING_KEYS = ['role', 'name', 'nth', 'app', 'window', 'timeout_ms'];

const freeForm = z.record(z.string(), z.unknown());
const stepSchema = z.strictObject({
  tool: z.enum([...ACTIONS, ...READS]).optional(),
  args: z.looseObject({ ...placeSchema.shape, ...namingSchema.shape, timeout_ms: timeoutSchema }).default({}),
  wait_for: checkSchema.optional(),
  expect: z.preprocess((checks) => [checks].flat(), z.array(checkSchema).max(4)).default([]),
  timeout_ms: timeoutSchema,
});
type Step = z.output<typeof stepSchema>;

const input = toolInput({
  steps: z
    .array(
      z.looseObject({
        tool: z
          .string()
          .optional()
          .describe(`${ACTIONS.join(', ')}. Or write {"click": args}`),
        args: freeForm.optional().describe("The tool's own, or role, name, nth, app and window"),
        wait_for: freeForm
          .optional()
          .describe('A check before it: role, name, text, gone, value, value_contains, enabled, selected'),
        expect: z
          .union([z.array(freeForm), freeForm])
          .optional()
          .describe('Checks after it'),
      }),
    )
    .min(1)
    .max(64)
    .describe('Actions and checks, in order'),
  pid: count.optional().describe('For steps that name no window'),
  window_id: count.optional().describe('The same'),
  app: z.string().optional().describe("The same: this app's frontmost window"),
  window: z.string().optional().describe('The same, by a part of its title'),
  delay_ms: z.number().min(0).max(2_000).optional().describe('Between steps'),
  delivery_mode: deliveryModeSchema.optional(),
  foreground_fallback: z.boolean().optional().describe('Sends again, in the foreground, what the background refused'),
  observe: freeForm.optional().describe('Arguments of one get_window_state at the end'),
});
type Request = z.output<typeof input>;

const reportSchema = z.looseObject({
  index: z.number(),
  tool: z.string(),
  ok: z.boolean(),
  message: z.string(),
  phase: z.string().optional(),
});
type StepReport = z.output<typeof reportSchema>;

const withoutNulls = (given: unknown): Arguments =>
  JSON.parse(JSON.stringify(given, (_, value: unknown) => value ?? undefined)) as Arguments;

function parseStep(given: Arguments, index: number, { toolbox, label }: ToolContext): Step {
  const short = [...ACTIONS, ...READS].find((name) => name in given && !given.tool);
  const { data: step, error } = stepSchema.safeParse(
    withoutNulls(short ? { ...without(given, [short]), tool: short, args: given[short] } : given),
  );
  const malformed = (cause = ''): Error =>
    invalidArguments(`Step ${index + 1} is malformed, so none was run: ${cause}`);
  if (!step) throw malformed(z.prettifyError(error));
  if (!step.tool && !step.wait_for && step.expect.length === 0) throw malformed('it has no tool and no check.');
  if ((step.args.session || label) !== label) throw malformed('it names another session.');
  const tool = toolbox.tools().find(({ name }) => name === step.tool && ACTIONS.includes(name));
  // Custom issues are skipped, because filler such as `pid: 0` raises them and is dropped before the step runs.
  const issue = tool?.input
    .safeParse(without(step.args, NAMING_KEYS))
    .error?.issues.find(({ code }) => code !== 'custom');
  if (issue) throw malformed(z.prettifyError({ issues: [issue] }));
  return step;
}

class StepRun {
  readonly reports: StepReport[] = [];
  /** The window of the latest step that named one. */
  private place: Place;

  constructor(
    private readonly request: Request,
    private readonly context: ToolContext,
  ) {
    this.place = placeSchema.parse(request);
  }

  async take(step: Step): Promise<void> {
    const { context } = this;
    const report: StepReport = {
      index: this.reports.length,
      tool: step.tool ?? (step.wait_for ? 'wait_for' : 'expect'),
      ok: false,
      message: 'The checks hold',
    };
    this.reports.push(report);
    // Searching by name takes new snapshots, which must not make the caller's own tokens stale.
    const seen = seenBy(context.session);
    const callersSnapshots = [...seen.snapshots];
    const restoreSnapshots = (): void => callersSnapshots.forEach(([id, snapshot]) => seen.snapshots.set(id, snapshot));
    try {
      this.moveTo(step);
      report.phase = 'wait_for';
      if (step.wait_for) report.wait_for = await this.check(step.wait_for, DEFAULT_MS.wait_for);
      restoreSnapshots();
      if (step.tool && READS.includes(step.tool)) report.message = 'Reads do not run between steps';
      else if (step.tool) await this.act(step.tool, step, report);
      report.phase = 'expect';
      const held = [];
      for (const check of step.expect) held.push(await this.check(check, DEFAULT_MS.expect));
      Object.assign(report, { ok: true, phase: undefined, expect: held.length > 0 ? held : undefined });
    } catch (error) {
      Object.assign(report, {
        message: messageOf(error),
        code: error instanceof SidehandError ? error.code : undefined,
      });
      throw error;
    } finally {
      restoreSnapshots();
    }
  }

  /** Never throws: the steps have happened, whatever becomes of this look. */
  async observe(tool: string, args: Arguments): Promise<Arguments> {
    try {
      const place = namesWindow(args) ? placeSchema.parse(args) : this.requirePlace();
      const defaults = tool === 'zoom' ? {} : { include_screenshot: false, since: 'latest' };
      const { aim } = await findTarget(this.context, place, {}, 0);
      const { image, ...state } = await passOn(this.context, tool, {
        ...defaults,
        ...without(args, NAMING_KEYS),
        ...aim,
      });
      return { image, observation: { ok: true, tool, summary: 'a whole read', state } };
    } catch (error) {
      return { observation: { ok: false, tool, error: messageOf(error) } };
    }
  }

  /** Takes the window that a step names, by its token, its arguments or, if it has no tool, its checks. */
  private moveTo({ tool, args, wait_for = {}, expect }: Step): void {
    const named = (tool ? [args] : [args, wait_for, ...expect]).find(namesWindow);
    if (named) this.place = placeSchema.parse(named);
    const snapshot = seenBy(this.context.session).element(args as object)?.snapshot;
    if (snapshot?.pid) this.place = { pid: snapshot.pid, window_id: snapshot.windowId };
  }

  private check(check: Check, defaultMs: number): Promise<Held> {
    return requireCheck(this.context, check, this.requirePlace(check), defaultMs);
  }

  private requirePlace(own: Place = {}): Place {
    if (namesWindow(own) || namesWindow(this.place)) return this.place;
    throw invalidArguments('No window is named.', 'Give app, or pid and window_id.');
  }

  private async act(tool: string, step: Step, report: StepReport): Promise<void> {
    const { context, request } = this;
    const { args, timeout_ms: ms = args.timeout_ms ?? DEFAULT_MS.find } = step;
    const isAimed = args.element_token ?? args.snapshot_id ?? args.target ?? (args.scope === 'desktop' || undefined);
    if (isAimed && (args.role ?? args.name))
      throw invalidArguments('Give a role or a name, or a token or a target, and not both.');
    report.phase = 'find';
    const found = isAimed ? undefined : await findTarget(context, this.requirePlace(), namingSchema.parse(args), ms);
    Object.assign(report, { phase: 'action', target: found?.shown });
    const takesMode = context.toolbox
      .tools()
      .some(({ name, input }) => name === tool && 'delivery_mode' in input.shape);
    const mode = takesMode && { delivery_mode: request.delivery_mode };
    const given = { ...mode, ...without(args, NAMING_KEYS), ...found?.aim };
    const { effect, summary, changes } = await passOn(context, tool, given).catch((error: unknown) => {
      if (!request.foreground_fallback || !takesMode || !hasCode(error, 'background_unavailable')) throw error;
      return passOn(context, tool, { ...given, delivery_mode: 'foreground' });
    });
    Object.assign(report, {
      effect,
      message: summary ?? effect,
      windows_opened: (changes as Arguments | undefined)?.windows_opened,
    });
  }
}

export const runSteps = defineTool({
  name: 'run_steps',
  description:
    'Run native actions in order, on controls found by role and name, with waits and checks. Stops at the first failure.',
  input,
  output: z.object({
    ok: z.boolean(),
    steps: z.array(reportSchema),
    executed: z.number(),
    total: z.number(),
    failed_step: z.number().nullable(),
    observation: z
      .looseObject({ ok: z.boolean(), tool: z.string(), state: freeForm.optional(), error: z.string().optional() })
      .optional(),
    ...imageFields,
  }),
  kind: 'control',
  destructive: true,
  area: 'session',
  listed: 'all',
  // Each step has its own deadline.
  timeoutMs: LIMITS.maxCallMs,
  async run(request, context) {
    const { call } = context;
    const steps = request.steps.map((step, index) => parseStep(step, index, context));
    const run = new StepRun(request, context);
    let failure: unknown;
    try {
      for (const step of steps) {
        if (run.reports.length > 0 && request.delay_ms) await call.deadline.race(delay(request.delay_ms));
        call.report({ steps: run.reports, total: steps.length });
        await run.take(step);
        context.progress?.(stepProgress(run.reports.length, steps.length));
      }
    } catch (error) {
      failure = error;
    }
    const { tool: last = '', args = {} } = steps.at(-1) ?? {};
    const look = READS.includes(last)
      ? run.observe(last, args)
      : request.observe && run.observe('get_window_state', request.observe);
    const executed = run.reports.length;
    const payload = {
      ok: !failure,
      steps: run.reports,
      executed,
      total: steps.length,
      failed_step: failure ? executed - 1 : null,
      ...(await look),
    };
    if (!failure) return payload;
    call.report(payload);
    const { code, message, hint } =
      failure instanceof SidehandError
        ? failure
        : { code: 'internal_error' as const, message: messageOf(failure), hint: 'Look at the state.' };
    throw new SidehandError(code, `Stopped at step ${executed} of ${steps.length}: ${message}`, hint);
  },
  text: ({ steps = [], observation }, render) => [
    ...steps.map(
      ({ index, tool, ok, phase, message }) =>
        `${index + 1}. ${tool} ${ok ? `ok: ${message}` : `failed in ${phase ?? 'find'}`}`,
    ),
    observation?.state
      ? render(observation.tool, { status: 'ok', ...observation.state } satisfies Result)
      : observation?.error,
  ],
});
