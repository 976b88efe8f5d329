import { defineTool } from '../../define.ts';
import { Preset } from './presets.ts';
import { buildTargets } from './project.ts';

export const cpack = defineTool({
  names: 'cpack',
  docs: 'https://cmake.org/cmake/help/latest/manual/cpack.1.html',
  values: '-G -C -D -P -R -B --config --preset --vendor',
  sets: 'DESTDIR',
  output: 'plain',
  expand(args, cx) {
    if (args.has('--version --help -h --list-presets')) return;
    const preset = args.value('--preset');
    const configured = preset === undefined ? undefined : new Preset(cx, 'package', preset).build;
    const build = configured ?? cx.path(args.value('--config') ?? 'CPackConfig.cmake', '..');
    // It builds what is stale, and installs into a directory of its own beside the packages.
    cx.exec('cmake');
    buildTargets(cx, build, []);
    cx.write(args.value('-B') ?? configured ?? '.', { tree: true });
  },
  given: { 'build/': '' },
  examples: [
    { run: 'cd build && cpack -G TGZ', finds: ['set DESTDIR', 'write build/', 'unknown PROJECT_CODE'] },
    {
      run: 'cpack --config build/CPackConfig.cmake -B out',
      finds: ['set DESTDIR', 'write build/', 'write out/', 'unknown PROJECT_CODE'],
    },
    { run: 'cmake --build build -t package', finds: ['set DESTDIR', 'write build/', 'unknown PROJECT_CODE'] },
    { run: 'cpack --version' },
  ],
});
