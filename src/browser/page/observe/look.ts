import { Captions } from './captioned.js';
import { Describer, layersOf } from './describe.js';
import type { Found } from './found.js';
import { pageRoot } from './list.js';
import type { Test } from './purposes.js';
import { Walk, type WalkOptions } from './walk.js';

/** One walk of the document, which several searches may share. */
export class Look {
  readonly describer: Describer;
  readonly found: Found[];
  readonly covered: Test;
  /** The walk ended at its limit. */
  readonly stopped: boolean;
  private knownCaptions: Captions | undefined;

  constructor(options: Pick<WalkOptions, 'limit' | 'prefilter' | 'onHover'>) {
    const walk = new Walk({ root: pageRoot(), ...options, allOptions: true, keepWrappers: true, intoEditors: true });
    this.covered = layersOf(walk).occluded;
    this.describer = new Describer(this.covered);
    this.found = walk.found;
    this.stopped = walk.stopped;
  }

  get captions(): Captions {
    return (this.knownCaptions ??= new Captions(this.found));
  }
}
