import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LintelError } from '../../../server/errors.ts';
import { trySteps } from '../edit/batch.ts';
import { validate } from '../ids/validate.ts';
import { IfcModel } from '../model/model.ts';
import { details } from '../read/details.ts';
import { health } from '../read/health.ts';
import { summary } from '../read/summary.ts';
import { tree } from '../read/tree.ts';
import { usage } from '../read/usage.ts';
import { bytesOf, guid, idle, modelOf, stepText } from '../testing/models.ts';
import { parseRecord } from './records.ts';
import { StepFile } from './step-file.ts';

const digits = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom(...'0123456789'), minLength, maxLength, size: 'max' });

it('reads any spelling of a number exactly as JavaScript does', () => {
  const number = fc
    .tuple(
      fc.constantFrom('', '-', '+'),
      digits(1, 18),
      fc.option(
        digits(0, 25).map((decimals) => `.${decimals}`),
        { nil: '' },
      ),
      fc.constantFrom('', '', '', 'E-5', 'e+12', ' '),
    )
    .map((parts) => parts.join(''));
  const written = [
    ...fc.sample(number, { seed: 5, numRuns: 5000 }),
    '-0.',
    '9007199254740993.',
    `0.${'0'.repeat(22)}1`,
  ];
  const read = modelOf(`#1=IFCDIRECTION((${written.join()}));`).entity(1).numbers('DirectionRatios');
  expect(read).toEqual(written.map(Number));
});

it('reads back doubles written in full, and rounds those half way between two as JavaScript does', () => {
  const size = fc.tuple(fc.bigInt(2n ** 52n, 2n ** 53n - 1n), fc.integer({ min: -70, max: 12 }));
  const written = fc.sample(size, { seed: 5, numRuns: 4000, unbiased: true }).flatMap(([bits, shift]) => {
    const value = Number(bits) * 2 ** shift;
    const halfWay = ['.5', '.49999', '.50001'].map((half) => `${bits}${half}`);
    return [`${value}`, value.toPrecision(17), value.toPrecision(21), `${bits * 2n + 1n}.`, ...halfWay];
  });
  const read = modelOf(`#1=IFCDIRECTION((${written.join()}));`).entity(1).numbers('DirectionRatios');
  expect(read).toEqual(written.map(Number));
});

it('tells apart class names that start alike, in any letter case and at any offset', () => {
  const name = fc.string({ unit: fc.constantFrom(...'AaB_1'), minLength: 1, maxLength: 13 });
  fc.assert(
    fc.property(fc.array(name, { minLength: 1, size: 'medium' }), (names) => {
      const twice = [...names, ...names];
      const file = new StepFile(
        Buffer.from(stepText(twice.map((one, at) => `#${at + 1}=${one}(1);`).join(''))),
      );
      const classes = twice.map((one) => one.toUpperCase());
      expect(twice.map((_, row) => file.className(row))).toEqual(classes);
      const isWanted = (one) => one.startsWith('A');
      expect(file.idsWhere(isWanted)).toEqual(classes.flatMap((one, at) => (isWanted(one) ? at + 1 : [])));
    }),
    { seed: 5, numRuns: 60 },
  );
});

it.each([
  ['a value that cannot be read', '*#1,#2)', /Line 10: in #3, a comma/],
  ['a bracket too few', '#2,(#1,#2', /Line 10: in #3, /],
])('refuses an edit that would rewrite a record with %s', async (_, end, message) => {
  const model = modelOf(
    `#1=IFCWALL('${guid(1)}',$,$,$,$,$,$,$,$);\n#2=IFCSLAB('${guid(2)}',$,$,$,$,$,$,$,$);\n` +
      `#3=IFCRELCONNECTSELEMENTS('${guid(3)}',$,$,$,$,${end};`,
  );
  await expect(trySteps(model, [{ op: 'delete', globalId: guid(1) }])).rejects.toThrow(message);
});

const HOUSE = readFileSync('samples/sample-house.ifc', 'latin1').split('\n');
const whole = new IfcModel(Buffer.from(HOUSE.join('\n'), 'latin1'));
const idOn = (line) => Number(/^#(\d+)/.exec(line)?.[1]);
/** By class, so that the few relations and units are hit as often as the many points. */
const linesByClass = [...new Set(HOUSE.flatMap((line) => /=(\w+)\(/.exec(line)?.[1] ?? []))].map((name) => ({
  name,
  lines: HOUSE.flatMap((line, at) => (line.includes(`=${name}(`) ? at : [])),
}));
const anyLine = fc.constantFrom(...linesByClass).chain(({ lines }) => fc.constantFrom(...lines));

const SCRAPS = [
  ..."'()#;=,$*.\\ \n\0ÿ",
  '',
  '/*',
  '/**/',
  '\\S\\',
  '\\X2\\',
  '1E999',
  '#99999999999999999999',
];
const VALUES = [
  '$',
  '*',
  '()',
  '(())',
  '($)',
  "''",
  "'x'",
  '0.',
  '-1',
  '.T.',
  '.X.',
  'IFCLABEL($)',
  'X((1))',
  '#0',
];
const TOKEN = /'[^']*'|\([#\d.,-]*\)|#\d+(?!\d*=)|-?\d+\.\d*|\.\w+\.|\$/g;

function withToken(line, choice, token) {
  const found = [...line.matchAll(TOKEN)];
  const { index, 0: old } = found[choice % found.length] ?? { index: 0, 0: '' };
  return line.slice(0, index) + token + line.slice(index + old.length);
}

const mutation = fc.oneof(
  fc.tuple(fc.nat(200), fc.nat(4), fc.constantFrom(...SCRAPS)).map(
    ([at, cut, scrap]) =>
      (line) =>
        line.slice(0, at % line.length) + scrap + line.slice((at % line.length) + cut),
  ),
  fc.tuple(fc.nat(20), fc.constantFrom(...VALUES)).map(
    ([at, value]) =>
      (line) =>
        withToken(line, at, value),
  ),
  // A reference to a record of the wrong class, or one that closes a circle.
  fc.tuple(fc.nat(20), anyLine).map(
    ([at, other]) =>
      (line) =>
        withToken(line, at, `#${idOn(HOUSE[other])}`),
  ),
  fc.nat(20).map((at) => (line) => withToken(line, at, `#${idOn(line)}`)),
  fc.constantFrom(...linesByClass).map(
    ({ name }) =>
      (line) =>
        line.replace(/=\w+/, `=${name}`),
  ),
  fc.constant(() => ''),
);

const RULE = {
  name: 'Everything',
  ifcVersion: [],
  cardinality: 'optional',
  applicability: [{ facet: 'attribute', name: 'GlobalId' }],
  requirements: [
    { facet: 'property', set: 'Pset_WallCommon', name: 'IsExternal' },
    { facet: 'material', value: 'Brick' },
    { facet: 'classification', system: 'Uniclass' },
    { facet: 'partOf', name: 'IFCBUILDING' },
  ],
};
const WALLS = { type: 'IfcWall' };
const JOBS = [
  summary,
  (model) => tree(model, { elements: true }),
  (model) => health(model, undefined, idle),
  (model) => usage(model, { filter: {} }, idle),
  (model) => model.ids('IfcObjectDefinition').map((id) => details(model, { globalId: `#${id}` })),
  (model) => validate(model, [RULE]),
  ...[
    { op: 'set_property', filter: WALLS, set: 'Pset_WallCommon', name: 'FireRating', value: 'EI90' },
    { op: 'move', filter: WALLS, by: [1, 0] },
    { op: 'delete', filter: WALLS },
  ].map((step) => async (model) => {
    const edited = new IfcModel(bytesOf(model));
    for (const [id, text] of (await trySteps(model, [step])).batch.records)
      edited.records.put(id, text && parseRecord(text));
    expect(() => new IfcModel(bytesOf(edited))).not.toThrow();
  }),
];

async function clearly(job) {
  try {
    return await job();
  } catch (error) {
    if (!(error instanceof LintelError)) throw error;
    expect(error.hint).toBeTruthy();
  }
}

it('answers or gives a clear error for a damaged model, and reads its other records as before', async () => {
  let opened = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(anyLine, mutation), { minLength: 1, maxLength: 3 }),
      fc.context(),
      async (changes, log) => {
        const lines = [...HOUSE];
        for (const [at, mutate] of changes) log.log((lines[at] = mutate(HOUSE[at])));
        const bytes = Buffer.from(lines.join('\n'), 'latin1');
        const model = await clearly(() => new IfcModel(bytes));
        if (!model) return;
        opened++;
        const intact = HOUSE.filter((line, at) => line === lines[at] && idOn(line)).map(idOn);
        const isAsBefore = (id) =>
          model.records.has(id) && model.records.bytes(id).equals(whole.records.bytes(id));
        expect(intact.filter((id) => !isAsBefore(id)).slice(0, 5)).toEqual([]);
        for (const job of JOBS) await clearly(() => job(model));
        expect(bytesOf(model).equals(bytes)).toBe(true);
      },
    ),
    { seed: 5, numRuns: 150, endOnFailure: true },
  );
  expect(opened).toBeGreaterThan(75);
});
