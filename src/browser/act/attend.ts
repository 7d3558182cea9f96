import { verdictOf, type Verdict } from '../../contract/evidence.js';
import type { DeliveryMode } from '../../contract/result.js';
import { presenceOf } from '../desktop/presence.js';
import { compact, type Changes } from '../observe/updates.js';
import type { Visit } from '../tab/visit.js';

/** On a desktop, keeps an action from taking the person's focus, and adds to its changes what the browser showed. */
export function attend<Result extends Verdict & { changes?: Changes }>(
  visit: Visit,
  request: { delivery_mode?: DeliveryMode; wantsChooser?: boolean },
  act: () => Promise<Result>,
): Promise<Result> {
  const { call, tab } = visit;
  const presence = presenceOf(tab.browser);
  if (!presence) return act();
  const attended = async (windowId?: number): Promise<Result> => {
    const mark = tab.events.mark();
    const withPrompts = async (changes?: Changes): Promise<Changes | undefined> => {
      const shown = await presence.prompts.take(visit, mark, windowId, request.wantsChooser === true);
      return shown.length > 0 ? compact({ ...changes, file_chooser: undefined, browser_ui: shown }) : changes;
    };
    presence.prompts.watch(tab);
    const result = await act().catch(async (error: unknown) => {
      call.report({ changes: await withPrompts(call.findings.changes) });
      throw error;
    });
    const changes = await withPrompts(result.changes);
    const isOnlyEffect = changes?.browser_ui && result.effect === 'suspected_noop';
    return { ...result, changes, ...(isOnlyEffect && verdictOf({ evidence: ['dialog_opened'] })) };
  };
  return presence.deliver(call, tab, attended, request.delivery_mode);
}
