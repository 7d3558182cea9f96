// Reaching the socket is not enough for the app or the jobs: it may have been handed to an agent in a sandbox.
// A request must also show that it can read this file, which no tool can.
import { createHash, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { appFolder } from '../../session/settings.js';

const keyFile = (): string => path.join(appFolder(), 'key');
const digest = (key: string): string => createHash('sha256').update(key).digest('hex');

export function appKey(): string {
  if (!existsSync(keyFile())) {
    const own = `${keyFile()}.${process.pid}`;
    mkdirSync(appFolder(), { recursive: true, mode: 0o700 });
    writeFileSync(own, randomBytes(24).toString('base64url'), { mode: 0o600 });
    try {
      // A link is atomic and fails if the key exists, so two commands that start together read the same, whole key.
      linkSync(own, keyFile());
    } catch (error) {
      if (!existsSync(keyFile())) throw error;
    } finally {
      rmSync(own);
    }
  }
  return readFileSync(keyFile(), 'utf8');
}

export function isAppKey(given: unknown): boolean {
  return typeof given === 'string' && given !== '' && digest(given) === digest(appKey());
}
