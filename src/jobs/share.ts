// A job as one file: its steps, its schedule and how it reads files. It has no secrets, rows, paths or addresses to notify.
import { readFileSync, statSync } from 'node:fs';
import { isMap, isScalar, isSeq, visit, type Document, type Pair } from 'yaml';
import { z } from 'zod';
import { decodeText } from '../contract/decode.js';
import { hasWord } from '../language/words.js';
import { parseOrigin } from '../session/origins.js';
import type { Job } from './job.js';
import { JobError } from './problem.js';
import { documentOf, flowText } from './steps.js';
import { readingSchema } from './views.js';

const MOST_BYTES = 2 ** 20;
/** The fixed start of a path that leads out of the flow's folder. It may hold a user's name, and an import cannot use it. */
const OUTER_FOLDER = /^(?:\.\.|~|[a-z]:|)[\\/](?:[^{*]*[\\/])?/i;
const word = z.string().max(500);

const sharedSchema = z.object({
  sidehand_job: z.literal(1),
  name: word,
  flow: z.string(),
  schedule: word.nullable().default(null),
  timezone: word.nullable().default(null),
  reading: readingSchema.default({}),
  // A wildcard would hide which sites get the password.
  secret_sites: z
    .record(word, z.array(word.refine((site) => parseOrigin(site) === site && !site.includes('*'))))
    .default({}),
});
type SharedJob = z.infer<typeof sharedSchema>;

/** Comments may quote the row that the job was taught with, and a flow written by hand may hold a password. */
function withoutPrivate(document: Document): string {
  const names = new Map<unknown, string>();
  const hide = (pair: Pair | undefined): void => {
    const given = isScalar(pair?.value) ? pair.value.value : undefined;
    if (!pair || (typeof given !== 'number' && (typeof given !== 'string' || given.includes('{{')))) return;
    if (!names.has(given)) names.set(given, `SHARED_PASSWORD${names.size > 0 ? `_${names.size + 1}` : ''}`);
    pair.value = document.createNode({ secret: names.get(given) }, { flow: true });
  };
  // A field is given by its name, or by a map that has one.
  const isPassword = (field: unknown): boolean => hasWord('password', String(isMap(field) ? field.get('name') : field));
  visit(document, {
    Node: (_key, node) => {
      node.comment = node.commentBefore = undefined;
      if (isScalar(node) && typeof node.value === 'string')
        node.value = node.value.replace(/^(https?:\/\/)[^/?#]*@/i, '$1');
      if (!isMap(node)) return;
      const under = (key: string): Pair | undefined => node.items.find((pair) => String(pair.key) === key);
      const files = node.get('files', true);
      for (const file of isSeq(files) ? files.items : [files])
        if (isScalar(file) && typeof file.value === 'string') file.value = file.value.replace(OUTER_FOLDER, '');
      for (const key of ['fill', 'dialog']) {
        const fields = node.get(key, true);
        if (isMap(fields)) fields.items.filter((pair) => isPassword(pair.key)).forEach(hide);
      }
      if (isPassword(node.get('into'))) hide(under('text'));
      if (isPassword(node.get('name')) && !node.has('absent')) hide(under('value'));
    },
  });
  document.comment = document.commentBefore = null;
  return document.toString({ lineWidth: 0 });
}

export function exported({ saved, flow }: Job): string {
  const { name, schedule, timezone, reading, secretSites } = saved;
  const shared: SharedJob = {
    sidehand_job: 1,
    name,
    schedule,
    timezone,
    reading,
    secret_sites: secretSites,
    flow: withoutPrivate(documentOf(flowText(flow.file))),
  };
  return `${JSON.stringify(shared, null, 2)}\n`;
}

export function readShared(file: string): SharedJob {
  const refuse = (cause: string): JobError =>
    new JobError('not_a_job_file', `This is not an exported job: ${cause}.`, 'Give a file that Export wrote.');
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found?.isFile()) throw new JobError('file_missing', `There is no file ${file}.`, 'Check the path.');
  if (found.size > MOST_BYTES) throw refuse('it is too large');
  let data: unknown;
  try {
    data = JSON.parse(decodeText(readFileSync(file), file));
  } catch {
    throw refuse('it is not JSON');
  }
  const { data: shared, error } = sharedSchema.safeParse(data);
  if (shared) return shared;
  throw refuse(`its ${error.issues[0]?.path.join('.') || 'content'} is not one that this Sidehand reads`);
}
