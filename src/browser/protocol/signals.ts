// Signals that Sidehand's code in a page sends to Node. They arrive in order with the page's other CDP events.
import type { CdpSession } from './connection.js';

const BINDING = 'sidehandSignal';

/** For one isolated world alone, so the page's scripts can neither see nor call it. */
export function allowSignals(page: CdpSession, executionContextId: number): void {
  page.post('Runtime.addBinding', { name: BINDING, executionContextId });
}

/** Returns the function that stops listening. */
export function onSignal<Signal>(page: CdpSession, listener: (signal: Signal) => void): () => void {
  return page.on('Runtime.bindingCalled', ({ name, payload }) => {
    if (name === BINDING) listener(JSON.parse(payload) as Signal);
  });
}
