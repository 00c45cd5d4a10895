import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { LintelError } from '../errors.ts';
import { isInside, realPath } from '../files.ts';
import { GUARDRAILS_HINT } from '../policy/hints.ts';
import type { Policy } from '../policy/settings.ts';
import type { DeclaredPaths } from '../tools/parsing.ts';
import type { PlanContext } from '../tools/tool.ts';

// AI clients also read settings from inside any project folder.
const PROJECT_CLIENT_CONFIG =
  /[\\/](\.mcp\.json|\.(vscode|cursor|claude|codex|gemini|windsurf)[\\/][^\\/]+)$/i;

function liesIn(folders: string[], path: string): boolean {
  return folders.some((folder) => {
    try {
      return isInside(realPath(folder), path);
    } catch {
      // A folder that cannot be reached holds no path that could be resolved.
      return false;
    }
  });
}

export function isShared(policy: Policy, path: string): boolean {
  return liesIn(policy.sharedFolders.filter(isAbsolute), path);
}

/** Throws for a path that this caller may not touch. Gives the outputs that already exist. */
export function guardPaths(
  { reads, writes }: DeclaredPaths,
  { hub, policy, caller }: PlanContext,
  protectedPaths: () => string[],
): string[] {
  const isProtected = (path: string): boolean =>
    PROJECT_CLIENT_CONFIG.test(path) || liesIn(protectedPaths(), path);
  for (const path of [...reads, ...writes]) {
    if (caller.remote && !isShared(policy, path)) {
      throw new LintelError(
        'not_shared',
        `${path} is not in a folder shared with remote callers.`,
        GUARDRAILS_HINT,
      );
    }
    if (isInside(hub.stateFolder, path) || (writes.includes(path) && isProtected(path))) {
      throw new LintelError(
        'protected_path',
        `${path} belongs to Lintel, an AI client or an application's plug-ins.`,
        'Choose a path in a project or documents folder.',
      );
    }
  }
  return writes.filter((path) => {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (!existing || existing.isFile()) return existing;
    throw new LintelError('not_a_file', `${path} exists and is not a file.`, 'Choose another name.');
  });
}
