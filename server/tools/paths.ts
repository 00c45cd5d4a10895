import { homedir } from 'node:os';
import { extname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { realPath } from '../files.ts';
import { parsing } from './parsing.ts';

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
    parsing?.paths.reads.push(path);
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
    parsing?.paths.writes.push(path);
    return path;
  });
}
