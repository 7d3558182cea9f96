// What a search of one document returns, and how Node compares that with the other documents'.
import type { Description, Purpose } from '../../../contract/names.js';
import type { OutlineEntry } from '../types.js';

export interface SearchRequest {
  wanted: Description;
  purpose: Purpose;
  /** The document's frame has the name, so its one field does too. */
  isFrameNamed?: boolean;
}

export interface Candidate {
  role: string;
  name: string;
  context?: string;
}

/** How well a match fits. Lower is better, and an earlier number counts for more than all later ones. */
export type Fit = [purpose: number, covered: number, within: number, spelling: number];

export interface FrameToSearch {
  id: number;
  covered: boolean;
  /** How the frame as a whole lies within what was asked. */
  within?: number;
  /** Where it stands among the document's finds. */
  place: number;
  /** The label before it has the name, as that of an editor in a frame does. */
  isNamed?: boolean;
}

export interface SearchResult {
  /** The matches that fit best, if there are any. */
  best?: {
    fit: Fit;
    count: number;
    /** The search ended before it had seen them all. */
    uncounted: boolean;
    /** The first few, or the one that `nth` picks. */
    listed: { entry: OutlineEntry; candidate: Candidate }[];
    /** With `nth`: where each stands among the document's finds. */
    places?: number[];
  };
  frames: FrameToSearch[];
}

export const CANDIDATES_LISTED = 12;

export function compareFits(a: Fit, b: Fit): number {
  return a.map((value, index) => value - (b[index] ?? 0)).find(Boolean) ?? 0;
}
