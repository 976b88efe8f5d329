import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { expectedOf, findsOf, makeWorld, resultOf } from '../support/world.ts';

const FILES = { 'a.c': '', 'b.h': '', '.hidden': '', 'src/lib/c.c': '', list: 'one two\nthree\n', 'out/': '' };
const hasZsh = spawnSync('zsh', ['--version']).status === 0;

/** Each command, and the files that it makes in `out`. */
const ZSH = [
  ['for f in *(.); do touch out/$f; done', 'a.c,b.h,list'],
  ['for f in *(/); do touch out/$f; done', 'out,src'],
  ['for f in *(D.); do touch out/$f; done', '.hidden,a.c,b.h,list'],
  ['for f in *.c(N) *.none(N); do touch out/$f; done', 'a.c'],
  ['files=(**/*.c(.N:t)); for f in "${files[@]}"; do touch out/$f; done', 'a.c,c.c'],
  ['for f in *.(c|h); do touch out/$f; done', 'a.c,b.h'],
  ['touch "out/$(echo *.h(N))"', 'b.h'],
  ['x=src/lib/c.c; touch out/${x:t} out/${x:t:r} out/${x:h:t} out/e$x:e', 'c,c.c,ec,lib'],
  ['x=$(cat list); for f in ${(f)x}; do touch "out/$f"; done', 'one two,three'],
  ['for f in "${(@f)$(cat list)}"; do touch "out/$f"; done', 'one two,three'],
  ['x=a,b y="c d"; cd out; touch ${(s:,:)x} ${=y} ${(U)x:e}z', 'a,b,c,d,z'],
  ['source =(echo touch out/a)', 'a'],
  ['for x (a b) touch out/$x; touch out/c', 'a,b,c'],
  ['for x (a b) { touch out/${x} }', 'a,b'],
  ['for x (*.c(N)); do touch out/$x; done', 'a.c'],
  ['touch out/a; true &! touch out/b', 'a,b'],
  ['true &!\ntouch out/b; true &|', 'b'],
  ['echo x >! out/a', 'a'],
  ['setopt extendedglob; print -l a b | while read -r f; do noglob touch out/$f; done', 'a,b'],
  [`touch out/'a(.)x' "out/for x (a) b"; cat > out/c <<'EOF'\nf(N) &!\nEOF`, 'a(.)x,c,for x (a) b'],
];

describe('zsh', () => {
  test.for(ZSH)('`%s` is predicted', async ([run, made]) => {
    const finds = made.split(',').map((name) => `write out/${name}`);
    expect(await resultOf({ run, given: FILES })).toEqual(expectedOf({ finds }));
  });

  test.for(ZSH)('`%s` does the same in real zsh', ([run, made], { skip }) => {
    skip(!hasZsh, 'zsh is not installed');
    const { workspace, home } = makeWorld(FILES);
    const { stderr } = spawnSync('zsh', ['-fc', run], { cwd: workspace, env: { HOME: home, PATH: process.env.PATH } });
    expect([`${stderr}`, fs.readdirSync(`${workspace}/out`).sort().join()]).toEqual(['', made]);
  });

  test.for([`ls *(e:'touch a':)`, `ls *.c(.e{'touch a'})`, 'ls *(+check)', 'x=a; echo ${(e)x}'])(
    '`%s` runs code, and asks',
    async (run) => {
      expect(await resultOf({ run })).toEqual(expectedOf({ finds: ['unknown COMPUTED_CODE'], asks: true }));
    },
  );

  test('a script has zsh syntax only when zsh runs it', async () => {
    const world = makeWorld({ job: 'for x (a) touch ${0:t}-$x\n' });
    expect(findsOf(await world.explain('zsh job'))).toEqual(['write job-a']);
    expect(findsOf(await world.explain('bash job'))).toContain('unknown SYNTAX_ERROR');
  });

  test("bash's substring and a real syntax error keep their meaning", async () => {
    const world = makeWorld();
    expect(findsOf(await world.explain('x=abc h=1; touch ${x:h}'))).toEqual(['write bc']);
    expect(findsOf(await world.explain('echo fix(parser)'))).toContain('unknown SYNTAX_ERROR');
  });
});

test.for([
  { run: `sed -i '' 's/a/b/' a.c`, finds: ['write a.c'] },
  { run: `sed -i '' -e 's/a/b/' ~/.zshrc`, finds: ['write ~/.zshrc'], asks: true },
  { run: `sed -E -i .bak 's/a/b/' a.c`, finds: ['write a.c', 'write a.c.bak'] },
  { run: `find -E src -regex '.*\\.(c|h)' -delete`, finds: ['delete src/**'] },
  { run: 'echo a.c b.h | xargs -J % cp % out', finds: ['write out/a.c', 'write out/b.h'] },
  { run: `touch "out/size-$(stat -f %z a.c)"`, finds: ['write out/size-*'] },
  { run: 'cp -c a.c out', finds: ['write out/a.c'] },
  { run: 'touch "day-$(date -v -1d +%F)" "week-$(date -v+1w +%F)"', finds: ['write day-*', 'write week-*'] },
  { run: 'mktemp -d -t job', env: { TMPDIR: '/var/folders/a/T/' }, finds: ['write /var/folders/a/T/job.*'] },
  {
    run: 'touch /private/tmp/a /private/var/folders/a/T/b',
    finds: ['write /private/tmp/a', 'write /private/var/folders/a/T/b'],
  },
  { run: 'rm -rf ~/Library/Caches/tool', finds: ['delete ~/Library/Caches/tool/'] },
  { run: 'cp a.c ~/Library/LaunchAgents/a.plist', finds: ['write ~/Library/LaunchAgents/a.plist'], asks: true },
])('BSD: `$run`', async (example) => {
  // On macOS itself, /var is a link into /private.
  const finds = example.finds.map((line) =>
    process.platform === 'darwin' ? line.replace(' /var', ' /private/var') : line,
  );
  expect(await resultOf({ ...example, given: FILES })).toEqual(expectedOf({ ...example, finds }));
});

describe('on a disk that ignores case', () => {
  const ignoresCase = (file) => fs.existsSync(path.join(path.dirname(file), path.basename(file).toUpperCase()));

  /** Where the temp directory minds case, looking a name up is made to ignore it. */
  function macWorld() {
    const world = makeWorld({ '.env': 'A=1\n', '.git/hooks/': '', 'src/a': '', '~/.zshrc': '', '~/bin/cat': '#!' });
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
    onTestFinished(() => platform.mockRestore());
    if (ignoresCase(world.workspace)) return world;
    const { lstatSync } = fs;
    const lstat = vi.spyOn(fs, 'lstatSync').mockImplementation((file, options) => {
      const below = path.relative(world.root, file);
      return lstatSync(file, options) ?? lstatSync(path.join(world.root, below.toLowerCase()), options);
    });
    onTestFinished(() => lstat.mockRestore());
    return world;
  }

  test.for([
    ['echo x >> ~/.ZSHRC', 'write ~/.zshrc', 'ask'],
    ['CAT .ENV', 'read .env', 'ask'],
    ['touch .GIT/Hooks/pre-commit', 'write .git/hooks/pre-commit', 'ask'],
    ['rm -rf ~/PROJECT', 'delete ./', 'ask'],
    ['touch ~/Project/SRC/New', 'write src/New', 'pass'],
  ])('`%s` gives `%s`', async ([command, line, route]) => {
    const record = await macWorld().explain(command);
    expect([findsOf(record), record.route]).toEqual([[line], route]);
  });

  test('a differently cased directory is the same workspace', async () => {
    const world = macWorld();
    expect((await world.explain('true', { cwd: '../PROJECT/Src' })).places.workspace).toBe(world.workspace);
  });

  test('where case matters, another spelling is another file', async ({ skip }) => {
    const world = makeWorld();
    skip(ignoresCase(world.workspace), `${os.tmpdir()} ignores case`);
    expect(findsOf(await world.explain('touch ~/PROJECT/a'))).toEqual(['write ~/PROJECT/a']);
  });
});
