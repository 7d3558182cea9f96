import type { InlineImage } from '../contract/result.js';
import { Html, markup } from './html.js';
import { REPORT_STYLE } from './report-style.js';

export type Tone = 'good' | 'bad' | 'unsure' | 'idle';

export interface Badge {
  text: string;
  tone: Tone;
}

export interface Picture {
  caption: string;
  /** Without one, it keeps the place of a picture that could not be taken. */
  image?: Pick<InlineImage, 'mime_type' | 'data'>;
}

/** An action, a step or a row. */
export interface Card {
  id?: string;
  title: string;
  badge: Badge;
  durationMs?: number;
  message?: string;
  advice?: string;
  facts?: [name: string, value: string][];
  /** Shown on request. */
  detail?: string;
  pictures: Picture[];
}

export interface Span {
  /** The id of the card or table row that it stands for. */
  id: string;
  title: string;
  tone: Tone;
  lane: number;
  startMs: number;
  durationMs: number;
}

export interface Report {
  title: string;
  subtitle: string;
  totals: (Badge & { count: number })[];
  /** What the reader should know or do. */
  notes?: { text: string; command?: string }[];
  /** Those beside the report, each with what it holds. */
  files?: [name: string, content: string][];
  failures: Card[];
  timeline: Span[];
  sections: { heading: string; cards: Card[]; asFilmstrip?: boolean }[];
  table?: { heading: string; columns: string[]; rows: { id: string; cells: (string | Badge)[] }[] };
}

const LANE_PX = 22;

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** In this machine's time zone, which it names, as a report may be read elsewhere. */
export function moment(date: Date): string {
  const day = date.toLocaleDateString('en-GB', { dateStyle: 'long' });
  return `${day}, ${date.toLocaleTimeString('en-GB', { hour: '2-digit', minute: '2-digit', timeZoneName: 'short' })}`;
}

export function timeOfDay(date: Date): string {
  return date.toLocaleTimeString('en-GB', { timeStyle: 'medium' });
}

const badge = ({ text, tone }: Badge): Html => markup`<span class="badge ${tone}">${text}</span>`;

function figure({ caption, image }: Picture): Html {
  const content = image
    ? markup`<img tabindex="0" alt="${caption}" src="data:${image.mime_type};base64,${image.data}">`
    : markup`<div class="none soft">No picture</div>`;
  return markup`<figure>${content}<figcaption>${caption}</figcaption></figure>`;
}

function card(item: Card): Html {
  const facts = item.facts?.map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>`);
  return markup`<article${item.id && markup` id="${item.id}"`}><div>
<header>${badge(item.badge)}<h3>${item.title}</h3>
${item.durationMs !== undefined && markup`<span class="soft">${duration(item.durationMs)}</span>`}</header>
${item.message && markup`<p>${item.message}</p>`}
${item.advice && markup`<p class="soft">${item.advice}</p>`}
${facts && markup`<dl>${facts}</dl>`}
${item.detail && markup`<details><summary>Arguments and result</summary><pre>${item.detail}</pre></details>`}
</div>${item.pictures.map(figure)}</article>`;
}

function cards(heading: string, items: Card[], asFilmstrip = false): Html | false {
  return (
    items.length > 0 && markup`<h2>${heading}</h2><div class="${asFilmstrip && 'filmstrip'}">${items.map(card)}</div>`
  );
}

function timeline(spans: Span[]): Html | false {
  const endMs = spans.reduce((end, span) => Math.max(end, span.startMs + span.durationMs), 1);
  const lanes = spans.reduce((count, span) => Math.max(count, span.lane + 1), 0);
  const percent = (ms: number): number => Number(((ms / endMs) * 100).toFixed(3));
  // What went wrong is drawn last, so that it stays visible among thousands that went well.
  const bars = spans
    .toSorted((a, b) => Number(a.tone !== 'good') - Number(b.tone !== 'good'))
    .map(
      (span) => markup`<a href="#${span.id}"><rect class="${span.tone}" x="${percent(span.startMs)}%"
y="${span.lane * LANE_PX}" width="${Math.max(0.2, percent(span.durationMs * 0.96))}%" height="${LANE_PX - 4}" rx="2"
><title>${span.title}</title></rect></a>`,
    );
  return (
    lanes > 0 &&
    markup`<h2>Timeline</h2><div class="panel"><svg height="${lanes * LANE_PX}" aria-label="Timeline">${bars}</svg>
<div class="axis soft"><span>0</span>${lanes > 1 && markup`<span>One line for each worker</span>`}
<span>${duration(endMs)}</span></div></div>`
  );
}

function table({ heading, columns, rows }: NonNullable<Report['table']>): Html {
  const cell = (content: string | Badge): Html => markup`<td>${typeof content === 'string' ? content : badge(content)}`;
  return markup`<h2>${heading}</h2><div class="panel"><table>
<thead><tr>${columns.map((name) => markup`<th>${name}`)}</thead>
<tbody>${rows.map(({ id, cells }) => markup`<tr id="${id}">${cells.map(cell)}\n`)}</tbody></table></div>`;
}

function overview({ notes = [], files = [] }: Report): Html | false {
  const note = ({ text, command }: NonNullable<Report['notes']>[number]): Html =>
    markup`<p>${text}</p>${command && markup`<pre class="command">${command}</pre>`}`;
  const file = ([name, content]: [string, string]): Html =>
    markup`<dt><a href="./${encodeURIComponent(name)}">${name}</a></dt><dd>${content}</dd>`;
  return (
    notes.length + files.length > 0 &&
    markup`<div class="panel overview">${notes.map(note)}<dl>${files.map(file)}</dl></div>`
  );
}

/** One page that needs no other file, runs no script and fetches nothing. */
export function renderReport(report: Report): string {
  const totals = report.totals.map(
    ({ text, tone, count }) => markup`<li class="${count > 0 ? tone : 'idle'}"><b>${count}</b> ${text}</li>`,
  );
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${report.title} · Sidehand</title><style>${new Html(REPORT_STYLE)}</style></head>
<body><main><h1>${report.title}</h1><p class="soft">${report.subtitle}</p><ul class="totals">${totals}</ul>
${overview(report)}
${cards('Needs attention', report.failures)}
${timeline(report.timeline)}
${report.sections.map((section) => cards(section.heading, section.cards, section.asFilmstrip))}
${report.table && table(report.table)}
</main></body></html>
`.source;
}
