// --repair: a model finds an element that has been renamed. The new name is kept only if the row then verifies.
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { reserve } from '../../browser/files/save.js';
import { decodeText } from '../../contract/decode.js';
import { invalidArguments, messageOf, SidehandError } from '../../contract/errors.js';
import { described, type Description } from '../../contract/names.js';
import type { Flow } from '../../flow/file/flow.js';
import { readInputFile } from '../../documents/input-file.js';
import { reachedCommit, type Outcome } from '../../flow/journal/journal.js';
import { loadFlow } from '../../flow/file/load.js';
import type { LeafStep } from '../../flow/steps/performer.js';
import type { Repairs, RepairSummary, RowRepairs } from '../../flow/steps/repairs.js';
import { targetsOf } from '../../flow/steps/targets.js';
import { allSteps } from '../../flow/file/tree.js';
import type { Model } from '../model/model.js';
import { isHarmlessClick, isHarmlessKey } from '../task/describe.js';
import type { RefEntry } from '../../library/operation.js';
import type { Toolbox } from '../../tools/tool.js';
import { comesFromRow, rendered, sameDescription, targetFor, type Gap } from './accept.js';
import { chooseTarget, noRepair, REPAIRABLE } from './choose.js';
import { withChanges, type Change } from './copy.js';

export interface RepairOptions {
  /** The flow's file, and the run's folder. */
  flow: string;
  out: string;
  model: Model;
  toolbox: Toolbox;
  /** Asks a person, and returns whether they agreed. */
  ask(question: string): Promise<boolean>;
  onWarning(message: string): void;
}

/** One missing target, which all the rows share. */
interface Case {
  step: LeafStep;
  before: Description;
  /** The model's choice, while rows are trying it. */
  trial?: Promise<Description>;
  kept?: Description;
  /** How often the model has been asked about it. */
  tries: number;
  /** Why the model is not asked again. */
  closed?: string;
}

const MOST_TRIES = 2;

/** Whether the step only sets or shows something on an element of this role. No name proves that: a link may delete. */
function isHarmless(step: LeafStep, role?: string): boolean {
  if (step.commit) return false;
  switch (step.action) {
    case 'fill':
    case 'type':
    case 'upload':
    case 'hover':
      return true;
    case 'press':
      return isHarmlessKey(step.argument.key);
    default:
      return isHarmlessClick(role);
  }
}

export class FlowRepairs implements Repairs {
  summary: RepairSummary | undefined;
  private readonly cases: Case[] = [];
  private readonly source: string;
  private file: Promise<string> | undefined;

  constructor(private readonly options: RepairOptions) {
    const { flow } = options;
    if (!allSteps(loadFlow(flow).steps).some(({ action }) => action === 'expect')) {
      throw invalidArguments(
        `${flow} has no expect, so nothing could show that a repair is right.`,
        'Add one after its commit.',
      );
    }
    this.source = decodeText(readInputFile(flow), flow);
  }

  forRow(flow: Flow): RowRepairs {
    const trying = new Map<Case, Description>();
    const current = (step: LeafStep, written: Description): Description => {
      const known = this.find(step, written);
      return (known && (known.kept ?? trying.get(known))) ?? written;
    };
    return {
      targetFor: current,
      repair: async (step, error, tab, scope) => {
        const purpose = REPAIRABLE[step.action]?.purpose;
        const wanted = error.detail?.wanted as Description;
        const written = targetsOf(step).find((one) => sameDescription(rendered(one, step, scope), wanted));
        // A missing record is no renamed element, and must never be replaced by another record.
        const isThereElsewhere = (error.detail?.candidates as Description[]).some(({ name }) => name === wanted.name);
        const lacksRecord =
          comesFromRow(written?.name ?? written?.name_contains) ||
          (comesFromRow(written?.within ?? step.within) && isThereElsewhere);
        if (!purpose || !written || lacksRecord) throw error;
        const own = this.find(step, written) ?? this.open(step, written);
        if (trying.has(own)) throw error;
        try {
          const gap = { flow, step, written, purpose, tab, scope, current };
          trying.set(own, own.kept ?? (await this.trialFor(own, gap)));
        } catch (cause) {
          const message = `${error.message} It was not repaired: ${messageOf(cause)}`;
          throw new SidehandError(error.code, message, error.hint, error.detail);
        }
      },
      end: (outcome) => this.judge(trying, outcome),
    };
  }

  private find(step: LeafStep, written: Description): Case | undefined {
    return this.cases.find((one) => one.step === step && sameDescription(one.before, written));
  }

  private open(step: LeafStep, before: Description): Case {
    const opened = { step, before, tries: 0 };
    this.cases.push(opened);
    return opened;
  }

  private async trialFor(own: Case, gap: Gap): Promise<Description> {
    if (own.trial) return own.trial;
    if (own.closed ?? own.tries >= MOST_TRIES) throw noRepair(own.closed ?? `The model has had ${MOST_TRIES} tries.`);
    own.tries++;
    own.trial = this.choose(own, gap);
    own.trial.catch(() => (own.trial = undefined));
    return own.trial;
  }

  private async choose(own: Case, gap: Gap): Promise<Description> {
    const { flow, step, written, tab } = gap;
    const others = allSteps(flow.steps)
      .flatMap(targetsOf)
      .filter((one) => !sameDescription(one, written));
    const roles = new Map<Description, string>();
    const accept = async (element: RefEntry): Promise<Description> => {
      const found = await targetFor(gap, element);
      roles.set(found, element.role);
      return found;
    };
    const { model, toolbox } = this.options;
    const target = await chooseTarget(model, toolbox, { step, missing: written, others, tab, accept });
    if (isHarmless(step, roles.get(target))) return target;
    const change = `Line ${step.line}${step.commit ? ', the commit,' : ''} no longer finds ${described(written)}. Use ${described(target)} instead?`;
    if (await this.options.ask(change)) return target;
    own.closed = `${described(target)} may submit the row, so it needs a person's yes.`;
    throw noRepair(own.closed);
  }

  private async judge(tried: Map<Case, Description>, outcome: Outcome): Promise<void> {
    const fresh = [...tried].filter(([own]) => !own.kept);
    for (const [own, target] of fresh) {
      if (outcome.status === 'done') own.kept = target;
      else own.trial = undefined;
      if (!own.kept && reachedCommit(outcome))
        own.closed = `A row was sent with ${described(target)} and did not verify.`;
    }
    if (fresh.length === 0 || outcome.status !== 'done') return;
    await this.save().catch((error: unknown) =>
      this.options.onWarning(`The repaired flow could not be written: ${messageOf(error)}`),
    );
  }

  private async save(): Promise<void> {
    const { out, flow } = this.options;
    this.file ??= reserve(path.resolve(out), `${path.parse(flow).name}.repaired.yaml`);
    const file = await this.file;
    const changes = this.cases.flatMap(({ step, before, kept }): Change[] =>
      kept ? [{ step, before, after: kept }] : [],
    );
    this.summary = {
      file,
      changes: changes.map(({ step, before, after }) => ({
        line: step.line,
        before: described(before),
        after: described(after),
      })),
    };
    await writeFile(file, withChanges(this.source, changes));
  }
}
