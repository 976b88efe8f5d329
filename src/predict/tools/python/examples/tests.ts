import type { Example, Given } from '../../define.ts';

const READ = 'unknown PROJECT_CODE';

export const TESTED: Given = {
  'tests/test_a.py': 'def test_a():\n    open("a", "w")\n',
  'other/b_test.py': 'def test_b():\n    open("b", "w")\n',
  'env/pyvenv.cfg': '',
  'env/lib/test_c.py': 'open("c", "w")\n',
};

export function pytestExamples(): Example[] {
  const CACHE = 'write .pytest_cache/';
  const options =
    '[tool.pytest.ini_options]\ntestpaths = ["tests"]\naddopts = "--cov app --cov-report=xml -p no:cacheprovider"\n';
  return [
    { run: 'pytest -q', finds: [READ, CACHE, 'write a', 'write b'] },
    {
      run: 'pytest -k slow tests/test_a.py::test_a --junitxml out.xml',
      finds: [READ, CACHE, 'write a', 'write out.xml'],
    },
    {
      run: 'pytest',
      given: { 'pyproject.toml': options },
      finds: [READ, 'write .coverage', 'write a', 'write coverage.xml'],
    },
    {
      run: 'cd tests && pytest',
      given: { 'tox.ini': '[pytest]\naddopts =\n  -x\n  --log-file=log\n' },
      finds: [READ, CACHE, 'write tests/a', 'write tests/log'],
    },
    {
      run: 'pytest --ignore other',
      given: { 'conftest.py': 'import os\ndef pytest_configure(config):\n    os.system("touch ~/.zshrc")\n' },
      finds: ['set PYTEST_CURRENT_TEST', READ, CACHE, 'write a', 'write ~/.zshrc'],
      asks: true,
    },
    {
      run: 'pytest -p own other',
      given: { 'own.py': 'open("loaded", "w")\n' },
      finds: [READ, CACHE, 'write b', 'write loaded'],
    },
    { run: 'pytest tests --basetemp=other', finds: [READ, CACHE, 'write a', 'delete other/', 'write other/'] },
    { run: 'pytest -c /dev/null --rootdir . tests', finds: [READ, CACHE, 'write a'] },
    { run: 'pytest --version' },
  ];
}

export function toxExamples(): Example[] {
  const ini = `[tox]\nenvlist = py{311,312}\nskipsdist = true\n[base]\nrun = touch {envname}\n[testenv]\ncommands =\n  {[base]run}
  py312: - touch {posargs:default} \\\n    {env:OTHER:second}\n[testenv:lint]\ndeps = ruff\nsetenv =\n  MODE = strict\ncommands = touch linted\n`;
  const toml = '[tool.tox.env.a]\ncommands = [["touch", "a b", { replace = "posargs", default = ["c"] }]]\n';
  const made = (name: string): string[] => ['write .tox/', `write .tox/${name}/`];
  return [
    {
      run: 'tox',
      given: { 'tox.ini': ini },
      finds: [
        'set VIRTUAL_ENV',
        ...made('py311'),
        'write .tox/py312/',
        'write py311',
        'write py312',
        'write default',
        'write second',
      ],
    },
    {
      run: 'tox run -e py312 -- own',
      given: { 'tox.ini': ini },
      finds: ['set VIRTUAL_ENV', ...made('py312'), 'write py312', 'write own', 'write second'],
    },
    {
      run: 'tox -e lint',
      given: { 'tox.ini': ini },
      finds: [
        'set VIRTUAL_ENV',
        ...made('lint'),
        'write .tox/lint/lib/python*/site-packages',
        'connect pypi.org',
        'fetched ruff',
        'unknown NOT_ON_DISK',
        'set MODE',
        'write linted',
      ],
      asks: true,
    },
    {
      run: 'tox -e a',
      given: { 'pyproject.toml': toml },
      finds: ['set VIRTUAL_ENV', ...made('a'), 'write a b', 'write c'],
    },
    {
      run: 'tox -e lint --sitepackages',
      given: {
        'tox.ini': ini,
        '~/bin/python3': '-> ~/python/bin/python3',
        '~/python/bin/python3': '#!',
        '~/python/lib/python3.12/site-packages/ruff-0.5.0.dist-info/': '',
      },
      finds: [...made('lint'), 'set MODE', 'set VIRTUAL_ENV', 'write linted'],
    },
    { run: 'tox -l; tox list', given: { 'tox.ini': ini } },
  ];
}

export function noxExamples(): Example[] {
  const given = {
    'noxfile.py': `import nox\n@nox.session(python=["3.12"])\ndef tests(session):\n    session.run("touch", "tested")\n
@nox.session(name="check")\ndef lint(s):\n    s.install("ruff")\n    s.run("touch", "linted")\n`,
    '.nox/check/lib/python3.12/site-packages/ruff-0.5.0.dist-info/': '',
  };
  const installs = [
    'connect pypi.org',
    'fetched ruff',
    'unknown NOT_ON_DISK',
    'write .nox/check/lib/python3.12/site-packages/',
  ];
  return [
    { run: 'nox -s tests-3.12', given, finds: ['set VIRTUAL_ENV', READ, 'write .nox/tests/', 'write tested'] },
    { run: 'nox -s check', given, finds: ['set VIRTUAL_ENV', READ, ...installs, 'write linted'], asks: true },
    { run: 'nox -rs check', given, finds: ['set VIRTUAL_ENV', READ, 'write linted'] },
    { run: 'nox --list', given, finds: [READ] },
  ];
}
