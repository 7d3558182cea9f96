import type { ModelMessage } from 'ai';
import type { InlineImage } from '../../contract/result.js';
import { cut } from '../../contract/text.js';
import type { Reply, ToolCall } from './model.js';

/** What a model is shown of a page or a window. */
export interface View {
  text: string;
  /** What is kept once its snapshot is out of date. Without it, the whole text is. */
  summary?: string;
  /** It shows everything anew, so the snapshots before it are out of date. */
  replaces?: boolean;
  images?: InlineImage[];
}

type Part = { say: string; view?: View } | { reply: Reply } | { results: [ToolCall, View][] };

/** How much of the snapshots that are not out of date is kept, newest first. */
const SNAPSHOT_CHARS = 30_000;
const SUMMARY_CHARS = 600;

function viewsIn(part: Part): View[] {
  if ('results' in part) return part.results.map(([, view]) => view);
  return 'say' in part && part.view ? [part.view] : [];
}

/** The messages between Sidehand and a model, less the snapshots and pictures that it no longer needs. */
export class Conversation {
  private readonly parts: Part[] = [];

  say(text: string, view?: View): void {
    this.parts.push({ say: text, view });
  }

  hear(reply: Reply): void {
    this.parts.push({ reply });
  }

  report(results: [ToolCall, View][]): void {
    this.parts.push({ results });
  }

  get messages(): ModelMessage[] {
    const current = this.currentViews();
    const textOf = (view: View): string =>
      view.summary === undefined || current.has(view)
        ? view.text
        : `${cut(view.summary, SUMMARY_CHARS)}\n(old snapshot left out)`;
    return this.parts.flatMap((part): ModelMessage[] => {
      if ('reply' in part) return part.reply.messages;
      if ('say' in part) return [{ role: 'user', content: part.view ? `${part.say}\n${textOf(part.view)}` : part.say }];
      const results: ModelMessage = {
        role: 'tool',
        content: part.results.map(([{ id, tool }, view]) => ({
          type: 'tool-result',
          toolCallId: id,
          toolName: tool,
          output: { type: 'text', value: textOf(view) },
        })),
      };
      // Not every provider takes a picture in a tool's result.
      const images = part === this.parts.at(-1) ? viewsIn(part).flatMap((view) => view.images ?? []) : [];
      const content = images.map(({ data, mime_type }) => ({
        type: 'image' as const,
        image: data,
        mediaType: mime_type,
      }));
      return content.length > 0 ? [results, { role: 'user', content }] : [results];
    });
  }

  private currentViews(): Set<View> {
    const current = new Set<View>();
    let chars = 0;
    for (const view of this.parts.flatMap(viewsIn).reverse()) {
      if (view.summary === undefined) continue;
      current.add(view);
      chars += view.text.length;
      if (view.replaces || chars > SNAPSHOT_CHARS) break;
    }
    return current;
  }
}
