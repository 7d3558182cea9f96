import type { Observation } from '../../contract/evidence.js';
import { readUntil } from '../../contract/poll.js';
import type { Evidence } from '../../contract/result.js';
import { allWindows, windowInfo } from '../apps/windows.js';
import type { Caller } from '../caller.js';
import type { DesktopWindow, TreeOptions } from '../desktop.js';
import type { Changes } from '../results.js';
import { partsOf } from '../state/activity.js';
import { listElements, look, type Look } from '../state/look.js';
import { seenBy } from '../state/seen.js';
import { difference } from '../state/tree.js';
import type { Attribution } from './attribution.js';

/** How long an app has to show a reaction. */
const REACTION_MS = 700;
/** How long a change that may be the window's own is watched, to see whether it stops. */
const WATCH_MS = 3_500;
const MOST_SECOND_LOOKS = 3;
const CHANGES_CHARS = 2_000;

/** `call.report` has the type of a page's changes under this key. A window's are never read back. */
export function reportChanges({ call }: Caller, changes: Changes): void {
  Object.assign(call.findings, { changes });
}

export interface Reaction extends Observation {
  /** Absent if the window has closed. */
  after?: Look;
}

export interface Watch {
  /** Ends the wait, for a caller that reads its own outcome from the window. */
  done?: (after: Look) => boolean;
  /** Looks once, and waits for no reaction that has not shown by then. */
  brief?: boolean;
}

export interface Before {
  look: Look;
  /** Later reads use the same options, or what they leave out would count as a change. */
  options: Partial<TreeOptions>;
  windows: DesktopWindow[];
}

async function sample(caller: Caller, subject: DesktopWindow, before: Before) {
  const isRelated = ({ pid, ownerId }: DesktopWindow): boolean => pid === subject.pid || ownerId === subject.id;
  const missingFrom = (all: DesktopWindow[]) => (window: DesktopWindow) => !all.some(({ id }) => id === window.id);
  const windows = (await allWindows(caller)).filter(isRelated);
  const window = windows.find(({ id }) => id === subject.id);
  // An app that quits fails the accessibility requests that are pending, which is no error here.
  const after = await (window &&
    look(caller, window, before.options).catch(async (error: unknown) => {
      if (caller.call.deadline.signal.aborted || !missingFrom(await allWindows(caller))(subject)) throw error;
      return undefined;
    }));
  const opened = windows.filter(missingFrom(before.windows));
  const closed = before.windows.filter(isRelated).filter(missingFrom(windows));
  const readable = after && !after.obstacle && !before.look.obstacle;
  const { changed, removed } = readable ? difference(before.look.entries, after.entries) : { changed: [], removed: 0 };
  const title = window?.title === subject.title ? undefined : window?.title;
  const windowsChanged = closed.length > 0 || window?.onScreen !== subject.onScreen;
  const reacted = opened.length + changed.length + removed > 0 || title !== undefined || windowsChanged;
  const windowEvidence: Evidence[] = [];
  if (opened.length > 0) windowEvidence.push('dialog_opened');
  else if (windowsChanged) windowEvidence.push('state_changed');
  // Where the tree cannot be read, only the title can be seen to change.
  const parts = window && partsOf(window.title, readable ? after.entries : before.look.entries);
  return { window, after, opened, closed, changed, removed, title, reacted, windowEvidence, parts };
}

type Sample = Awaited<ReturnType<typeof sample>>;

/** Watches a window after an action, and reports what changed, with tokens that work at once. */
export async function observe(
  caller: Caller,
  subject: DesktopWindow,
  before: Before,
  attribution: Attribution,
  { done, brief }: Watch,
): Promise<Reaction> {
  const { deadline } = caller.call;
  const read = (): Promise<Sample> => sample(caller, subject, before);
  const readSoon = async (): Promise<Sample> => {
    const now = await read();
    if (now.parts) attribution.note(now.parts);
    return now;
  };
  const evidenceIn = ({ windowEvidence }: Sample): Evidence[] => [...windowEvidence, ...attribution.evidence];
  const hasEvidence = (now: Sample): boolean => evidenceIn(now).length > 0;
  const hasReacted = (now: Sample): boolean =>
    done && now.after ? done(now.after) || now.opened.length > 0 : hasEvidence(now);
  let last = await readUntil(readSoon, hasReacted, brief ? 0 : REACTION_MS, deadline);
  const isDecided = (now: Sample): boolean => hasEvidence(now) || !attribution.isUndecided;
  if (!done && !isDecided(last))
    last = await deadline.log.during(
      'the window to stop changing',
      readUntil(read, isDecided, Math.min(WATCH_MS, deadline.remaining / 2), deadline),
    );
  const evidence = evidenceIn(last);
  // What has begun to go away, such as a dialog that is closing, is followed to its end.
  for (let gone = 0, looks = 0; last.removed > gone && looks < MOST_SECOND_LOOKS; looks++) {
    gone = last.removed;
    last = await read();
  }
  const { window, after, opened, closed, changed, removed, title, reacted } = last;
  const changes: Changes = { title, removed: removed || undefined };
  if (opened.length > 0) changes.windows_opened = opened.map(windowInfo);
  if (closed.length > 0) changes.windows_closed = closed.map(({ id }) => id);
  if (window && changed.length > 0) {
    const seen = seenBy(caller.session);
    const snapshot = seen.snapshots.get(window.id) ?? seen.newSnapshot(window);
    const listed = listElements(snapshot, window, changed, CHANGES_CHARS);
    Object.assign(changes, listed, { more: changed.length - listed.elements.length || undefined });
  }
  if (reacted) reportChanges(caller, changes);
  const doubts = [];
  if (reacted || attribution.sawChange) doubts.push('the window also changes by itself');
  if (!after?.complete || after.skippedPage) doubts.push('part of the window could not be read');
  return { after, evidence: [...evidence, ...last.windowEvidence], doubts };
}
