import { fieldEnd, fieldStarts, scanReferences } from './fields.ts';
import { damaged } from './faults.ts';
import { indexStep, LARGEST_ID, type StepIndex } from './indexer.ts';
import { COMMA, lineAt, OPEN, tidy } from './syntax.ts';

/** Records longer than this remember where their fields start, or a relation to 10,000 elements reads slowly. */
const LONG_RECORD = 1024;
const MOST_REMEMBERED = 4096;
/** Returning now and then lets the engine swap in its optimised code. */
const ROWS_AT_A_TIME = 2000;

/** A stretch of bytes that holds no comment or line break. */
export interface Span {
  bytes: Buffer;
  start: number;
  end: number;
}

/** The bytes of a STEP file and an index of its records. It never changes. */
export class StepFile {
  readonly index: StepIndex;
  /** Row + 1 by id: a table for the usual close numbering, a map for numbering with great gaps. */
  private readonly rows: Int32Array | Map<number, number>;
  private readonly remembered = new Map<number, Span[]>();
  private readonly classNames: string[] = [];
  private rowsByClass?: Int32Array[];
  private largestNamed?: number;

  constructor(readonly bytes: Buffer) {
    this.index = indexStep(bytes);
    for (const [code, name] of this.index.classNames) this.classNames[code] = name;
    const { count, largestId } = this.index;
    this.rows = largestId < count * 16 + 1e6 ? new Int32Array(largestId + 1) : new Map();
    for (let row = 0; row < count; row += ROWS_AT_A_TIME)
      this.number(row, Math.min(count, row + ROWS_AT_A_TIME));
  }

  private number(row: number, end: number): void {
    const { rows } = this;
    const { ids, starts } = this.index;
    for (; row < end; row++) {
      const id = ids[row];
      const earlier = this.rowOf(id);
      if (earlier >= 0) {
        throw damaged(this.bytes, starts[row], `#${id} is already defined on line ${this.lineOf(earlier)}`);
      }
      if (rows instanceof Map) rows.set(id, row + 1);
      else rows[id] = row + 1;
    }
  }

  /** -1 for an id that the file does not define. */
  rowOf(id: number): number {
    const { rows } = this;
    return ((rows instanceof Map ? rows.get(id) : rows[id]) ?? 0) - 1;
  }

  lineOf(row: number): number {
    return lineAt(this.bytes, this.index.starts[row]);
  }

  className(row: number): string {
    return this.classNames[this.index.codes[row]];
  }

  /** The record exactly as the file has it, from `#` to `;`. */
  record(row: number): Buffer {
    return this.bytes.subarray(this.index.starts[row], this.index.ends[row]);
  }

  /** From just inside the record's bracket to its end. */
  body(row: number): Span {
    const { starts, ends, heads } = this.index;
    const isTidy = heads[row] > 0;
    const bytes = isTidy ? this.bytes : tidy(this.record(row));
    const start = isTidy ? starts[row] + heads[row] : bytes.indexOf(OPEN) + 1;
    return { bytes, start, end: isTidy ? ends[row] : bytes.length };
  }

  fields(row: number): Span[] {
    return splitFields(this.body(row));
  }

  /** Undefined where the record has fewer fields. */
  field(row: number, position: number): Span | undefined {
    if (this.isSlowToRead(row)) return this.rememberedFields(row)[position];
    const span = this.fromField(row, position);
    if (span) span.end = fieldEnd(span.bytes, span.start, span.end);
    return span;
  }

  /** Like `field`, but it may run on to the record's end, which spares a reader that stops by itself one pass. */
  fromField(row: number, position: number): Span | undefined {
    if (position > 0 && this.isSlowToRead(row)) return this.rememberedFields(row)[position];
    const span = this.body(row);
    if (position === 0) return span;
    span.start = fieldEnd(span.bytes, span.start, span.end, position) + 1;
    return span.bytes[span.start - 1] === COMMA ? span : undefined;
  }

  private isSlowToRead(row: number): boolean {
    const { starts, ends, heads } = this.index;
    return heads[row] === 0 || ends[row] - starts[row] > LONG_RECORD;
  }

  private rememberedFields(row: number): Span[] {
    if (this.remembered.size > MOST_REMEMBERED) this.remembered.clear();
    if (!this.remembered.has(row)) this.remembered.set(row, this.fields(row));
    return this.remembered.get(row)!;
  }

  /** Counts the ids that dangling references name too, since a new record must not take one of those. */
  largestNamedId(): number {
    if (this.largestNamed === undefined) {
      let largest = this.index.largestId;
      const visit = (id: number): void => {
        if (id > largest && id < LARGEST_ID / 2) largest = id;
      };
      for (let row = 0; row < this.index.count; row++) {
        const { bytes, start, end } = this.body(row);
        scanReferences(bytes, start, end, visit);
      }
      this.largestNamed = largest;
    }
    return this.largestNamed;
  }

  /** The rows whose upper-case class name passes `test`, in file order. Not to be changed. */
  rowsWhere(test: (className: string) => boolean): Int32Array {
    const lists: Int32Array[] = [];
    for (const [code, name] of this.index.classNames) if (test(name)) lists.push(this.rowsOf(code));
    // Shortest first, so that the longest list is copied once.
    return lists.sort((a, b) => a.length - b.length).reduce(merged, new Int32Array(0));
  }

  idsWhere(test: (className: string) => boolean): number[] {
    return idsAt(this.index.ids, this.rowsWhere(test));
  }

  private rowsOf(code: number): Int32Array {
    return (this.rowsByClass ??= groupByClass(this.index))[code];
  }
}

function merged(a: Int32Array, b: Int32Array): Int32Array {
  if (a.length === 0) return b;
  const both = new Int32Array(a.length + b.length);
  let [inA, inB, at] = [0, 0, 0];
  while (inA < a.length && inB < b.length) both[at++] = a[inA] < b[inB] ? a[inA++] : b[inB++];
  both.set(inA < a.length ? a.subarray(inA) : b.subarray(inB), at);
  return both;
}

function idsAt(ids: Int32Array, rows: Int32Array): number[] {
  const found = new Array<number>(rows.length);
  for (let at = 0; at < rows.length; at++) found[at] = ids[rows[at]];
  return found;
}

function sortInto(rows: Int32Array, next: Int32Array, codes: Uint16Array, row: number, end: number): void {
  for (; row < end; row++) rows[next[codes[row]]++] = row;
}

/** Rows by class code, in file order. */
function groupByClass({ count, codes, classSizes, classNames }: StepIndex): Int32Array[] {
  const rows = new Int32Array(count);
  let filled = 0;
  const next = classSizes.subarray(0, classNames.size + 1).map((size) => (filled += size) - size);
  for (let row = 0; row < count; row += ROWS_AT_A_TIME)
    sortInto(rows, next, codes, row, Math.min(count, row + ROWS_AT_A_TIME));
  return Array.from(next, (end, code) => rows.subarray(end - classSizes[code], end));
}

/** Where a field of a record's body starts. */
export const fieldAt = ({ bytes, start, end }: Span, position: number): number =>
  position === 0 ? start : Math.min(fieldEnd(bytes, start, end, position) + 1, end);

export function splitFields({ bytes, start, end }: Span): Span[] {
  const starts = fieldStarts(bytes, start, end);
  return starts.slice(1).map((next, at) => ({ bytes, start: starts[at], end: next - 1 }));
}
