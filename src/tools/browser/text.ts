// The text form of what page tools return.
import type { z } from 'zod';
import { described } from '../../contract/names.js';
import { cut, quote } from '../../contract/text.js';
import type { Lines } from '../tool.js';
import type { changesSchema, pageActionFields, readBackFields, tabsSchema } from './shapes.js';

type PageResult = Partial<z.output<z.ZodObject<typeof pageActionFields>>>;

export function tabLines(tabs: z.output<typeof tabsSchema> = []): Lines {
  return tabs.map(
    ({ tab_id, title, url, active }) =>
      `tab ${tab_id} ${quote(title)} ${url}${active && tabs.length > 1 ? ' active' : ''}`,
  );
}

export function readBackText(
  { value, reformatted, delivered_count, validation }: z.output<z.ZodObject<typeof readBackFields>>,
  valueChars: number,
): string {
  return [
    value !== undefined && `value=${quote(cut(value, valueChars))}`,
    reformatted && 'reformatted',
    delivered_count !== undefined && `delivered_count=${delivered_count}`,
    validation && `invalid: ${quote(validation)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function changeLines(changes: z.output<typeof changesSchema>, hasSnapshot: boolean): Lines {
  const { navigation: page, dialog, tabs_opened = [], tabs_closed = [] } = changes;
  const { downloads = [], validation = [], failed_requests = [], gone = [] } = changes;
  const trouble = page?.error ?? (page?.http_status && `HTTP ${page.http_status}`);
  return [
    page &&
      (!hasSnapshot || Boolean(trouble)) &&
      `page ${quote(page.title)} ${page.url}${trouble ? ` ${trouble}` : ''}`,
    dialog && `dialog ${dialog.dialog_id} ${dialog.kind} ${quote(dialog.message)}: answer with browser_dialog`,
    ...tabs_opened.map(({ tab_id, url }) => `tab opened: ${tab_id} ${url}`),
    ...tabs_closed.map((id) => `tab closed: ${id}`),
    ...downloads.map(({ download_id, name, state, path }) => `download ${download_id} ${state} ${quote(path ?? name)}`),
    ...validation.map(({ ref, name, message }) => `invalid: ${quote(name)} ${ref} ${quote(message)}`),
    ...failed_requests.map(
      ({ request, http_status, error, message }) =>
        `request failed: ${quote(request)} ${error ?? `HTTP ${http_status}`}${message ? ` ${quote(message)}` : ''}`,
    ),
    changes.blocked_url && `blocked by the manifest: ${changes.blocked_url}`,
    changes.file_chooser,
    ...(changes.browser_ui ?? []).map(
      ({ kind, name, pid, window_id: id }) =>
        `browser shows ${kind}${name ? ` ${quote(name)}` : ''}${kind === 'permission' ? ' while this tab is selected' : ''}: get_window_state pid ${pid}${id ? ` window_id ${id}` : ''}`,
    ),
    gone.length > 0 &&
      `gone: ${gone.map(({ role, name }) => (name ? `${role} ${quote(cut(name, 40))}` : role)).join(', ')}`,
    changes.outline && (page ? changes.outline : `changed:\n${changes.outline}`),
    changes.more && '… more in get_browser_state',
    changes.loading && 'still loading',
  ];
}

function foundLine(found: PageResult['found'] = []): string | false {
  const parts = found.map(
    ({ role, name, ref, context }) =>
      `${described({ role, name: name ? cut(name, 60) : undefined })} ${ref}${context ? ` in ${quote(context)}` : ''}`,
  );
  return parts.length > 0 && `found ${parts.join(', ')}`;
}

export function pageLines(result: PageResult): Lines {
  const { found, changes, expect = [], page, snapshot, outline, focus_restored, delivery } = result;
  const verdicts = expect.map(
    ({ status, held_before, observed }) =>
      `${status}${held_before ? ' (held before)' : ''}${observed && expect.length > 1 ? ` (${observed})` : ''}`,
  );
  return [
    // After a navigation the refs are stale, so only those that name a record are worth printing.
    foundLine(changes?.navigation ? found?.filter(({ context }) => context) : found),
    verdicts.length > 0 && `expect: ${verdicts.join(', ')}`,
    focus_restored && delivery?.mode === 'background' && 'the browser took the focus; it was given back',
    ...(changes ? changeLines(changes, page !== undefined) : []),
    page && `page ${quote(page.title)} ${page.url}`,
    snapshot && (outline || '(nothing)'),
    snapshot?.continuation
      ? `… more: use query, or continuation ${snapshot.continuation}`
      : snapshot?.complete === false && '… not all: a frame could not be read, or a list draws only a part',
  ];
}
