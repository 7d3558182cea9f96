// What a person has to do after a run, for the summary and the report.
import { quote } from '../../contract/text.js';
import { counted } from '../../recordings/report.js';
import type { Counts } from '../journal/run-state.js';

export interface NextStep {
  text: string;
  /** To paste into a terminal. */
  command?: string;
}

export interface Situation {
  counts: Counts;
  /** Of the incomplete rows, those that have a stage to go on at. */
  partway?: number;
  dryRun: boolean;
  checkOnly?: boolean;
  hasCheck: boolean;
  /** What `--mark-done` takes for the first row that needs a person. */
  firstToSettle?: string;
  /** The words of the command that began the run, from `sidehand` on. */
  command?: string[];
}

/** These apply to one run only, so the next command leaves them out. */
const ONE_OFF_FLAGS = new Set(['--resume', '--report-only', '--dry-run', '--accept-changed-flow']);
const ONE_OFF_OPTIONS = new Set(['--retry', '--mark-done']);

/** A report gets passed round, and the address of a proxy or a remote browser may hold a password or a token. */
function withoutCredentials(word: string): string {
  return word.includes('://') || /:.*@/.test(word) ? word.replace(/[^/=]*:[^/]*@|(?<=\?).*/g, '…') : word;
}

/** Quotes a word for the shell. */
export function quoted(word: string): string {
  if (/^[\p{L}\p{N}_./:=+-]+$/u.test(word)) return word;
  // PowerShell doubles a quote, where other shells end the string around it.
  return `'${word.replaceAll("'", process.platform === 'win32' ? "''" : String.raw`'\''`)}'`;
}

function again(command: string[] | undefined, ...added: string[]): string | undefined {
  const kept = command?.filter(
    (word, index) =>
      !ONE_OFF_FLAGS.has(word) &&
      ![word.split('=')[0], command[index - 1]].some((one) => ONE_OFF_OPTIONS.has(one ?? '')),
  );
  return kept && [...kept.map(withoutCredentials), ...added].map(quoted).join(' ');
}

export function nextSteps(situation: Situation): NextStep[] {
  const { counts, partway = 0, dryRun, checkOnly, hasCheck, firstToSettle = '', command } = situation;
  const { failed, pending, unknown, mismatch } = counts;
  const incomplete = counts.incomplete - partway;
  if (dryRun) {
    if (failed + pending + partway === 0) return [];
    const text = failed > 0 ? 'Correct the rows that failed. Then, to enter the rows:' : 'To enter the rows:';
    return command ? [{ text, command: again(command, '--resume') }] : [];
  }
  const have = (count: number): string => `${counted(count, 'row')} ${count === 1 ? 'is' : 'are'}`;
  if (checkOnly) {
    const notes = [
      mismatch > 0 && `${have(mismatch)} not on the site as in your rows.`,
      unknown + failed > 0 && `${counted(unknown + failed, 'row')} could not be checked.`,
    ].filter((text) => text !== false);
    return notes.length > 0 ? [{ text: `${notes.join(' ')} The results say why.` }] : [];
  }
  const steps: NextStep[] = [];
  if (failed + pending > 0) {
    const correct = failed > 0 ? 'Correct what failed, then go' : 'Go';
    const text = `${have(failed + pending)} not entered. ${correct} on with --resume, which repeats no other row.`;
    steps.push({ text, command: again(command, '--resume') });
  }
  if (partway > 0) {
    const text = `${have(partway)} saved in one system and not yet in the next. --resume goes on there, and repeats nothing that is saved.`;
    steps.push({ text, command: again(command, '--resume') });
  }
  const lookUp = hasCheck ? '--resume looks for it again, or look it up yourself' : 'look it up on the site';
  const doubts = [
    unknown > 0 && `${have(unknown)} unknown. The site may have such a row, so it is not repeated: ${lookUp}.`,
    mismatch > 0 &&
      `${have(mismatch)} not on the site as in your rows. Correct the site or the row${hasCheck ? ', and --resume checks again' : ''}.`,
    incomplete > 0 && `${have(incomplete)} saved, with later steps left. Do those by hand.`,
  ].filter((text) => text !== false);
  if (doubts.length > 0) {
    const text = `${doubts.join(' ')} Then name each with --mark-done if the site has it, or --retry to enter it again.`;
    steps.push({ text, command: again(command, '--resume', '--mark-done', firstToSettle) });
  }
  return steps;
}

/** For a saved job, which has an inbox in place of the command's options. */
export function stepsInApp({ failed, mismatch, unknown, incomplete, pending }: Counts): NextStep[] {
  const troubled = failed + mismatch + unknown + incomplete;
  return [
    troubled > 0 && `${counted(troubled, 'row')} not done. Settle each in the app's inbox, unless you have skipped it.`,
    pending > 0 && `${counted(pending, 'row')} not tried yet. Run the job again, which repeats no other row.`,
  ].flatMap((text) => (text ? { text } : []));
}

/** What `done` does not vouch for. */
export function caveats(done: { notReadBack: number; marked?: number; notCompared?: Iterable<string> }): string[] {
  const { notReadBack, marked = 0, notCompared = [] } = done;
  const which = (rows: number): string => (rows === 1 ? '1 row that is done was' : `${rows} rows that are done were`);
  const fields = [...notCompared].map(quote).join(', ');
  return [
    notReadBack > 0 && `${which(notReadBack)} not read back from the site. A check in the flow does that.`,
    marked > 0 && `${which(marked)} marked so by a person. The site may have other values than the results show.`,
    fields !== '' && `The check did not compare ${fields}, so the site may have other values there.`,
  ].filter((text) => text !== false);
}
