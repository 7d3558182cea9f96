/** The answer to a GET that the page has made before. Undefined if it fails, or is sent elsewhere. */
export async function fetchAgain(
  url: string,
  headers: Record<string, string>,
  ms: number,
): Promise<string | undefined> {
  const credentials = 'authorization' in headers ? 'same-origin' : 'include';
  const options = {
    headers,
    credentials,
    cache: 'no-store',
    redirect: 'manual',
    signal: AbortSignal.timeout(ms),
  } as const;
  return fetch(url, options)
    .then((response) => (response.ok ? response.text() : undefined))
    .catch(() => undefined);
}
