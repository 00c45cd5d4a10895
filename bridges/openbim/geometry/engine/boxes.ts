import {
  boundsOfPoints,
  emptyBounds,
  matrixOf,
  type Matrix,
  overlapOf,
  sizeOf,
  takeIn,
  type Bounds,
} from '../matrix.ts';
import { normalOf, triangulate, type Loop } from '../polygons.ts';
import { stitch, type Surface } from '../stitch.ts';
import { measure, placeTriangles } from '../triangles.ts';
import { FLUSH } from './flush.ts';

/** Metres by which a corner of a box may be out of square. */
const SQUARE = 1e-7;
/** The cells grow with the cube of the cutters, so beyond this many the general engine is quicker. */
const MOST_CELLS = 8000;

export const BOX_FACES = [
  [0, 2, 3, 1],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 4, 6, 2],
  [1, 3, 7, 5],
];

const UNIT_CUBE: Surface = {
  positions: Float64Array.from({ length: 24 }, (_, at) => (Math.floor(at / 3) >> (at % 3)) & 1),
  indices: Uint32Array.from(BOX_FACES.flatMap(([a, b, c, d]) => [a, b, c, a, c, d])),
  closed: true,
};

/** Takes the unit cube to a box. */
export function stretchTo([x, y, z, ...far]: Bounds): Matrix {
  return matrixOf({ x: [far[0] - x, 0, 0], y: [0, far[1] - y, 0], z: [0, 0, far[2] - z], origin: [x, y, z] });
}

export const boxSurface = (box: Bounds): Surface => placeTriangles(stretchTo(box), UNIT_CUBE);

/** Undefined unless the surface is a box along the axes. */
function boxOf(surface: Surface): Bounds | undefined {
  const { positions, closed } = surface;
  if (!closed || positions.length !== 24) return undefined;
  const box = boundsOfPoints(positions);
  for (let at = 0; at < 24; at++)
    if (positions[at] - box[at % 3] > SQUARE && box[(at % 3) + 3] - positions[at] > SQUARE) return undefined;
  const size = sizeOf(box);
  return measure(surface).volume > 0.99 * size[0] * size[1] * size[2] ? box : undefined;
}

/** What boxes along the axes have in common, as in a level clipping. Undefined for other shapes, or if that is next to nothing. */
export function commonBox(surfaces: Surface[]): Surface | undefined {
  const boxes = surfaces.map(boxOf);
  if (!boxes.every((box) => box !== undefined)) return undefined;
  const common = boxes[0].map((_, side) =>
    (side < 3 ? Math.max : Math.min)(...boxes.map((box) => box[side])),
  ) as Bounds;
  return Math.min(...sizeOf(common)) > FLUSH ? boxSurface(common) : undefined;
}

/** Where the host is divided along an axis, in order. Faces that were drawn flush share one. */
function divisions(host: Bounds, cutters: Bounds[], axis: number): number[] {
  const found = [host[axis], host[axis + 3]];
  for (const cutter of cutters) {
    for (let side = axis; side < 6; side += 3) {
      const value = cutter[side];
      let at = 0;
      while (at < found.length && found[at] < value) at++;
      if (at > 0 && at < found.length && Math.min(value - found[at - 1], found[at] - value) > FLUSH)
        found.splice(at, 0, value);
    }
  }
  return found;
}

function nearest(values: number[], wanted: number): number {
  let at = 0;
  while (at + 1 < values.length && values[at] + values[at + 1] < 2 * wanted) at++;
  return at;
}

/** A box divided into cells that are solid or cut away, inside a layer of empty ones. A node is the low corner of a cell. */
class Cells {
  readonly positions: number[] = [];
  private readonly strides: number[];
  private readonly solid: Uint8Array;
  /** By node: its vertex plus one, and where the outline in hand goes on to from it. 0 for none. */
  private readonly vertices: Int32Array;
  private readonly next: Int32Array;

  constructor(readonly lines: number[][]) {
    this.strides = [1, lines[0].length + 1, (lines[0].length + 1) * (lines[1].length + 1)];
    this.solid = new Uint8Array(this.strides[2] * (lines[2].length + 1));
    this.vertices = new Int32Array(this.solid.length);
    this.next = new Int32Array(this.solid.length);
  }

  fill(box: Bounds, value: 0 | 1): void {
    const { lines, strides, solid } = this;
    const ends = [0, 0, 0, 0, 0, 0];
    for (let at = 0; at < 6; at++) ends[at] = (nearest(lines[at % 3], box[at]) + 1) * strides[at % 3];
    for (let z = ends[2]; z < ends[5]; z += strides[2])
      for (let y = ends[1]; y < ends[4]; y += strides[1])
        for (let x = ends[0]; x < ends[3]; x++) solid[x + y + z] = value;
  }

  /** Around the faces in one plane that look along an axis (`sense` 1) or against it. Undefined where two touch at a point. */
  loopsAt(axis: number, line: number, sense: number): Loop[] | undefined {
    const { lines, strides, solid } = this;
    const back = strides[axis];
    const u = strides[(axis + 1) % 3];
    const v = strides[(axis + 2) % 3];
    const starts: number[] = [];
    for (let row = 1; row < lines[(axis + 2) % 3].length; row++) {
      for (let column = 1; column < lines[(axis + 1) % 3].length; column++) {
        const cell = (line + 1) * back + column * u + row * v;
        if (solid[cell - back] - solid[cell] !== sense) continue;
        for (let side = 0, from = cell; side < 4; side++) {
          const along = (side < 2 ? 1 : -1) * (side % 2 === 0 ? u : v);
          const beyond = cell + (side === 1 || side === 2 ? 1 : -1) * (side % 2 === 0 ? v : u);
          if (solid[beyond - back] - solid[beyond] !== sense) {
            if (this.next[from] !== 0) return undefined;
            this.next[from] = from + along;
            starts.push(from);
          }
          from += along;
        }
      }
    }
    const loops: Loop[] = [];
    for (const start of starts) if (this.next[start] !== 0) loops.push(this.follow(start, sense));
    return loops;
  }

  private follow(node: number, sense: number): Loop {
    const { next } = this;
    const loop: Loop = [];
    for (let to = next[node]; to !== 0; to = next[(node = to)]) {
      next[node] = 0;
      if (this.isCorner(node)) loop.push(this.vertexAt(node));
    }
    return sense > 0 ? loop : loop.reverse();
  }

  /** Whether the shape changes at a node along every axis. At any other, faces and edges run straight on. */
  private isCorner(node: number): boolean {
    const { strides, solid } = this;
    for (let axis = 0; axis < 3; axis++) {
      let changes = 0;
      for (let side = 0; side < 4; side++) {
        const cell = node - (side & 1) * strides[(axis + 1) % 3] - (side >> 1) * strides[(axis + 2) % 3];
        changes |= solid[cell] ^ solid[cell - strides[axis]];
      }
      if (changes === 0) return false;
    }
    return true;
  }

  private vertexAt(node: number): number {
    const { lines, strides, vertices, positions } = this;
    if (vertices[node] === 0) {
      for (let axis = 0; axis < 3; axis++)
        positions.push(lines[axis][(Math.floor(node / strides[axis]) % (lines[axis].length + 1)) - 1]);
      vertices[node] = positions.length / 3;
    }
    return vertices[node] - 1;
  }
}

function boxAround(positions: number[], loop: Loop): Bounds {
  const box = emptyBounds();
  for (const vertex of loop) takeIn(box, positions, vertex * 3);
  return box;
}

/** Covers the loops of one plane. False unless that is exact. */
function cover(positions: number[], loops: Loop[], axis: number, sense: number, indices: number[]): boolean {
  const faces: Loop[][] = [];
  const holes: Loop[] = [];
  for (const loop of loops) {
    if (normalOf(positions, loop)[axis] * sense > 0) faces.push([loop]);
    else holes.push(loop);
  }
  for (const hole of holes) {
    const box = boxAround(positions, hole);
    const around = faces.filter(([outline]) => overlapOf(boxAround(positions, outline), box) >= 0);
    if (around.length !== 1) return false;
    around[0].push(hole);
  }
  return faces.every((face) => triangulate(positions, face, indices));
}

/**
 * A box less boxes that stand square to it, as most walls with their openings are. Undefined for anything else, and
 * for the rare result whose faces it cannot cover exactly.
 */
export function cutBoxes(host: Surface, cutters: Surface[]): Surface | undefined {
  const whole = boxOf(host);
  if (!whole) return undefined;
  const boxes: Bounds[] = [];
  for (const cutter of cutters) {
    const box = boxOf(cutter);
    if (!box || boxes.push(box) ** 2 > MOST_CELLS) return undefined;
  }
  const lines = [divisions(whole, boxes, 0), divisions(whole, boxes, 1), divisions(whole, boxes, 2)];
  if (lines[0].length * lines[1].length * lines[2].length > MOST_CELLS) return undefined;
  const cells = new Cells(lines);
  cells.fill(whole, 1);
  for (const box of boxes) cells.fill(box, 0);
  const indices: number[] = [];
  for (let axis = 0; axis < 3; axis++) {
    for (let line = 0; line < lines[axis].length; line++) {
      for (let sense = -1; sense <= 1; sense += 2) {
        const loops = cells.loopsAt(axis, line, sense);
        if (!loops || !cover(cells.positions, loops, axis, sense, indices)) return undefined;
      }
    }
  }
  // Earcut runs past corners that stand in a row, as the sills of windows do, which leaves junctions to close.
  const cut = stitch({ positions: new Float64Array(cells.positions), indices: new Uint32Array(indices) });
  return cut.closed || indices.length === 0 ? cut : undefined;
}
