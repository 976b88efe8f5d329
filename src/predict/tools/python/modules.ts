import { basename, dirname } from 'node:path';
import type { HandlerCall, Handlers } from '../../code/python/machine.ts';
import type { Context } from '../../context.ts';
import { namesIn } from '../arguments.ts';
import type { Rule, Tool } from '../define.ts';
import { build, flit, maturin, twine } from './build/distributions.ts';
import { onSetup, runSetupCommands } from './build/setuptools.ts';
import { stringsIn } from './code.ts';
import { jupyter, mkdocs, sphinx } from './documentation.ts';
import { autopep8, black, checkers, flake8, isort, mypy, pylint, ruff } from './linters.ts';
import { pipx, uvx } from './packages/applications.ts';
import { conda } from './packages/conda.ts';
import { hatch } from './packages/hatch.ts';
import { pdm } from './packages/pdm.ts';
import { pip, pipCompile } from './packages/pip.ts';
import { pipenv } from './packages/pipenv.ts';
import { poetry } from './packages/poetry.ts';
import { uv } from './packages/uv.ts';
import { preCommit } from './pre-commit.ts';
import { STANDARD_MODULES, virtualenv } from './standard.ts';
import { coverage } from './test/coverage.ts';
import { pytest } from './test/pytest.ts';
import { invoke, nox } from './test/tasks.ts';
import { tox } from './test/tox.ts';
import { alembic } from './web/alembic.ts';
import { djangoAdmin, runDjangoCommand } from './web/django.ts';
import { celery, fastapi, flask, gunicorn, uvicorn } from './web/servers.ts';

/** Python's tools. Most also run as a module of the same name. */
export const PROGRAMS: readonly Tool[] = [
  ...[pip, pipCompile, uv, uvx, pipx, poetry, pdm, pipenv, hatch, conda, virtualenv, build, twine, flit, maturin],
  ...[pytest, coverage, tox, nox, invoke, preCommit],
  ...[djangoAdmin, flask, fastapi, uvicorn, gunicorn, celery, alembic],
  ...[black, isort, autopep8, ruff, mypy, pylint, flake8, checkers, sphinx, mkdocs, jupyter],
];

const NAMED_OTHERWISE: Readonly<Record<string, Rule>> = {
  build,
  django: djangoAdmin,
  pre_commit: preCommit,
  'sphinx sphinx.cmd.build': sphinx,
};

/** The rule for `python -m NAME`. */
export function moduleRule(name: string): Rule | undefined {
  const listed = Object.entries({ ...STANDARD_MODULES, ...NAMED_OTHERWISE }).find(([names]) =>
    namesIn(names).includes(name),
  );
  return listed?.[1] ?? PROGRAMS.find(({ names }) => namesIn(names).includes(name));
}

/** What setup.py or manage.py hands over to its framework. `words` are those after the script's path. */
export function scriptHandlers(cx: Context, path: string, words: readonly string[]): Handlers {
  if (basename(path) === 'setup.py')
    return onSetup(words, (at, distribution) => runSetupCommands(at, distribution, words));
  const execute = ({ cx: at, args: [argv] }: HandlerCall): void =>
    runDjangoCommand(at.in(cx.path(dirname(path))), Array.isArray(argv) ? stringsIn(argv).slice(1) : words);
  return { 'django.core.management.execute_from_command_line': execute };
}
