// The types of the findings that the engine reads back from a call. Layers below the engine cannot name them.
import type { Verdict } from './act/expect.js';
import type { Found } from './locate/locator.js';
import type { Changes } from './observe/updates.js';

declare module '../session/call.js' {
  interface Findings {
    changes?: Changes;
    expect?: Verdict[];
    found?: Found[];
  }
}
