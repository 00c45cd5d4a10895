import { z } from 'zod';
import type { HubServices } from '../../../server/hub.ts';
import { handleOrFile } from '../../../server/tools/handles.ts';
import type { Plan } from '../../../server/tools/tool.ts';
import { models } from './models.ts';
import { namedFile } from './named-file.ts';
import type { OpenModel } from './open-model.ts';

export const modelInput = handleOrFile(namedFile).describe('From ifc_open, or a path');

export const schemaInput = z.enum(['IFC2X3', 'IFC4', 'IFC4X3']).default('IFC4').describe('IFC4 by default');

/** One model, or several to be read as one. */
export const federationInput = z
  .union([handleOrFile(namedFile), z.array(handleOrFile(namedFile)).min(1)])
  .describe('From ifc_open, or a path; a list federates');

/** Each model once, in the order given. */
export function modelsOf(hub: HubServices, handles: string | string[]): OpenModel[] {
  return [...new Set([handles].flat().map((handle) => models(hub).get(handle)))];
}

/** The plan of a tool that works on models: the first is its target, and all their files are read. */
export function modelPlan(
  hub: HubServices,
  handles: string | string[],
): Required<Pick<Plan, 'target' | 'reads'>> {
  const opened = modelsOf(hub, handles);
  return {
    target: { id: opened[0].handle, label: opened.map(({ label }) => label).join(', ') },
    reads: opened.flatMap(({ state }) => state.path ?? []),
  };
}

export interface Provenance {
  /** By handle, for several models. */
  revision: number | Record<string, number>;
  warning?: string;
}

/** Spread into a result: the revision it read, and a warning if a file on disk is no longer the one that is open. */
export function provenance(...opened: OpenModel[]): Provenance {
  const changed = opened.filter((model) => model.changedOnDisk);
  const warnings = changed.map(({ label, state }) => {
    const next = state.unsaved
      ? 'Save the edits under another path, or discard them'
      : 'ifc_open reads it again';
    return `${label} has changed on disk; this answer is from the version opened earlier. ${next}.`;
  });
  return {
    revision:
      opened.length === 1
        ? opened[0].state.revision
        : Object.fromEntries(opened.map(({ handle, state }) => [handle, state.revision])),
    warning: warnings.join(' ') || undefined,
  };
}

/** For `listResult`, so that a cursor is refused after an edit. */
export function revisionStamp(opened: OpenModel[]): string {
  return opened.map(({ state }) => state.revision).join('.');
}
