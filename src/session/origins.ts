const WILDCARD = '*.';

/** An entry of a list of origins in its normal form: `https://app.example.com` or `https://*.example.com`. */
export function parseOrigin(text: string): string | undefined {
  if (!/^https?:\/\/(\*\.)?[^/?#@*\s]+\/?$/i.test(text) || !URL.canParse(text)) return undefined;
  return new URL(text).origin;
}

/** A socket belongs to the origin that serves its handshake, and a blob to the origin that made it. */
function originOf(url: string): URL | undefined {
  const origin = URL.canParse(url) ? new URL(url).origin.replace(/^ws/, 'http') : 'null';
  return origin === 'null' ? undefined : new URL(origin);
}

/** Whether a URL is within one of these origins. Scheme and port must be the same, also under a wildcard. */
export function isWithin(origins: readonly string[], url: string): boolean {
  const asked = originOf(url);
  if (!asked) return false;
  return origins.some((origin) => {
    const { protocol, hostname, port } = new URL(origin);
    const sameHost = hostname.startsWith(WILDCARD)
      ? asked.hostname.endsWith(hostname.slice(1))
      : asked.hostname === hostname;
    return sameHost && asked.protocol === protocol && asked.port === port;
  });
}
