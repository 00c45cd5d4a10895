import { z } from 'zod';
import type { RunContext } from './tool.ts';

export interface Opener {
  /** Whether what was typed names a file, as no handle does. */
  isFile(typed: string): boolean;
  /** Gives the handle. It opens by `call`, so that the guardrails and the audit see the file. */
  open(typed: string, context: Pick<RunContext, 'hub' | 'caller' | 'call'>): Promise<string>;
}

/** By what was typed. */
export type Unopened = Map<string, Opener>;
export type Handles = ReadonlyMap<string, string>;

let parsing: { handles?: Handles; unopened: Unopened } | undefined;

/** Parses with `handles` in place of their files, and gives the files that are left. */
export function collectUnopened<Result>(
  handles: Handles | undefined,
  parse: () => Result,
): [Result, Unopened] {
  const { unopened } = (parsing = { handles, unopened: new Map() });
  try {
    return [parse(), unopened];
  } finally {
    parsing = undefined;
  }
}

/** A handle, or a file that is opened first, which spares an assistant a turn. The tool always receives a handle. */
export function handleOrFile(opener: Opener): z.ZodString {
  return z.string().overwrite((typed) => {
    const handle = parsing?.handles?.get(typed);
    if (!handle && opener.isFile(typed)) parsing?.unopened.set(typed, opener);
    return handle ?? typed;
  });
}
