import { homedir } from 'node:os';
import { extname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { realPath } from '../files.ts';

export interface DeclaredPaths {
  reads: string[];
  writes: string[];
}

// Parsing is synchronous, so one slot is enough. Collecting here means no tool can forget to declare a path.
let parsing: (DeclaredPaths & { cwd: string }) | undefined;

export function collectPaths<Result>(cwd: string, parse: () => Result): [Result, DeclaredPaths] {
  const paths = (parsing = { cwd, reads: [], writes: [] });
  try {
    return [parse(), paths];
  } finally {
    parsing = undefined;
  }
}

/** The real, absolute path that a person or an assistant means. */
export function resolveTyped(typed: string, cwd = parsing?.cwd ?? '.'): string {
  // Windows' "Copy as path" adds the quotes.
  const bare = typed.trim().replace(/^"(.*)"$/, '$1');
  const path = bare.startsWith('file://') ? fileURLToPath(bare) : bare.replace(/^~(?=$|[\\/])/, homedir);
  return realPath(resolve(cwd, path));
}

const pathText = z
  .string()
  .min(1)
  .refine((text) => !text.includes('\0'), 'A path cannot hold a NUL character');

type PathSchema = z.ZodType<string, string>;

/** A file or folder to read. The tool receives its real, absolute path. */
export function inputFile(description: string): PathSchema {
  return pathText.describe(description).transform((typed) => {
    const path = resolveTyped(typed);
    parsing?.reads.push(path);
    return path;
  });
}

/** A file to write. The tool receives its real, absolute path, already cleared by the guardrails. */
export function outputFile(extensions: readonly string[], description: string): PathSchema {
  return pathText.describe(description).transform((typed, context) => {
    const path = resolveTyped(typed);
    if (!extensions.includes(extname(path).toLowerCase())) {
      context.addIssue({ code: 'custom', message: `${path} must end in ${extensions.join(' or ')}` });
    }
    parsing?.writes.push(path);
    return path;
  });
}
