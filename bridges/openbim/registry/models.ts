import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { hashOf } from '../../../server/hash.ts';
import { LintelError } from '../../../server/errors.ts';
import { perHub, type HubServices } from '../../../server/hub.ts';
import type { NewProject } from '../author/project.ts';
import { isLarge } from '../process/large.ts';
import type { ModelState } from '../process/messages.ts';
import type { ModelProcess, Watcher } from './model-process.ts';
import { OpenModel, STATE_VERSION } from './open-model.ts';
import { Spares } from './spares.ts';

/** Beyond this many, the models used longest ago give up their processes. */
const MOST_RESTING = 8;
const FORGET_SAVED_AFTER_MILLISECONDS = 7 * 24 * 3600 * 1000;
/** A model used this lately is likely to be asked something again at once. */
const LULL_MILLISECONDS = 250;

/** The open IFC models of one Hub, kept in its state folder so that handles outlive a restart. */
export class Models {
  private readonly models = new Map<string, OpenModel>();
  private readonly opening = new Map<string, Promise<OpenModel>>();
  private readonly folder: string;
  private readonly spares: Spares;

  constructor(private readonly hub: HubServices) {
    this.folder = join(hub.stateFolder, 'models');
    const stored = existsSync(this.folder) ? readdirSync(this.folder) : [];
    for (const name of stored.filter((one) => one.endsWith('.json'))) this.recall(basename(name, '.json'));
    this.spares = new Spares(hub, {
      awake: () => this.list().filter((model) => model.isResting || model.isBusy).length,
      isBusy: () =>
        this.opening.size > 0 ||
        this.list().some((model) => model.isBusy || Date.now() - model.lastUsed < LULL_MILLISECONDS),
    });
    void this.spares.prepare();
    hub.onStop(() => Promise.all([this.spares.stop(), ...this.list().map((model) => model.sleep())]));
  }

  list(): OpenModel[] {
    return [...this.models.values()];
  }

  /** By handle. The path or file name of an open model will do too. */
  get(handle: string): OpenModel {
    const named = this.list().filter(({ state, label }) => state.path === handle || label === handle);
    const model = this.models.get(handle) ?? (named.length === 1 ? named[0] : undefined);
    if (model) return model;
    const hint = 'Give the path of an .ifc or .ifczip file, or a handle from ifc_open or list_sessions.';
    throw new LintelError('unknown_model', `No open model has the handle "${handle}".`, hint);
  }

  atPath(path: string): OpenModel | undefined {
    // Saving one model over another's file leaves two at a path, of which the one that was saved is current.
    const here = this.list().filter(({ state }) => state.path === path);
    return here.find((model) => here.length === 1 || !model.changedOnDisk) ?? here[0];
  }

  /** The handle that opening this real path gives. */
  handleFor(path: string): string {
    return this.atPath(path)?.handle ?? this.freeHandle(basename(path, extname(path)), path);
  }

  /** Opens a real path, or gives the model that has it open: read again if the file changed and no edit is unsaved. */
  open(path: string, watcher: Watcher = {}): Promise<OpenModel> {
    const opened =
      this.opening.get(path) ?? this.load(path, watcher).finally(() => this.opening.delete(path));
    this.opening.set(path, opened);
    return opened;
  }

  async create(project: NewProject, watcher: Watcher): Promise<OpenModel> {
    const model = this.make(this.freeHandle(project.name, randomUUID()));
    await model.load({ kind: 'new', ...project }, watcher);
    this.models.set(model.handle, model);
    return model;
  }

  async close(model: OpenModel): Promise<void> {
    this.models.delete(model.handle);
    await model.close();
    this.spares.prepareSoon();
  }

  private async load(path: string, watcher: Watcher): Promise<OpenModel> {
    const known = this.atPath(path);
    if (known && (known.state.unsaved || !known.changedOnDisk)) return known;
    const model = known ?? this.make(this.handleFor(path));
    await model.load({ kind: 'file', path, revision: known ? known.state.revision + 1 : 0 }, watcher);
    this.models.set(model.handle, model);
    return model;
  }

  /** The hash keeps an old handle from ever meaning another file of the same name. */
  private freeHandle(name: string, identity: string): string {
    const words = name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? ['model'];
    const hash = hashOf(identity);
    const handle = `${words.join('-').slice(0, 24)}-${hash.slice(0, 5)}`;
    const isTaken = this.models.has(handle) || existsSync(join(this.folder, `${handle}.json`));
    return isTaken ? this.freeHandle(name, hash) : handle;
  }

  private make(
    handle: string,
    state: ModelState = { schema: 'IFC4', revision: 0, unsaved: false },
  ): OpenModel {
    return new OpenModel(
      this.hub,
      (path) => this.takeProcess(path),
      handle,
      join(this.folder, handle),
      state,
    );
  }

  private recall(handle: string): void {
    const path = join(this.folder, `${handle}.json`);
    try {
      const { version, ...state } = JSON.parse(readFileSync(path, 'utf8')) as ModelState & {
        version: number;
      };
      if (version !== STATE_VERSION) throw new Error(`Its format is version ${version}.`);
      const model = this.make(handle, state);
      if (!state.unsaved && Date.now() - statSync(path).mtimeMs > FORGET_SAVED_AFTER_MILLISECONDS) {
        return void model.close();
      }
      this.models.set(handle, model);
      model.announce();
    } catch (error) {
      this.hub.log(`${path} cannot be read, and is left as it is`, error);
    }
  }

  private takeProcess(path?: string): ModelProcess {
    const resting = this.list().filter((model) => model.isResting);
    for (const model of resting.sort((a, b) => b.lastUsed - a.lastUsed).slice(MOST_RESTING))
      void model.sleep();
    return this.spares.take(isLarge(path));
  }
}

export const models = perHub((hub) => new Models(hub));
