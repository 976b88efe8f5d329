import { defineTool } from '../../define.ts';
import { pathBelow } from '../paths.ts';
import { printTo, taintsOf } from '../streams.ts';

const SUFFIXES: readonly (readonly [RegExp, string])[] = [
  [/bzip2/, '.bz2'],
  [/xz/, '.xz'],
  [/zstd/, '.zst'],
  [/brotli/, '.br'],
  [/lzma/, '.lzma'],
];

export const gzip = defineTool({
  names: 'gzip gunzip zcat gzcat pigz unpigz bzip2 bunzip2 bzcat xz unxz xzcat lzma unlzma zstd unzstd zstdcat brotli',
  docs: 'https://www.gnu.org/software/gzip/manual/gzip.html',
  values: '-S --suffix -T --threads -p -o --output',
  output: 'none',
  expand(args, cx) {
    const { program, operands } = args;
    if (args.has('-l --list -t --test --version --help')) return;
    const expands = args.has('-d --decompress --uncompress') || /un|cat$/.test(program);
    if (
      operands.length === 0 ||
      operands[0] === '-' ||
      program.endsWith('cat') ||
      args.has('-c --stdout --to-stdout')
    ) {
      printTo(cx, args.value('-o --output'), taintsOf(cx, operands));
      return;
    }
    const suffix = args.value('-S --suffix') ?? SUFFIXES.find(([name]) => name.test(program))?.[1] ?? '.gz';
    const keeps = args.has('-k --keep') || (/zstd|brotli/.test(program) && !args.has('--rm'));
    for (const given of operands) {
      const path = args.has('-r --recursive') && !cx.isFile(given) ? pathBelow(given) : given;
      const result = expands ? path.replace(/\.t[gbx]z2?$/, '.tar.gz').replace(/\.[^./]+$/, '') : path + suffix;
      cx.write(args.value('-o --output') ?? result, { content: cx.read(path) });
      if (!keeps) cx.remove(path);
    }
  },
  examples: [
    { run: 'gzip -9 a', finds: ['write a.gz', 'delete a'] },
    { run: 'gunzip -k a.tgz', finds: ['write a.tar'] },
    { run: 'zstd a', finds: ['write a.zst'] },
    { run: 'gzip -c a | wc -c; xz -t a.xz' },
    { run: 'gzip -c .env', finds: ['read .env'], asks: true },
  ],
});
