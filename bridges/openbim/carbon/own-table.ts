import { LintelError } from '../../../server/errors.ts';
import type { Cell } from '../../../server/tools/tables.ts';
import type { SheetOptions } from '../formats/sheet-input.ts';
import { readSheet, type Row, type Table } from '../formats/sheet-read.ts';
import { columnKey, textOf } from '../formats/sheet-text.ts';
import { numberReader, readingsOf, refuseCell, unitFactor } from '../formats/sheet-values.ts';
import { fold } from '../model/names.ts';
import { plausibleDensity, scaled, sumOfGiven, unitOf, type Factor } from './factor.ts';

const CARBON_UNIT = '((kg|t)co2(eq?|äq)?(per|je|pro)?(kg|t|tonne|m3|m2|m|unit|piece)?)?';
const stage = (names: string): RegExp =>
  new RegExp(`^(gwp(total)?|carbon|ec|modules?)?(${names})(gwp)?${CARBON_UNIT}$`);

/** By `columnKey`. Where a sheet has several spellings of one column, the earlier one here is taken. */
const COLUMNS = {
  name: [/^(material(name)?|baustoff|materiaal)$/, /^(name|product|bezeichnung|naam)$/],
  unit: [/^((declared|reference|functional)?unit|(bezugs)?einheit|eenheid|per)$/],
  amount: [/^((declared|reference)(amount|quantity)|bezugsgröße)$/],
  a1a3: [
    stage('a1(to|bis)?a?3'),
    new RegExp(`^(gwp(total)?|(embodied)?carbon(factor)?|(emission)?factor|(?=kgco2|tco2))${CARBON_UNIT}$`),
  ],
  a1: [stage('a1')],
  a2: [stage('a2')],
  a3: [stage('a3')],
  c: [stage('c|c1(to|bis)?c?4|c3c4')],
  c1: [stage('c1')],
  c2: [stage('c2')],
  c3: [stage('c3')],
  c4: [stage('c4')],
  d: [stage('d')],
  density: [/^(density|(roh)?dichte|dichtheid)(in)?(kg(per)?m3)?$/],
  thickness: [/^(thickness|dicke|dikte)(in)?(m|cm|mm)?$/],
  source: [/^(source|epd|reference|quelle|bron)/],
};

type Column = keyof typeof COLUMNS;

const TEXTS: Column[] = ['name', 'unit', 'source'];
const TOTAL = /^(total|sum|summe|gesamt|totaal):?$/i;
const NOT_GIVEN = /^([-–—]|n\/?a|m?nd|mnr|n\.a\.)$/i;

const HEADER = {
  wanted: 'the columns Material and A1-A3',
  matches: (keys: string[]): boolean =>
    [COLUMNS.name, [...COLUMNS.a1a3, ...COLUMNS.a1]].every((patterns) =>
      patterns.some((one) => keys.some((key) => one.test(key))),
    ),
};

function placesOf({ columns, source }: Table): Partial<Record<Column, number>> {
  const places = Object.entries(COLUMNS).map(([column, patterns]) => {
    const [place, second] =
      patterns
        .map((one) => columns.flatMap((title, at) => (one.test(columnKey(title)) ? at : [])))
        .find((some) => some.length > 0) ?? [];
    if (second === undefined || column === 'source') return [column, place];
    throw new LintelError(
      'ambiguous_sheet',
      `${source} has both "${columns[place]}" and "${columns[second]}".`,
      'Remove or rename one of them.',
    );
  });
  return Object.fromEntries(places);
}

const afterPer = (text: string): string =>
  text
    .split(/\/|\b(?:per|je|pro)\b/i)
    .at(-1)!
    .replace(/[)\]]/g, '')
    .trim();
const inTonnes = (text: string): boolean => /(^|[^\p{L}])t(onnes?)?\s*co[2₂]/iu.test(text);

/** Parts such as 200 mm into its number and its unit. */
function withoutUnit(cell: Cell): [number: Cell, unit?: string] {
  const [, number, unit] = /^(.*\d)\s?([cm]?m|kg\/m[3³])$/i.exec(textOf(cell)) ?? [];
  return unit ? [number, unit] : [cell];
}

class FactorSheet {
  private readonly places: Partial<Record<Column, number>>;
  /** A row of units below the header, which reads as part of it. */
  private readonly units?: Row;
  private readonly read: (cell: Cell) => number | undefined;

  constructor(private readonly table: Table) {
    this.places = placesOf(table);
    const [first] = table.rows;
    if (first && !this.cell(first, 'name') && first.cells.every((cell) => readingsOf(cell).length === 0))
      this.units = first;
    const numeric = (Object.keys(COLUMNS) as Column[]).filter((column) => !TEXTS.includes(column));
    this.read = numberReader(
      table,
      table.rows.flatMap((row) => numeric.map((column) => withoutUnit(this.cell(row, column))[0])),
    );
  }

  /** Nothing for a total, or for a heading or a remark, which has one cell alone. */
  factorOf(row: Row): Factor | undefined {
    if (row.cells.filter((cell) => cell !== null).length === 1) return undefined;
    const name = textOf(this.cell(row, 'name'));
    if (row === this.units || TOTAL.test(name)) return undefined;
    const stages = (['a1', 'a2', 'a3'] as const).map((column) => this.carbon(row, column));
    const a1a3 = this.carbon(row, 'a1a3') ?? (stages.includes(undefined) ? undefined : sumOfGiven(stages));
    if (!name || a1a3 === undefined)
      throw this.refuse(
        row,
        `has no ${name ? 'A1-A3 figure' : 'material name'}`,
        'Fill it in, or remove the row.',
      );
    const c =
      this.carbon(row, 'c') ??
      sumOfGiven((['c1', 'c2', 'c3', 'c4'] as const).map((column) => this.carbon(row, column)));
    const { unit, amount } = this.declaredUnit(row);
    const density = this.number(row, 'density', 'kg/m³') || undefined;
    if (density !== plausibleDensity(density))
      throw this.refuse(row, `has a density of ${density}`, 'Give densities in kg/m³.');
    return {
      id: name,
      name,
      unit,
      ...scaled({ a1a3, c, d: this.carbon(row, 'd') }, 1 / amount),
      density,
      thickness: unit === 'm2' ? this.thickness(row) : undefined,
      source: textOf(this.cell(row, 'source')) || `${this.table.source}, row ${row.number}`,
    };
  }

  refuse(row: Row, what: string, hint: string): LintelError {
    return refuseCell(`Row ${row.number} of ${this.table.source} ${what}.`, hint);
  }

  private cell({ cells }: Row, column: Column): Cell {
    return cells[this.places[column] ?? -1] ?? null;
  }

  private title(column: Column): string {
    const title = this.table.columns[this.places[column] ?? -1] ?? '';
    return `${title} ${textOf(this.units && this.cell(this.units, column))}`.trim();
  }

  /** In `siSymbol`, where the column has one. A cell's own unit comes before `titleUnit`. */
  private number(row: Row, column: Column, siSymbol = '', titleUnit = siSymbol): number | undefined {
    const cell = this.cell(row, column);
    if (cell === null || NOT_GIVEN.test(textOf(cell))) return undefined;
    const [figure, unit = titleUnit] = withoutUnit(cell);
    const number = (this.read(figure) ?? NaN) * (unitFactor(unit, siSymbol) ?? NaN);
    if (Number.isFinite(number)) return number;
    throw this.refuse(
      row,
      `has "${textOf(cell)}" under ${this.title(column)}`,
      'Write a plain number there.',
    );
  }

  private carbon(row: Row, column: Column): number | undefined {
    const number = this.number(row, column);
    return (
      number && number * (inTonnes(`${this.title(column)} ${textOf(this.cell(row, 'unit'))}`) ? 1000 : 1)
    );
  }

  private thickness(row: Row): number | undefined {
    const unit = /[cm]?m$/.exec(columnKey(this.title('thickness')))?.[0];
    const thickness = this.number(row, 'thickness', 'm', unit) ?? 0;
    if (thickness >= 0 && thickness < 1) return thickness || undefined;
    throw this.refuse(
      row,
      `has a thickness of ${thickness} m`,
      'Give metres, or title the column "Thickness (mm)".',
    );
  }

  /** Such as m³, 1000 kg or kgCO2e/m2; or else from the title of the A1-A3 column. */
  private declaredUnit(row: Row): NonNullable<ReturnType<typeof unitOf>> {
    const typed = textOf(this.cell(row, 'unit'));
    const title = afterPer(this.title('a1a3') || this.title('a1'));
    const [, count, word] = /^([\d.,\s]*)(.*)$/s.exec(typed ? afterPer(typed) : title)!;
    const declared = unitOf(word);
    const amount =
      (count.trim() ? (this.read(count.trim()) ?? 0) : (this.number(row, 'amount') ?? 1)) *
      (declared?.amount ?? 0);
    if (!declared || amount <= 0) {
      throw this.refuse(
        row,
        typed ? `has the unit "${typed}"` : 'has no unit',
        'Under Unit, write kg, t, m3, m2, m or piece.',
      );
    }
    if ((unitOf(title) ?? declared).unit !== declared.unit) {
      throw this.refuse(
        row,
        `is per ${typed}, but its column is per ${title}`,
        'Take the unit out of the column title.',
      );
    }
    return { unit: declared.unit, amount };
  }
}

/** The factors in a person's own .csv or .xlsx. */
export async function readOwnTable(path: string, options: SheetOptions): Promise<Factor[]> {
  const table = await readSheet(path, HEADER, options);
  const sheet = new FactorSheet(table);
  const factors = new Map<string, Factor>();
  for (const row of table.rows) {
    const factor = sheet.factorOf(row);
    if (!factor) continue;
    const earlier = factors.get(fold(factor.name));
    const figures = (one: Factor): string => JSON.stringify({ ...one, id: '', name: '', source: '' });
    if (earlier && figures(earlier) !== figures(factor))
      throw sheet.refuse(
        row,
        `gives "${factor.name}" a second, different factor`,
        'Keep one row for each material.',
      );
    factors.set(fold(factor.name), earlier ?? factor);
  }
  if (factors.size === 0)
    throw new LintelError(
      'invalid_sheet',
      `${table.source} has no factors.`,
      'Add a row for each material below the header.',
    );
  return [...factors.values()];
}
