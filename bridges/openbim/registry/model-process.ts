import { fork, type ChildProcess } from 'node:child_process';
import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import { LintelError } from '../../../server/errors.ts';
import type { HubServices } from '../../../server/hub.ts';
import { resourcePath } from '../../../server/resources.ts';
import type { RunContext } from '../../../server/tools/tool.ts';
import type { ModelState, Request, Response, Task } from '../process/messages.ts';

/** How long a cancelled operation may go on before its process is ended. */
const GRACE_MILLISECONDS = 3000;

const REHEARSAL_ID = 0;
const NODE_OPTIONS = [
  `--max-old-space-size=${Math.round(totalmem() / 2 ** 21)}`,
  '--expose-gc',
  // Each of these two saves about 15 MB a process, at no cost in time.
  '--max-semi-space-size=8',
  `--v8-pool-size=${Math.max(1, Math.min(4, availableParallelism() - 1))}`,
];

/** A tool's `RunContext` will do. */
export type Watcher = Partial<Pick<RunContext, 'signal' | 'progress'>>;

export interface Answer {
  result: unknown;
  state: ModelState;
}

export class ProcessEnded extends LintelError {
  constructor() {
    super(
      'model_process_ended',
      "The model's process ended unexpectedly, perhaps for lack of memory. Earlier edits are safe.",
      'Try again with fewer elements, or close other models first.',
    );
  }
}

/** The child process that holds one model. */
export class ModelProcess {
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (response?: Response) => void>();
  private readonly ended: Promise<void>;
  /** Of the tasks in the order sent, which is the order in which the process takes them. */
  private readonly onTurn = new Map<number, () => void>();
  private lastId = 0;
  isAlive = true;

  constructor(private readonly hub: Pick<HubServices, 'log' | 'stateFolder'>) {
    this.child = fork(resourcePath('model.worker.js'), [join(hub.stateFolder, 'cache')], {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      execArgv: NODE_OPTIONS,
    });
    this.ended = new Promise((resolve) => {
      const end = (): void => {
        this.isAlive = false;
        for (const hear of this.waiting.values()) hear();
        resolve();
      };
      this.child.on('exit', end).on('error', end);
    });
    this.child.on('message', (response: Response) => this.waiting.get(response.id)?.(response));
  }

  get isBusy(): boolean {
    return this.onTurn.size > 0;
  }

  async perform(task: Task, { signal, progress }: Watcher = {}): Promise<Answer> {
    signal?.throwIfAborted();
    if (!this.isAlive) throw new ProcessEnded();
    const id = ++this.lastId;
    let grace: NodeJS.Timeout | undefined;
    const startGrace = (): void => {
      const [running] = this.onTurn.keys();
      if (running === id && signal?.aborted) grace ??= setTimeout(() => void this.stop(), GRACE_MILLISECONDS);
    };
    const cancel = (): void => {
      this.send({ id, cancel: true });
      startGrace();
    };
    this.onTurn.set(id, startGrace);
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.waiting.set(id, (response) => {
          if (!response) reject(new ProcessEnded());
          else if ('result' in response) resolve(response);
          else if ('progress' in response) progress?.(...response.progress);
          else if ('error' in response) {
            if (response.stack) this.hub.log('An operation on a model failed', response.stack);
            reject(signal?.aborted ? signal.reason : LintelError.from(response.error));
          }
        });
        this.send({ id, task });
      });
    } finally {
      this.waiting.delete(id);
      this.onTurn.delete(id);
      const [next] = this.onTurn.values();
      next?.();
      clearTimeout(grace);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Has a spare play one scene of its rehearsal. False once there are no more. */
  async rehearse(): Promise<boolean> {
    if (!this.isAlive) return false;
    const response = await new Promise<Response | undefined>((resolve) => {
      this.waiting.set(REHEARSAL_ID, resolve);
      this.send({ id: REHEARSAL_ID, rehearse: true });
    });
    this.waiting.delete(REHEARSAL_ID);
    return response !== undefined && 'hasMoreScenes' in response && response.hasMoreScenes;
  }

  /** Nothing is lost by this: all that was acknowledged is in the journal. */
  stop(): Promise<void> {
    this.isAlive = false;
    this.child.kill('SIGKILL');
    return this.ended;
  }

  private send(request: Request): void {
    this.child.send(request, (error) => error && void this.stop());
  }
}
