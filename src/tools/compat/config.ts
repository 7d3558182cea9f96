// Preferences about pictures and the cursor. No key here touches what a caller is allowed to do.
import { z } from 'zod';
import { invalidArguments } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { packageVersion } from '../../contract/package.js';
import { cut, quote } from '../../contract/text.js';
import type { Resource } from '../../session/scope.js';
import { sessionsOf } from '../../session/sessions.js';
import { whole } from '../native/shapes.js';
import { defineTool, toolInput, type ToolContext } from '../tool.js';
import { PLATFORM } from './extension.js';
import { EFFECTS, effectSchema, motionSchema } from './motion.js';

const MOST_SIDE_PX = 16_384;
const JSON_SCALAR = /^(\d+|true|false)$/;

export const captureMode = z
  .enum(['ax', 'vision', 'som', 'screenshot'])
  .optional()
  .describe('All but ax add a screenshot');
export const imageSide = whole
  .min(0)
  .max(MOST_SIDE_PX)
  .optional()
  .describe("The most pixels on a picture's long side; 0 is no limit");

const ignored = 'Kept, and ignored';
const configSchema = z.strictObject({
  capture_mode: captureMode,
  max_image_dimension: imageSide,
  experimental_pip: z.boolean().optional().describe('Only false: use the live view'),
  experimental_pip_geometry: z.string().max(64).optional().describe(ignored),
  'cursor.badges': z.enum(['minimal', 'verbose', 'off', 'default']).optional().describe(ignored),
  'cursor.motion': z.literal('default').optional().describe('Forgets the cursor.motion keys'),
  'cursor.motion.style': motionSchema.shape.style,
  'cursor.motion.timing': motionSchema.shape.timing,
  ...Object.fromEntries(EFFECTS.map((name) => [`cursor.motion.effects.${name}`, effectSchema.describe(ignored)])),
});
type Config = z.output<typeof configSchema>;

const stored: Resource<Config, unknown> = { create: () => ({}) };

/** A named session's settings override the runtime's, which are those set with no session. */
export function configOf({ host, label }: ToolContext): Config {
  return { ...host.peek(stored), ...sessionsOf(host).find(label)?.peek(stored) };
}

function describeConfig(context: ToolContext): Record<string, unknown> {
  const config: Record<string, unknown> = configOf(context);
  const effects = Object.fromEntries(EFFECTS.map((name) => [name, config[`cursor.motion.effects.${name}`]]));
  return {
    capture_mode: config.capture_mode ?? 'ax',
    max_image_dimension: config.max_image_dimension ?? LIMITS.imageSidePx,
    experimental_pip: false,
    experimental_pip_geometry: config.experimental_pip_geometry ?? null,
    cursor: {
      badges: config['cursor.badges'] ?? 'off',
      motion: {
        style: config['cursor.motion.style'] ?? 'signature_arc',
        timing: config['cursor.motion.timing'] ?? 'native',
        effects,
      },
    },
    platform: PLATFORM,
    version: packageVersion(),
    source_sha: null,
  };
}

function parseSetting(key: string, value: unknown): Config {
  const keys = Object.keys(configSchema.shape);
  if (!keys.includes(key)) {
    throw invalidArguments(
      `There is no setting ${quote(cut(key, 80))}.`,
      `The policy is fixed at launch. There are: ${keys.join(', ')}.`,
    );
  }
  // A command line gives every value as text.
  const meant = typeof value === 'string' && JSON_SCALAR.test(value) ? (JSON.parse(value) as unknown) : value;
  const { data, error } = configSchema.safeParse({ [key]: meant ?? (key === 'cursor.motion' ? 'default' : null) });
  if (data) return data;
  throw invalidArguments(`value does not suit ${key}: ${error.issues[0]?.message}.`);
}

const common = {
  area: 'session',
  listed: 'all',
  output: z.looseObject({ capture_mode: z.string().optional(), max_image_dimension: z.number().optional() }),
  text: ({ capture_mode: mode, max_image_dimension: side }: Config | Record<string, unknown>) => [
    mode !== undefined && `capture_mode=${mode as string} max_image_dimension=${side as number}`,
  ],
} as const;

export const getConfig = defineTool({
  ...common,
  name: 'get_config',
  description: 'The preferences that set_config sets.',
  kind: 'read',
  input: toolInput({}),
  run: (_args, context) => Promise.resolve(describeConfig(context)),
});

export const setConfig = defineTool({
  ...common,
  name: 'set_config',
  description: 'Set a preference for pictures, until the runtime or the named session ends.',
  kind: 'control',
  input: toolInput({
    ...configSchema.shape,
    key: z.string().optional().describe('The name of another argument, to set it to value'),
    value: z.union([z.string(), z.number(), z.boolean()]).optional().meta({ type: 'string', description: 'For key' }),
  }),
  run({ key, value, session: label, ...fields }, context) {
    if (key === undefined && value !== undefined) throw invalidArguments('value needs key.');
    const changes: Config = { ...fields, ...(key !== undefined && parseSetting(key, value)) };
    if (changes.experimental_pip) {
      throw invalidArguments('experimental_pip cannot be turned on.', 'Use `sidehand watch` to see a session.');
    }
    const config: Record<string, unknown> =
      (label ?? 'default') === 'default' ? context.host.use(stored) : context.session.use(stored);
    if (changes['cursor.motion']) for (const name in config) if (name.startsWith('cursor.motion')) delete config[name];
    Object.assign(config, changes);
    return Promise.resolve(describeConfig(context));
  },
});
