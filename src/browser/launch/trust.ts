// Makes a profile trust more certificates, while the browser still checks each chain, name and date. The flag
// --ignore-certificate-errors-spki-list is no substitute: it accepts any server that includes a copy of the certificate.
import type { X509Certificate } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { removeFolder, updatePreferences } from './profile.js';

/** Present while a profile trusts certificates that we added, so that a later launch without them removes them. */
const MARKER = 'Sidehand Trust';

/** The browser's store of certificates that its user has added, and a list of the rows in it that are ours. */
const STORE_SCHEMA = `
  CREATE TABLE IF NOT EXISTS meta (key LONGVARCHAR NOT NULL UNIQUE PRIMARY KEY, value LONGVARCHAR);
  INSERT OR IGNORE INTO meta VALUES ('version', '1'), ('last_compatible_version', '1');
  CREATE TABLE IF NOT EXISTS certificates
    (sha256hash_hex TEXT PRIMARY KEY, der_cert BLOB NOT NULL, trust_settings BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS added_by_sidehand (sha256hash_hex TEXT);
  DELETE FROM certificates WHERE sha256hash_hex IN added_by_sidehand;
  DELETE FROM added_by_sidehand;`;
/** The protocol buffer `{ trust { trust_type: TRUSTED } }`. */
const TRUSTED = Buffer.from([0x0a, 0x02, 0x08, 0x03]);

/** The preference behind the policy CACertificates. It takes only authorities. */
export function trustPreferences(certificates: readonly X509Certificate[]): object {
  const authorities = certificates.filter(({ ca }) => ca).map(({ raw }) => raw.toString('base64'));
  return { certificates: { ca_certificates: authorities } };
}

async function trustServers(file: string, certificates: readonly X509Certificate[]): Promise<void> {
  const { Database } = (await import('node-sqlite3-wasm')).default;
  // The library's own lock, which a process that was killed leaves behind.
  await removeFolder(`${file}.lock`);
  const store = new Database(file);
  try {
    store.exec(STORE_SCHEMA);
    for (const { fingerprint256, raw } of certificates.filter(({ ca }) => !ca)) {
      const hash = fingerprint256.replaceAll(':', '').toLowerCase();
      const { changes } = store.run('INSERT OR IGNORE INTO certificates VALUES (?, ?, ?)', [hash, raw, TRUSTED]);
      if (changes > 0) store.run('INSERT INTO added_by_sidehand VALUES (?)', hash);
    }
  } finally {
    store.close();
  }
}

/** Replaces the certificates that we have added to a profile with these. No browser may have the profile open. */
export async function setTrust(profile: string, certificates: readonly X509Certificate[]): Promise<void> {
  const marker = path.join(profile, MARKER);
  if (certificates.length === 0 && !existsSync(marker)) return;
  await writeFile(marker, '');
  await updatePreferences(profile, () => trustPreferences(certificates));
  await trustServers(path.join(profile, 'Default', 'ServerCertificate'), certificates);
  if (certificates.length === 0) await rm(marker);
}
