// What a provider's error means: whether to try again, when, and what the person can do about it.
import { APICallError } from 'ai';
import { messageOf, SidehandError } from '../../contract/errors.js';
import { cut, foldSpace, quote } from '../../contract/text.js';
import type { ModelChoice } from './providers.js';

const FIRST_PAUSE_MS = 2_000;
/** A longer pause means a daily quota, which is not worth waiting for. */
const LONGEST_PAUSE_MS = 120_000;

// Providers give these under statuses that they also use for other things, so the body must tell.
const NO_CREDIT = /insufficient_quota|credit balance/i;
const BAD_KEY = /API_KEY_INVALID|API key not valid/i;
// eslint-disable-next-line local/no-word-lists -- the messages of APIs, which have one language
const TOO_LONG = /context.(length|window|size)|prompt is too long|input token count|too large for model/i;

/** The conversation does not fit the model. A shorter one may. */
export class TooLongError extends SidehandError {}

/** The pause that the provider asks for, in milliseconds. Gemini gives it in the body, as a google.rpc.RetryInfo. */
function askedPause({ responseHeaders: headers = {}, responseBody = '' }: APICallError): number | undefined {
  const after = headers['retry-after'] ?? '';
  return [
    parseFloat(headers['retry-after-ms'] ?? ''),
    1000 * Number(after || NaN),
    Date.parse(after) - Date.now(),
    1000 * Number(/"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1]),
  ].find((ms) => ms >= 0);
}

/** The codes and messages of an error and its causes: fetch itself says only "fetch failed". */
function causesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  return [(error as NodeJS.ErrnoException).code ?? '', error.message, ...causesOf(error.cause)];
}

const isUntrusted = (error: unknown): boolean => causesOf(error).some((cause) => /CERT|UNABLE_TO_VERIFY/.test(cause));
const proxyRefusal = (error: unknown): string | undefined =>
  causesOf(error).find((cause) => cause.startsWith('Proxy response'));

/** How long to wait before the next try. Undefined if trying again is of no use. */
export function pauseAfter(error: unknown, tries: number): number | undefined {
  if (!APICallError.isInstance(error) || !error.isRetryable) return undefined;
  if (NO_CREDIT.test(error.responseBody ?? '') || isUntrusted(error)) return undefined;
  const pause = askedPause(error) ?? FIRST_PAUSE_MS * tries;
  return pause <= LONGEST_PAUSE_MS ? pause : undefined;
}

function diagnose(error: unknown, { keyVariable, url, urlSource }: ModelChoice): [what: string, hint: string] {
  if (isUntrusted(error))
    return [`has a certificate at ${url.host} that is not trusted`, "Give your company's authority with --trust-cert."];
  if (proxyRefusal(error)) return ['was refused by the proxy', 'Check HTTPS_PROXY, and the user and password in it.'];
  const { statusCode: status = 0, responseBody: body = '' } = APICallError.isInstance(error) ? error : {};
  const address = urlSource ? `, and ${urlSource}` : '';
  if (status === 0)
    return [`could not be reached at ${url.host}`, `Check the connection${address}. Behind a proxy, set HTTPS_PROXY.`];
  if (status === 402 || NO_CREDIT.test(body))
    return ['has no credit left', 'Add some to your account with the provider.'];
  if (status === 401 || BAD_KEY.test(body)) return ['refused the key', `Check ${keyVariable}${address}.`];
  if (status === 403) return ['denied access', `Check that ${keyVariable} may use this model, and from this country.`];
  if (status === 404) return [`was not found at ${url.host}`, `Check the model's name${address}.`];
  if (status === 429) {
    const pause = askedPause(error as APICallError) ?? 0;
    const wait = pause > LONGEST_PAUSE_MS ? `Wait ${Math.ceil(pause / 60_000)} minutes` : 'Wait a while';
    return ['is over its rate limit', `${wait}, or check your quota.`];
  }
  if (status >= 500) return ['is overloaded or down', 'Try again later, or use another model.'];
  if (status >= 400) return ['refused the request', 'Its message says why. It must be a model that can call tools.'];
  return ['gave no usable reply', `Check that ${url.host} serves this provider's API${address}.`];
}

export function explained(error: unknown, choice: ModelChoice, tries: number): SidehandError {
  const { label, apiKey } = choice;
  const { statusCode: status = 0, responseBody: body = '' } = APICallError.isInstance(error) ? error : {};
  // The SDK gives only the status's name for a body in a form that it does not know, such as Mistral's.
  const message =
    proxyRefusal(error) ??
    (status >= 400 && body && !body.includes(messageOf(error).slice(0, 20)) ? body : messageOf(error));
  const said = quote(cut(foldSpace(apiKey ? message.replaceAll(apiKey, '[key]') : message), 300));
  const facts = `${status >= 400 ? `, HTTP ${status}` : ''}${tries > 1 ? ` (tried ${tries} times)` : ''}: ${said}`;
  if (status === 413 || (status === 400 && TOO_LONG.test(body)))
    return new TooLongError(
      'model_failed',
      `${label} cannot take so much text${facts}`,
      'Use a model with a larger context.',
    );
  const [what, hint] = diagnose(error, choice);
  return new SidehandError('model_failed', `${label} ${what}${facts}`, hint);
}
