// A model's call in words, and whether a person is asked about it.
import { bindingsOf } from '../../browser/tab/bindings.js';
import { cut, quote } from '../../contract/text.js';
import type { Description } from '../../contract/names.js';
import { targetTitle } from '../draft/title.js';
import type { Arguments } from '../../session/call.js';
import type { Session } from '../../session/session.js';
import type { Tool } from '../../tools/tool.js';

/** A click on one of these chooses or shows something. */
const HARMLESS_ROLES = new Set(
  'textbox searchbox combobox listbox option checkbox radio spinbutton slider tab treeitem'.split(' '),
);
export const isHarmlessClick = (role = ''): boolean => HARMLESS_ROLES.has(role);
export const isHarmlessKey = (key: string): boolean => /^(Shift\+)?(Tab|Escape|Arrow\w+|Page\w+|Home|End)$/i.test(key);
const HARMLESS_POINTER_ACTIONS = new Set<unknown>(['hover', 'scroll', 'select_text']);
const NEVER_COMMIT = [
  'browser_fill',
  'browser_set_input_files',
  'browser_tabs',
  'browser_download',
  'browser_save',
  'scroll',
];

function elementOf(session: Session, { ref, find }: Arguments): Description | undefined {
  if (typeof ref !== 'string' || !ref)
    return typeof find === 'string' ? { name: find } : ((find as Description | null) ?? undefined);
  const element = bindingsOf(session).describe(ref);
  return element ? { role: element.role, name: element.name, within: element.context } : { role: cut(ref, 40) };
}

/** Without the values, which may be passwords that the task spelled out. */
export function describeCall(session: Session, tool: string, args: Arguments): string {
  const holders = [args, ...(Array.isArray(args.fields) ? (args.fields as unknown[]) : [])];
  const elements = holders.flatMap((holder) =>
    holder && typeof holder === 'object' ? (elementOf(session, holder as Arguments) ?? []) : [],
  );
  const details = ['action', 'key', 'url', 'query', 'name']
    .map((key) => args[key])
    .filter((value) => typeof value === 'string' && value);
  const titles = elements.map(({ role, name, within }) =>
    targetTitle({
      role: String(role),
      name: name && String(name),
      within: elements.length === 1 && within ? within : undefined,
    }),
  );
  return [tool, ...details.map((detail) => quote(cut(String(detail), 80))), cut(titles.join(', '), 200)]
    .filter(Boolean)
    .join(' ');
}

/** Nothing can tell for sure what a click will send, so this errs on the side of asking. */
export function mayCommit(session: Session, tool: Tool, args: Arguments): boolean {
  if (tool.kind === 'read' || NEVER_COMMIT.includes(tool.name)) return false;
  switch (tool.name) {
    case 'browser_type':
      return Boolean(args.submit);
    case 'browser_navigate':
      return Boolean(args.resubmit && args.history);
    case 'browser_press':
      return !isHarmlessKey(String(args.key));
    case 'browser_pointer':
      return !HARMLESS_POINTER_ACTIONS.has(args.action);
    case 'browser_dialog':
      return args.action === 'accept';
    case 'browser_click':
      return !isHarmlessClick(elementOf(session, args)?.role);
    default:
      return true;
  }
}
