import type { ModelMessage } from 'ai';
import type { InlineImage } from '../../contract/result.js';
import { cut } from '../../contract/text.js';
import type { Reply, ToolCall } from './model.js';

/** What a model is shown of a page or a window. */
export interface View {
  text: string;
  /** The text less its snapshot, if it has one. */
  summary?: string;
  /** It shows everything anew, so the snapshots before it are out of date. */
  replaces?: boolean;
  images?: InlineImage[];
}

/** A line of a summary: who said or called what, and what was shown for it. */
interface Entry {
  line: string;
  view?: View;
}

/** How much may be added to a conversation before it starts afresh: some 25,000 tokens. */
const BUDGET_CHARS = 80_000;
/** The budget charged for a picture. It is high enough that no request exceeds Mistral's limit of eight. */
const PICTURE_CHARS = 12_000;
/** How much a summary keeps unabridged, newest first: once for current snapshots, and once for other results. */
const WHOLE_CHARS = 20_000;
const ENTRY_CHARS = 600;

const SUMMARY_NOTE =
  'This task is under way. Here is all that has happened, oldest first. Go on from its end, and repeat no step that was done.';

/**
 * The messages between Sidehand and a model. They are only ever added to: Claude binds its thinking to all that came
 * before and refuses a changed history, and every provider's cache goes by the prefix. So when they have grown too
 * long, a new conversation begins with a summary. No model writes it, so it cannot misreport what was submitted.
 */
export class Conversation {
  private sent: ModelMessage[] = [];
  private readonly entries: Entry[] = [];
  private addedChars = 0;
  private pictures: InlineImage[] = [];

  /** The first thing said is the task. */
  say(text: string, view?: View): void {
    this.add([{ role: 'user', content: view ? `${text}\n${view.text}` : text }], [{ line: text, view }]);
  }

  hear({ messages, text }: Reply): void {
    this.add(messages, text ? [{ line: `You said: ${cut(text, 4 * ENTRY_CHARS)}` }] : []);
  }

  report(results: [ToolCall, View][]): void {
    const content = results.map(([{ id, tool }, view]) => ({
      type: 'tool-result' as const,
      toolCallId: id,
      toolName: tool,
      output: { type: 'text' as const, value: view.text },
    }));
    const entries = results.map(([{ tool, args }, view]) => ({
      line: `You called ${tool} ${cut(JSON.stringify(args ?? null), ENTRY_CHARS)}`,
      view,
    }));
    this.add([{ role: 'tool', content }], entries);
    this.pictures = results.flatMap(([, view]) => view.images ?? []);
    this.addedChars += PICTURE_CHARS * this.pictures.length;
    // Not every provider takes a picture in a tool's result.
    if (this.pictures.length > 0) this.sent.push({ role: 'user', content: this.pictures.map(imagePart) });
  }

  /** What to send next. */
  messages(): ModelMessage[] {
    if (this.addedChars > BUDGET_CHARS) this.startAfresh();
    return [...this.sent];
  }

  /** Replaces the messages by a summary. False if they are one already. */
  startAfresh(): boolean {
    if (this.sent.length === 1) return false;
    const whole = this.wholeViews();
    const shown = (view: View): string =>
      whole.has(view) ? view.text : `${cut(view.summary ?? view.text, ENTRY_CHARS)}\n(old details left out)`;
    const [task, ...rest] = this.entries.map(({ line, view }) => (view ? `${line}\n${shown(view)}` : line));
    const text = [task, SUMMARY_NOTE, ...rest].join('\n\n');
    this.sent = [{ role: 'user', content: [{ type: 'text', text }, ...this.pictures.map(imagePart)] }];
    this.addedChars = PICTURE_CHARS * this.pictures.length;
    return true;
  }

  private add(messages: ModelMessage[], entries: Entry[]): void {
    this.sent.push(...messages);
    this.entries.push(...entries);
    this.addedChars += JSON.stringify(messages).length;
    this.pictures = [];
  }

  private wholeViews(): Set<View> {
    const whole = new Set<View>();
    const left = { snapshots: WHOLE_CHARS, others: WHOLE_CHARS };
    for (const view of this.entries.flatMap((entry) => entry.view ?? []).reverse()) {
      const kind = view.summary === undefined ? 'others' : 'snapshots';
      if (left[kind] > 0 || (kind === 'others' && view.text.length <= ENTRY_CHARS)) whole.add(view);
      left[kind] -= view.text.length;
      if (view.replaces) left.snapshots = 0;
    }
    return whole;
  }
}

function imagePart({ data, mime_type }: InlineImage): { type: 'image'; image: string; mediaType: string } {
  return { type: 'image', image: data, mediaType: mime_type };
}
