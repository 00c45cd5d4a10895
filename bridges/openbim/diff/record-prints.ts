import { Key } from '../geometry/plan/key.ts';
import type { IfcModel } from '../model/model.ts';
import { fieldAt } from '../step/step-file.ts';
import { HASH, NINE, QUOTE, SPACE, textEnd, ZERO } from '../step/syntax.ts';

/** Prints are whole numbers below this, so that a double holds the sum of two. */
const RANGE = 2 ** 52;
const DEEPEST_RECORD = 200;
/** Every IfcRoot starts with its GlobalId and OwnerHistory, which exporters renew. */
export const FIRST_LASTING_FIELD = 2;
/** Exporters keep no order among what these list. */
const ORDERLESS = ['IfcPropertySetDefinition', 'IfcTypeObject', 'IfcUnitAssignment'];

export const printOf = ({ low, high }: Key): number => (high >>> 12) * 2 ** 32 + (low >>> 0);
export const plus = (a: number, b: number): number => (a + b >= RANGE ? a + b - RANGE : a + b);

interface Kind {
  word: number;
  firstField: number;
  isOrderless: boolean;
}

/** Hashes records with their texts and all that they refer to, without decoding them and whatever their numbers. */
export class RecordPrints {
  /** By row; zero until it is known. */
  private readonly inFile: Float64Array;
  private readonly created = new Map<number, number>();
  private readonly kinds = new Map<string, Kind>();

  constructor(private readonly model: IfcModel) {
    this.inFile = new Float64Array(model.records.file.index.count);
  }

  /** Of a record's fields from one position up to another, or to its end. */
  ofFields(id: number, from: number, to?: number): number {
    const body = this.model.records.body(id)!;
    const end = to === undefined ? body.end : fieldAt(body, to);
    return printOf(this.feed(new Key(), body.bytes, fieldAt(body, from), end));
  }

  private kindOf(id: number): Kind | undefined {
    const name = this.model.records.className(id);
    if (name === undefined) return undefined;
    let kind = this.kinds.get(name);
    if (!kind) {
      const ifcClass = this.model.classNamed(name);
      kind = {
        word: new Key().text(name).low,
        firstField: ifcClass.is('IfcRoot') ? FIRST_LASTING_FIELD : 0,
        isOrderless: ORDERLESS.some((one) => ifcClass.is(one)),
      };
      this.kinds.set(name, kind);
    }
    return kind;
  }

  /** Zero for a record that the model lacks. */
  of(id: number, depth = 0): number {
    const row = this.model.records.file.rowOf(id);
    const known = row < 0 ? this.created.get(id) : this.inFile[row];
    if (known) return known;
    const kind = this.kindOf(id);
    if (!kind) return 0;
    // What refers to itself, or lies too deep to follow, equals nothing.
    if (depth > DEEPEST_RECORD) return Math.floor(Math.random() * RANGE);
    const body = this.model.records.body(id)!;
    const key = new Key().word(kind.word);
    const print = printOf(
      this.feed(key, body.bytes, fieldAt(body, kind.firstField), body.end, depth, kind.isOrderless),
    );
    if (row < 0) this.created.set(id, print);
    else this.inFile[row] = print;
    return print;
  }

  private feed(key: Key, bytes: Buffer, at: number, end: number, depth = 0, isOrderless = false): Key {
    let afterText = at;
    let members = 0;
    // Three bytes go in at a time, behind a bit that marks how many there are.
    let word = 1;
    while (at < end) {
      const byte = bytes[at++];
      if (at > afterText && byte <= QUOTE) {
        if (byte <= SPACE) continue;
        if (byte === QUOTE) afterText = textEnd(bytes, at - 1);
        else if (byte === HASH) {
          let id = 0;
          for (; bytes[at] >= ZERO && bytes[at] <= NINE; at++) id = id * 10 + bytes[at] - ZERO;
          const print = this.of(id, depth + 1);
          if (isOrderless) members = plus(members, print);
          else key.number(print);
        }
      }
      word = (word << 8) | byte;
      if (word < 1 << 24) continue;
      key.word(word);
      word = 1;
    }
    return key.word(word).number(members);
  }
}
