import { BOX_FACES } from '../engine/boxes.ts';
import { IfcModel } from '../../model/model.ts';

type Numbers = readonly number[];

export interface Placing {
  type?: string;
  at?: Numbers;
  /** The element's x axis and z axis. */
  x?: Numbers;
  z?: Numbers;
  representationType?: string;
}

const real = (value: number) => value.toFixed(9);
export const reals = (values: Numbers) => `(${values.map(real).join()})`;

/** Writes a small IFC file. An element's GlobalId is its name, padded. Lengths are in the file's unit. */
export class Fixture {
  private readonly records: string[] = [];
  readonly context: string;
  readonly project: string;

  constructor(
    readonly schema = 'IFC4',
    prefix = '$',
  ) {
    const units = [`*,.LENGTHUNIT.,${prefix},.METRE.`, '*,.PLANEANGLEUNIT.,$,.RADIAN.'].map((unit) =>
      this.add('SIUnit', unit),
    );
    this.context = this.add('GeometricRepresentationContext', `$,'Model',3,1.E-05,${this.axes()},$`);
    this.project = this.root(
      'Project',
      'Project',
      `$,$,$,(${this.context}),${this.add('UnitAssignment', `(${units.join()})`)}`,
    );
  }

  static idOf(name: string) {
    return `0${name.replace(/\W/g, '_')}`.padEnd(22, '_').slice(0, 22);
  }

  add(type: string, fields: string) {
    this.records.push(`#${this.records.length + 1}=IFC${type.toUpperCase()}(${fields});`);
    return `#${this.records.length}`;
  }

  /** A rooted record; `rest` starts after its description. */
  root(type: string, name: string, rest: string) {
    return this.add(type, `'${Fixture.idOf(name || `r${this.records.length}`)}',$,'${name}',$,${rest}`);
  }

  point(coordinates: Numbers) {
    return this.add('CartesianPoint', reals(coordinates));
  }

  direction(ratios?: Numbers) {
    return ratios ? this.add('Direction', reals(ratios)) : '$';
  }

  axes({ at = [0, 0, 0], x, z = x && [0, 0, 1] }: Placing = {}) {
    return this.add('Axis2Placement3D', `${this.point(at)},${this.direction(z)},${this.direction(x)}`);
  }

  polyline(points: Numbers[]) {
    return this.add('Polyline', `(${points.map((point) => this.point(point)).join()})`);
  }

  outline(points: Numbers[]) {
    return this.add('ArbitraryClosedProfileDef', `.AREA.,$,${this.polyline([...points, points[0]])}`);
  }

  extrusion(profile: string, depth: number, placing?: Placing) {
    return this.add(
      'ExtrudedAreaSolid',
      `${profile},${this.axes(placing)},${this.direction([0, 0, 1])},${real(depth)}`,
    );
  }

  /** A solid from the origin, or from `at`, to `size` beyond it. */
  block([x, y, z]: Numbers, at?: Numbers) {
    return this.extrusion(
      this.outline([
        [0, 0],
        [x, 0],
        [x, y],
        [0, y],
      ]),
      z,
      { at },
    );
  }

  faces(size: Numbers, at: Numbers = [0, 0, 0], change = (faces: number[][]) => faces) {
    const corners = Array.from({ length: 8 }, (_, corner) =>
      this.point(at.map((start, axis) => start + size[axis] * ((corner >> axis) & 1))),
    );
    return change(BOX_FACES).map((face) => {
      const loop = this.add('PolyLoop', `(${face.map((corner) => corners[corner]).join()})`);
      return this.add('Face', `(${this.add('FaceOuterBound', `${loop},.T.`)})`);
    });
  }

  brep(faces: string[]) {
    return this.add('FacetedBrep', this.add('ClosedShell', `(${faces.join()})`));
  }

  surface(faces: string[]) {
    return this.add('ShellBasedSurfaceModel', `(${this.add('OpenShell', `(${faces.join()})`)})`);
  }

  body(items: string[], type = 'SweptSolid') {
    return this.add('ShapeRepresentation', `${this.context},'Body','${type}',(${items.join()})`);
  }

  element(name: string, items: string | string[], placing: Placing = {}) {
    const all = [items].flat();
    const shape =
      all.length > 0
        ? this.add('ProductDefinitionShape', `$,$,(${this.body(all, placing.representationType)})`)
        : '$';
    const placement = this.add('LocalPlacement', `$,${this.axes(placing)}`);
    return this.root(placing.type ?? 'BuildingElementProxy', name, `$,${placement},${shape},$,$`);
  }

  box(name: string, at: Numbers, size: Numbers, placing: Placing = {}) {
    return this.element(name, this.block(size), { at, ...placing });
  }

  opening(host: string, at: Numbers, size: Numbers, placing: Placing = {}) {
    const opening = this.box('', at, size, { ...placing, type: 'OpeningElement' });
    this.root('RelVoidsElement', '', `${host},${opening}`);
    return opening;
  }

  aggregate(whole: string, parts: string[]) {
    this.root('RelAggregates', '', `${whole},(${parts.join()})`);
  }

  layers(element: string, layers: [name: string, thickness: number][]) {
    const all = layers.map(([name, thickness]) =>
      this.add('MaterialLayer', `${this.add('Material', `'${name}',$,$`)},${real(thickness)},$,$,$,$,$`),
    );
    this.root(
      'RelAssociatesMaterial',
      '',
      `(${element}),${this.add('MaterialLayerSet', `(${all.join()}),$,$`)}`,
    );
  }

  volumes(element: string, set: string, values: Record<string, number>) {
    const all = Object.entries(values).map(([name, value]) =>
      this.add('QuantityVolume', `'${name}',$,$,${real(value)},$`),
    );
    this.root(
      'RelDefinesByProperties',
      '',
      `(${element}),${this.root('ElementQuantity', set, `$,(${all.join()})`)}`,
    );
  }

  /** Map units are metres. */
  onMap(eastings: number, northings: number, xAxis: Numbers = [1, 0], scale = 1) {
    const metre = this.add('SIUnit', '*,.LENGTHUNIT.,$,.METRE.');
    const crs = this.add('ProjectedCRS', `'EPSG:28992',$,$,$,$,$,${metre}`);
    this.add(
      'MapConversion',
      `${this.context},${crs},${[eastings, northings, 0, ...xAxis, scale].map(real).join()}`,
    );
  }

  get bytes() {
    const header = `FILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\nFILE_SCHEMA(('${this.schema}'));`;
    return Buffer.from(
      `ISO-10303-21;\nHEADER;\n${header}\nENDSEC;\nDATA;\n${this.records.join('\n')}\nENDSEC;\nEND-ISO-10303-21;\n`,
    );
  }

  get model() {
    return new IfcModel(this.bytes);
  }
}
