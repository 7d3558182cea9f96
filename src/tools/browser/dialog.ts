import { z } from 'zod';
import { perform } from '../../browser/act/perform.js';
import { bindingsOf, type Address } from '../../browser/tab/bindings.js';
import { unavailable } from '../../browser/errors.js';
import { answerDialog } from '../../browser/act/answer-dialog.js';
import { factsOf, type Dialog } from '../../browser/tab/dialog.js';
import type { Tab } from '../../browser/tab/tab.js';
import { Visit } from '../../browser/tab/visit.js';
import { invalidArguments } from '../../contract/errors.js';
import { deliveryModeSchema } from '../../contract/result.js';
import { cut, quote } from '../../contract/text.js';
import type { Session } from '../../session/session.js';
import { defineTool, textArgument, toolInput } from '../tool.js';
import { dialogFields, navigatingArguments, pageActionFields } from './shapes.js';
import { pageLines } from './text.js';

type DialogAddress = Address & { dialog_id?: string };

/** The tab with this dialog_id or, if no tab is named, the only one that has a dialog. */
function tabFor(session: Session, { dialog_id, ...address }: DialogAddress): Tab {
  const bindings = bindingsOf(session);
  const asking = bindings.tabs().filter(({ dialog }) => dialog && (dialog_id ?? dialog.id) === dialog.id);
  const isImplied = asking.length === 1 && (dialog_id ?? !address.tab_id);
  return bindings.tab(address, isImplied ? (tab) => tab === asking[0] : undefined);
}

function openDialog(tab: Tab, id: string | undefined): Dialog {
  const { dialog } = tab;
  if (dialog && (id ?? dialog.id) === dialog.id) return dialog;
  throw unavailable(
    dialog ? 'That dialog has closed, and another is open.' : 'No dialog is open.',
    'See what is open with action:"inspect".',
  );
}

export const browserDialog = defineTool({
  name: 'browser_dialog',
  description: 'Inspect or answer an alert, confirm, prompt or HTTP sign-in (username and prompt_text or secret).',
  kind: 'action',
  area: 'browser',
  listed: 'always',
  input: toolInput({
    action: z.enum(['inspect', 'accept', 'dismiss']),
    dialog_id: z.string().optional(),
    prompt_text: textArgument.optional(),
    username: z.string().optional(),
    username_secret: z.string().optional(),
    secret: z.string().optional(),
    delivery_mode: deliveryModeSchema.optional(),
    ...navigatingArguments,
  }),
  output: z.object({ present: z.boolean(), ...dialogFields, ...pageActionFields }).partial(),
  consent(args, { session }) {
    if (args.action !== 'accept') return undefined;
    const { kind, message } = openDialog(tabFor(session, args), args.dialog_id);
    return `accept the ${kind} dialog ${quote(cut(message, 200))}`;
  },
  async run(args, { session, call, host }) {
    const tab = tabFor(session, args);
    if (args.action === 'inspect') return { present: tab.dialog !== undefined, ...(tab.dialog && factsOf(tab.dialog)) };
    const dialog = openDialog(tab, args.dialog_id);
    const accept = args.action === 'accept';
    if (accept && dialog.kind === 'sign_in' && (args.username ?? args.username_secret) === undefined)
      throw invalidArguments('A sign-in needs username, and prompt_text or secret.');
    const revealed = async (secret: string | undefined): Promise<string | undefined> =>
      accept && secret !== undefined ? host.secrets.reveal(secret, new URL(dialog.url).origin, call) : undefined;
    const username = (await revealed(args.username_secret)) ?? args.username;
    const text = (await revealed(args.secret)) ?? args.prompt_text;
    const request = { ...args, blind: true, continues: true, ifInterrupted: 'judge' } as const;
    const answer = { accept, text, username };
    return Visit.run(
      tab,
      call,
      (visit) => perform(visit, request, (action) => answerDialog(action, openDialog(tab, dialog.id), answer)),
      { answering: dialog },
    );
  },
  text: (result) => [
    result.present === false && 'no dialog',
    result.present && `dialog ${result.dialog_id} ${result.kind} ${quote(result.message ?? '')}`,
    ...pageLines(result),
  ],
});
