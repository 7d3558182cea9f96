/** Repeats a GET that the page has made, and returns its body. Undefined if it fails or is redirected. */
export async function fetchAgain(
  url: string,
  headers: Record<string, string>,
  ms: number,
): Promise<string | undefined> {
  const credentials = 'authorization' in headers ? 'same-origin' : 'include';
  const signal = AbortSignal.timeout(ms);
  try {
    const response = await fetch(url, { headers, credentials, cache: 'no-store', redirect: 'manual', signal });
    return response.ok ? await response.text() : undefined;
  } catch {
    // The network failed, CORS refused the request, or the time ran out.
    return undefined;
  }
}
