import fc from 'fast-check';
import { expect, it } from 'vitest';
import { edgesOf, isClosed } from '../edges.ts';
import { matrixOf } from '../matrix.ts';
import { measure, placeTriangles } from '../triangles.ts';
import { BOX_FACES, commonBox, cutBoxes } from './boxes.ts';

const SIDE = 6;

function box(low, size) {
  const corners = [...Array(8).keys()].map((corner) =>
    low.map((at, axis) => at + size[axis] * ((corner >> axis) & 1)),
  );
  const indices = BOX_FACES.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);
  return { positions: Float64Array.from(corners.flat()), indices: Uint32Array.from(indices), closed: true };
}

/** The volume and area of what is left, by counting unit cubes. */
function counted(cutters) {
  const holds = (cube, [low, size]) =>
    cube.every((at, axis) => at >= low[axis] && at < low[axis] + size[axis]);
  const whole = [
    [0, 0, 0],
    [SIDE, SIDE, SIDE],
  ];
  const isSolid = (cube) => holds(cube, whole) && !cutters.some((cutter) => holds(cube, cutter));
  const cubes = [...Array(SIDE ** 3).keys()]
    .map((at) => [0, 1, 2].map((axis) => Math.floor(at / SIDE ** axis) % SIDE))
    .filter(isSolid);
  const neighbours = cubes.flatMap((cube) =>
    [0, 1, 2].flatMap((axis) => [-1, 1].map((step) => cube.with(axis, cube[axis] + step))),
  );
  return { volume: cubes.length, area: neighbours.filter((cube) => !isSolid(cube)).length };
}

it('leaves a closed solid of the right volume and area, also where flush faces miss by a rounding error', () => {
  const triple = (min, max) => fc.array(fc.integer({ min, max }), { minLength: 3, maxLength: 3 });
  let made = 0;
  const property = fc.property(
    fc.array(fc.tuple(triple(-1, SIDE), triple(1, SIDE + 1)), { minLength: 1, maxLength: 6 }),
    (cutters) => {
      const error = (at) => ((at % 3) - 1) * 1e-6;
      const drawn = cutters.map(([low, size], at) =>
        box(
          low.map((value) => value + error(at)),
          size,
        ),
      );
      const cut = cutBoxes(box([0, 0, 0], [SIDE, SIDE, SIDE]), drawn);
      if (!cut) return;
      made++;
      const [found, expected] = [measure(cut), counted(cutters)];
      expect(found.volume).toBeCloseTo(expected.volume, 3);
      expect(found.area).toBeCloseTo(expected.area, 3);
      expect(isClosed(cut.indices, edgesOf(cut.indices))).toBe(true);
    },
  );
  fc.assert(property, { seed: 5, numRuns: 1000 });
  expect(made).toBeGreaterThan(700);
});

it('cuts a row of windows out of a wall', () => {
  const windows = [1, 3, 5, 7].map((along) => box([along, 0, 1], [1, 0.25, 1]));
  expect(measure(cutBoxes(box([0, 0, 0], [10, 0.25, 3]), windows)).volume).toBeCloseTo(6.5, 9);
});

it('finds what boxes have in common, and leaves those that only touch to the general engine', () => {
  const common = commonBox([
    box([0, 0, 0], [4, 2, 3]),
    box([1, -1, 2], [9, 9, 9]),
    box([0, 0, 0], [3, 5, 5]),
  ]);
  expect(measure(common)).toEqual({ volume: 4, area: 16 });
  expect(isClosed(common.indices, edgesOf(common.indices))).toBe(true);
  expect(commonBox([box([0, 0, 0], [1, 1, 1]), box([1, 0, 0], [1, 1, 1])])).toBeUndefined();
});

it('leaves a slanted cutter to the general engine', () => {
  const slant = matrixOf({ x: [1, 0, 0], y: [0, 1, 0], z: [0.001, 0, 1], origin: [0, 0, 0] });
  const cutter = placeTriangles(slant, box([1, 0, 1], [1, 1, 1]));
  expect(cutBoxes(box([0, 0, 0], [3, 1, 3]), [cutter])).toBeUndefined();
});
