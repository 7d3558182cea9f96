import type { DBusError, MessageBus } from 'dbus-native';
import { ignore } from '../../../../contract/debug.js';
import { messageOf, unsupported } from '../../../../contract/errors.js';
import { APP_PATIENCE_MS } from '../frozen.js';

/** An accessible object: its app's name on the bus, and its path there. */
export type Address = [app: string, path: string];

export const ROOT_PATH = '/org/a11y/atspi/accessible/root';
const REGISTRY: Address = ['org.a11y.atspi.Registry', ROOT_PATH];
const PROPERTIES = 'org.freedesktop.DBus.Properties';

const isFromBus = (error: unknown): error is DBusError => error instanceof Error && 'dbusName' in error;

export function isTimeout(error: unknown): boolean {
  return isFromBus(error) && error.name === 'TimeoutError';
}

/** Whether the app answered with an error: the object has gone, or lacks what was asked of it. */
function isDeclined(error: unknown): boolean {
  return isFromBus(error) && error.dbusName !== undefined && !isTimeout(error);
}

async function connect(busAddress: string, direct = false): Promise<MessageBus> {
  // Page tools use the desktop without it, and it is slow to load.
  const { default: dbus } = await import('dbus-native');
  const bus = dbus.createClient({ busAddress, direct, plainValues: true, timeout: APP_PATIENCE_MS });
  // The calls that are waiting fail with the cause.
  bus.connection.on('error', ignore('using the accessibility bus'));
  return bus;
}

async function findAddress(env: NodeJS.ProcessEnv): Promise<string> {
  const { AT_SPI_BUS_ADDRESS, DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR } = env;
  if (AT_SPI_BUS_ADDRESS) return AT_SPI_BUS_ADDRESS;
  const sessionAddress = DBUS_SESSION_BUS_ADDRESS || (XDG_RUNTIME_DIR && `unix:path=${XDG_RUNTIME_DIR}/bus`);
  if (!sessionAddress) throw new Error('DBUS_SESSION_BUS_ADDRESS is not set');
  const session = await connect(sessionAddress);
  try {
    const launcher = { destination: 'org.a11y.Bus', path: '/org/a11y/bus', interface: 'org.a11y.Bus' };
    return await session.invoke<string>({ ...launcher, member: 'GetAddress' });
  } finally {
    session.connection.stream.destroy();
  }
}

/** A connection on which AT-SPI is spoken: to the accessibility bus, or straight to one app. */
export class AtspiBus {
  private readonly life = new AbortController();

  private constructor(private readonly bus: MessageBus) {
    bus.connection.on('close', () => this.life.abort());
  }

  static async open(env: NodeJS.ProcessEnv): Promise<AtspiBus> {
    let opened: AtspiBus | undefined;
    try {
      opened = new AtspiBus(await connect(await findAddress(env)));
      await opened.call(REGISTRY, 'Accessible', 'GetChildren');
      return opened;
    } catch (error) {
      opened?.close();
      throw unsupported(
        `There is no accessibility bus: ${messageOf(error)}.`,
        'Install at-spi2-core, and run inside a D-Bus session (dbus-run-session). Screenshots and pixel actions work without.',
      );
    }
  }

  /** A connection of its own to the app, where it offers one. */
  async direct(app: string): Promise<AtspiBus | undefined> {
    const address = await this.optional<string>([app, ROOT_PATH], 'Application', 'GetApplicationBusAddress');
    if (!address?.startsWith('unix:')) return undefined;
    const connection = new AtspiBus(await connect(address, true));
    // A sandboxed app names a socket that only it can see.
    const works = await connection.call([app, ROOT_PATH], 'Accessible', 'GetRole').catch(ignore('trying a direct bus'));
    if (!works) connection.close();
    return works ? connection : undefined;
  }

  get closed(): AbortSignal {
    return this.life.signal;
  }

  close(): void {
    this.life.abort();
    this.bus.connection.stream.destroy();
  }

  /** The bus names of a process. Only the bus is asked, so a frozen app delays nothing. */
  async appsOf(pid: number): Promise<string[]> {
    const apps = (await this.call<Address[]>(REGISTRY, 'Accessible', 'GetChildren')).map(([app]) => app);
    const pids = await Promise.all(
      apps.map(async (app) => this.bus.getConnectionUnixProcessId(app).catch(ignore("asking for an app's pid", 0))),
    );
    return apps.filter((_, index) => pids[index] === pid);
  }

  call<T>([app, path]: Address, kind: string, member: string, signature?: string, ...body: unknown[]): Promise<T> {
    const name = kind === PROPERTIES ? kind : `org.a11y.atspi.${kind}`;
    const message = { destination: app, path, interface: name, member, ...(signature && { signature, body }) };
    // The package's own promises record a stack trace for each call, which costs as much as the call.
    return new Promise((resolve, reject) =>
      this.bus.invoke(message, (error: Error | null, ...values: unknown[]) =>
        error ? reject(error) : resolve((values.length > 1 ? values : values[0]) as T),
      ),
    );
  }

  /** `call`, for something that not every object has. */
  optional<T>(...args: Parameters<AtspiBus['call']>): Promise<T | undefined> {
    return this.call<T>(...args).catch((error: unknown) => {
      if (isDeclined(error)) return undefined;
      throw error;
    });
  }

  property<T>(address: Address, kind: string, name: string): Promise<T | undefined> {
    return this.optional<T>(address, PROPERTIES, 'Get', 'ss', `org.a11y.atspi.${kind}`, name);
  }

  setNumber(address: Address, kind: string, name: string, value: number): Promise<void> {
    return this.call(address, PROPERTIES, 'Set', 'ssv', `org.a11y.atspi.${kind}`, name, ['d', value]);
  }
}
