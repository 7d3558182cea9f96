import type { Call } from '../session/call.js';
import type { Host } from '../session/host.js';
import type { Session } from '../session/session.js';

/** Who is asking: the part of a tool's context that the native tools need. */
export interface Caller {
  call: Call;
  host: Host;
  readonly session: Session;
}
