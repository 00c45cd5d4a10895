import { EACH_BYTE, OPEN } from './syntax.ts';

/** The largest IFC schema has under a quarter of this. */
export const MOST_CLASSES = 4096;
const SLOT_BITS = 15;
const SLOTS = 1 << SLOT_BITS;
const ROOT = -1;

/** The bits of a little-endian word up to and with its first opening bracket; 0 if it has none. */
function upToBracket(word: number): number {
  const zeroed = word ^ (OPEN * EACH_BYTE);
  const marks = (zeroed - EACH_BYTE) & ~zeroed & (EACH_BYTE << 7);
  return marks === 0 ? 0 : marks ^ (marks - 1);
}

/** Eight bytes at a step, so false for fewer. Doubles are equal only bit for bit, unless they are zero, which no name is. */
function areEqual(view: DataView, at: number, other: number, length: number, end: number): boolean {
  if (length < 8 || at + length > end) return false;
  for (let step = 0; step < length - 8; step += 8)
    if (view.getFloat64(at + step, true) !== view.getFloat64(other + step, true)) return false;
  return view.getFloat64(at + length - 8, true) === view.getFloat64(other + length - 8, true);
}

/**
 * Numbers the class names of a file from 1, so that indexing makes no string per record. The spellings met so far form
 * a trie that takes four bytes at a step, and whose nodes are the slots of a hash table.
 */
export class ClassCodes {
  /** Upper case. */
  readonly names = new Map<number, string>();
  /** Of each code's name. */
  readonly lengths = new Uint16Array(MOST_CLASSES);
  private readonly byName = new Map<string, number>();
  /** 0 where a slot is free. */
  private readonly parents = new Int32Array(SLOTS);
  private readonly words = new Int32Array(SLOTS);
  private readonly codes = new Uint16Array(SLOTS);
  /** By code: the code that came next last time, and an offset in the file at which the name stands. */
  private readonly successors = new Uint16Array(MOST_CLASSES);
  private readonly seenAt = new Int32Array(MOST_CLASSES);
  private last = 0;
  private freeSlots = SLOTS / 2;

  /** The code of the name that starts at `at`, if it was added in this spelling and a bracket follows it; else 0. */
  find(view: DataView, at: number, end: number): number {
    // Exporters repeat themselves, so the class that followed the last one before is tried first.
    const { successors, seenAt, last } = this;
    let code = successors[last];
    if (code === 0 || !areEqual(view, at, seenAt[code], this.lengths[code] + 1, end)) {
      code = successors[last] = this.lookUp(view, at, end);
      seenAt[code] = at;
    }
    return (this.last = code);
  }

  private lookUp(view: DataView, at: number, end: number): number {
    for (let parent = ROOT; at + 4 <= end; at += 4) {
      const word = view.getInt32(at, true);
      const last = upToBracket(word);
      const slot = this.slotOf(parent, last === 0 ? word : word & last);
      if (last !== 0 || this.parents[slot] === 0) return this.codes[slot];
      parent = slot + 1;
    }
    return 0;
  }

  /** Gives 0 once there is no room for another class. */
  add(spelling: string): number {
    const name = spelling.toUpperCase();
    const code = this.byName.get(name) ?? this.byName.size + 1;
    if (code >= MOST_CLASSES) return 0;
    this.byName.set(name, code);
    this.names.set(code, name);
    this.lengths[code] = name.length;
    if (spelling.length < this.freeSlots) this.addSpelling(spelling, code);
    return code;
  }

  private addSpelling(spelling: string, code: number): void {
    const padded = Buffer.from(`${spelling}(\0\0\0`, 'latin1');
    let parent = ROOT;
    for (let at = 0; at <= spelling.length; at += 4) {
      const word = padded.readInt32LE(at);
      const slot = this.slotOf(parent, word);
      if (this.parents[slot] === 0) this.freeSlots--;
      this.parents[slot] = parent;
      this.words[slot] = word;
      parent = slot + 1;
    }
    this.codes[parent - 1] = code;
  }

  /** The slot that holds this step of the trie, or the free one where it would go. */
  private slotOf(parent: number, word: number): number {
    const { parents, words } = this;
    let slot = Math.imul(word ^ parent, 0x9e3779b1) >>> (32 - SLOT_BITS);
    do slot = (slot + 1) & (SLOTS - 1);
    while (parents[slot] !== 0 && (parents[slot] !== parent || words[slot] !== word));
    return slot;
  }
}
