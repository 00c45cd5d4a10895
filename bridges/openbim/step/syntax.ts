export const LINE_FEED = 10;
export const RETURN = 13;
export const SPACE = 32;
export const DOUBLE_QUOTE = 34;
export const HASH = 35;
export const DOLLAR = 36;
export const QUOTE = 39;
export const OPEN = 40;
export const CLOSE = 41;
export const STAR = 42;
export const COMMA = 44;
export const MINUS = 45;
export const DOT = 46;
export const SLASH = 47;
export const ZERO = 48;
export const NINE = 57;
export const SEMICOLON = 59;
export const EQUALS = 61;
export const BACKSLASH = 92;
const LETTER_S = 83;

/** Times a byte, it gives a word of four such. */
export const EACH_BYTE = 0x01010101;

/** In `\S\'` the apostrophe is part of the escape for §, not the end of the text. */
export function isEscapedQuote(bytes: Uint8Array, at: number): boolean {
  if (bytes[at - 1] !== BACKSLASH || bytes[at - 2] !== LETTER_S || bytes[at - 3] !== BACKSLASH) return false;
  // Some writers double that apostrophe all the same; the pair then reads like any other.
  const afterPair = bytes[at + 2];
  return bytes[at + 1] !== QUOTE || afterPair === COMMA || afterPair === CLOSE;
}

/** The offset after the text that opens at `at`, or past the end of `bytes` if it never closes. */
export function textEnd(bytes: Uint8Array, at: number): number {
  for (at++; at < bytes.length; at++) {
    if (bytes[at] !== QUOTE || isEscapedQuote(bytes, at)) continue;
    if (bytes[at + 1] !== QUOTE) break;
    at++;
  }
  return at + 1;
}

/** The offset after the comment that opens at `at`, or the end of `bytes` if it never closes. */
export function commentEnd(bytes: Buffer, at: number): number {
  const close = bytes.indexOf('*/', at + 2, 'latin1');
  return close < 0 ? bytes.length : close + 2;
}

function withoutLineBreaks(bytes: Buffer): Buffer {
  const joined = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++)
    if (bytes[at] !== LINE_FEED && bytes[at] !== RETURN) joined[length++] = bytes[at];
  return joined.subarray(0, length);
}

/** A statement without its comments and line breaks, which STEP allows anywhere, even inside a word. */
export function tidy(statement: Buffer): Buffer {
  const joined = withoutLineBreaks(statement);
  if (!joined.includes(SLASH)) return joined;
  let length = 0;
  for (let at = 0; at < joined.length;) {
    if (joined[at] === SLASH && joined[at + 1] === STAR) {
      at = commentEnd(joined, at);
      continue;
    }
    const end = joined[at] === QUOTE ? Math.min(textEnd(joined, at), joined.length) : at + 1;
    while (at < end) joined[length++] = joined[at++];
  }
  return joined.subarray(0, length);
}

export function lineAt(bytes: Buffer, offset: number): number {
  const lineEnd = bytes.includes(LINE_FEED) ? LINE_FEED : RETURN;
  let line = 1;
  for (let at = bytes.indexOf(lineEnd); at >= 0 && at < offset; at = bytes.indexOf(lineEnd, at + 1)) line++;
  return line;
}

/** Past any byte order mark. */
export const textStart = (bytes: Buffer): number => (bytes.toString('utf8', 0, 3) === '\ufeff' ? 3 : 0);

/** Past spaces, line breaks and comments. */
export function skipBlank(bytes: Buffer, at: number): number {
  for (;;) {
    while (bytes[at] <= SPACE) at++;
    if (bytes[at] !== SLASH || bytes[at + 1] !== STAR) return at;
    at = commentEnd(bytes, at);
  }
}
