import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { cut, quote } from '../contract/text.js';
import { counted, moment, renderReport, type Badge, type Card, type Picture } from './report.js';
import { MOMENTS, readTrajectory, RECORDING_FILES, type StoredTurn } from './trajectory.js';

/** Past this, a report has no more pictures, so that a browser can still open it. Those of failures go in first. */
const PICTURE_BYTES = 64 * 2 ** 20;
const DETAIL_CHARS = 8_000;
const BADGES = {
  ok: { text: 'ok', tone: 'good' },
  failed: { text: 'failed', tone: 'bad' },
  refused: { text: 'refused', tone: 'unsure' },
  unfinished: { text: 'unfinished', tone: 'unsure' },
} satisfies Record<string, Badge>;

const badgeOf = ({ result }: StoredTurn): Badge => BADGES[result?.status ?? 'unfinished'];

function titleOf({ number, tool, elements, arguments: args }: StoredTurn): string {
  const targets = Object.values(elements).map(({ role, name }) => `${role} ${quote(cut(name, 40))}`);
  const words = [args.action, args.url, args.key].filter((word) => typeof word === 'string');
  return cut(
    [`${number}.`, tool, ...words, targets.length > 2 ? `${targets.length} fields` : targets].flat().join(' '),
    160,
  );
}

function factsOf({ page, window, result, arguments: args, elements }: StoredTurn): [string, string][] {
  const fields = (Array.isArray(args.fields) ? args.fields : []) as Record<string, unknown>[];
  const facts: [string, unknown][] = [
    ['Page', page?.url],
    ['Window', window && `${window.app_name}: ${window.title}`],
    ['Text', args.text],
    ...fields.map(({ ref, value, values }): [string, unknown] => [elements[String(ref)]?.name ?? '?', values ?? value]),
    ['Files', Array.isArray(args.files) ? args.files.join('\n') : undefined],
    ['Effect', result?.status === 'refused' ? undefined : result?.effect],
    ['Dialog', result?.changes?.dialog?.message],
    ['Led to', result?.changes?.navigation?.url],
  ];
  return facts.filter(([, value]) => value !== undefined).map(([name, value]) => [name, cut(String(value), 300)]);
}

/** Writes the report of a recording, and returns its path. */
export function renderRecording(folder: string, file = path.join(folder, RECORDING_FILES.report)): string {
  const { manifest, turns } = readTrajectory(folder);
  let bytesLeft = PICTURE_BYTES;
  const imageIn = (source: string): Picture['image'] => {
    if (bytesLeft <= 0 || !existsSync(source)) return undefined;
    const bytes = readFileSync(source);
    bytesLeft -= bytes.length;
    return { mime_type: 'image/png', data: bytes.toString('base64') };
  };
  const picturesOf = (turn: StoredTurn): Picture[] => {
    const pictures = MOMENTS.map((name) => ({
      caption: name === 'before' ? 'Before' : 'After',
      image: imageIn(path.join(turn.folder, `${name}.png`)),
    }));
    return pictures.some(({ image }) => image) ? pictures : [];
  };
  const card = (turn: StoredTurn): Card => ({
    title: titleOf(turn),
    badge: badgeOf(turn),
    durationMs: turn.duration_ms,
    message: turn.result?.error?.message,
    advice: turn.result?.error?.hint,
    facts: factsOf(turn),
    detail: cut(JSON.stringify({ arguments: turn.arguments, result: turn.result }, null, 2), DETAIL_CHARS),
    pictures: picturesOf(turn),
  });

  const report = renderReport({
    title: path.basename(path.resolve(folder)),
    subtitle: `Recording of ${moment(new Date(manifest.started_at))} · ${counted(turns.length, 'action')}`,
    totals: [BADGES.ok, BADGES.failed, BADGES.refused].map((badge) => ({
      ...badge,
      count: turns.filter((turn) => badgeOf(turn) === badge).length,
    })),
    failures: turns.filter(({ result }) => result?.status !== 'ok').map(card),
    timeline: turns.map((turn) => ({
      id: `turn-${turn.number}`,
      title: titleOf(turn),
      tone: badgeOf(turn).tone,
      lane: 0,
      startMs: turn.start_ms,
      durationMs: turn.duration_ms,
    })),
    sections: [{ heading: 'Actions', cards: turns.map((turn) => ({ ...card(turn), id: `turn-${turn.number}` })) }],
  });
  writeFileSync(file, report);
  return file;
}
