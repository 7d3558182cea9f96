// Removes detours, failed tries and typing slips from the steps, and merges consecutive fills.
import { hasWord, isWord } from '../../language/words.js';
import { isAnnounced } from './proof.js';
import {
  addressOpenedBy,
  entriesOf,
  fieldsOf,
  pageOf,
  sameField,
  sameTarget,
  subjectOf,
  submits,
  type DraftStep,
  type EnteredField,
  type Subject,
} from './step.js';

/** How long a flow waits for a banner that came after its page had loaded. */
const LATE_BANNER_MS = 3_000;

const TAB_KEYS = new Set(['Tab', 'Shift+Tab']);
const HAVE_RESULTS = new Set<DraftStep['action']>(['download', 'copy', 'read', 'raw', 'ask']);

const nameOf = (step: DraftStep): string => subjectOf(step)?.target.name ?? '';
const isAboutCookies = (name: string): boolean =>
  /cookie/i.test(name) || hasWord('cookies', name) || isWord('consentChoice', name);
const isEntry = (step: DraftStep): boolean => fieldsOf(step).length > 0 || step.action === 'upload';
const hasResult = (step: DraftStep): boolean =>
  Boolean(step.wrote ?? step.openedTabs?.length) || HAVE_RESULTS.has(step.action);

/** Makes a click in a cookie banner optional, and disregards its writes. */
function markCookieBanners(steps: DraftStep[]): DraftStep[] {
  return steps.map((step) => {
    const isButton = step.action === 'click' && step.on.role !== 'link';
    const beforeAnyEntry = !steps.slice(0, steps.indexOf(step)).some(isEntry);
    const isBanner = step.inCookieBanner ?? (isButton && beforeAnyEntry && isAboutCookies(nameOf(step)));
    if (!isBanner || step.action !== 'click') return step;
    return { ...step, optional: true, wrote: undefined, timeoutMs: step.comesLate ? LATE_BANNER_MS : undefined };
  });
}

/** Drops the steps in a tab that the person opened only to look something up. */
function withoutSideTabs(steps: DraftStep[]): DraftStep[] {
  const opened = new Set([steps[0]?.tab, ...steps.flatMap(({ openedTabs = [] }) => openedTabs)]);
  const matters = (tab: string): boolean =>
    opened.has(tab) || tab === steps.at(-1)?.tab || steps.some((step) => step.tab === tab && hasResult(step));
  return steps.filter(({ tab }) => matters(tab));
}

/** The number of steps from `start` that left the page and came back with nothing done. */
function detourAt(steps: DraftStep[], start: number): number {
  const first = steps[start] as DraftStep;
  if (first.optional || (first.action !== 'navigate' && (!first.ledTo || first.ledTo === first.url))) return 0;
  for (const [index, step] of steps.slice(start).entries()) {
    if (step.tab !== first.tab || hasResult(step) || step.optional) return 0;
    if (step.ledTo !== first.url) continue;
    // Only links count as a detour, since a button that leads back may bring a choice with it.
    const onlyLooked = steps.slice(start, start + index + 1).every((one) => subjectOf(one)?.role === 'link');
    const followsEntries = steps.slice(0, start).some((one) => one.url === first.url && isEntry(one));
    return step.action === 'navigate' || (onlyLooked && !followsEntries) ? index + 1 : 0;
  }
  return 0;
}

function withoutDetours(given: DraftStep[]): DraftStep[] {
  const steps = [...given];
  // The first step says where the job starts.
  for (let index = steps[0]?.action === 'navigate' ? 1 : 0; index < steps.length;) {
    const length = detourAt(steps, index);
    if (length > 0) steps.splice(index, length);
    else index++;
  }
  // Drop links and typing that had no result before the person opened another address.
  return steps.filter((step, index) => {
    const next = steps.findIndex((later, at) => at > index && addressOpenedBy(later) !== undefined);
    const isIdle = (one: DraftStep): boolean =>
      one.tab === steps[next]?.tab &&
      !hasResult(one) &&
      !one.optional &&
      (one.action === 'navigate' || isEntry(one) || subjectOf(one)?.role === 'link');
    return next < 0 || !steps.slice(index, next).every(isIdle) || fieldsOf(step).some(({ secret }) => secret);
  });
}

/**
 * Back, and then the same Next again, in a wizard. What was corrected in between joins the entries before that Next.
 * What was entered on the later page follows it, as before.
 */
function withoutStepsBack(steps: DraftStep[]): DraftStep[] {
  const isClick = (step?: DraftStep): boolean => step?.action === 'click' && !step.optional;
  for (const [back, step] of steps.entries()) {
    if (!isClick(step) || !isWord('stepBack', nameOf(step))) continue;
    const forth = steps.findLastIndex((one, at) => at < back && !isEntry(one));
    const again = steps.findIndex((one, at) => at > back && !isEntry(one));
    const first = steps[forth];
    const second = steps[again];
    if (!first || !second || !isClick(first) || isAnnounced(first)) continue;
    if (!sameTarget(subjectOf(first)?.target, subjectOf(second)?.target)) continue;
    const onLaterPage = steps.slice(forth + 1, back);
    const corrections = steps.slice(back + 1, again);
    const reordered = [...steps.slice(0, forth), ...corrections, second, ...onLaterPage, ...steps.slice(again + 1)];
    return withoutStepsBack(reordered);
  }
  return steps;
}

/** A form that was sent, corrected and sent again is sent once. */
function withoutRejectedTries(steps: DraftStep[]): DraftStep[] {
  return steps.filter((step, index) => {
    if (!submits(step) || isAnnounced(step)) return true;
    const later = steps.slice(index + 1);
    const again = later.find((one) => !isEntry(one) && one.action !== 'expect');
    if (!again || !submits(again) || again.tab !== step.tab) return true;
    const isSameButton = sameTarget(subjectOf(again)?.target, subjectOf(step)?.target);
    const corrected = entriesOf(later.slice(0, later.indexOf(again)));
    const entered = steps.slice(0, index).flatMap(fieldsOf);
    const isKnown = (one: EnteredField): boolean => entered.some((field) => sameField(field, one));
    if (step.dialog === 'dismiss') return !isSameButton && corrected.length === 0;
    if (step.rejected) {
      // A newly opened form can look rejected too, with its red marks and its notice about required fields.
      const wasThere = ({ target: { name = '' } }: Subject): boolean => step.textBefore?.includes(name) ?? true;
      const sentForm = isSameButton || Boolean(step.wrote) || isEntry(steps[index - 1] ?? step);
      if (!sentForm) return true;
      return corrected.length > 0 ? !corrected.some((one) => wasThere(one) || isKnown(one)) : !isSameButton;
    }
    // Not every repeated click is a retry: a wizard's Next follows other fields, and a list's Add writes nothing.
    const stayed = pageOf(again.url) === pageOf(step.url) || Boolean(step.ledTo);
    // If the form came back empty, the site accepted it.
    const cameBack = !step.writes || corrected.some(({ offered = [] }) => offered.some(Boolean));
    const isRetry =
      corrected.length > 0 && corrected.every(isKnown) && cameBack && (!step.wrote || Boolean(again.wrote));
    const addsToList = !step.wrote && !again.wrote;
    return !(stayed && isRetry && !addsToList && (isSameButton || step.action !== again.action));
  });
}

/** Each field keeps its first place and its last value. */
function joined(earlier: EnteredField[], later: EnteredField[]): EnteredField[] {
  const fields = [...earlier];
  for (const field of later) {
    const index = fields.findIndex((one) => sameField(one, field));
    if (index < 0) fields.push(field);
    else if (!field.untouched || field.values.join() !== fields[index]?.values.join())
      fields[index] = { ...field, offered: fields[index]?.offered ?? field.offered };
  }
  return fields;
}

function joinFills(steps: DraftStep[]): DraftStep[] {
  const result: DraftStep[] = [];
  for (const step of steps) {
    const run = result.slice(result.findLastIndex((one) => !isEntry(one) || one.tab !== step.tab || one.dialog) + 1);
    const earlier = run.find(
      (one) => one.action === step.action && sameTarget(subjectOf(one)?.target, subjectOf(step)?.target),
    );
    if (earlier?.action === 'fill' && step.action === 'fill' && !step.dialog) {
      result[result.indexOf(earlier)] = {
        ...earlier,
        ...step,
        url: earlier.url,
        fields: joined(earlier.fields, step.fields),
      };
    } else if (earlier?.action === 'upload' && !earlier.wrote) result[result.indexOf(earlier)] = step;
    else result.push(step);
  }
  return result;
}

/**
 * Drops a value that was typed over later, after only a look at another part of the form. It must match no cell while
 * the later value matches one, since two parts of a form may have fields of the same name. A click that is repeated
 * after the later value has added both to a list, so both stay.
 */
export function withoutOverwritten(steps: DraftStep[], isFromRow: (field: EnteredField) => boolean): DraftStep[] {
  const onlyLooks = (step: DraftStep): boolean =>
    !step.wrote && !step.ledTo && (step.action === 'fill' || (step.action === 'click' && step.on.role !== 'button'));
  return steps.flatMap((step, index): DraftStep[] => {
    if (step.action !== 'fill' || step.wrote) return [step];
    const later = steps.slice(index + 1);
    const isOverwritten = (field: EnteredField): boolean => {
      const at = later.findIndex((one) => entriesOf(one).some((other) => sameField(other, field) && isFromRow(other)));
      const between = later.slice(0, Math.max(0, at));
      const next = subjectOf(later.slice(at).find((one) => !isEntry(one)) ?? step)?.target;
      const addsIt = between.some((one) => one.action === 'click' && (one.on.cells ?? sameTarget(one.on.target, next)));
      return at >= 0 && later[at]?.tab === step.tab && between.every(onlyLooks) && !addsIt && !field.secret;
    };
    const fields = step.fields.filter((field) => !isOverwritten(field) || isFromRow(field));
    return fields.length > 0 ? [{ ...step, fields }] : [];
  });
}

export function tidy(given: DraftStep[]): DraftStep[] {
  const signOut = given.findLastIndex((step) => step.action === 'click' && isWord('signOut', nameOf(step)));
  const endsJob = signOut > 0 && !given.slice(signOut).some(isEntry);
  const steps = markCookieBanners(withoutSideTabs(endsJob ? given.slice(0, signOut) : given));
  const needed = steps.filter(
    (step) => step.action !== 'press' || !TAB_KEYS.has(step.key) || step.wrote || !steps.some(isEntry),
  );
  return joinFills(withoutRejectedTries(withoutStepsBack(withoutDetours(needed))));
}
