import type { ManifoldToplevel } from 'manifold-3d';
import { boundsOfPoints, IDENTITY, invertRigid, overlapOf, placeBounds, type Bounds } from '../matrix.ts';
import { Unmeshable, type Item, type Operator, type Placed, type Recipe } from '../plan/recipe.ts';
import type { Source } from '../plan/sources.ts';
import { stitch, toShape, type Surface } from '../stitch.ts';
import { joinTriangles, placeTriangles } from '../triangles.ts';
import { FULL_TURN, stepsFor } from '../sweeps/arcs.ts';
import { boxSurface, commonBox, cutBoxes, stretchTo } from './boxes.ts';
import { skin } from './skin.ts';
import { standProud } from './flush.ts';
import { Scope } from './manifold.ts';
import { closedCutter, cutSurface } from './open-cuts.ts';
import type { Built } from './messages.ts';

/** How far, in metres, an endless cutter goes past what it cuts. */
const BEYOND = 1;
const METHODS = { DIFFERENCE: 'difference', UNION: 'union', INTERSECTION: 'intersection' } as const;

function exactly(scope: Scope, operator: Operator, surfaces: Surface[]): Surface {
  const solids = surfaces.map((surface) => scope.solid(surface));
  return scope.surface(scope.library.Manifold[METHODS[operator]](solids));
}

function areFinite(positions: ArrayLike<number>): boolean {
  for (let at = 0; at < positions.length; at++) if (!Number.isFinite(positions[at])) return false;
  return true;
}

/** The WebAssembly engines, which only the disposable processes hold. */
export interface Engines {
  manifold(): ManifoldToplevel;
  tessellate(item: Item, records: Uint8Array): Surface;
}

/** Follows recipes. It asks for an engine only to cut, or for curved and tangled faces. */
export class Builder {
  private readonly items = new Map<string, Surface>();

  constructor(
    private readonly engines: Engines,
    private readonly sourceOf: (item: Recipe & Item) => Source,
  ) {}

  private get library(): ManifoldToplevel {
    return this.engines.manifold();
  }

  make(recipe: Recipe): Built {
    const problems: string[] = [];
    try {
      const surface = this.build(recipe, problems);
      if (surface.indices.length === 0) return { problem: problems[0] };
      const { shape, centre } = toShape(recipe.key, surface);
      return { shape, centre, problem: problems[0] };
    } catch (error) {
      if (error instanceof Unmeshable) return { problem: error.message };
      if ((error as Error).name === 'ManifoldError')
        return { problem: `a cut failed (${(error as Error).message})` };
      throw error;
    }
  }

  /** `problems` hears of each cut that had to be left out. `reach` is the box of what this recipe is to cut. */
  private build(recipe: Recipe, problems: string[], reach?: Bounds): Surface {
    if (recipe.kind === 'item') return this.item(recipe);
    if (recipe.kind === 'tapered') return this.tapered(recipe);
    if (recipe.kind === 'boolean') return this.boolean(recipe.operator, recipe.operands, problems, reach);
    if (!reach) throw new Unmeshable('it is a half-space, which has no end');
    const box = reach.map((limit, at) => limit + (at < 3 ? -BEYOND : BEYOND)) as Bounds;
    if (recipe.kind !== 'halfSpace')
      return placeTriangles(stretchTo([0, 0, box[2], 1, 1, box[5]]), this.item(recipe));
    return boxSurface([box[0], box[1], Math.min(box[2], -BEYOND), box[3], box[4], 0]);
  }

  private item(item: Recipe & Item): Surface {
    const { key, type } = item;
    const known = this.items.get(key);
    if (known) return known;
    const surface = this.surfaceOf(item, this.sourceOf(item));
    if (surface.indices.length === 0 || !areFinite(surface.positions)) {
      throw new Unmeshable(`its ${type} gave no triangles`);
    }
    this.items.set(key, surface);
    return surface;
  }

  private surfaceOf(item: Item, source: Source): Surface {
    if ('problem' in source) throw new Unmeshable(source.problem);
    if ('sweep' in source) return skin(source.sweep, () => this.library);
    return 'triangles' in source ? stitch(source.triangles) : this.engines.tessellate(item, source.records);
  }

  private tapered({ size, top, round }: Recipe & { kind: 'tapered' }): Surface {
    if (!size.every((side) => side > 0)) throw new Unmeshable('one of its solids has no size');
    const { Manifold } = this.library;
    const corners: [number, number, number][] = [
      [0, 0, 0],
      [1, 0, 0],
      [1, 1, 0],
      [0, 1, 0],
      [0.5, 0.5, 1],
    ];
    const unit = Scope.run(this.library, (scope) =>
      scope.surface(
        round ? Manifold.cylinder(1, 1, top, stepsFor(size[0], FULL_TURN)) : Manifold.hull(corners),
      ),
    );
    return placeTriangles(stretchTo([0, 0, 0, ...size]), unit);
  }

  private placed({ recipe, matrix }: Placed, problems: string[], reach?: Bounds): Surface {
    const surface = this.build(recipe, problems, reach && placeBounds(invertRigid(matrix), reach));
    return matrix === IDENTITY ? surface : placeTriangles(matrix, surface);
  }

  private boolean(
    operator: Operator,
    [base, ...rest]: Placed[],
    problems: string[],
    reach?: Bounds,
  ): Surface {
    const first = this.placed(base, problems, reach);
    if (first.indices.length === 0 && operator !== 'UNION') return first;
    const bounds = boundsOfPoints(first.positions);
    const others = rest.flatMap((operand) =>
      operator === 'DIFFERENCE'
        ? this.cutter(operand, problems, bounds)
        : this.placed(operand, problems, bounds),
    );
    if (others.length === 0) return first;
    if (operator === 'DIFFERENCE') return cutBoxes(first, others) ?? this.cut(first, others);
    const all = [first, ...others];
    const common = operator === 'INTERSECTION' && commonBox(all);
    if (common) return common;
    if (all.every(({ closed }) => closed))
      return Scope.run(this.library, (scope) => exactly(scope, operator, all));
    if (operator === 'UNION') return { ...joinTriangles(all), closed: false };
    throw new Unmeshable('it is the common part of surfaces that are not closed');
  }

  private cut(host: Surface, cutters: Surface[]): Surface {
    return Scope.run(this.library, (scope) => {
      const proud = standProud(host, cutters);
      return host.closed ? exactly(scope, 'DIFFERENCE', [host, ...proud]) : cutSurface(scope, host, proud);
    });
  }

  /** A closed cutter, or none if it misses what it is to cut or cannot be made. */
  private cutter(operand: Placed, problems: string[], reach: Bounds): Surface[] {
    try {
      const surface = this.placed(operand, problems, reach);
      if (overlapOf(reach, boundsOfPoints(surface.positions)) < 0) return [];
      const closed = surface.closed
        ? surface
        : Scope.run(this.library, (scope) => closedCutter(scope, surface));
      if (closed) return [closed];
      problems.push('a cut was left out, because its shape is not closed');
    } catch (error) {
      if (!(error instanceof Unmeshable)) throw error;
      problems.push(`a cut was left out, because ${error.message}`);
    }
    return [];
  }
}
