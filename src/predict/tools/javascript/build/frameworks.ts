import { defineTool, type Rule } from '../../define.ts';
import { unmodelled } from '../options.ts';
import { loadDotenvFiles, type Output, openProject } from '../project.ts';
import { loadStyleSettings } from './styles.ts';

interface Task {
  readonly outputs?: readonly Output[];
  /** The default port, for a task that serves. */
  readonly port?: string;
  readonly host?: string;
}

const SYNTAX = { values: '-p --port -H --hostname --root --cwd --config --outDir --preset', optional: '--host' };

/** A subcommand of a framework, which runs the application's own pages on a server or while it prerenders. */
const task = (name: string, { outputs, port, host = 'localhost' }: Task): Rule => ({
  expand(args, outer) {
    const cx = outer.in(args.value('--root --cwd') ?? args.operands[0] ?? '.');
    const project = openProject(cx, args, { files: `${name}.config.*`, option: '--config', outputs });
    loadDotenvFiles(cx, args.program.endsWith(' dev') ? 'development' : 'production');
    loadStyleSettings(cx);
    cx.unknown('PROJECT_CODE', `the pages that ${name} renders`);
    if (project.text({ key: 'output' }) === 'export' && args.program === 'next build') cx.write('out', { tree: true });
    if (!port) return;
    project.listen(
      { option: '-p --port', key: 'server.port devServer.port', fallback: cx.env('PORT') ?? port },
      { option: '-H --hostname --host', fallback: args.has('--host') ? '0.0.0.0' : host },
    );
  },
});

const NEXT = [
  { key: 'distDir', fallback: '.next' },
  { fallback: 'next-env.d.ts', isFile: true },
];

export const next = defineTool({
  ...SYNTAX,
  names: 'next',
  docs: 'https://nextjs.org/docs/app/api-reference/cli/next',
  commands: {
    dev: task('next', { outputs: NEXT, port: '3000', host: '0.0.0.0' }),
    'build typegen': task('next', { outputs: NEXT }),
    start: task('next', { port: '3000', host: '0.0.0.0' }),
    info: {},
  },
  expand: unmodelled,
  examples: [
    { run: 'next build', finds: ['write .next/', 'write next-env.d.ts', 'unknown PROJECT_CODE'] },
    { run: 'PORT=4000 next start', finds: ['set PORT', 'listen 0.0.0.0:4000', 'unknown PROJECT_CODE'] },
    { run: 'next upgrade', finds: ['unknown UNMODELLED'] },
  ],
});

const NUXT = { key: 'buildDir', fallback: '.nuxt' };

export const nuxt = defineTool({
  ...SYNTAX,
  names: 'nuxt nuxi',
  packages: '@nuxt/cli',
  docs: 'https://nuxt.com/docs/api/commands/dev',
  commands: {
    dev: task('nuxt', { outputs: [NUXT], port: '3000' }),
    'build generate': task('nuxt', { outputs: [NUXT, { key: 'nitro.output.dir', fallback: '.output' }] }),
    'prepare typecheck': task('nuxt', { outputs: [NUXT] }),
    'preview start': task('nuxt', { port: '3000' }),
  },
  expand: unmodelled,
  examples: [{ run: 'nuxt build', finds: ['write .nuxt/', 'write .output/', 'unknown PROJECT_CODE'] }],
});

const ASTRO = { fallback: '.astro' };

export const astro = defineTool({
  ...SYNTAX,
  names: 'astro',
  docs: 'https://docs.astro.build/en/reference/cli-reference/',
  commands: {
    dev: task('astro', { outputs: [ASTRO], port: '4321' }),
    build: task('astro', { outputs: [ASTRO, { option: '--outDir', key: 'outDir', fallback: 'dist' }] }),
    'check sync': task('astro', { outputs: [ASTRO] }),
    preview: task('astro', { port: '4321' }),
  },
  expand: unmodelled,
  examples: [{ run: 'astro dev --host', finds: ['write .astro/', 'listen 0.0.0.0:4321', 'unknown PROJECT_CODE'] }],
});
