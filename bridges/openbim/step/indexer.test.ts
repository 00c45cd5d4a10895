import fc from 'fast-check';
import { expect, it } from 'vitest';
import { indexAhead, indexStep } from './indexer.ts';

const RECORDS = [
  'IFCCARTESIANPOINT((0.,1.))',
  'IFCCARTESIANPOINTLIST3D(((0.,1.,2.)))',
  'IfcCartesianPoint((0.,1.))',
  "IFCWALL('a;\n#1=','it''s')",
  'IFCWALL /* ; */ ($)',
  ...[',\n', ',/* ; */', ",';',", ','].map(
    (mark) => `IFCLIST((${'1.5,'.repeat(300)}2${mark}${'3,'.repeat(255)}4))`,
  ),
  `IFCLABELS('${'long '.repeat(20_000)}')`,
  `IFCLABELS('${'longer '.repeat(60_000)}')`,
];

function outcome(bytes) {
  try {
    const { count, ids, codes, starts, ends, heads, classNames, dataStart, dataEnd } = indexStep(bytes);
    const rows = Array.from(ids.subarray(0, count), (id, row) => [
      id,
      classNames.get(codes[row]),
      starts[row],
      ends[row],
      heads[row],
    ]);
    return { rows, dataStart, dataEnd };
  } catch (error) {
    return { error: error.message };
  }
}

it('gives the same index, or the same error, however much of the file it was shown ahead', () => {
  const property = fc.property(
    fc.array(fc.constantFrom(...RECORDS), { minLength: 5, maxLength: 30 }),
    fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 1, maxLength: 6 }),
    fc.option(fc.nat(30), { freq: 2 }),
    (records, shares, broken) => {
      const lines = records.map((record, at) => `#${at + 1}=${record}${at === broken ? '' : ';'}\n`);
      const whole = Buffer.from(`ISO-10303-21;\nDATA;\n${lines.join('')}ENDSEC;\nEND-ISO-10303-21;\n`);
      const arriving = Buffer.alloc(whole.length, ';');
      const filled = shares.map((share) => Math.floor(share * whole.length)).sort((a, b) => a - b);
      for (const end of filled) indexAhead(arriving, whole.copy(arriving, 0, 0, end));
      whole.copy(arriving);
      const expected = outcome(whole);
      expect(outcome(arriving)).toEqual(expected);
      if (!expected.rows) return;
      const names = records.map((record) => /^\w+/.exec(record)[0].toUpperCase());
      expect(expected.rows.map(([, name]) => name)).toEqual(names);
    },
  );
  fc.assert(property, { seed: 4, numRuns: 100 });
});
