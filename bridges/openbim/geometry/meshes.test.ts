import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { IfcModel } from '../model/model.ts';
import { parseRecord } from '../step/records.ts';
import { MeshCache } from './cache.ts';
import { Builder } from './engine/build.ts';
import { Pool } from './engine/pool.ts';
import { dot } from './matrix.ts';
import { boundsOf } from './mesh.ts';
import { meshElements, requireGeometry } from './meshes.ts';
import { normalOf, triangulate } from './polygons.ts';
import { stitch } from './stitch.ts';
import { BOX_FACES } from './engine/boxes.ts';
import { Fixture } from './testing/fixture.ts';
import { areaVector, joinTriangles, measure } from './triangles.ts';

const make = vi.spyOn(Builder.prototype, 'make');

const meshAll = (model, context?) => meshElements(model, model.all('IfcBuildingElementProxy'), context);
const recipesBuilt = () => make.mock.calls.length;

afterEach(() => void make.mockClear());

function row(count) {
  const fixture = new Fixture();
  for (let at = 0; at < count; at++) fixture.box(`Box ${at}`, [at * 10, 0, 0], [1 + at, 1, 1]);
  return fixture;
}

it('meshes only what is asked for, and equal shapes once', async () => {
  const fixture = row(5);
  fixture.box('Twin', [0, 20, 0], [1, 1, 1], { x: [1, 1, 0] });
  const { model } = fixture;
  const all = model.all('IfcBuildingElementProxy');
  const { elements } = await meshElements(model, [all[0], all[5]]);
  expect(recipesBuilt()).toBe(1);
  expect(elements[0].parts[0].shape).toBe(elements[1].parts[0].shape);
});

it('colours a part by its style', async () => {
  const fixture = new Fixture();
  const solid = fixture.block([1, 1, 1]);
  const shading = fixture.add('SurfaceStyleShading', `${fixture.add('ColourRgb', '$,1.,0.5,0.')},0.25`);
  fixture.add('StyledItem', `${solid},(${fixture.add('SurfaceStyle', `$,.BOTH.,(${shading})`)}),$`);
  fixture.element('Orange', solid);
  expect((await meshAll(fixture.model)).elements[0].parts[0].colour).toEqual([1, 0.5, 0, 0.75]);
});

it('lists what cannot be meshed, with the reason, and meshes the rest', async () => {
  const fixture = row(1);
  fixture.element('Dangling', fixture.add('FacetedBrep', '#99999'));
  const next = Number(fixture.point([0, 0]).slice(1)) + 1;
  fixture.element('Circular', fixture.add('BooleanResult', `.DIFFERENCE.,#${next},#${next}`));
  fixture.element(
    'Garbled',
    fixture.extrusion(
      fixture.add(
        'ArbitraryClosedProfileDef',
        `.AREA.,$,${fixture.add('IndexedPolyCurve', `${fixture.add('CartesianPointList2D', '((0.,0.))')},(7),$`)}`,
      ),
      1,
    ),
  );
  fixture.element('Half there', [fixture.block([1, 1, 1]), fixture.add('SectionedSpine', '$,$,$')]);
  fixture.opening(fixture.box('Cut away', [0, 0, 0], [1, 1, 1]), [0, 0, 0], [1, 1, 1]);
  fixture.element('Bodiless', []);
  const { elements, failed, bodiless } = await meshAll(fixture.model);
  expect(elements.map(({ name, incomplete }) => [name, incomplete])).toEqual([
    ['Box 0', false],
    ['Half there', true],
  ]);
  expect(Object.fromEntries(failed.map(({ name, reason }) => [name, reason]))).toEqual({
    Dangling: 'it refers to #99999, which the file lacks',
    Circular: expect.stringContaining('refers to itself'),
    Garbled: expect.stringContaining('malformed'),
    'Half there': 'its IfcSectionedSpine gave no triangles',
    'Cut away': 'its cuts and openings leave nothing of it',
  });
  expect(bodiless).toHaveLength(1);
});

it('says so where a model has no geometry', async () => {
  const fixture = new Fixture();
  fixture.element('Bodiless', []);
  const set = await meshAll(fixture.model);
  expect(() => requireGeometry(set)).toThrow(/no 3D geometry/);
});

it('reports progress, stops on cancel, and works afterwards', async () => {
  const { model } = row(300);
  const controller = new AbortController();
  const checkpoint = (_done, _total, message) =>
    void (message === 'Meshing' && controller.abort(new Error('Cancelled')));
  await expect(meshAll(model, { signal: controller.signal, checkpoint })).rejects.toThrow('Cancelled');
  expect((await meshAll(model)).elements).toHaveLength(300);
});

it('blames only the recipe on which the engine stops', async () => {
  const tapered = (key, size) => ({ kind: 'tapered', key, size, top: 1, round: true });
  const built = {};
  const pool = new Pool({
    signal: new AbortController().signal,
    toBatch: (recipes) => ({ recipes, sources: new Map(), units: { length: 1, angle: 1 } }),
    onBuilt: ({ key }, { problem, shape }) => void (built[key] = problem ?? Math.round(shape.volume)),
  });
  pool.add(tapered('before', [1, 1, 1]));
  pool.add(tapered('fatal', null));
  pool.add(tapered('after', [1, 1, 2]));
  await pool.finish();
  expect(built).toEqual({ before: 3, fatal: expect.stringContaining('the engine stopped'), after: 6 });
});

describe('the cache', () => {
  const folders = [];
  const fresh = () => {
    folders.push(mkdtempSync(join(tmpdir(), 'lintel-meshes-')));
    return { cacheFolder: folders.at(-1) };
  };
  afterEach(() => folders.splice(0).forEach((folder) => rmSync(folder, { recursive: true })));

  it('gives the same meshes again without building', async () => {
    const context = fresh();
    const first = await meshAll(row(3).model, context);
    expect(await meshAll(row(3).model, context)).toEqual(first);
    expect(recipesBuilt()).toBe(3);
  });

  it('builds only the new shapes of a new revision', async () => {
    const context = fresh();
    await meshAll(row(3).model, context);
    expect((await meshAll(row(4).model, context)).elements).toHaveLength(4);
    expect(recipesBuilt()).toBe(4);
  });

  it('follows an edit and its undo, and keeps the edit out of the file’s entry', async () => {
    const context = fresh();
    const { bytes } = row(1);
    const model = new IfcModel(bytes);
    const top = async (one) => boundsOf((await meshAll(one, context)).elements)[5];
    await top(model);
    const [solid] = model.all('IfcExtrudedAreaSolid');
    model.records.put(
      solid.id,
      parseRecord(
        model.records
          .bytes(solid.id)
          .toString()
          .replace(/^.*?=/, '')
          .replace(/[\d.]+\);$/, '5.)'),
      ),
    );
    expect([await top(model), await top(new IfcModel(bytes))]).toEqual([5, 1]);
    model.records.put(solid.id, undefined);
    expect(await top(model)).toBe(1);
  });

  it('ignores a damaged entry', async () => {
    const context = fresh();
    const first = await meshAll(row(2).model, context);
    const path = join(context.cacheFolder, 'meshes', readdirSync(join(context.cacheFolder, 'meshes'))[0]);
    const bytes = readFileSync(path);
    writeFileSync(path, bytes.fill(7, bytes.length - 40, bytes.length - 20));
    expect(await meshAll(row(2).model, context)).toEqual(first);
  });

  it('stays within its size', () => {
    const { cacheFolder } = fresh();
    const pack = { built: new Map([['key', { problem: 'x'.repeat(1000) }]]), meshed: new Map() };
    for (let file = 0; file < 9; file++)
      new MeshCache(cacheFolder, 'project', Buffer.of(file), 4000).write(pack);
    const sizes = readdirSync(cacheFolder).map((name) => statSync(join(cacheFolder, name)).size);
    expect(sizes).toHaveLength(Math.floor(4000 / sizes[0]));
  });
});

it('closes a box however its triangles are turned, ordered or split, but never one with a triangle missing', () => {
  const corner = (at) => [at & 1, (at & 2) * 1, ((at >> 2) & 1) * 3];
  const box = BOX_FACES.flatMap(([a, b, c, d]) => [
    [a, b, c],
    [a, c, d],
  ]).map((triangle) => triangle.map(corner));
  const soup = (triangles) => ({
    positions: Float64Array.from(triangles.flat(2)),
    indices: Uint32Array.from(triangles.flat(), (_, at) => at),
  });
  const flips = fc.array(fc.boolean(), { minLength: 12, maxLength: 12 });
  const property = fc.property(fc.shuffledSubarray(box, { minLength: 12 }), flips, (shuffled, turned) => {
    const [[a, b, c], ...rest] = shuffled.map((triangle, at) =>
      turned[at] ? triangle.toReversed() : triangle,
    );
    const middle = a.map((value, axis) => (value + b[axis]) / 2);
    const whole = stitch(soup([[a, middle, c], [middle, b, c], ...rest]));
    expect(whole.closed).toBe(true);
    expect(measure(whole).volume).toBeCloseTo(6, 9);
    expect(stitch(soup(rest)).closed).toBe(false);
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});

it('takes an inside-out shell as a cavity only where it lies in the material', () => {
  const box = ([x, y, z], side, isInsideOut = false) => ({
    positions: Float64Array.from(
      [0, 1, 2, 3, 4, 5, 6, 7].flatMap((at) => [
        x + (at & 1) * side,
        y + ((at >> 1) & 1) * side,
        z + (at >> 2) * side,
      ]),
    ),
    indices: Uint32Array.from(
      BOX_FACES.map((face) => (isInsideOut ? face.toReversed() : face)).flatMap(([a, b, c, d]) => [
        a,
        b,
        c,
        a,
        c,
        d,
      ]),
    ),
  });
  // Two cubes that share a corner are one shell, with empty room in its box.
  const withInner = (at) =>
    measure(stitch(joinTriangles([box([0, 0, 0], 3), box([3, 3, 3], 3), box(at, 1, true)]))).volume;
  expect([withInner([1, 1, 1]), withInner([4, 1, 1])]).toEqual([53, 55]);
});

it('covers a face with holes exactly and facing as it does, or not at all', () => {
  const between = (min, max) => fc.integer({ min, max });
  const property = fc.property(
    between(-3, 12),
    between(-3, 12),
    between(0, 2),
    fc.boolean(),
    (x, y, axis, isTurned) => {
      const square = (u, v, side) =>
        [
          [u, v],
          [u + side, v],
          [u + side, v + side],
          [u, v + side],
        ].map((point) => point.toSpliced(axis, 0, 7));
      const outline = isTurned ? square(0, 0, 10).reverse() : square(0, 0, 10);
      const positions = [...outline, ...square(x + 0.5, y + 0.5, 2)].flat();
      const loops = [
        [0, 1, 2, 3],
        [4, 5, 6, 7],
      ];
      const triangles = [];
      const isWithin = [x, y].every((value) => value >= 0 && value <= 7);
      expect([triangulate(positions, loops, triangles), triangles.length > 0]).toEqual([isWithin, isWithin]);
      if (!isWithin) return;
      const mesh = { positions: Float64Array.from(positions), indices: Uint32Array.from(triangles) };
      expect(measure(mesh).area).toBeCloseTo(96, 9);
      expect(dot(areaVector(mesh, 0), normalOf(positions, loops[0]))).toBeGreaterThan(0);
    },
  );
  fc.assert(property, { seed: 5, numRuns: 500 });
});
