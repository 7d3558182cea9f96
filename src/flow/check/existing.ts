// Compares the rest of a record that the site had before its row. Somebody else entered it, so nothing vouches for the
// fields that `compare` leaves out.
import { quote } from '../../contract/text.js';
import type { Check, Flow } from '../file/flow.js';
import type { Outcome } from '../journal/journal.js';
import { expectedOf } from './expected.js';
import type { Finding, Listing } from './listing.js';
import { Lookup, type Sought, type Visitor } from './lookup.js';

export class ExistingRecords {
  /** The same check, on the record's own page and by the form's labels. */
  private readonly check: Check;
  private readonly lookup: Lookup;

  constructor(
    private readonly flow: Flow,
    check: Check,
  ) {
    this.check = { ...check, compare: undefined, lines: undefined, open: check.open || check.find !== undefined };
    this.lookup = new Lookup(flow, this.check, !check.open);
  }

  /** `match` is what the flow's own check has found. */
  async compareRest(
    visitor: Visitor,
    sought: Sought,
    outcome: Outcome,
    match: Finding,
    listing?: Listing,
  ): Promise<Finding> {
    const { uncompared: rest = [] } = match;
    if (rest.length === 0) return match;
    const all = expectedOf(this.flow, this.check, sought.scope, outcome);
    const fields = all.fields.map((field) =>
      rest.includes(field.name)
        ? { ...field, mayBeHidden: field.isCovered, mayBeIcon: true }
        : { ...field, mayBeHidden: true, isCovered: true },
    );
    const lines = all.lines.flat().some(({ name }) => rest.includes(name)) ? all.lines : [];
    const expected = { ...all, fields, lines, unread: [] };
    const finding = await this.lookup.find(visitor, { ...sought, expected }, listing);
    if (finding.result === 'differs' || finding.result === 'duplicate') return finding;
    const isMatch = finding.result === 'matches';
    const unseen = isMatch ? all.leftOut.filter((name) => rest.includes(name)) : rest;
    if (unseen.length === 0) return { ...match, uncompared: undefined };
    const doubt = `It is not known whether it has the row's ${unseen.map(quote).join(', ')}.`;
    const message = [doubt, finding.message].filter(Boolean).join(' ');
    return {
      result: 'unreadable',
      message,
      isFound: true,
      isLasting: isMatch || finding.isLasting,
      outage: finding.outage,
    };
  }
}
