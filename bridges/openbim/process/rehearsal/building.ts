import type { SchemaName } from '../../schema/schema.ts';
import { Draft } from './draft.ts';
import { brep, faceSet, FLAWS, surfaceModel, tube, type Polyhedron } from './faceted.ts';
import { Solids } from './solids.ts';

const ROOMS = 8;

interface Placed {
  element: string;
  placement: string;
}

/** A row of furnished rooms, no two alike, with the records that real models are mostly made of. */
class Building {
  private readonly draft: Draft;
  private readonly metre: number;
  private readonly solids: Solids;
  private readonly context: string;
  private readonly ground: string;
  private readonly style: string;
  private readonly elements: string[] = [];

  constructor(schema: SchemaName) {
    const draft = (this.draft = new Draft(schema));
    this.metre = schema === 'IFC2X3' ? 1 : 1000;
    this.solids = new Solids(draft, this.metre);
    draft.add('OwnerHistory');
    this.context = draft.add(
      'GeometricRepresentationContext',
      '$',
      "'Model'",
      '3',
      1e-7,
      draft.axes([0, 0, 0]),
    );
    this.ground = draft.add('LocalPlacement', '$', draft.axes([0, 0, 0]));
    const shading = draft.add('SurfaceStyleShading', draft.add('ColourRgb', '$', 0.5, 0.25, 1));
    this.style = draft.add('PresentationStyleAssignment', [
      draft.add('SurfaceStyle', '$', '.BOTH.', [shading]),
    ]);
  }

  toBytes(): Buffer {
    const { draft } = this;
    for (let room = 0; room < ROOMS; room++) this.room(room, 3 + room * 0.37);
    const storey = draft.rooted('BuildingStorey', 'Ground', '$', this.ground, '$', '$', '.ELEMENT.', 0);
    draft.rooted('RelAggregates', '', this.project(), [storey]);
    draft.rooted('RelContainedInSpatialStructure', '', this.elements, storey);
    return draft.toBytes();
  }

  private project(): string {
    const { draft } = this;
    const radian = draft.add('SIUnit', '*', '.PLANEANGLEUNIT.', '$', '.RADIAN.');
    const factor = draft.add('MeasureWithUnit', `IFCRATIOMEASURE(${Math.PI / 180})`, radian);
    const units = draft.add('UnitAssignment', [
      draft.add('SIUnit', '*', '.LENGTHUNIT.', this.metre === 1 ? '$' : '.MILLI.', '.METRE.'),
      draft.add('SIUnit', '*', '.THERMODYNAMICTEMPERATUREUNIT.', '$', '.DEGREE_CELSIUS.'),
      draft.add('ConversionBasedUnit', '$', '.PLANEANGLEUNIT.', "'DEGREE'", factor),
    ]);
    return draft.rooted('Project', 'Rehearsal', '$', '$', '$', [this.context], units);
  }

  private room(room: number, size: number): void {
    const { draft, solids, metre } = this;
    const floor = draft.add('LocalPlacement', this.ground, draft.axes([room * 9 * metre, 0, 0], room / 7));
    const put = (className: string, items: string[], at: number[], angle?: number): Placed =>
      this.product(className, items, floor, at, angle);
    const leaf = this.map([solids.block(0.9, 0.04, 2 + size / 100), solids.pipe(size / 9)]);
    const walls = [
      put('WallStandardCase', [solids.block(size, 0.2, 3)], [0, 0, 0]),
      put('WallStandardCase', [solids.block(size, 0.1, 2.75)], [0.05, 0, 0], Math.PI / 2),
      put('Wall', [solids.gable(size, 0.1)], [0, size, 0], 0),
      put('Wall', [solids.gable(size, 0)], [0, -size, 0], 0),
    ];
    for (const wall of walls) {
      const hole = this.product('OpeningElement', [solids.block(0.9, 0.2, 2.1)], wall.placement, [1, 0, 0]);
      const door = this.product('Door', [this.instance(leaf)], hole.placement, [0, 0, 0]);
      draft.rooted('RelVoidsElement', '', wall.element, hole.element);
      draft.rooted('RelFillsElement', '', hole.element, door.element);
    }
    for (const along of [0.2, 2.1, 2.6]) {
      const hatch = this.product('OpeningElement', [solids.block(0.3, 0.2, 0.5)], walls[0].placement, [
        along,
        0,
        1,
      ]);
      draft.rooted('RelVoidsElement', '', walls[0].element, hatch.element);
    }
    const chair = this.map([solids.block(0.4, 0.4, 0.45 + size / 100)]);
    for (let seat = 1; seat < 9; seat++)
      put(
        'FurnishingElement',
        [this.instance(chair)],
        [seat * 0.6, -1, 0],
        seat % 2 === 0 ? seat / 20 : undefined,
      );
    const fitting = (sides: number): Polyhedron => tube((size * metre) / 20, metre, sides);
    const slab = put('Slab', [solids.plate(size)], [0, 0, -0.2]);
    const drain = this.product('OpeningElement', [solids.pipe(size)], slab.placement, [1, 2, -1]);
    draft.rooted('RelVoidsElement', '', slab.element, drain.element);
    put('Space', [solids.block(size, size, 2.7)], [0.1, size / 2, 0]);
    put('FlowSegment', [solids.pipe(size)], [0.5, room === 0 ? 0.1 : 0.7, 0]);
    put(
      'FurnishingElement',
      [solids.worktop(size / 2), brep(draft, fitting(room === 3 ? 48 : 10))],
      [1, 2.2, 0.7],
    );
    put(
      'FlowTerminal',
      [this.instance(this.map([faceSet(draft, fitting(room % 2 === 0 ? 12 : 32), room % 2 === 1)]))],
      [2.5, 1, 0],
      1,
    );
    const flawed = room % 2 === 0 ? FLAWS.map((flaw) => surfaceModel(draft, flaw(fitting(6)))) : [];
    flawed.forEach((item, at) => put('FlowTerminal', [item], [2 + at, room + at === 0 ? 0.1 : 1.6, 1.5]));
    const column = put('Column', [solids.steel(size)], [size, 0.05, 0], 0.3);
    draft.rooted('RelAggregates', '', put('ElementAssembly', [], [0, 0, 0]).element, [column.element]);
    draft.rooted(
      'RelConnectsPathElements',
      '',
      '$',
      walls[0].element,
      walls[1].element,
      [],
      [],
      '.ATSTART.',
      '.ATSTART.',
    );
    this.describe(
      walls.map(({ element }) => element),
      size,
    );
  }

  /** A type, layers and a classification. */
  private describe(walls: string[], size: number): void {
    const { draft } = this;
    const layers = ['Brick', 'Mineral wool'].map((name) =>
      draft.add('MaterialLayer', draft.add('Material', `'${name}'`), 0.1 * this.metre, '$'),
    );
    const set = draft.add('MaterialLayerSet', layers, "'Outer'");
    draft.rooted(
      'RelAssociatesMaterial',
      '',
      walls,
      draft.add('MaterialLayerSetUsage', set, '.AXIS2.', '.POSITIVE.', 0),
    );
    const sets = [this.properties('Pset_WallCommon', size)];
    draft.rooted(
      'RelDefinesByType',
      '',
      walls,
      draft.rooted('WallType', 'Outer', '$', sets, '$', '$', '$', '.STANDARD.'),
    );
    draft.rooted(
      'RelAssociatesClassification',
      '',
      walls,
      draft.add('ClassificationReference', '$', "'21'", "'Walls'", '$'),
    );
  }

  private properties(name: string, size: number): string {
    const values = {
      Note: "IFCLABEL('It''s \\X2\\00E9\\X0\\')",
      Width: `IFCLENGTHMEASURE(${size})`,
      IsExternal: `IFCBOOLEAN(${size % 2 < 1 ? '.T.' : '.F.'})`,
      FireRating: size % 3 < 1 ? '$' : "IFCLABEL('EI30')",
      Count: 'IFCINTEGER(2)',
    };
    const members = Object.entries(values).map(([property, value]) =>
      this.draft.add('PropertySingleValue', `'${property}'`, '$', value, '$'),
    );
    return this.draft.rooted('PropertySet', name, members);
  }

  private body(items: string[], identifier = 'Body'): string {
    return this.draft.add('ShapeRepresentation', this.context, `'${identifier}'`, "'SolidModel'", items);
  }

  private map(items: string[]): string {
    for (const item of [...items, items[0]]) this.draft.add('StyledItem', item, [this.style], '$');
    this.draft.add('StyledItem', '$', [this.style], "'Loose'");
    return this.draft.add('RepresentationMap', this.draft.axes([0, 0, 0]), this.body(items));
  }

  private instance(map: string): string {
    const { draft } = this;
    return draft.add(
      'MappedItem',
      map,
      draft.add('CartesianTransformationOperator3D', '$', '$', draft.point(0, 0, 0), 1, '$'),
    );
  }

  private product(className: string, items: string[], within: string, at: number[], angle?: number): Placed {
    const { draft, elements } = this;
    const placement = draft.add(
      'LocalPlacement',
      within,
      draft.axes(
        at.map((metres) => metres * this.metre),
        angle,
      ),
    );
    const axis = draft.add('ShapeRepresentation', this.context, "'Axis'", "'Curve2D'", []);
    const body = this.body(items, elements.length % 5 === 0 ? 'Facetation' : 'Body');
    const shape = items.length > 0 ? draft.add('ProductDefinitionShape', '$', '$', [axis, body]) : '$';
    const sizes =
      className === 'Door' ? [2.1 * this.metre, (0.7 + (elements.length % 3) / 10) * this.metre] : [];
    const name = `${className} ${elements.length}`;
    const element = draft.rooted(className, name, '$', placement, shape, "'1'", ...sizes);
    const sets = [`Pset_${className.replace('StandardCase', '')}Common`, 'Other', 'Dimensions'];
    for (const name of sets)
      draft.rooted('RelDefinesByProperties', '', [element], this.properties(name, elements.length + 0.5));
    if (className !== 'OpeningElement') elements.push(element);
    return { element, placement };
  }
}

export const madeUpBuilding = (schema: SchemaName): Buffer => new Building(schema).toBytes();
