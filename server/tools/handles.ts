import { z } from 'zod';
import { parsing } from './parsing.ts';
import type { RunContext } from './tool.ts';

export interface Opener {
  /** Whether what was typed names a file, as no handle does. */
  isFile(typed: string): boolean;
  /** Gives the handle. It opens by `call`, so that the guardrails and the audit see the file. */
  open(typed: string, context: Pick<RunContext, 'hub' | 'caller' | 'call'>): Promise<string>;
}

/** A handle, or a file that is opened first, which spares an assistant a turn. The tool always receives a handle. */
export function handleOrFile(opener: Opener): z.ZodString {
  return z.string().overwrite((typed) => {
    const handle = parsing?.handles?.get(typed);
    if (!handle && opener.isFile(typed)) parsing?.unopened.set(typed, opener);
    return handle ?? typed;
  });
}
