import { createCipheriv, randomBytes } from 'node:crypto';
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { hashOf } from '../../../server/hash.ts';
import type { Built } from './engine/messages.ts';
import { decodePack, encodePack, type Pack } from './pack.ts';

/** Goes up whenever the same file would give other meshes or another layout, as after updating an engine. */
const VERSION = 7;
const MOST_BYTES = 2 ** 30;
const DIGEST_BYTES = 16;

/** Stays with the cache. Without it, nobody can make a file that would be given another file's meshes. */
function secretOf(folder: string): Buffer {
  const path = `${folder}.key`;
  try {
    if (statSync(path, { throwIfNoEntry: false })?.size !== DIGEST_BYTES) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(path, randomBytes(DIGEST_BYTES), { mode: 0o600 });
    }
    return Buffer.concat([readFileSync(path)], DIGEST_BYTES);
  } catch {
    return randomBytes(DIGEST_BYTES);
  }
}

/** The meshes of one file's content, on disk. A cache that cannot be read or written only costs time. */
export class MeshCache {
  private readonly secret: Buffer;
  private readonly prefix: string;
  private readonly path: string;

  constructor(
    private readonly folder: string,
    project: string,
    content: Uint8Array,
    private readonly mostBytes = MOST_BYTES,
  ) {
    this.secret = secretOf(folder);
    this.prefix = `v${VERSION}-${hashOf(project).slice(0, 16)}-`;
    this.path = join(folder, `${this.prefix}${this.digest(content).toString('hex')}.meshes`);
  }

  read(path = this.path): Pack | undefined {
    try {
      const bytes = readFileSync(path);
      const body = bytes.subarray(DIGEST_BYTES);
      if (!this.digest(body).equals(bytes.subarray(0, DIGEST_BYTES))) return undefined;
      utimesSync(path, new Date(), new Date());
      return decodePack(body);
    } catch {
      return undefined;
    }
  }

  /** The shapes of the project's last used file, most of which a new revision still has. */
  readRelated(): Map<string, Built> | undefined {
    const related = this.files().find(({ name }) => name.startsWith(this.prefix));
    return related && this.read(join(this.folder, related.name))?.built;
  }

  write(pack: Pack): void {
    try {
      const body = encodePack(pack);
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      // The leading hash exposes a torn write, so there is no need to wait for the disk.
      writeFileSync(this.path, this.digest(body), { mode: 0o600 });
      appendFileSync(this.path, body);
      let bytes = 0;
      for (const { name, size } of this.files()) {
        if ((bytes += size) > this.mostBytes) rmSync(join(this.folder, name), { force: true });
      }
    } catch (error) {
      console.error('The mesh cache could not be written', error);
    }
  }

  /** GMAC, which is several times quicker than SHA-256 on a large model. */
  private digest(content: Uint8Array): Buffer {
    const cipher = createCipheriv('aes-128-gcm', this.secret, Buffer.alloc(12)).setAAD(content);
    cipher.final();
    return cipher.getAuthTag();
  }

  /** Last used first. */
  private files(): { name: string; size: number }[] {
    if (!statSync(this.folder, { throwIfNoEntry: false })?.isDirectory()) return [];
    return readdirSync(this.folder)
      .flatMap((name) => {
        const facts = statSync(join(this.folder, name), { throwIfNoEntry: false });
        return facts ? { name, size: facts.size, used: facts.mtimeMs } : [];
      })
      .sort((a, b) => b.used - a.used);
  }
}
