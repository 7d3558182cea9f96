import path from 'node:path';
import type * as Yaml from 'yaml';
import { z } from 'zod';
import { toDotPath } from 'zod/v4/core';
import { invalidArguments, messageOf } from '../contract/errors.js';
import { parseDuration } from './duration.js';
import { readLaunchFile, requireParser } from './launch-file.js';
import { parseOrigin } from './origins.js';
import { absolutePath, realPath } from './real-path.js';

function parsedBy<T>(parse: (text: string) => T | undefined, expected: string): z.ZodType<T> {
  return z.coerce.string().transform((text, context) => {
    const value = parse(text);
    if (value === undefined) context.addIssue(`${JSON.stringify(text)} is not ${expected}`);
    return value ?? z.NEVER;
  });
}

/** An entry that may also be written as the value of its main key alone. */
function shortFor<Schema extends z.ZodObject>(
  key: (text: string) => string,
  schema: Schema,
): z.ZodType<z.output<Schema>> {
  return z.preprocess((entry) => (typeof entry === 'string' ? { [key(entry)]: entry } : entry), schema);
}

function manifestSchema(folder: string) {
  const duration = parsedBy(parseDuration, 'a time such as 90s, 30m or 8h (24d at most)').optional();
  const origin = parsedBy(parseOrigin, 'an origin such as https://app.example.com, with no path');
  const location = z
    .string()
    .min(1)
    .transform((file) => realPath(absolutePath(file, folder)));
  const tools = z.strictObject({ tools: z.array(z.string()) }).optional();

  const app = z
    .strictObject({
      name: z.string().optional(),
      executable: location.optional(),
      bundle_id: z.string().optional(),
      launch: z.boolean().default(false),
      windows: z.literal('all').optional(),
      terminate: z.enum(['driver_launched', 'deny']).default('deny'),
    })
    .refine((entry) => entry.name ?? entry.executable ?? entry.bundle_id, 'give name, executable or bundle_id');
  const profile = z.strictObject({
    kind: z.enum(['isolated', 'isolated_new', 'isolated_named', 'existing_profile']),
    name: z.string().optional(),
  });
  const place = z
    .strictObject({ dir: location.optional(), path: location.optional(), recursive: z.boolean().default(true) })
    .refine((entry) => !entry.dir !== !entry.path, 'give either dir or path');
  const places = z.array(shortFor(() => 'path', place)).default([]);

  return z.strictObject({
    version: z.literal([1, 2, 3]).optional(),
    mode: z.literal('bounded').optional(),
    expires_after: duration,
    idle_timeout: duration,
    allow: tools,
    deny: tools,
    resources: z
      .strictObject({
        apps: z.array(shortFor((text) => (/[\\/]/.test(text) ? 'executable' : 'name'), app)).optional(),
        browser: z
          .strictObject({
            origins: z.array(origin).optional(),
            profiles: z.array(shortFor(() => 'kind', profile)).optional(),
          })
          .optional(),
        files: z.strictObject({ read: places, write: places }).optional(),
        desktop: z.strictObject({ display: z.boolean() }).optional(),
      })
      .default({}),
  });
}

/** Times are in milliseconds, and paths are real and absolute. */
export type Manifest = z.output<ReturnType<typeof manifestSchema>>;

/** Relative paths in it mean its own folder. A key that is not understood is an error, as it may be meant as a limit. */
export function readManifest(file: string): Manifest {
  const text = readLaunchFile(file, 'capability manifest');
  const refuse = (cause: string): Error =>
    invalidArguments(`The capability manifest ${file} is not valid: ${cause}`, 'See docs/security.md for its keys.');
  let document: unknown;
  try {
    document = (requireParser('yaml') as typeof Yaml).parse(text);
  } catch (error) {
    throw refuse(messageOf(error));
  }
  if (document === null) throw refuse('it is empty.');
  const parsed = manifestSchema(path.dirname(file)).safeParse(document);
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map((issue) => `${toDotPath(issue.path) || 'top level'}: ${issue.message}`);
  throw refuse(`${causes.join('; ')}.`);
}
