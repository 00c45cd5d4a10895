import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { errorBody, LintelError } from '../../../server/errors.ts';
import { Mesher } from '../geometry/engine/mesher.ts';
import { AREAS } from './areas.ts';
import { Document } from './document.ts';
import { isLarge } from './large.ts';
import type { Request, Response, Task } from './messages.ts';
import type { Operation, OperationContext } from './operation.ts';
import { rehearse } from './rehearsal/rehearse.ts';

const CHECKPOINT_MILLISECONDS = 100;
const STANDBY_MILLISECONDS = 10 * 60_000;

// With V8's own limit, compiling again after a surprise in a real model takes a core for longer than the job.
setFlagsFromString('--max-inlined-bytecode-size-cumulative=300');

const [cacheFolder] = process.argv.slice(2);
const running = new Map<number, AbortController>();
const spare = new AbortController();
const rehearsal = rehearse(
  { signal: spare.signal, checkpoint: () => spare.signal.throwIfAborted() },
  join(cacheFolder, 'rehearsal'),
);
let isPlaying = false;
let document: Document;
let queue = Promise.resolve();

function send(response: Response): void {
  // The callback takes the error of a Hub that has gone; 'disconnect' then ends this process.
  process.send!(response, () => {});
}

function checkpointFor(id: number, signal: AbortSignal): OperationContext['checkpoint'] {
  let due = performance.now() + CHECKPOINT_MILLISECONDS;
  return (done, total, message) => {
    if (performance.now() < due) return;
    due = performance.now() + CHECKPOINT_MILLISECONDS;
    send({ id, progress: [done, total, message] });
    return setImmediate().then(() => signal.throwIfAborted());
  };
}

async function perform(id: number, task: Task, signal: AbortSignal): Promise<unknown> {
  signal.throwIfAborted();
  if ('load' in task) return void (document = await Document.load(task.load));
  const operations: Record<string, Operation> = (await AREAS[task.area]()).operations;
  const context = { signal, checkpoint: checkpointFor(id, signal), document, cacheFolder };
  return operations[task.name](document.model, task.input as never, context);
}

/** Done while the answer to opening is on its way. */
function settleIn(): void {
  // Nearly every call starts from the products.
  document.model.idsOfFile('IfcProduct');
  Mesher.standBy(isLarge(document.state.path) ? 0 : STANDBY_MILLISECONDS);
}

async function answer(id: number, task: Task, signal: AbortSignal): Promise<void> {
  try {
    send({ id, result: await perform(id, task, signal), state: document.state });
    if ('load' in task) settleIn();
  } catch (error) {
    send({
      id,
      error: errorBody(error),
      stack: error instanceof LintelError ? undefined : (error as Error).stack,
    });
  } finally {
    running.delete(id);
  }
}

async function playScene(id: number): Promise<void> {
  isPlaying = true;
  try {
    send({ id, hasMoreScenes: !(await rehearsal.next()).done });
  } catch (error) {
    if (!spare.signal.aborted) console.error('A rehearsal failed', error);
    send({ id, hasMoreScenes: false });
  }
  isPlaying = false;
}

process.on('message', (request: Request) => {
  const { id } = request;
  if ('cancel' in request)
    return running
      .get(id)
      ?.abort(new LintelError('cancelled', 'Cancelled.', 'Send it again if it is still wanted.'));
  if ('rehearse' in request) return void playScene(id);
  // Without a reason, a DOMException would be built while the user waits.
  if (isPlaying) spare.abort('wanted');
  const controller = new AbortController();
  running.set(id, controller);
  queue = queue.then(() => answer(id, request.task, controller.signal));
});
process.on('disconnect', () => process.exit());
