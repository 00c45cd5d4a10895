import type { Opener } from './handles.ts';

export interface DeclaredPaths {
  reads: string[];
  writes: string[];
}

/** What the arguments of one call name. */
export interface Named {
  paths: DeclaredPaths;
  /** Files that stand for handles, by what was typed. */
  unopened: Map<string, Opener>;
}

export interface Surroundings {
  cwd: string;
  /** Put in place of the files that were typed. */
  handles?: ReadonlyMap<string, string>;
}

// Parsing is synchronous, so one slot is enough. Collecting here means no tool can forget to declare a path.
export let parsing: (Surroundings & Named) | undefined;

export function collectNamed<Result>(surroundings: Surroundings, parse: () => Result): [Result, Named] {
  const named: Named = { paths: { reads: [], writes: [] }, unopened: new Map() };
  parsing = { ...surroundings, ...named };
  try {
    return [parse(), named];
  } finally {
    parsing = undefined;
  }
}
