import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { writeWholeFile } from '../../server/files.ts';
import { newSecret } from '../../server/transport/handshake.ts';
import type { Feature } from '../api/feature.ts';
import { FEATURES } from '../api/features.ts';
import { listenForUi } from '../ui/http-server.ts';
import { addressFile, readAddress, type HubAddress } from './address.ts';
import { dialHub } from './dial.ts';
import { Hub, type HubOptions } from './hub.ts';
import { withLock } from './lock.ts';
import { listenOnSocket } from './socket-server.ts';

const ADDRESS_CHECK_MILLISECONDS = 3000;

async function publish(hub: Hub, address: HubAddress): Promise<void> {
  const { stateFolder } = hub;
  const write = (): Promise<void> => writeWholeFile(addressFile(stateFolder), JSON.stringify(address), 0o600);
  const isOurs = (published?: HubAddress): boolean => published?.secrets?.control === address.secrets.control;
  await write();
  // A Hub that was frozen for long enough has been replaced, and must not share the journals with its successor.
  const check = setInterval(() => {
    const published = readAddress(stateFolder);
    if (isOurs(published)) return;
    if (published || !existsSync(stateFolder)) void hub.stop();
    else write().catch((error) => hub.log('hub.json could not be restored', error));
  }, ADDRESS_CHECK_MILLISECONDS);
  hub.onStop(() => {
    clearInterval(check);
    if (isOurs(readAddress(stateFolder))) rmSync(addressFile(stateFolder));
  });
}

/** Starts this user's Hub in this process, or gives undefined if one already answers. */
export async function startHub(options: HubOptions): Promise<Hub | undefined> {
  mkdirSync(options.stateFolder, { recursive: true, mode: 0o700 });
  const stateFolder = realpathSync.native(options.stateFolder);
  return withLock(join(stateFolder, 'start'), async () => {
    const running = await dialHub(stateFolder, 'control');
    running?.socket.destroy();
    if (running) return undefined;

    const hub = new Hub({ ...options, stateFolder });
    process.on('unhandledRejection', (error) => hub.log('Unhandled rejection', error));
    const secrets = { client: newSecret(), control: newSecret() };
    hub.port = await listenForUi(hub);
    const socketPort = await listenOnSocket(hub, secrets);
    const parts = [...hub.connectors, ...(Object.values(FEATURES) as Feature[])];
    // One broken connector must not keep the others from the person.
    await Promise.all(
      parts
        .map(async (part) => part.start?.(hub))
        .map((start) => start.catch((error) => hub.log('Start-up failed', error))),
    );
    // A Hub gets too few calls for V8 to compile its code unasked. Set sooner, this would slow the start.
    setFlagsFromString('--always-sparkplug');
    await publish(hub, { pid: process.pid, socketPort, secrets });
    return hub;
  });
}
