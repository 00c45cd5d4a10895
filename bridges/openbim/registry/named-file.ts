import { existsSync } from 'node:fs';
import { LintelError } from '../../../server/errors.ts';
import type { Opener } from '../../../server/tools/handles.ts';
import { resolveTyped } from '../../../server/tools/paths.ts';
import { models, type Models } from './models.ts';

/** A bare name may mean an open model or a file in the working folder, and a guess could answer from another project. */
function pathOf(registry: Models, typed: string, cwd: string): string {
  const here = resolveTyped(typed, cwd);
  const meant = new Set(registry.list().flatMap(({ label, state }) => (label === typed && state.path) || []));
  if (meant.size === 0 || existsSync(here)) meant.add(here);
  if (meant.size === 1) return [...meant][0];
  throw new LintelError(
    'ambiguous_model',
    `${meant.size} files are called ${typed}, among the open models and in the working folder.`,
    'Give its path, or its handle from list_sessions.',
  );
}

/** A model named by its file, which is as if `ifc_open` had been called first. */
export const namedFile: Opener = {
  isFile: (typed) => /\.ifc(zip)?"?\s*$/i.test(typed) && !typed.includes('\0'),
  async open(typed, { hub, caller, call }) {
    const path = pathOf(models(hub), typed, caller.cwd);
    const known = models(hub).atPath(path);
    if (known && !(known.changedOnDisk && existsSync(path))) return known.handle;
    return (await call<{ model: string }>('ifc_open', { path })).data.model;
  },
};
