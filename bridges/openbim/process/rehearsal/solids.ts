import type { Draft } from './draft.ts';

/** The kinds of swept solid that exporters write most. Sizes are in metres. */
export class Solids {
  constructor(
    private readonly draft: Draft,
    /** One metre in the file's unit. */
    private readonly metre: number,
  ) {}

  block(length: number, width: number, height: number): string {
    const { draft, metre } = this;
    const centre = this.flatAxes(length / 2, 0);
    return this.extrude(
      draft.add('RectangleProfileDef', '.AREA.', '$', centre, length * metre, width * metre),
      height,
    );
  }

  pipe(size: number): string {
    const radius = (size * this.metre) / 50;
    return this.extrude(this.draft.add('CircleProfileDef', '.AREA.', '$', this.flatAxes(0, 0), radius), size);
  }

  steel(size: number): string {
    const sizes = [0.2, 0.3, 0.01, 0.015, 0.012].map((metres) => metres * this.metre);
    return this.extrude(
      this.draft.add('IShapeProfileDef', '.AREA.', "'I'", this.flatAxes(0, 0), ...sizes),
      size,
    );
  }

  /** An L with holes. */
  plate(size: number): string {
    const outline = this.polyline([0, 0, 1, 0, size, 0, size, 1, 1.5, 1, 1.5, size, 0, size, 0, 0]);
    const holes = [0.2, 0.8, 2].map((x) =>
      this.polyline([x, 0.2, x + 0.4, 0.2, x + 0.4, 0.7, x, 0.7, x, 0.2]),
    );
    return this.extrude(this.draft.add('ArbitraryProfileDefWithVoids', '.AREA.', '$', outline, holes), 0.2);
  }

  /** Straight sides and an arc. */
  worktop(size: number): string {
    const { draft, metre } = this;
    const circle = draft.add('Circle', this.flatAxes(size, 0.3), 0.3 * metre);
    const [from, to] = [270, 90].map((degrees) => [`IFCPARAMETERVALUE(${degrees}.)`]);
    const segments = [
      this.polyline([size, 0.6, 0, 0.6, 0, 0]),
      this.polyline([0, 0, size, 0]),
      draft.add('TrimmedCurve', circle, from, to, '.T.', '.PARAMETER.'),
    ].map((curve) => draft.add('CompositeCurveSegment', '.CONTINUOUS.', '.T.', curve));
    const outline = draft.add('CompositeCurve', segments, '.F.');
    return this.extrude(draft.add('ArbitraryClosedProfileDef', '.AREA.', '$', outline), 0.04);
  }

  /** A wall cut off by a roof, which rises this much in a metre. */
  gable(size: number, rise: number): string {
    const { draft, metre } = this;
    const slope = [draft.point(0, 0, 2.4 * metre), draft.direction(-rise, 0, 1), draft.direction(1, 0, rise)];
    const plane = draft.add('Plane', draft.add('Axis2Placement3D', ...slope));
    const boundary = this.polyline([-1, -1, size + 1, -1, size + 1, 1, -1, 1, -1, -1]);
    const above =
      size % 1 < 0.5
        ? draft.add('HalfSpaceSolid', plane, '.F.')
        : draft.add('PolygonalBoundedHalfSpace', plane, '.F.', draft.axes([0, 0, 0]), boundary);
    return draft.add('BooleanClippingResult', '.DIFFERENCE.', this.block(size, 0.2, 3), above);
  }

  private flatAxes(x: number, y: number): string {
    const { draft, metre } = this;
    return draft.add('Axis2Placement2D', draft.point(x * metre, y * metre), draft.direction(1, 0));
  }

  private polyline(coordinates: number[]): string {
    const points: string[] = [];
    for (let at = 0; at < coordinates.length; at += 2)
      points.push(this.draft.point(coordinates[at] * this.metre, coordinates[at + 1] * this.metre));
    return this.draft.add('Polyline', points);
  }

  private extrude(profile: string, depth: number): string {
    const { draft, metre } = this;
    return draft.add(
      'ExtrudedAreaSolid',
      profile,
      draft.axes([0, 0, 0]),
      draft.direction(0, 0, 1),
      depth * metre,
    );
  }
}
