import { EXACT_POWERS, longQuotient } from './decimals.ts';
import {
  CLOSE,
  COMMA,
  DOLLAR,
  DOT,
  DOUBLE_QUOTE,
  HASH,
  MINUS,
  NINE,
  OPEN,
  QUOTE,
  SEMICOLON,
  SPACE,
  STAR,
  textEnd,
  ZERO,
} from './syntax.ts';
import { decodeText } from './text.ts';

const DEEPEST_LIST = 32;

/** A value that names its type, such as `IFCLABEL('x')`. */
export class Typed<Inner = unknown> {
  constructor(
    readonly type: string,
    readonly value: Inner,
  ) {}
}

/** Enumeration items and binaries are strings, `.U.` is `'UNKNOWN'`, and both `$` and `*` are null. */
export type StepValue<Reference> =
  | null
  | string
  | number
  | boolean
  | Reference
  | Typed<StepValue<Reference>>
  | StepValue<Reference>[];

export interface Resolver<Reference> {
  reference(id: number): Reference | null;
  typeName(written: string): string;
}

/** Thrown without a place; the store adds the record and line. */
export class MalformedField extends Error {}

/** By the letter between the dots, in either case. */
const LOGICALS = new Map(
  Object.entries({ T: true, t: true, F: false, f: false, U: 'UNKNOWN', u: 'UNKNOWN' }).map(
    ([letter, value]) => [letter.charCodeAt(0), value],
  ),
);

/** The offset of the bracket that closes the one at `at`, or at least `end` if none does. */
function listEnd(bytes: Buffer, at: number, end: number): number {
  for (let depth = 1; depth > 0 && ++at < end;) {
    while (bytes[at] > CLOSE) at++;
    if (bytes[at] === OPEN) depth++;
    else if (bytes[at] === CLOSE) depth--;
    else if (bytes[at] === QUOTE) at = textEnd(bytes, at) - 1;
  }
  return at;
}

/** The offset of the comma or bracket that ends the field starting at `at`, or the last of `count` fields from there. */
export function fieldEnd(bytes: Buffer, at: number, end: number, count = 1): number {
  for (; at < end; at++) {
    const byte = bytes[at];
    if (byte > COMMA) continue;
    if (byte === COMMA) {
      if (--count === 0) return at;
    } else if (byte === QUOTE) at = textEnd(bytes, at) - 1;
    else if (byte === OPEN) at = listEnd(bytes, at, end);
    else if (byte === CLOSE) return at;
  }
  return end;
}

/** Where each field starts, then one entry for where a further field would. `at` is just inside the bracket. */
export function fieldStarts(bytes: Buffer, at: number, end: number): number[] {
  const starts = [at];
  do starts.push((at = fieldEnd(bytes, at, end) + 1));
  while (at < end && bytes[at - 1] === COMMA);
  return starts;
}

/** The offset just after the next `#`, or at least `end` if there is none. */
export function nextReference(bytes: Buffer, at: number, end: number): number {
  while (at < end) {
    const byte = bytes[at++];
    if (byte > QUOTE) continue;
    if (byte === HASH) break;
    if (byte === QUOTE) at = textEnd(bytes, at - 1);
  }
  return at;
}

export function idAt(bytes: Buffer, at: number): number {
  let id = 0;
  for (let byte = bytes[at]; byte >= ZERO && byte <= NINE; byte = bytes[++at]) id = id * 10 + (byte - ZERO);
  return id;
}

/** Calls `visit` with each `#id` between two offsets. */
export function scanReferences(bytes: Buffer, at: number, end: number, visit: (id: number) => void): void {
  while ((at = nextReference(bytes, at, end)) < end) visit(idAt(bytes, at));
}

/** The ids of a list written plainly as `(#1,#2)`; undefined for anything else. */
export function plainReferences(bytes: Buffer, at: number): number[] | undefined {
  if (bytes[at] !== OPEN) return undefined;
  const ids: number[] = [];
  do {
    if (bytes[++at] !== HASH) return undefined;
    let id = 0;
    while (bytes[++at] >= ZERO && bytes[at] <= NINE) id = id * 10 + (bytes[at] - ZERO);
    ids.push(id);
  } while (bytes[at] === COMMA);
  return bytes[at] === CLOSE ? ids : undefined;
}

/** Decodes values from bytes that hold no comment or line break. */
export class FieldReader<Reference> {
  private bytes: Buffer = Buffer.alloc(0);
  private at = 0;

  /** A reader that only checks records can do without their texts. */
  constructor(
    private readonly resolver: Resolver<Reference>,
    private readonly text = decodeText,
  ) {}

  read(bytes: Buffer, at: number): StepValue<Reference> {
    this.bytes = bytes;
    this.at = at;
    const value = this.value(0);
    const next = this.peek();
    if (next !== undefined && next !== COMMA && next !== CLOSE)
      throw new MalformedField('a comma is missing');
    return value;
  }

  /** All the fields of a record. `at` is just inside its bracket. */
  readAll(bytes: Buffer, at: number): StepValue<Reference>[] {
    this.bytes = bytes;
    this.at = at - 1;
    const values = this.list(0);
    if (this.peek() !== SEMICOLON) throw new MalformedField('the brackets do not match');
    return values;
  }

  private peek(): number {
    while (this.bytes[this.at] <= SPACE) this.at++;
    return this.bytes[this.at];
  }

  private value(depth: number): StepValue<Reference> {
    const first = this.peek();
    const { bytes, at } = this;
    if (first === QUOTE) {
      this.at = textEnd(bytes, at);
      return this.text(bytes, at + 1, this.at - 1);
    }
    if (first === OPEN) return this.list(depth);
    if (first === DOLLAR || first === STAR) {
      this.at++;
      return null;
    }
    if (first === HASH) {
      let id = 0;
      while (bytes[++this.at] >= ZERO && bytes[this.at] <= NINE) id = id * 10 + bytes[this.at] - ZERO;
      return this.resolver.reference(id);
    }
    if (first === DOT && bytes[at + 2] === DOT && LOGICALS.has(bytes[at + 1])) {
      this.at += 3;
      return LOGICALS.get(bytes[at + 1])!;
    }
    const plain = this.plainNumber();
    if (plain !== undefined) return plain;
    const word = this.word();
    if (first === DOUBLE_QUOTE) return word.slice(1, -1);
    if (first === DOT && word.length > 2 && word.endsWith('.')) return word.slice(1, -1).toUpperCase();
    if (this.peek() === OPEN) return new Typed(this.resolver.typeName(word), this.list(depth)[0] ?? null);
    const number = word === '' ? NaN : Number(word);
    if (Number.isFinite(number)) return number;
    throw new MalformedField(word ? `"${word.slice(0, 40)}" is not a value` : 'a value is missing');
  }

  /** Without making a string. It rounds as `Number` does, and leaves to it what it cannot be sure of. */
  private plainNumber(): number | undefined {
    const { bytes } = this;
    const isNegative = bytes[this.at] === MINUS;
    const start = isNegative ? this.at + 1 : this.at;
    let at = start;
    let digits = 0;
    let dot = -1;
    for (; ; at++) {
      const byte = bytes[at];
      if (byte >= ZERO && byte <= NINE) digits = digits * 10 + (byte - ZERO);
      else if (byte === DOT && dot < 0 && at > start) dot = at;
      else break;
    }
    const decimals = dot < 0 ? 0 : at - dot - 1;
    if (at === start || decimals >= EXACT_POWERS.length || (bytes[at] !== COMMA && bytes[at] !== CLOSE))
      return undefined;
    const power = EXACT_POWERS[decimals];
    const size = digits <= Number.MAX_SAFE_INTEGER ? digits / power : longQuotient(bytes, start, at, power);
    if (Number.isNaN(size)) return undefined;
    this.at = at;
    return isNegative ? -size : size;
  }

  private word(): string {
    const { bytes, at: start } = this;
    let end = start;
    for (let byte = bytes[end]; byte > SPACE && byte !== COMMA && byte !== CLOSE && byte !== OPEN;) {
      byte = bytes[++end];
    }
    this.at = end;
    return bytes.toString('latin1', start, end);
  }

  private list(depth: number): StepValue<Reference>[] {
    if (depth > DEEPEST_LIST) throw new MalformedField(`lists are nested more than ${DEEPEST_LIST} deep`);
    // Most lists are a point or a triangle, and one that starts empty takes room for seventeen.
    const items: StepValue<Reference>[] = [null, null, null];
    let count = 0;
    this.at++;
    while (this.peek() !== CLOSE) {
      items[count++] = this.value(depth + 1);
      const next = this.peek();
      if (next === COMMA) this.at++;
      else if (next !== CLOSE) throw new MalformedField('a comma or a closing bracket is missing');
    }
    this.at++;
    while (items.length > count) items.pop();
    return items;
  }
}
