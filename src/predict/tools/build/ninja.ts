import { readSource } from '../../sources.ts';
import { defineTool } from '../define.ts';
import { buildTargets } from './cmake/project.ts';
import { installMeson, isMesonBuild } from './meson.ts';

export const ninja = defineTool({
  names: 'ninja ninja-build samu',
  docs: 'https://ninja-build.org/manual.html#_running_ninja',
  values: '-C -f -j -k -l -d -t -w',
  expand(args, caller) {
    const cx = caller.in(args.value('-C') ?? '.');
    const tool = args.value('-t');
    if (args.has('--version --help -h -n')) return;
    if (tool === undefined) {
      // Read so that the record is bound to it.
      readSource(cx, args.value('-f') ?? 'build.ninja');
      const isMeson = isMesonBuild(cx, '.');
      buildTargets(cx, '.', isMeson ? [] : args.operands);
      if (isMeson && args.operands.includes('install')) installMeson(cx, '.');
    } else if (/^(clean|cleandead|recompact|restat)$/.test(tool)) cx.write('.', { tree: true });
  },
  examples: [
    { run: 'ninja -C build -j 4', finds: ['write build/', 'unknown PROJECT_CODE'] },
    {
      run: 'ninja -C b install',
      finds: ['write b/', 'write /usr/local/', 'write b/install_manifest.txt', 'unknown PROJECT_CODE'],
      asks: true,
    },
    { run: 'ninja -C build -t clean', finds: ['write build/'] },
    { run: 'ninja -n install; ninja -t targets' },
  ],
});
