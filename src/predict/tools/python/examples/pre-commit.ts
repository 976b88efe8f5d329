import type { Example } from '../../define.ts';

export function preCommitExamples(): Example[] {
  const local = {
    '.pre-commit-config.yaml': `repos:\n- repo: local\n  hooks:
  - { id: mark, language: system, entry: touch marked, pass_filenames: false }
  - { id: late, language: system, entry: touch, args: [late], pass_filenames: false, stages: [push] }\n`,
  };
  const remote = {
    '.pre-commit-config.yaml':
      'repos:\n- repo: https://git.example/hooks.git\n  rev: v1\n  hooks: [{ id: check-yaml }]\n',
  };
  const stored = (tag: string) => ({
    ...remote,
    '~/.cache/pre-commit/repo1/.git/FETCH_HEAD': `00\t\ttag '${tag}' of https://git.example/hooks\n`,
  });
  const generated = `#!/usr/bin/env bash\nINSTALL_PYTHON=~/bin/python3\nARGS=(hook-impl --config=.pre-commit-config.yaml --hook-type=pre-push)
ARGS+=(--hook-dir "$(dirname "$0")" -- "$@")\nexec "$INSTALL_PYTHON" -mpre_commit "\${ARGS[@]}"\n`;
  const needing = {
    '.pre-commit-config.yaml':
      'repos: [{ repo: local, hooks: [{ id: a, entry: "true", additional_dependencies: [ruff] }] }]\n',
  };
  const state = { '~/.cache/pre-commit/repo1/py_env-python3/.install_state_v1': { additional_dependencies: ['ruff'] } };
  return [
    {
      run: 'pre-commit run a',
      given: needing,
      finds: ['set PRE_COMMIT', 'fetched ruff', 'unknown NOT_ON_DISK'],
      asks: true,
    },
    { run: 'pre-commit run a', finds: ['set PRE_COMMIT'], given: { ...needing, ...state } },
    { run: 'pre-commit run --all-files', given: local, finds: ['set PRE_COMMIT', 'write marked'] },
    { run: 'pre-commit run other', given: local },
    {
      run: '.git/hooks/pre-push',
      given: { ...local, '.git/hooks/pre-push': generated },
      finds: ['set PRE_COMMIT', 'write late', 'write marked'],
    },
    {
      run: 'pre-commit install && .git/hooks/pre-commit',
      given: local,
      finds: ['set PRE_COMMIT', 'write .git/hooks/pre-commit', 'write marked'],
      asks: true,
    },
    { run: 'pre-commit run -a', given: stored('v1'), finds: ['unknown INSTALLED_TOOL'] },
    {
      run: 'pre-commit run -a',
      given: stored('v0'),
      finds: ['connect git.example', 'fetched https://git.example/hooks.git', 'unknown NOT_ON_DISK'],
      asks: true,
    },
  ];
}
