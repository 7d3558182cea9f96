// Everything that Node may call in a page. Arguments and answers are JSON, except where an element is meant.
import { aim, aimThroughFrame, viewport } from './aim.js';
import { changes, type ChangesRequest } from './changes.js';
import { beginChoosing, isExpanded, offer, readChoice, scrollOptions, shownChoices } from './choices.js';
import { copyOf, plainHtmlOf, tablesIn, textOf } from './content.js';
import { elementCount, learnClosedRoot, learnInternals, learnListener, suspects } from './discover.js';
import { elementAt, focusedElement, isFrame, nextFrame } from './dom.js';
import { choiceByOption, clickByScript, focusField, focusForKeys, isToggle, leaveField, pasteInto, readField, selectedInEditor, selectOptions, setValue } from './edit.js';
import { list, pageRoot } from './list.js';
import { nextMutation } from './mutations.js';
import { planField } from './plan.js';
import { testElement } from './predicate.js';
import { planScroll, scrollByScript, scrollOutcome, scrollRests } from './scroll.js';
import { elementOf, exact, idOf } from './told.js';
import type { PageChanges, Point } from './types.js';
import { inputRules, planUpload } from './upload.js';
import { begin, end, focusMoved, inputSent, settle, testify, watchFiles } from './witness.js';

export const api = {
  list,
  changes: (request: ChangesRequest): PageChanges => changes(pageRoot(), request),
  title: (): string => document.title,
  document: (): Document => document,
  element: elementOf,
  idOf,
  check: (id: number): void => void exact(id),
  frameAt: ({ x, y }: Point): boolean => isFrame(elementAt(x, y) ?? pageRoot()),
  focusedFrame: (): number | undefined => {
    const focused = focusedElement();
    return focused && isFrame(focused) ? idOf(focused) : undefined;
  },
  ...{ elementCount, suspects, learnClosedRoot, learnListener, learnInternals },
  ...{ begin, end, inputSent, settle, testify, focusMoved, nextFrame, nextMutation },
  ...{ aim, aimThroughFrame, viewport, clickByScript, isToggle, planScroll, scrollByScript, scrollRests, scrollOutcome },
  ...{ planField, focusField, focusForKeys, leaveField, setValue, selectOptions, choiceByOption, readField, pasteInto, selectedInEditor },
  ...{ beginChoosing, offer, scrollOptions, isExpanded, shownChoices, readChoice },
  ...{ planUpload, inputRules, watchFiles: (id: number): void => watchFiles(elementOf(id)) },
  ...{ textOf, tablesIn, plainHtmlOf, copyOf, testElement },
};

export type PageApi = typeof api;
