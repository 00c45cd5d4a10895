import { mkdirSync, realpathSync, readlinkSync, lstatSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

/** Replaces a file whole or not at all, keeping its mode, and makes its folder if needed. */
export async function writeWholeFile(path: string, data: string | Uint8Array, mode?: number): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  await writeFileAtomic(path, data as string | Buffer, { mode });
}

/** The same without waiting for the disk, for what a power cut may lose. */
export function writeWholeFileUnflushed(path: string, text: string, mode: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, text, { mode, fsync: false });
}

/** Follows every link, also where the end of the path, or a link's target, does not exist yet. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || dirname(path) === path) throw error;
    const folder = realPath(dirname(path));
    const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? realPath(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
  }
}

/** Whether `path` is `folder` or lies in it. Give both as real paths. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}
