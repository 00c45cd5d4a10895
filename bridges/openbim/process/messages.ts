import type { ErrorBody } from '../../../server/errors.ts';
import type { SchemaName } from '../schema/schema.ts';
import type { Area } from './areas.ts';

export interface ModelState {
  /** The file that the model was opened from or last saved to. A new project has none. */
  path?: string;
  /** That file's size and times when it was read or written. */
  stamp?: string;
  schema: SchemaName;
  revision: number;
  unsaved: boolean;
}

export interface Load {
  /** Where the journal is kept, without its extension. */
  journal: string;
  source:
    | { kind: 'file'; path: string; revision: number }
    | { kind: 'new'; schema: SchemaName; name: string; lengthUnit: 'm' | 'mm' }
    | { kind: 'restore'; state: ModelState };
}

export type Task = { load: Load } | { area: Area; name: string; input: unknown };

export type Request = { id: number } & ({ task: Task } | { cancel: true } | { rehearse: true });

export type Response = { id: number } & (
  | { hasMoreScenes: boolean }
  | { progress: [done: number, total: number, message?: string] }
  | { result: unknown; state: ModelState }
  | { error: ErrorBody; stack?: string }
);
