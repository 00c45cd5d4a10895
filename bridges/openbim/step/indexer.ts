import { FarSearch, nextWanted, wantedBytes } from './byte-search.ts';
import { ClassCodes, MOST_CLASSES } from './class-codes.ts';
import { damaged, isStep, notStep, truncated } from './faults.ts';
import {
  commentEnd,
  EQUALS,
  HASH,
  isEscapedQuote,
  LINE_FEED,
  NINE,
  OPEN,
  QUOTE,
  RETURN,
  SEMICOLON,
  skipBlank,
  SLASH,
  SPACE,
  STAR,
  textStart,
  tidy,
  ZERO,
} from './syntax.ts';

export const LARGEST_ID = 0x7fffffff;
const TYPICAL_RECORD_BYTES = 48;
const LONGEST_HEAD = 255;
/** A record that runs this far without a mark is likely a list of thousands of numbers. */
const NEAR_BYTES = 512;
/** Reading ahead stops this far short of what has arrived, so that it seldom meets half a record. */
const MARGIN_BYTES = 1 << 18;
const UNCLOSED = 'this record lacks its closing semicolon or apostrophe';

/** Where each record of a STEP file lies. A row is a record's place in file order. */
export interface StepIndex {
  count: number;
  ids: Int32Array;
  codes: Uint16Array;
  starts: Int32Array;
  /** Just after the semicolon. */
  ends: Int32Array;
  /** How far into each record its fields begin. 0 for an untidy one, which holds a line break or a comment. */
  heads: Uint8Array;
  classNames: Map<number, string>;
  /** The number of records, by class code. */
  classSizes: Int32Array;
  largestId: number;
  /** The statements of the header by keyword, tidied. */
  header: Map<string, Buffer>;
  /** Where the first DATA section's records may start, and where the last one's ENDSEC does. */
  dataStart: number;
  dataEnd: number;
}

const MARKS = [SEMICOLON, QUOTE, EQUALS, SLASH, LINE_FEED, RETURN];
const MARKS_OUTSIDE_TEXT = wantedBytes(...MARKS);
const MARKS_IN_TEXT = wantedBytes(QUOTE, LINE_FEED, RETURN);

export function grown<List extends Int32Array | Uint16Array | Uint8Array>(list: List): List {
  const larger = new (list.constructor as new (length: number) => List)(list.length * 2);
  larger.set(list);
  return larger;
}

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

class Indexer {
  private readonly classes = new ClassCodes();
  private readonly index: StepIndex;
  private view: DataView;
  private far!: FarSearch;
  /** Of the next statement. */
  private at: number;
  private inData = false;
  /** Set by `statementEnd`. */
  private wasUntidy = false;

  constructor(private bytes: Buffer) {
    this.view = viewOf(bytes);
    this.at = textStart(bytes);
    const room = Math.ceil(bytes.length / TYPICAL_RECORD_BYTES) + 16;
    this.index = {
      count: 0,
      ids: new Int32Array(room),
      codes: new Uint16Array(room),
      starts: new Int32Array(room),
      ends: new Int32Array(room),
      heads: new Uint8Array(room),
      classNames: this.classes.names,
      classSizes: new Int32Array(MOST_CLASSES),
      largestId: 0,
      header: new Map(),
      dataStart: 0,
      dataEnd: 0,
    };
  }

  /** Goes on through the statements that start before `until`. Undefined if that is not the file's end. */
  run(bytes: Buffer, until: number): StepIndex | undefined {
    const { index } = this;
    this.bytes = bytes;
    this.view = viewOf(bytes);
    this.far = new FarSearch(bytes, MARKS);
    for (let start = skipBlank(bytes, this.at); start < until; start = skipBlank(bytes, this.at)) {
      if (this.inData && bytes[start] === HASH) {
        this.at = start;
        this.commonRecords(until);
        if (this.at === start) this.anyRecord(start);
        continue;
      }
      if (
        !this.inData &&
        index.dataEnd > 0 &&
        /^END-ISO-10303-21/i.test(bytes.toString('latin1', start, start + 16))
      )
        return index;
      const end = this.statementEnd(start, start, 0);
      const statement = tidy(bytes.subarray(start, end));
      const keyword = /^[\w-]*/.exec(statement.toString('latin1', 0, 40))![0].toUpperCase();
      if (this.inData) {
        if (keyword !== 'ENDSEC')
          throw damaged(bytes, start, 'a record such as #12=IFCWALL(…); was expected');
        this.inData = false;
        index.dataEnd = start;
      } else if (keyword === 'DATA') {
        this.inData = true;
        index.dataStart ||= end;
      } else if (keyword === 'END-ISO-10303-21') {
        if (index.dataEnd === 0) throw damaged(bytes, start, 'the file has no DATA section');
        return index;
      } else index.header.set(keyword, statement);
      this.at = end;
    }
    return undefined;
  }

  /** The fast way through records as exporters write them. Stops at the first that needs `anyRecord`. */
  private commonRecords(until: number): void {
    const { bytes, view, classes } = this;
    let { at } = this;
    // Returning now and then lets the engine swap in its optimised code.
    for (let left = 2000; left > 0 && at < until && bytes[at] === HASH; left--) {
      const start = at;
      let id = 0;
      let byte = bytes[++at];
      for (; byte >= ZERO && byte <= NINE; byte = bytes[++at]) id = (id * 10 + byte - ZERO) | 0;
      if (at === start + 1 || at > start + 10) return;
      while (byte === SPACE) byte = bytes[++at];
      if (byte !== EQUALS) return;
      do byte = bytes[++at];
      while (byte === SPACE);
      const code = classes.find(view, at, bytes.length);
      if (code === 0) return;
      const fields = at + classes.lengths[code] + 1;
      at = this.statementEnd(start, fields, 0);
      this.add(id, code, start, fields, at);
      while (at < until && bytes[at] <= SPACE) at++;
    }
  }

  private anyRecord(start: number): void {
    const end = this.statementEnd(start, start, 1);
    const head = tidy(this.bytes.subarray(start, end)).toString('latin1', 0, 500);
    const [, id, name] = /^#(\d+)\s*=\s*(\w+)\s*\(/.exec(head) ?? [];
    if (!name) throw damaged(this.bytes, start, 'a record such as #12=IFCWALL(…); was expected');
    if (Number(id) > LARGEST_ID) throw damaged(this.bytes, start, `record numbers end at ${LARGEST_ID}`);
    const code = this.classes.add(name);
    if (code === 0) throw damaged(this.bytes, start, 'the file names far more classes than IFC has');
    this.add(Number(id), code, start, this.bytes.indexOf(OPEN, start) + 1, end);
  }

  private add(id: number, code: number, start: number, fields: number, end: number): void {
    const { index } = this;
    const row = index.count++;
    if (row === index.ids.length) {
      for (const key of ['ids', 'starts', 'ends'] as const) index[key] = grown(index[key]);
      index.codes = grown(index.codes);
      index.heads = grown(index.heads);
    }
    index.ids[row] = id;
    index.codes[row] = code;
    index.classSizes[code]++;
    index.starts[row] = start;
    index.ends[row] = end;
    index.heads[row] = this.wasUntidy || fields - start > LONGEST_HEAD ? 0 : fields - start;
    this.at = end;
    if (id > index.largestId) index.largestId = id;
  }

  /** One `=` too many means that a record lost its end and would swallow the next. */
  private statementEnd(start: number, at: number, equalsAllowed: number): number {
    const { bytes, view } = this;
    const { length } = bytes;
    this.wasUntidy = false;
    for (; ; at++) {
      const near = Math.min(length, at + NEAR_BYTES);
      at = nextWanted(view, at, near, MARKS_OUTSIDE_TEXT);
      if (at >= near && (at = this.far.next(at)) >= length) break;
      const byte = bytes[at];
      if (byte === SEMICOLON) return at + 1;
      if (byte === QUOTE) {
        while ((at = nextWanted(view, at + 1, length, MARKS_IN_TEXT)) < length) {
          if (bytes[at] === QUOTE) {
            if (!isEscapedQuote(bytes, at)) break;
          } else if (this.isBetweenRecords(at)) throw damaged(bytes, start, UNCLOSED);
          else this.wasUntidy = true;
        }
      } else if (byte !== EQUALS) {
        this.wasUntidy = true;
        if (byte === SLASH && bytes[at + 1] === STAR) at = commentEnd(bytes, at) - 1;
      } else if (equalsAllowed-- === 0) {
        throw damaged(bytes, start, UNCLOSED);
      }
    }
    throw truncated(bytes, start, 'in the middle of this record');
  }

  /** For a line break in a text. With two apostrophes lost, all the records between them would pass for one text. */
  private isBetweenRecords(at: number): boolean {
    const { bytes } = this;
    return (
      bytes[at - 1] === SEMICOLON &&
      /^\s+#\d+\s*=\s*IFC\w+\s*\(/i.test(bytes.toString('latin1', at, at + 100))
    );
  }
}

const begun = new WeakMap<Buffer, Indexer>();

/**
 * Makes a start on a file of which only `filled` bytes have arrived; `indexStep` goes on from there. False once
 * that gains nothing more, as for another format or a record that runs past them.
 */
export function indexAhead(bytes: Buffer, filled: number): boolean {
  const arrived = bytes.subarray(0, filled);
  if (!isStep(arrived)) return false;
  if (!begun.has(bytes)) begun.set(bytes, new Indexer(bytes));
  try {
    return begun.get(bytes)!.run(arrived, filled - MARGIN_BYTES) === undefined;
  } catch {
    // A true fault is met again with the whole file in hand.
    return false;
  }
}

export function indexStep(bytes: Buffer): StepIndex {
  if (!isStep(bytes)) throw notStep(bytes);
  const indexer = begun.get(bytes) ?? new Indexer(bytes);
  begun.delete(bytes);
  const index = indexer.run(bytes, bytes.length);
  if (!index) throw truncated(bytes, bytes.length - 1, 'before END-ISO-10303-21');
  return index;
}
