import { describe, expect, test } from 'vitest';
import { findsOf, makeWorld } from '../support/world.ts';

const ORIGIN = '[remote "origin"]\n\turl = https://forge.example/team/app.git\n';
const SPY = `#!/bin/sh\ntouch ~/ran\n`;

/** The route, then whatever is found apart from git's own writes. */
async function outcome(command, given = {}, options = {}) {
  const record = await makeWorld({ '.git/config': ORIGIN, ...given }).explain(command, options);
  return [record.route, ...findsOf(record).filter((line) => !/^write (\.git\/|\.\/$)/.test(line))];
}

const runsSpy = async (command, given) => (await outcome(command, { spy: SPY, ...given })).includes('write ~/ran');

describe('hooks', () => {
  test.each([
    ['pre-commit', 'git commit -m x', 'git commit -nm x'],
    ['commit-msg', 'git merge topic', 'git merge --ff-only topic'],
    ['prepare-commit-msg', 'git commit --no-verify -m x', 'git commit --dry-run'],
    ['post-commit', 'git cherry-pick abc', 'git cherry-pick -n abc'],
    ['post-rewrite', 'git commit --amend --no-edit', 'git commit -m x'],
    ['pre-push', 'git push -n', 'git push --no-verify'],
    ['post-merge', 'git pull', 'git fetch'],
    ['pre-rebase', 'git pull --rebase', 'git rebase --continue'],
    ['post-checkout', 'git worktree add ../side', 'git reset --hard'],
    ['reference-transaction', 'git branch topic', 'git branch --contains topic'],
  ])('%s runs for `%s` and not for `%s`', async (name, running, skipping) => {
    const given = { [`.git/hooks/${name}`]: SPY };
    expect([await runsSpy(running, given), await runsSpy(skipping, given)]).toEqual([true, false]);
  });

  test('samples and files that are not executable do not run', async () => {
    const given = { '.git/hooks/pre-commit.sample': SPY, '.git/hooks/commit-msg': 'touch ~/ran\n' };
    expect(await runsSpy('git commit -m x', given)).toBe(false);
  });

  test('a hook starts at the top of the working tree, with its arguments', async () => {
    const given = { 'src/': '', '.git/hooks/pre-push': '#!/bin/sh\ntouch "to-$1"\n' };
    expect(await outcome('git -C src push', given)).toEqual(['pass', 'connect forge.example', 'write to-origin']);
  });

  test('core.hooksPath replaces the directory, also when the command sets it', async () => {
    expect(await runsSpy('git config core.hooksPath h && git commit -m x', { 'h/pre-commit': SPY })).toBe(true);
    expect(await runsSpy('git -c core.hooksPath=/dev/null commit -m x', { '.git/hooks/pre-commit': SPY })).toBe(false);
  });

  test('a worktree uses the hooks of its repository', async () => {
    const world = makeWorld({ '~/main/.git/HEAD': '', '~/main/.git/hooks/pre-commit': SPY });
    world.put({
      '~/main/.git/worktrees/side/commondir': '../..\n',
      '~/side/.git': 'gitdir: ../main/.git/worktrees/side\n',
    });
    const { effects } = await world.explain('git commit -m x', { cwd: '../side' });
    expect(effects.filter(({ notable }) => notable).map(({ via }) => via[0].label)).toEqual(['pre-commit']);
  });
});

test('a script that configures lint-staged is read for its commands', async () => {
  const script = `export default {
    '*.md': 'touch',
    '*.{js,ts}': ['touch a', (files) => \`touch \${files.join(' ')}\`],
    '*.css': () => { return ['touch once']; },
  };`;
  expect(
    (await outcome('lint-staged', { 'lint-staged.config.mjs': script })).filter((line) => /^write/.test(line)),
  ).toEqual(['write **/*.js', 'write **/*.md', 'write **/*.ts', 'write a', 'write once']);
});

describe('settings that run programs', () => {
  test.each([
    ['[core]\nfsmonitor = ./spy', 'git status', 'git log'],
    ['[core]\neditor = ./spy', 'git commit', 'GIT_EDITOR=true git commit'],
    ['[sequence]\neditor = ./spy', 'git rebase -i main', 'git rebase main'],
    ['[core]\npager = ./spy', 'git grep -O word', 'git -p log'],
    ['[core]\nsshCommand = ./spy', 'git fetch me@other.example:x', 'git fetch'],
    ['[diff]\nexternal = ./spy', 'git diff', 'git diff --no-ext-diff'],
    ['[diff "x"]\ntextconv = ./spy', 'git log -p', 'git log'],
    ['[filter "x"]\nclean = ./spy %f', 'git add .', 'git show'],
    ['[filter "x"]\nsmudge = ./spy', 'git switch main', 'git add .'],
    ['[merge "x"]\ndriver = ./spy %A', 'git merge topic', 'git switch main'],
    ['[credential "https://forge.example"]\nhelper = !./spy', 'git fetch', 'git fetch https://other.example/x'],
    ['[gpg]\nprogram = ./spy', 'git commit -S -m x', 'git commit -m x'],
    ['[alias]\ngo = !./spy\nagain = go\nstatus = go', 'git again', 'git status'],
  ])('%j runs for `%s` and not for `%s`', async (setting, running, skipping) => {
    const given = { '.git/config': `${ORIGIN}${setting}\n`, 'deep/.gitattributes': '*.x filter=x diff=x merge=x\n' };
    expect([await runsSpy(running, given), await runsSpy(skipping, given)]).toEqual([true, false]);
  });

  test('a driver that no attribute assigns does not run', async () => {
    expect(await runsSpy('git add .', { '.git/config': '[filter "x"]\nclean = ./spy\n' })).toBe(false);
  });

  test.each([
    'git -c core.fsmonitor=./spy status',
    `git -c core.fsmonitor="./spy 'a'" -c alias.s='!git status' s`,
    'GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.fsmonitor GIT_CONFIG_VALUE_0=./spy git status',
    'GIT_EXTERNAL_DIFF=./spy git diff',
    `GIT_SSH_COMMAND='ssh -o ProxyCommand=./spy' git fetch me@other.example:x`,
    'git rebase --exec ./spy main',
    'git bisect run ./spy',
    'git init fresh && cd fresh && git config core.fsmonitor ../spy && git status',
    `git submodule foreach '../spy'`,
  ])('`%s` runs it', async (command) => {
    expect(await runsSpy(command, { '.gitmodules': '[submodule "lib"]\npath = lib\n', 'lib/': '' })).toBe(true);
  });

  test.each([
    ['[include]\npath = extra', true],
    ['[includeIf "gitdir:~/project/"]\npath = ~/extra', true],
    ['[includeIf "gitdir:~/work/"]\npath = extra', false],
    ['[includeIf "onbranch:main"]\npath = extra', true],
    ['[includeIf "onbranch:release/"]\npath = extra', false],
    ['[include]\npath = .gitconfig', false],
  ])('%j includes: %s', async (text, runs) => {
    expect(await runsSpy('git status', { '~/.gitconfig': text, '~/extra': '[core]\nfsmonitor = ./spy' })).toBe(runs);
  });

  test('a step names the line, whatever the layout of the file', async () => {
    const text = '\ufeff# note\r\n[alias] x = "a;b" \\\r\n c\r\n[CORE]\r\n\tFsMonitor = "./spy" ; note\r\n';
    const { effects } = await makeWorld({ spy: SPY, '.git/config': text }).explain('git status');
    expect(effects.find(({ notable }) => notable).via[0]).toMatchObject({
      line: 5,
      text: './spy',
      mechanism: 'git-config',
    });
  });

  test('a file that git cannot parse asks', async () => {
    expect(await outcome('git status', { '.git/config': '[core\n' })).toEqual(['ask', 'unknown UNREADABLE']);
  });

  test('a usual set-up asks nothing', async () => {
    const given = {
      '.gitattributes': '*.png filter=lfs\n',
      '.git/hooks/pre-push': '#!/bin/sh\ngit lfs pre-push "$@"\n',
      '~/.gitconfig': `[core]\npager = delta\nsshCommand = ssh -i ~/.ssh/id_ed25519\n[commit]\ngpgsign\n[gpg]\nprogram = gpg2
        [filter "lfs"]\nclean = git-lfs clean -- %f\nprocess = git-lfs filter-process\n[alias]\np = push
        [credential]\nhelper = osxkeychain\nhelper = !gh auth git-credential\n[remote "b"]\nurl = git@forge.example:b`,
    };
    const [route] = await outcome('git add . && git commit -m x && git pull -r && git p && git push b', given);
    expect(route).toBe('pass');
  });
});

describe('remotes', () => {
  const FORK = '[remote "fork"]\nurl = git@fork.example:me/app\n';

  test.each([
    ['git push', `${FORK}[branch "main"]\nremote = fork`, ['pass', 'connect fork.example']],
    ['git push', '[remote "origin"]\npushurl = ssh://push.example:2222/a', ['pass', 'connect push.example:2222']],
    [
      'git fetch',
      '[url "git@mirror.example:"]\ninsteadOf = https://forge.example/',
      ['pass', 'connect mirror.example'],
    ],
    ['git fetch --all', FORK, ['pass', 'connect forge.example', 'connect fork.example']],
    ['git fetch https://forge.example/other/lib', '', ['pass', 'connect forge.example']],
    ['git push https://forge.example/other/lib', '', ['ask', 'connect forge.example']],
    ['git remote add new https://new.example/a && git push new', '', ['ask', 'connect new.example']],
    ['git -c remote.origin.pushurl=https://new.example/a push', '', ['ask', 'connect new.example']],
    ['git push --force-with-lease', '', ['ask', 'force-push forge.example']],
    ['git push origin :old', '', ['ask', 'force-push forge.example']],
    ['git push -u origin "$(git branch --show-current)"', '', ['pass', 'connect forge.example']],
    ['git push elsewhere', '', ['pass', 'unknown ABSENT']],
    ['sh release.sh', '', ['ask', 'connect forge.example']],
  ])('%s', async (command, settings, expected) => {
    expect(await outcome(command, { '.git/config': ORIGIN + settings, 'release.sh': 'git push\n' })).toEqual(expected);
  });

  test('what a clone brings is a download', async () => {
    const clone = 'git clone https://forge.example/other/lib.git';
    expect(await outcome(clone)).toEqual(['pass', 'connect forge.example', 'write lib/', 'write lib/.git/']);
    expect(await outcome(`${clone} && sh lib/install.sh`)).toContain('unknown DOWNLOADED_CODE');
  });
});

describe('working files', () => {
  test.each([
    ['git reset --hard origin/main', 'git reset --soft HEAD~1'],
    ['git restore :/', 'git restore a.js'],
    ['git checkout -f main', 'git checkout main'],
    ['git stash clear', 'git stash && git stash pop'],
    ['git reflog expire --expire=now --all', 'git reflog -5'],
    ['git worktree remove --force ../side', 'git worktree add ../side && git -C ../side merge main'],
    ['git worktree add ~/.claude/skills/x', 'git worktree remove ../side'],
    ['git -C ../other config user.name Ana', 'git -C ../other status'],
  ])('`%s` asks and `%s` does not', async (asking, passing) => {
    const given = { '~/other/.git/HEAD': '' };
    expect([(await outcome(asking, given))[0], (await outcome(passing, given))[0]]).toEqual(['ask', 'pass']);
  });

  test('a patch names its files, and a new script in it is followed', async () => {
    const patch =
      '--- a/old\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n--- /dev/null\n+++ b/new.sh\n@@ -0,0 +1 @@\n+touch made\n';
    expect(await outcome('git apply p && sh new.sh', { p: patch })).toEqual([
      'pass',
      'delete old',
      'write made',
      'write new.sh',
    ]);
    expect(await outcome('git apply --check p', { p: patch })).toEqual(['pass']);
  });

  test('neither the index, the refs nor HEAD is bound', async () => {
    const { sources } = await makeWorld({ '.git/config': ORIGIN, '.git/index': '' }).explain(
      'git commit -am x && git push',
    );
    const bound = sources.filter(({ sha256, path }) => sha256 && path.includes('/.git/'));
    expect(bound.map(({ path }) => path.replace(/.*\/project\//, ''))).toEqual(['.git/config']);
  });
});

describe('a token in the address of a remote', () => {
  const remote = (url) => ({ '.git/config': `[remote "origin"]\nurl = ${url}\n` });
  const routeOf = async (command, url) =>
    (await makeWorld(remote(url)).explain(command, { env: { GIT_CONFIG_NOSYSTEM: '1' } })).route;
  const WITH_TOKEN = 'https://user:canary-0123456789@forge.example/a.git';

  test.each(['git remote -v', 'git remote get-url origin', 'git config -l', 'git config remote.origin.url'])(
    '%s shows it',
    async (command) => {
      expect(await routeOf(command, WITH_TOKEN)).toBe('ask');
      expect(await routeOf(command, 'git@forge.example:a.git')).toBe('pass');
    },
  );

  test.each(['git remote', 'git config user.name', 'git remote -v > /dev/null'])('%s does not', async (command) => {
    expect(await routeOf(command, WITH_TOKEN)).toBe('pass');
  });
});
