import { z } from 'zod';
import { invalidArguments } from '../../contract/errors.js';
import { packageVersion } from '../../contract/package.js';
import { cut, quote } from '../../contract/text.js';
import type { Capability } from '../../native/desktop.js';
import { desktopOf } from '../../native/platform/index.js';
import { environmentOf } from '../../session/display.js';
import { defineTool, toolInput, type ToolContext } from '../tool.js';
import { PLATFORM } from './extension.js';

const checkSchema = z.object({
  name: z.string(),
  status: z.enum(['pass', 'fail', 'skip']),
  message: z.string(),
  hint: z.string().optional(),
});
type Finding = Omit<z.output<typeof checkSchema>, 'name'>;
type Parts = Partial<Record<Capability['name'], Capability>>;

async function probe({ session, call }: ToolContext): Promise<Parts> {
  const found = await (await desktopOf(session)).probe(call.deadline);
  return Object.fromEntries(found.map((part) => [part.name, part]));
}

const pass = (message: string): Finding => ({ status: 'pass', message });
const skip = (message: string): Finding => ({ status: 'skip', message });

function findingOf(part: Capability | undefined): Finding {
  return { status: part?.available ? 'pass' : 'fail', message: part?.detail ?? '', hint: part?.remedy };
}

function findings({ accessibility, capture, display }: Parts, env: NodeJS.ProcessEnv): Record<string, Finding> {
  const onMac = (part?: Capability): Finding => (PLATFORM === 'macos' ? findingOf(part) : skip('Only on macOS'));
  return {
    binary_version: pass(`sidehand ${packageVersion()}`),
    platform_supported: pass(`${PLATFORM} ${process.arch}`),
    session_active: pass('The runtime responds'),
    bundle_identity: skip('Sidehand has no app bundle'),
    tcc_accessibility: onMac(accessibility),
    tcc_screen_recording: onMac(capture),
    ax_capability: findingOf(accessibility),
    screen_capture_capability: findingOf(capture),
    wayland_backend: env.WAYLAND_DISPLAY ? findingOf(display) : skip('Not a Wayland session'),
  };
}

const common = { kind: 'read', area: 'native', listed: 'all' } as const;
const checkNames = z.array(z.string()).optional();

export const healthReport = defineTool({
  ...common,
  name: 'health_report',
  description: 'What the native tools can do here, and the fix for what they cannot.',
  input: toolInput({ include: checkNames.describe('Only these checks'), skip: checkNames.describe('All but these') }),
  output: z.looseObject({ overall: z.enum(['ok', 'degraded']), checks: z.array(checkSchema) }),
  async run({ include, skip: skipped = [] }, context) {
    const all = findings(await probe(context), environmentOf(context.session));
    const unknown = (include ?? skipped).find((name) => !Object.hasOwn(all, name));
    if (unknown)
      throw invalidArguments(
        `There is no check ${quote(cut(unknown, 80))}.`,
        `There are: ${Object.keys(all).join(', ')}.`,
      );
    const isWanted = (name: string): boolean => include?.includes(name) ?? !skipped.includes(name);
    const checks = Object.entries(all).map(([name, found]) => ({
      name,
      ...(isWanted(name) ? found : skip('Not asked for')),
    }));
    const version = packageVersion();
    const overall = checks.some(({ status }) => status === 'fail') ? ('degraded' as const) : ('ok' as const);
    return { schema_version: '1', overall, checks, platform: PLATFORM, driver_version: version, build: { version } };
  },
  text: ({ overall, checks = [] }) => [
    overall,
    ...checks.map(
      ({ name, status, message, hint = '' }) => status !== 'skip' && `${name} ${status}: ${message} ${hint}`.trim(),
    ),
  ],
});

export const checkPermissions = defineTool({
  ...common,
  name: 'check_permissions',
  description: 'Whether accessibility and screen capture are available. It never prompts.',
  input: toolInput({ prompt: z.boolean().optional().describe('Ignored: hints says where to give a permission') }),
  output: z.looseObject({ accessibility: z.boolean(), screen_recording: z.boolean(), hints: z.array(z.string()) }),
  async run(_args, context) {
    const parts = await probe(context);
    const works = (name: Capability['name']): boolean => parts[name]?.available === true;
    const env = environmentOf(context.session);
    return {
      accessibility: works('accessibility'),
      screen_recording: works('capture'),
      hints: [...new Set(Object.values(parts).flatMap(({ remedy }) => remedy ?? []))],
      ...(PLATFORM === 'linux' && {
        x11: works('display'),
        xsend_event: works('display'),
        atspi: works('accessibility'),
        wayland: Boolean(env.WAYLAND_DISPLAY),
        wayland_enabled: false,
        dbus_session_bus_address: env.DBUS_SESSION_BUS_ADDRESS ?? null,
      }),
    };
  },
  text: ({ accessibility, screen_recording: capture, hints = [] }) => [
    accessibility !== undefined && `accessibility=${accessibility} screen_recording=${capture}`,
    ...hints,
  ],
});
