// How a request reaches a model: through the company's proxy, trusting its authority. Node's own fetch does neither.
import type { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import tls from 'node:tls';
import { Agent, fetch, ProxyAgent, type RequestInit } from 'undici';
import { invalidArguments } from '../../contract/errors.js';
import { ignore } from '../../contract/debug.js';

const variable = (name: string): string => (process.env[name.toLowerCase()] || process.env[name] || '').trim();

/** Reads NO_PROXY as curl does, except for address ranges. A model on this computer never needs a proxy. */
function isDirect({ hostname, host }: URL): boolean {
  if (hostname === 'localhost' || hostname === '[::1]' || /^127(\.\d+){3}$/.test(hostname)) return true;
  const entries = variable('NO_PROXY')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  return entries
    .map((entry) => entry.replace(/^\*?\./, ''))
    .some((entry) => entry === '*' || [hostname, host].some((name) => `.${name}`.endsWith(`.${entry}`)));
}

function proxyFor(url: URL): string | undefined {
  const name = url.protocol === 'https:' && variable('HTTPS_PROXY') ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const given = variable(name);
  if (!given || isDirect(url)) return undefined;
  const proxy = given.includes('://') ? given : `http://${given}`;
  if (/^https?:/i.test(proxy) && URL.canParse(proxy)) return proxy;
  throw invalidArguments(
    `${name} is not the address of an HTTP proxy.`,
    'Write it as http://[user:password@]host:port.',
  );
}

/** Passing `ca` replaces Node's default authorities, so they are listed too. */
async function authorities(added: readonly X509Certificate[]): Promise<string[]> {
  // From Node 22.15, which can also read the system's store, where a company puts its own.
  const { getCACertificates: stored } = tls as { getCACertificates?: (store: string) => string[] };
  const extraFile = process.env.NODE_EXTRA_CA_CERTS;
  const extra = extraFile && (await readFile(extraFile, 'utf8').catch(ignore('reading NODE_EXTRA_CA_CERTS')));
  const known = stored ? [...stored('default'), ...stored('system')] : tls.rootCertificates;
  return [...known, ...(extra ? [extra] : []), ...added.map(String)];
}

export async function fetchFor(url: URL, certificates: readonly X509Certificate[]): Promise<typeof globalThis.fetch> {
  const uri = proxyFor(url);
  const needsTls = url.protocol === 'https:' || uri?.startsWith('https:');
  // A partial chain lets --trust-cert name a server's own certificate, as it may for a browser.
  const trust = needsTls
    ? { secureContext: tls.createSecureContext({ ca: await authorities(certificates), allowPartialTrustChain: true }) }
    : {};
  // A model may think for longer than undici waits. The task's own deadline ends the wait.
  const patience = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatcher = uri
    ? new ProxyAgent({ ...patience, uri, requestTls: trust, proxyTls: trust })
    : new Agent({ ...patience, connect: trust });
  return (input, init) =>
    fetch(input as string | URL, { ...(init as RequestInit), dispatcher }) as Promise<unknown> as Promise<Response>;
}
