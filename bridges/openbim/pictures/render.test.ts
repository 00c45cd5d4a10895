import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cameraAt } from '../bcf/camera.ts';
import { BOX_FACES } from '../geometry/engine/boxes.ts';
import { translation } from '../geometry/matrix.ts';
import { legendOf } from './legend.ts';
import { render } from './render.ts';
import { frameParts } from './view.ts';

const [RED, BLUE, BLACK] = [
  [1, 0, 0, 1],
  [0, 0, 1, 1],
  [0, 0, 0, 1],
];
const SIZE = 64;

function cube(centre, side, colour) {
  const corners = Array.from({ length: 8 }, (_, at) =>
    [at & 1, (at >> 1) & 1, at >> 2].map((bit) => (bit - 0.5) * side),
  );
  const indices = Uint32Array.from(BOX_FACES.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]));
  const shape = { positions: Float32Array.from(corners.flat()), indices, volume: side ** 3 };
  return { shape, matrix: translation(centre), colour, cutColour: BLACK };
}

const draw = (parts, camera, pass = 'shaded') => render(parts, camera, { width: SIZE, height: SIZE, pass });
const pixelAt = ({ pixels }, x, y) => [...pixels.subarray((y * SIZE + x) * 4, (y * SIZE + x) * 4 + 3)];
const hueAt = (picture, x = 32, y = 32) => {
  const [red, green, blue] = pixelAt(picture, x, y);
  return green > 200 ? 'white' : red > 100 ? 'red' : blue > 100 ? 'blue' : 'black';
};

it('shows the nearer solid from any side, in any order, however far from the origin', () => {
  const direction = fc
    .tuple(...Array(3).fill(fc.integer({ min: -9, max: 9 })))
    .filter((v) => Math.hypot(...v) > 4);
  fc.assert(
    fc.property(direction, fc.boolean(), fc.constantFrom(0, 5e5), (towards, isPerspective, offset) => {
      const at = (share) => towards.map((part) => offset + part * share);
      const parts = [cube(at(0), 2, RED), cube(at(1), 2, BLUE)];
      const camera = isPerspective ? cameraAt(at(-1), towards) : frameParts(parts, towards, 1);
      for (const order of [parts, parts.toReversed()]) {
        const { pixels } = draw(order, camera);
        const count = (channel) =>
          pixels.filter((value, at) => at % 4 === channel && value > 100 && pixels[at - channel + 1] < 60)
            .length;
        expect(count(0)).toBeGreaterThan(50);
        expect(count(2)).toBe(0);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

it('has north up and east right from above', () => {
  const parts = [cube([0, 0, 0], 1, BLUE), cube([1, 1, 0], 1, RED)];
  const picture = draw(parts, frameParts(parts, [0, 0, -1], 1));
  expect([hueAt(picture, 48, 16), hueAt(picture, 16, 48), hueAt(picture, 16, 16)]).toEqual([
    'red',
    'blue',
    'white',
  ]);
});

it('fills a cut, and leaves the hole of a hollow solid open', () => {
  const [outer, inner] = [cube([0, 0, 0], 4, RED), cube([0, 0, 0], 2, RED)];
  const positions = Float32Array.of(...outer.shape.positions, ...inner.shape.positions);
  const indices = Uint32Array.of(
    ...outer.shape.indices,
    ...inner.shape.indices.toReversed().map((index) => index + 8),
  );
  const camera = { position: [0, 0, 0], direction: [0, 0, -1], up: [0, 1, 0], height: 5 };
  const picture = draw([{ ...outer, shape: { positions, indices, volume: 56 } }], camera);
  expect([hueAt(picture, 13, 32), hueAt(picture), hueAt(picture, 2, 32)]).toEqual(['black', 'red', 'white']);
});

it('draws near as light in the depth pass, and knows an empty view', () => {
  const parts = [cube([0, 0, 0], 1, RED), cube([1, 0, 5], 1, RED)];
  const picture = draw(parts, frameParts(parts, [0, 0, -1], 1), 'depth');
  expect([pixelAt(picture, 48, 32)[0], pixelAt(picture, 16, 32)[0], pixelAt(picture, 32, 2)[0]]).toEqual([
    255, 40, 0,
  ]);
  expect(draw(parts, cameraAt([0, 0, 20], [0, 0, 1])).isEmpty).toBe(true);
});

it('counts every element once in a legend', () => {
  const value = fc.oneof(fc.constant(null), fc.integer({ min: -30, max: 30 }));
  fc.assert(
    fc.property(
      fc.oneof(fc.array(value, { size: 'large' }), fc.array(fc.string({ maxLength: 1 }), { size: 'large' })),
      (values) => {
        const { entries } = legendOf(values);
        expect(entries.reduce((sum, { count }) => sum + count, 0)).toBe(values.length);
        expect(new Set(entries.map(({ colour }) => colour)).size).toBe(entries.length);
      },
    ),
    { seed: 1 },
  );
});

it('draws the same picture on rasters that held another', () => {
  const canvas = { width: SIZE, height: SIZE, pass: 'shaded' };
  const scenes = [
    [cube([0, 0, 0], 2, RED), cube([1, 1, 1], 3, [0, 0, 1, 0.5])],
    [cube([5, 0, 0], 1, BLUE), cube([9, 0, 0], 1, [1, 0, 0, 0.1])],
  ];
  const rasters = [];
  for (const parts of scenes) {
    const camera = frameParts(parts, [-1, 1, -1], 1);
    expect(render(parts, camera, canvas, rasters)).toEqual(render(parts, camera, canvas));
  }
});
