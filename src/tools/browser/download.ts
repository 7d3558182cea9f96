import { z } from 'zod';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { awaitFile, checkDestination, startByClick, startByUrl } from '../../browser/act/download.js';
import { downloadsOf, type Download } from '../../browser/files/downloads.js';
import { checkedUrl } from '../../browser/act/navigate.js';
import { invalidArguments } from '../../contract/errors.js';
import { verdictOf } from '../../contract/evidence.js';
import { LIMITS } from '../../contract/limits.js';
import { cut, quote } from '../../contract/text.js';
import { downloadsFolder } from '../../session/paths.js';
import { defineTool, toolInput } from '../tool.js';
import { act, locatorOf, requireOne, subjectOf, tabOf } from './locate.js';
import { actionArguments, elementArguments, pageActionFields, savedFileFields } from './shapes.js';
import { pageLines } from './text.js';

const DONE = {
  ...verdictOf({ evidence: ['download_started', 'file_received'] }),
  route: 'trusted_input',
  delivery: { mode: 'background' },
} as const;

export const browserDownload = defineTool({
  name: 'browser_download',
  description: 'Download by a click or from a url, or await a download_id. Never overwrites.',
  kind: 'action',
  destructive: false,
  area: 'browser',
  listed: 'always',
  timeoutMs: LIMITS.longCallMs,
  paths: { destination_root: 'write' },
  input: toolInput({
    ...elementArguments,
    url: z.string().optional(),
    download_id: z.string().optional(),
    destination_root: z.string().optional(),
    name: z.string().max(255).optional(),
    ...actionArguments,
  }),
  output: z.object({ ...savedFileFields, ...pageActionFields }),
  consent: async (args, context) =>
    locatorOf(args, 'click') && `click ${await subjectOf(context, args, 'click')} to download`,
  async run(args, context) {
    const { session, call, host } = context;
    const { url, download_id } = args;
    const locator = locatorOf(args, 'click');
    requireOne(args, ['ref', 'find', 'url', 'download_id']);
    const bindings = bindingsOf(session);
    const destination = { folder: args.destination_root, name: args.name };
    await checkDestination(destination);
    if (download_id !== undefined) {
      for (const { browser } of bindings.live) {
        const known = downloadsOf(browser).find(download_id);
        if (!known) continue;
        call.markSent();
        return { ...DONE, ...(await awaitFile(browser, call, known, destination)) };
      }
      throw invalidArguments(
        `There is no download ${quote(cut(download_id, 40))} in this session.`,
        'Use a download_id from an earlier result.',
      );
    }
    destination.folder ??= host.policy.paths.resolve(downloadsFolder(), 'write');
    if (locator === undefined) {
      const address = checkedUrl(host.policy, url ?? '');
      const binding = bindings.binding(args);
      const from = bindings.tabsOf(binding).find(({ id }, _, all) => id === args.tab_id || all.length === 1);
      const download = await startByUrl(binding.browser, call, address, destination, from);
      return { ...DONE, ...(await awaitFile(binding.browser, call, download)) };
    }
    const { browser } = bindings.of(tabOf(context, args, [locator]));
    let started: Download | undefined;
    // Only the click holds the tab's lock, so other calls can use the tab while the file arrives.
    const performed = await act(context, args, [locator], async (action, [target]) => {
      started = await startByClick(browser, action, target, destination);
      downloadsOf(browser).markReported(started);
      return { evidence: ['download_started' as const] };
    });
    const downloads = performed.changes?.downloads?.filter((other) => other.download_id !== started?.id);
    call.report({
      ...performed,
      changes: performed.changes && { ...performed.changes, downloads: downloads?.length ? downloads : undefined },
    });
    return { ...DONE, ...(await awaitFile(browser, call, started as Download)) };
  },
  text: (result) => [
    result.path
      ? `${quote(result.path)} ${result.bytes} bytes ${result.mime_type} sha256 ${result.sha256} download_id ${result.download_id}`
      : result.download_id && `download_id ${result.download_id}`,
    ...pageLines(result),
  ],
});
