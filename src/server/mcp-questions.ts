// A question for a person, as an MCP elicitation.
import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  type ElicitResult,
  type InputRequiredResult,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { ignore } from '../contract/debug.js';
import type { Question } from '../runtime/daemon/protocol.js';
import { QUESTION_MS } from './held-calls.js';

interface Modes {
  form: boolean;
  url: boolean;
  /** The newer revision asks in a call's result, and the older ones in a request of the server's. */
  inResult: boolean;
}

/** The newer revision declares capabilities on each request, and the older ones once for the connection. */
export function elicitationModes(server: Server, { mcpReq }: ServerContext): Modes {
  const envelope = mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
  const declared = envelope?.[CLIENT_CAPABILITIES_META_KEY];
  const { elicitation } = declared ?? server.getClientCapabilities() ?? {};
  const url = elicitation?.url !== undefined;
  const form = elicitation !== undefined && (elicitation.form !== undefined || !url);
  return { url, form, inResult: declared !== undefined };
}

function formFor({ question, url }: Question): Pick<ElicitRequestFormParams, 'message' | 'requestedSchema'> {
  const message = url ? `${question}\n\nOpen ${url} to do it, and accept here when you are done.` : question;
  return { message, requestedSchema: { type: 'object', properties: {} } };
}

/** Accepting a link means only that it was opened, and closing a form is no answer. */
function meaningOf({ consent, link }: Record<string, ElicitResult | undefined>): boolean | undefined {
  if ((consent ?? link)?.action === 'decline') return false;
  return consent?.action === 'accept' || undefined;
}

export function askInResult(asked: Question, opensLinks: boolean): InputRequiredResult {
  const { question: message, url, question_id: requestState } = asked;
  if (url && opensLinks)
    return inputRequired({ inputRequests: { link: inputRequired.elicitUrl({ message, url }) }, requestState });
  return inputRequired({ inputRequests: { consent: inputRequired.elicit(formFor(asked)) }, requestState });
}

export function answerIn({ mcpReq }: ServerContext): boolean | undefined {
  return meaningOf((mcpReq.inputResponses ?? {}) as Record<string, ElicitResult | undefined>);
}

/** The question stays with the host until the call has ended, although its request may have returned a handle. */
export async function askInRequest(
  server: Server,
  asked: Question,
  opensLinks: boolean,
  ended: Promise<void>,
): Promise<boolean | undefined> {
  const { question: message, url, question_id: elicitationId } = asked;
  const isLink = url !== undefined && opensLinks;
  const params = isLink ? { mode: 'url', message, url, elicitationId } : { mode: 'form', ...formFor(asked) };
  const withdrawn = new AbortController();
  void ended.then(() => withdrawn.abort());
  try {
    // Not elicitInput, which refuses a host that declares the bare `elicitation: {}` of 2025-06-18.
    const result = await server.request(
      { method: 'elicitation/create', params },
      { timeout: QUESTION_MS, signal: withdrawn.signal },
    );
    return meaningOf({ [isLink ? 'link' : 'consent']: result });
  } catch (error) {
    // A host that cannot show it gives no answer, and only a yes is consent.
    ignore('asking through the MCP host')(error);
    return undefined;
  }
}
