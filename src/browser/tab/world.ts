// A frame, and Sidehand's code in the document that it holds. Each needs the other, so they share a file.
import { setMaxListeners } from 'node:events';
import { abortable } from '../../contract/deadline.js';
import { messageOf, SidehandError } from '../../contract/errors.js';
import type { CdpSession, Command, Params, Reply } from '../protocol/connection.js';
import { DocumentGone } from '../errors.js';
import type { PageApi } from '../page/api.js';
import { PageCalls } from './page-calls.js';
import { startPageCode } from './page-code.js';
import { describeNode, handleOfNode, listenersUnder, type Listener } from '../protocol/dom.js';
import {
  callFunction,
  evaluateHandle,
  releaseHandles,
  ScriptError,
  type CallArgument,
  type FunctionCall,
  type RemoteObject,
} from '../protocol/runtime.js';

type Returned<Method extends keyof PageApi> = Awaited<ReturnType<PageApi[Method]>>;

const GONE =
  // eslint-disable-next-line local/no-word-lists -- the browser's own errors
  /context|navigated or closed|No frame|Could not find object|Promise was collected|Not attached|Target crashed|does not belong/i;

function asGone(error: unknown): never {
  const isProtocolError = !(error instanceof SidehandError || error instanceof ScriptError);
  throw isProtocolError && GONE.test(messageOf(error)) ? new DocumentGone() : error;
}

/** Sidehand's code in one document, in an isolated world that the page's scripts cannot reach. */
export class World {
  /** The document in the page's own world. */
  private documentHandle: string | undefined;
  private readonly calls: PageCalls;
  private hasHandles = false;

  private constructor(
    readonly frame: Frame,
    readonly cdp: CdpSession,
    /** Aborts when the document goes. */
    readonly ended: AbortSignal,
    private readonly contextId: number,
    // Unlike a context id, an object id is never reused by the next document.
    private readonly objectId: string | undefined,
  ) {
    this.calls = new PageCalls(this, objectId);
  }

  static async create(frame: Frame, ended: AbortSignal): Promise<World> {
    const { cdp } = frame;
    const { contextId, objectId } = await abortable(startPageCode(cdp, frame.id), ended).catch(asGone);
    return new World(frame, cdp, ended, contextId, objectId);
  }

  send<Method extends Command>(method: Method, ...params: Params<Method>): Promise<Reply<Method>> {
    if (this.ended.aborted) return Promise.reject(new DocumentGone());
    return abortable(this.cdp.send(method, ...params), this.ended).catch(asGone);
  }

  call<Method extends keyof PageApi>(method: Method, ...args: Parameters<PageApi[Method]>): Promise<Returned<Method>> {
    return this.calls.call(method, args) as Promise<Returned<Method>>;
  }

  /** A call whose arguments or result are nodes. */
  async callWithNodes(
    method: keyof PageApi,
    args: CallArgument[],
    options: Pick<FunctionCall, 'serializationOptions'> = {},
  ): Promise<RemoteObject> {
    const functionDeclaration = `function (...args) { return this.api.${method}(...args) }`;
    return callFunction(this, {
      objectId: this.objectId,
      functionDeclaration,
      arguments: args,
      objectGroup: this.groupForCall(),
      ...options,
    });
  }

  /** The CDP handle of an element, good until `releaseHandles`. */
  async handleOf(id: number): Promise<string | undefined> {
    return (await this.callWithNodes('element', [{ value: id }])).objectId;
  }

  /** Every listener in the document, its frames and shadow roots. */
  async listeners(): Promise<Listener[]> {
    // Asked of this world's document, Chromium mixes up the two worlds' wrappers, and the renderer may crash.
    this.documentHandle ??= await this.pagesOwnDocument();
    return listenersUnder(this, this.documentHandle);
  }

  /** Runs a function among the page's own scripts. Returns the handle of its result, good until `releaseHandles`. */
  async callInPagesOwnWorld(functionDeclaration: string, args: unknown[]): Promise<string | undefined> {
    const objectGroup = this.groupForCall();
    // The browser hides from a page's error handlers whatever passes through a function that was sent to an object.
    if (this.frame.parent?.cdp !== this.cdp)
      return evaluateHandle(this, `(${functionDeclaration})(...${JSON.stringify(args)})`, { objectGroup });
    const objectId = (this.documentHandle ??= await this.pagesOwnDocument());
    const request = { objectId, functionDeclaration, arguments: args.map((value) => ({ value })), objectGroup };
    return (await callFunction(this, request)).objectId;
  }

  async adopt(backendNodeId: number): Promise<CallArgument> {
    const where = { executionContextId: this.contextId, objectGroup: this.groupForCall() };
    return { objectId: await handleOfNode(this, backendNodeId, where) };
  }

  async idOf(backendNodeId: number): Promise<number> {
    return (await this.callWithNodes('idOf', [await this.adopt(backendNodeId)])).value as number;
  }

  private async pagesOwnDocument(): Promise<string> {
    if (this.frame.parent?.cdp !== this.cdp) return evaluateHandle(this, 'document');
    const { objectId } = await this.callWithNodes('document', []);
    return handleOfNode(this, (await describeNode(this, objectId)).backendNodeId);
  }

  releaseHandles(): void {
    if (this.hasHandles) releaseHandles(this.cdp, 'call');
    this.hasHandles = false;
  }

  private groupForCall(): string {
    this.hasHandles = true;
    return 'call';
  }
}

/** `asked`: the page wants to navigate, which may yet come to nothing. `fetching`: no document has come so far. */
export type Progress = 'asked' | 'fetching' | 'parsing' | 'idle';

export class Frame {
  url = '';
  /** Of its latest request for a document. */
  requestedUrl = '';
  progress: Progress = 'idle';
  progressSince = 0;
  /** How many documents have arrived in it. */
  documents = 0;
  /** Undefined until the present document is first looked into. */
  knownWorld: World | undefined;
  /** An earlier call gave up on it, and it has not responded since. */
  stuck = false;

  private document = new AbortController();
  private creating: Promise<World> | undefined;

  constructor(
    readonly id: string,
    public cdp: CdpSession,
    public parent?: Frame,
  ) {}

  world(): Promise<World> {
    if (this.creating) return this.creating;
    setMaxListeners(0, this.document.signal);
    const creating = (this.creating = World.create(this, this.document.signal));
    creating.then(
      (world) => void (this.creating === creating && (this.knownWorld = world)),
      () => void (this.creating === creating && (this.creating = undefined)),
    );
    return creating;
  }

  advance(progress: Progress): void {
    if (this.progress === 'idle') this.progressSince = performance.now();
    this.progress = progress;
  }

  endDocument(): void {
    this.document.abort(new DocumentGone());
    this.document = new AbortController();
    this.creating = this.knownWorld = undefined;
    this.stuck = false;
  }
}
