import { createPublicKey } from 'node:crypto';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { thirdPartyNotices } from './notices.ts';

const NOT_SHIPPED = /^(testing|tests|obj|bin|__pycache__|\.\w+_cache)$/;

function workerEntries(): Record<string, string> {
  const workers = readdirSync('bridges', { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.worker.ts'),
  );
  return Object.fromEntries(workers.map((file) => [basename(file, '.ts'), join('bridges', file)]));
}

/** In-host code keeps its place under `bridges/`, so `resourcePath` takes the same path as the source tree. */
function copyPlugins(): void {
  const folders = readdirSync('bridges').map((name) => join('bridges', name, name === 'sdk' ? '' : 'plugin'));
  for (const folder of folders.filter((path) => existsSync(path))) {
    const filter = (path: string): boolean => !NOT_SHIPPED.test(basename(path)) && !path.endsWith('.ts');
    cpSync(folder, join('dist', folder), { recursive: true, filter });
  }
}

/** Only the public half is written, even if the setting names the private key by mistake. */
function embedIssuer(keyFile: string): void {
  const key = createPublicKey(readFileSync(keyFile));
  if (key.asymmetricKeyType !== 'ed25519')
    throw new Error(`LINTEL_ISSUER_KEY: ${keyFile} is not an Ed25519 key`);
  writeFileSync('dist/issuer.pem', key.export({ type: 'spki', format: 'pem' }));
}

// `dependencies` holds what must load from node_modules (native code, wasm); all else is bundled.
const forNode: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  // Puts constants in place. Bundling makes variables of them, which slows every loop over a model's bytes.
  minifySyntax: true,
  external: ['electron', ...Object.keys(manifest.dependencies)],
  metafile: true,
  logLevel: 'warning',
};

const page = (source: string, outdir: string): BuildOptions => ({
  entryPoints: { main: `${source}/main.tsx`, index: 'renderer/index.html' },
  outdir,
  bundle: true,
  format: 'esm',
  splitting: true,
  minify: true,
  loader: { '.html': 'copy', '.svg': 'file', '.png': 'file', '.woff2': 'file' },
  metafile: true,
  logLevel: 'warning',
});

rmSync('dist', { recursive: true, force: true });
const builds = await Promise.all([
  build({
    ...forNode,
    entryPoints: { lintel: 'app/cli/main.ts', electron: 'app/electron/main.ts', ...workerEntries() },
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    // Bundled CommonJS libraries expect these.
    define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
  }),
  build({
    ...forNode,
    entryPoints: { shim: 'app/shim/main.ts', mcpb: 'app/mcpb/main.ts' },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
  }),
  build(page('renderer', 'dist/ui')),
  build(page('renderer/relay', 'dist/relay-ui')),
]);
copyPlugins();
cpSync('app/electron/icons', 'dist/icons', { recursive: true });
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(builds.map(({ metafile }) => metafile!)));
if (process.env.LINTEL_ISSUER_KEY) embedIssuer(process.env.LINTEL_ISSUER_KEY);
chmodSync('dist/lintel.js', 0o755);
