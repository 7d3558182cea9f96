// Everything that Node may call in a page. Arguments and results are JSON, except where an element is meant.
import * as aim from './act/aim.js';
import * as positions from './observe/positions.js';
import * as drag from './act/drag.js';
import { changes, isMostlyNew, type ChangesRequest } from './observe/changes.js';
import * as controls from './controls/api.js';
import * as lists from './observe/api.js';
import * as content from './observe/content.js';
import * as discover from './locate/discover.js';
import { elementAt, focusedElement, isFrame, nextFrame } from './dom/tree.js';
import * as scriptClick from './act/script-click.js';
import { list, pageRoot } from './observe/list.js';
import { mutations, nextMutation } from './dom/mutations.js';
import { testElement } from './act/predicate.js';
import * as person from './observe/person.js';
import * as picture from './observe/picture.js';
import { search, suggest } from './observe/lookup.js';
import * as scroll from './act/scroll.js';
import { elementOf, idOf, successorOf, nodeOf } from './locate/registry.js';
import type { PageChanges, Point } from './types.js';
import * as upload from './act/upload.js';
import * as watch from './act/watch.js';
import { hideValidationBubble } from './act/bubble.js';
import { THROTTLED_PAGE_MS } from '../timing.js';

const idIfFrame = (element: Element | undefined): number | undefined =>
  element && isFrame(element) ? idOf(element) : undefined;

export const api = {
  ...aim,
  ...controls,
  ...content,
  ...lists,
  ...positions,
  ...discover,
  ...drag,
  ...person,
  ...picture,
  ...scriptClick,
  ...scroll,
  ...upload,
  ...watch,
  list,
  search,
  suggest,
  testElement,
  nextFrame,
  drawsFrames: (): Promise<boolean> =>
    new Promise((resolve) => {
      requestAnimationFrame(() => resolve(true));
      setTimeout(resolve, THROTTLED_PAGE_MS, false);
    }),
  nextMutation,
  hideValidationBubble,
  forgottenAmong: (ids: number[]): number[] => ids.filter((id) => !nodeOf(id)),
  idOf,
  element: elementOf,
  follow: successorOf,
  document: (): Document => document,
  title: (): string => document.title,
  hasChanged: (): boolean => mutations.touched.has(document.documentElement),
  changes: (request: ChangesRequest): PageChanges => changes(pageRoot(), request, watch.takeInvalidFields()),
  /** Undefined where there are new elements, which Node has to look into first. */
  isMostlyNew: (): boolean => isMostlyNew(pageRoot()),
  changesUnlessGrown: (request: ChangesRequest): PageChanges | undefined =>
    mutations.grown ? undefined : changes(pageRoot(), request, watch.takeInvalidFields()),
  frameAt: ({ x, y }: Point): number | undefined => idIfFrame(elementAt(x, y)),
  focusedFrame: (): number | undefined => idIfFrame(focusedElement()),
  watchFiles: (id: number): void => watch.watchFiles(elementOf(id)),
};

export type PageApi = typeof api;
