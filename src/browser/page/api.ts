// Everything that Node may call in a page. Arguments and answers are JSON, except where an element is meant.
import * as aim from './aim.js';
import { changes, type ChangesRequest } from './changes.js';
import * as choices from './choices.js';
import * as content from './content.js';
import * as discover from './discover.js';
import { elementAt, focusedElement, isFrame, nextFrame } from './dom.js';
import * as edit from './edit.js';
import { list, pageRoot } from './list.js';
import { mutations, nextMutation } from './mutations.js';
import { planField } from './plan.js';
import { testElement } from './predicate.js';
import * as scroll from './scroll.js';
import { elementOf, idOf, successorOf } from './told.js';
import type { PageChanges, Point } from './types.js';
import * as upload from './upload.js';
import * as witness from './witness.js';

const idIfFrame = (element: Element | undefined): number | undefined =>
  element && isFrame(element) ? idOf(element) : undefined;

export const api = {
  ...aim,
  ...choices,
  ...content,
  ...discover,
  ...edit,
  ...scroll,
  ...upload,
  ...witness,
  list,
  planField,
  testElement,
  nextFrame,
  nextMutation,
  idOf,
  element: elementOf,
  follow: successorOf,
  document: (): Document => document,
  title: (): string => document.title,
  hasChanged: (): boolean => mutations.touched.has(document.documentElement),
  changes: (request: ChangesRequest): PageChanges => changes(pageRoot(), request),
  /** Undefined where there are new elements, which Node has to look into first. */
  changesUnlessGrown: (request: ChangesRequest): PageChanges | undefined =>
    mutations.grown ? undefined : changes(pageRoot(), request),
  frameAt: ({ x, y }: Point): number | undefined => idIfFrame(elementAt(x, y)),
  focusedFrame: (): number | undefined => idIfFrame(focusedElement()),
  watchFiles: (id: number): void => witness.watchFiles(elementOf(id)),
};

export type PageApi = typeof api;
