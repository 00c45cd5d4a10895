import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';
import { describeWith, shared, SHARED } from '../../../e2e/support/needs.ts';
import { GENERIC_FACTORS } from './generic-factors.ts';
import { factorFromIlcd } from './ilcd.ts';
import { genericFor } from './keywords.ts';
import { readOwnTable } from './own-table.ts';

const folder = mkdtempSync(join(tmpdir(), 'lintel-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(text: string) {
  writeFileSync(join(folder, 'factors.csv'), text);
  return readOwnTable(join(folder, 'factors.csv'), {});
}

it.each([
  ['Stahlbeton', 'concrete'],
  ['Betonstahl B500B', 'reinforcement'],
  ['Concrete with rebar', 'concrete'],
  ['C25/30', 'concrete-c25'],
  ['Masonry - Concrete Block', 'concrete-block'],
  ['Glass wool', 'mineral-wool'],
  ['Wood - Sheathing - plywood', undefined],
  ['Holz-Aluminium', undefined],
  ['Metal - Paint Finish', undefined],
])('takes "%s" for %s', (name, id) => expect(genericFor(name)).toBe(id));

it('takes a thickness or a density with its unit, and refuses a unit that does not fit', async () => {
  const header = 'Material;Unit;A1-A3;Density;Thickness (mm)\n';
  expect(await read(`${header}Board;m2;2;;12,5 mm\nSlab;m2;60;2.400 kg/m³;20cm`)).toMatchObject([
    { thickness: 0.0125 },
    { thickness: 0.2, density: 2400 },
  ]);
  await expect(read(`${header}Board;m2;2;800 mm;`)).rejects.toThrow('"800 mm" under Density');
  await expect(read(`${header}Board;m2;2 m;;`)).rejects.toThrow('"2 m" under A1-A3');
});

it('brings any declared unit to one kg, m³ or m²', async () => {
  const factors = await read(
    'Office factors\n\nBaustoff;Einheit;GWP A1-A3;C3;C4;D;Rohdichte;Thickness (mm)\nMetals\nSteel;1000 kg;1125,5;2;-;-400;7850;\nLead;tCO2e/t;1,5;;;;;\nBoard;m²;2;0,1;0,2;;;12,5\n',
  );
  expect(factors).toMatchObject([
    { name: 'Steel', unit: 'kg', a1a3: expect.closeTo(1.1255, 9), c: 0.002, d: -0.4, density: 7850 },
    { unit: 'kg', a1a3: 1.5, c: undefined },
    { unit: 'm2', c: expect.closeTo(0.3), thickness: 0.0125 },
  ]);
  expect(await read('Material,A1-A3\n,tCO2e/m3\nBrick,0.5\nTotal,0.5')).toMatchObject([
    { unit: 'm3', a1a3: 500 },
  ]);
  expect(await read('Material,A1-A3 (kgCO2e/m³)\nBrick,500')).toMatchObject([{ unit: 'm3', a1a3: 500 }]);
});

it.each([
  ['Material,A1-A3\nBrick,500', 'has no unit'],
  ['Material,Unit,A1-A3\nBrick,ft3,500', '"ft3"'],
  ['Material,Unit,A1-A3\nBrick,m3,about 500', '"about 500"'],
  ['Material,Unit,A1-A3\nBrick,m3,', 'no A1-A3'],
  ['Material,Unit,A1-A3 (kgCO2e/kg)\nBrick,m3,500', 'is per m3'],
  ['Material,Unit,A1-A3,Density\nBrick,kg,0.2,1.8', 'density of 1.8'],
  ['Material,Unit,A1-A3\nBrick,m3,500\nbrick,m3,400', 'Row 3'],
  ['Material;Unit;A1-A3\nBrick;t;1,125', 'could be'],
])('refuses %j', (text, cause) => expect(read(text)).rejects.toThrow(cause));

it('reads the same figures with either decimal mark', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.integer({ min: -1e6, max: 1e6 }), { minLength: 1 }),
      fc.boolean(),
      async (hundredths, isComma) => {
        const text = `Material;Unit;A1-A3\n${hundredths.map((one, at) => `M${at};m3;${(one / 100).toFixed(2)}`).join('\n')}`;
        const factors = await read(isComma ? text.replaceAll('.', ',') : text);
        expect(factors.map(({ a1a3 }) => Math.round(a1a3 * 100))).toEqual(hundredths);
      },
    ),
    { seed: 33, numRuns: 40 },
  ));

describeWith([SHARED], 'published data', () => {
  const records = shared('apis/carbon/ilcd');
  const factor = (start: string) => {
    const name = readdirSync(records).find((one) => one.startsWith(start));
    return factorFromIlcd(JSON.parse(readFileSync(join(records, name), 'utf8')), start);
  };
  const near = (value: number) => expect.closeTo(value, 2);

  it.each([
    [
      '503dfca1',
      'is declared for 1000 kg',
      { unit: 'kg', a1a3: expect.closeTo(0.17914, 4), density: undefined },
    ],
    [
      'f63ac879-',
      'gives A1-A3 twice, and two scenarios',
      { a1a3: near(-647.42), c: near(810.65), d: near(-261.1), scenario: 'energetisch' },
    ],
    ['0b4c397d', 'repeats C3 for each scenario', { c: near(0.611), d: -32.39, standard: 'EN 15804+A1' }],
    [
      '0e85f255',
      'has a density of 2.4',
      { unit: 'm2', thickness: 0.08, density: undefined, standard: 'EN 15804+A2' },
    ],
    ['0aa8b645', 'has a mass but no density, and no C', { unit: 'm3', density: 2265, c: undefined }],
    ['023f3b97', 'is by the piece', { unit: 'piece', a1a3: 63.3 }],
  ])('%s %s', (start, _trap, expected) => expect(factor(start)).toMatchObject(expected));

  it('refuses what is no record', () => expect(() => factor('f63ac879_')).toThrow('not a complete'));

  it('has the generic figures as Denmark republished them', () => {
    const published = parse(readFileSync(shared('apis/carbon/br18-table7.csv')));
    const older = GENERIC_FACTORS.filter(({ standard }) => standard === 'EN 15804+A1');
    expect(older.length).toBeGreaterThan(30);
    for (const { source, unit, a1a3, c, d = 0, density } of older) {
      const [, uuid, , version] = source.split(' ');
      const row = published.find((cells) => cells[11].includes(`${uuid}?version=${version}`));
      const [first, c3, c4, last, amount, , mass] = row.slice(4, 11).map((cell) => Number(cell) || 0);
      expect([a1a3, c, d, 1, unit]).toEqual([first, c3 + c4, last, amount, row[9].toLowerCase()]);
      if (unit === 'm3') expect(density).toBe(mass);
    }
  });
});
