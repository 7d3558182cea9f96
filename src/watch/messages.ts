// What passes between the live view and its server, over one WebSocket.
import { z } from 'zod';
import { LIMITS } from '../contract/limits.js';
import type { CallEntry, RunEntry } from '../session/activity.js';
import type { Driver } from '../session/control.js';
import type { PersonInput, Popup, ViewFacts } from '../session/live-view.js';

export interface SessionState {
  label: string;
  driver: Driver;
  takesInput: boolean;
  /** The message of an open hand-over. */
  request?: string;
  /** The person said Done to it too early. */
  isRepeated?: boolean;
  views: (ViewFacts & { id: string })[];
  /** Where the work is: the view of the hand-over, or of the latest call. */
  activeView?: string;
}

export interface WatchState {
  /** A guest came by the link of a hand-over, and sees nothing else. */
  role: 'owner' | 'guest';
  /** The link is the app's, and not that of one run's live view. */
  hasJobs: boolean;
  runs: RunEntry[];
  sessions: SessionState[];
  questions: { id: number; session: string; text: string }[];
  /** Of the session that is shown, newest first. */
  calls: CallEntry[];
}

/** A frame comes as binary: the `serial` of its `show`, its width and its height as 32-bit floats, then the picture. */
export type ServerMessage =
  { type: 'state'; state: WatchState } | { type: 'popup'; popup: Popup } | { type: 'stopped'; runs: RunEntry[] };

const point = { x: z.number(), y: z.number() };
const modifiers = z.array(z.enum(['Alt', 'Control', 'Meta', 'Shift'])).max(4);
const text = z.string().max(LIMITS.textBytes);

const inputSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('pointer'),
    phase: z.enum(['down', 'move', 'up']),
    ...point,
    button: z.int(),
    buttons: z.int(),
    clicks: z.int(),
    modifiers,
  }),
  z.object({ kind: z.literal('wheel'), ...point, deltaX: z.number(), deltaY: z.number() }),
  z.object({
    kind: z.literal('key'),
    phase: z.enum(['down', 'up']),
    key: z.string().max(32),
    code: z.string().max(32),
    keyCode: z.int(),
    modifiers,
  }),
  z.object({ kind: z.literal('text'), text }),
  z.object({ kind: z.literal('dialog'), accept: z.boolean(), text: text.optional(), username: text.optional() }),
  z.object({ kind: z.literal('choice'), choice: z.union([z.int().nonnegative(), z.string().max(64)]) }),
  z.object({ kind: z.literal('history'), to: z.enum(['back', 'reload']) }),
]) satisfies z.ZodType<PersonInput>;

export const pageMessageSchema = z.discriminatedUnion('type', [
  /** Without a view, no frames are sent: the page is hidden, or has nothing to show. */
  z.object({ type: z.literal('show'), serial: z.int(), session: z.string().optional(), view: z.string().optional() }),
  /** The last frame has been drawn, and the next may come. */
  z.object({ type: z.literal('drawn') }),
  z.object({ type: z.literal('input'), input: inputSchema }),
  z.object({ type: z.literal('drive'), session: z.string(), driver: z.enum(['agent', 'paused', 'person']) }),
  z.object({ type: z.literal('finish'), session: z.string(), answer: z.enum(['done', 'declined']) }),
  z.object({ type: z.literal('answer'), id: z.int(), agreed: z.boolean() }),
]);
export type PageMessage = z.infer<typeof pageMessageSchema>;
