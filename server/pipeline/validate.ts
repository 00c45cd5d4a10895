import { z } from 'zod';
import { LintelError } from '../errors.ts';
import { collectNamed, type Named, type Surroundings } from '../tools/parsing.ts';
import type { Tool } from '../tools/tool.ts';
import { withoutSlips } from './slips.ts';

const MAX_NESTING = 64;
const ISSUES_SHOWN = 5;
/** One slip can hide another, as a list inside JSON that came as text. */
const MOST_MENDINGS = 3;

export interface ValidInput extends Named {
  input: Record<string, unknown>;
}

export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_NESTING || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, ISSUES_SHOWN)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ');
}

/** Says what a caller needs in order to put it right, where Zod's own words do not. */
const reword: z.core.$ZodErrorMap = ({ code, input, inst, path }) => {
  if (input === undefined && code !== 'invalid_value') return 'missing';
  if (!(inst instanceof z.ZodObject) || !path?.length || code !== 'invalid_type') return undefined;
  return `expected an object, with the fields ${Object.keys(inst.shape).join(', ')}`;
};

/** Compiling a parser costs a tool's first call more than it saves in thousands. */
const PARSING = { error: reword, jitless: true };

export function validate(
  tool: Tool,
  given: unknown,
  cwd: string,
  handles?: Surroundings['handles'],
): ValidInput {
  const refuse = (problem: string): LintelError =>
    new LintelError(
      'invalid_arguments',
      `${tool.name}: ${problem}`,
      `It takes ${Object.keys(tool.input.shape).join(', ') || 'no arguments'}. describe_tool gives the details.`,
    );
  let input: unknown = given ?? {};
  for (let mendings = 0; ; mendings++) {
    if (isTooDeep(input)) throw refuse(`the arguments are nested more than ${MAX_NESTING} levels deep`);
    const [parsed, named] = collectNamed({ cwd, handles }, () => tool.input.safeParse(input, PARSING));
    if (parsed.success) return { input: parsed.data, ...named };
    input = mendings < MOST_MENDINGS ? withoutSlips(input, parsed.error.issues) : undefined;
    if (input === undefined) throw refuse(describeIssues(parsed.error));
  }
}
