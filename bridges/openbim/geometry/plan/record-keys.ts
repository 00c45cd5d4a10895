import type { IfcModel } from '../../model/model.ts';
import { fieldEnd } from '../../step/fields.ts';
import { fieldAt, type Span } from '../../step/step-file.ts';
import { EACH_BYTE, HASH, NINE, QUOTE, SPACE, textEnd, ZERO } from '../../step/syntax.ts';
import { Key } from './key.ts';
import { Unmeshable } from './recipe.ts';

const DEEPEST_RECORD = 200;
const LONG_RUN = 16;

function bodyOf({ records }: IfcModel, id: number): Span {
  const body = records.body(id);
  if (!body) throw new Unmeshable(`it refers to #${id}, which the file lacks`);
  return body;
}

const wordFor = (className: string): number => new Key().text(className).low;

/** The text before a field, and the text after it. */
function around(body: Span, field: number): [Span, Span] {
  const { bytes, start, end } = body;
  const at = fieldAt(body, field);
  return [
    { bytes, start, end: at },
    { bytes, start: fieldEnd(bytes, at, end), end },
  ];
}

/** Whole words, up to one that may hold a blank, a reference or a text. Gives where it stopped. */
function feedPlainWords(key: Key, bytes: Buffer, at: number, end: number): number {
  for (; at + 4 <= end; at += 4) {
    const word = (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
    if (((word - (QUOTE + 1) * EACH_BYTE) & ~word & (EACH_BYTE << 7)) !== 0) break;
    key.word(word);
  }
  return at;
}

/** Hashes records with all they refer to, leaving out record numbers and names. */
export class RecordKeys {
  /** The two halves of each row's hash; zero until it is known. */
  private readonly known: Int32Array;
  /** A word for each class of the file, by its code. */
  private readonly classes: Int32Array;
  private readonly units: Key;

  constructor(private readonly model: IfcModel) {
    const { count, classNames } = model.records.file.index;
    this.known = new Int32Array(count * 2);
    this.classes = new Int32Array(classNames.size + 1);
    for (const [code, name] of classNames) this.classes[code] = wordFor(name);
    this.units = new Key().text(
      `${model.units.length} ${model.units.conversion('IfcPlaneAngleMeasure').factor}`,
    );
  }

  of(id: number, skip?: number): string {
    const body = bodyOf(this.model, id);
    const key = new Key().word(this.units.low).word(this.units.high).word(this.classOf(id));
    for (const span of skip === undefined ? [body] : around(body, skip)) this.feed(key, span, 0);
    return key.toString();
  }

  private classOf(id: number): number {
    const { records } = this.model;
    const edited = records.edits.size > 0 ? records.edits.get(id) : undefined;
    if (edited) return wordFor(edited.className);
    return this.classes[records.file.index.codes[records.file.rowOf(id)]];
  }

  private feed(key: Key, { bytes, start, end }: Span, depth: number): void {
    // Up to four bytes wait here to be mixed in together.
    let word = 0;
    for (let at = start; at < end;) {
      const byte = bytes[at++];
      if (byte > SPACE && byte !== HASH && byte !== QUOTE) {
        word = (word << 8) | byte;
        if (word >>> 24 === 0) continue;
        key.word(word);
        word = 0;
        if (end - at > LONG_RUN) at = feedPlainWords(key, bytes, at, end);
      } else if (byte === HASH) {
        let id = 0;
        for (; bytes[at] >= ZERO && bytes[at] <= NINE; at++) id = id * 10 + bytes[at] - ZERO;
        this.feedRecord(key.word(word), id, depth + 1);
        word = 0;
      } else if (byte === QUOTE) at = textEnd(bytes, at - 1);
    }
    key.word(word);
  }

  private feedRecord(key: Key, id: number, depth: number): void {
    const { known, model } = this;
    const slot = model.records.file.rowOf(id) * 2;
    if (slot >= 0 && known[slot] !== 0) return void key.word(known[slot]).word(known[slot + 1]);
    if (depth > DEEPEST_RECORD) throw new Unmeshable(`its geometry refers to itself, through #${id}`);
    const body = bodyOf(model, id);
    const own = new Key().word(this.classOf(id));
    this.feed(own, body, depth);
    if (slot >= 0) {
      known[slot] = own.low;
      known[slot + 1] = own.high;
    }
    key.word(own.low).word(own.high);
  }
}
