import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runPython } from '../../src/predict/code/python/index.ts';
import { follow } from '../../src/predict/predict.ts';
import { findPlaces } from '../../src/snapshot/places.ts';
import { Snapshot } from '../../src/snapshot/snapshot.ts';
import { findsOf, KEY, makeWorld } from '../support/world.ts';

/** What `python3 main.py` does, apart from running the project's code. */
async function run(code, { given = {}, env = {}, command = 'python3 main.py' } = {}) {
  const record = await makeWorld({ 'main.py': code, ...given }).explain(command, { env });
  const finds = findsOf(record).filter((line) => line !== 'unknown PROJECT_CODE');
  return record.route === 'ask' ? [...finds, 'asks'] : finds;
}

const PRELUDE = `import os, sys, shutil, subprocess, requests
from pathlib import Path
def save(name): open(name, 'w').write('x')
`;

function cases(title, rows) {
  describe(title, () => {
    for (const [code, expected, options] of rows) {
      test(code, async () => expect(await run(PRELUDE + code, options)).toEqual(expected));
    }
  });
}

const COMPUTED = ['unknown COMPUTED_TARGET', 'write *'];
const API = ['connect api.example', 'asks'];
const CALL = `requests.get('https://api.example/v1')`;
const TOKEN = { env: { API_TOKEN: 'canary-0123456789' } };
const withArgs = (args) => ({ command: `python3 main.py ${args}` });

cases('values', [
  ['a = "out"; save(f"{a}/x" + ".txt")', ['write out/x.txt']],
  [
    'save("%s/%d" % ("a", 1)); save("{}/{n}".format("b", n="c")); save("%(k)s" % {"k": "d"})',
    ['write a/1', 'write b/c', 'write d'],
  ],
  ['save(os.path.expanduser("~/.zshrc"))', ['write ~/.zshrc', 'asks']],
  ['save(os.path.join(os.path.dirname(os.path.abspath(__file__)), "a", "..", "b"))', ['write b']],
  ['(Path(__file__).resolve().parents[1] / "a.txt").with_suffix(".md").write_text("x")', ['write ~/a.md', 'asks']],
  ['a, (b, *c) = "a", ["b", "c", "d"]\nsave(a + b + c[-1])', ['write abd']],
  [
    'for k, v in {"a": "1"}.items(): save(k + v)\n[save(n) for n in "b c".split() if n != "c"]',
    ['write a1', 'write b'],
  ],
  ['n = "a"\nif os.path.exists("x"): n = "b"\nsave(n)', ['write a', 'write b']],
  [
    'save(os.environ.get("OUT", "dist")); save(os.getenv("LOG") or "log")',
    ['write build', 'write log'],
    { env: { OUT: 'build' } },
  ],
  ['for i in range(100): save(f"out/{i:03d}.txt")', ['write out/*.txt']],
  ['for p in Path("src").rglob("*.py"): p.write_text(p.read_text())', ['write src/**/*.py']],
  [
    'import re\nsave(re.sub(r"(?P<n>\\d+)$", r"<\\g<n>>", "a1")); save(re.compile("B", re.I | re.M).sub("c", "bb", 1))',
    ['write a<1>', 'write cb'],
  ],
  ['import re\nsave(re.sub("(a+)+b", "", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"))', COMPUTED],
  ['import yaml\nsave(yaml.safe_load(open("c.yml"))["out"])', COMPUTED],
  ['def f():\n  global n\n  n = "b"\nn = "a"\nf()\nsave(n)', ['write b']],
]);

cases('only reached code counts', [
  [`def unused(): ${CALL}`, []],
  [`if __name__ == '__main__': ${CALL}`, API],
  [`if sys.platform == 'win32' or 'CI' in os.environ: ${CALL}`, []],
  [`sys.exit(0)\n${CALL}`, []],
  [
    'try: import x\nexcept ImportError as e: save("a")\nelse: save("b")\nfinally: save("c")',
    ['write a', 'write b', 'write c'],
  ],
  ['match sys.argv[1]:\n  case "a": save("a")\n  case "b": save("b")\n  case _: save("c")', ['write b'], withArgs('b')],
  ['def f(a, /, b="b", *c, d, **e): save(a + b + d + e["z"])\nf("a", d="d", **{"z": "z"})', ['write abdz']],
  ['def f(n): return f(n + 1)\nf(0); save("a")', ['write a']],
  [
    'import dataclasses\n@dataclasses.dataclass\nclass C:\n  a: str\n  b: str = "b"\nc = C("a"); save(c.a + c.b)',
    ['write ab'],
  ],
  ['import asyncio\nasync def f(): save("a")\nasyncio.run(f())', ['write a']],
  ['import threading\nthreading.Thread(target=save, args=("a",)).start()', ['write a']],
  [
    'class A:\n  kind = "k"\n  def __init__(self, n): self.n = n\n  @property\n  def p(self): return self.kind + self.n\nclass B(A):\n  def __init__(self): super().__init__("b")\n  @classmethod\n  def make(cls): return cls()\nsave(B.make().p)',
    ['write kb'],
  ],
  ['def d(f):\n  def w(*a): return f("in-" + a[0])\n  return w\n@d\ndef g(n): save(n)\ng("a")', ['write in-a']],
  [
    'import contextlib\n@contextlib.contextmanager\ndef cd(d):\n  old = os.getcwd(); os.chdir(d)\n  try: yield "a"\n  finally: os.chdir(old)\nwith cd("sub") as n: save(n)\nsave("b")',
    ['write b', 'write sub/a'],
  ],
]);

const ARGPARSE = `import argparse
p = argparse.ArgumentParser()
p.add_argument('-o', '--out-file', default='a')
p.add_argument('--upload', action='store_true')
p.add_subparsers().add_parser('clean').set_defaults(run=lambda: save('cleaned'))
args = p.parse_args()
save(args.out_file)
if args.upload: ${CALL}
if 'clean' in sys.argv: args.run()`;
const CLICK = `import click
@click.group()
def cli(): pass
@cli.command()
@click.option('--out', default='a')
def make_file(out): save(out)
@cli.command()
def upload(): ${CALL}
cli()`;
const TYPER = `import typer
app = typer.Typer()
@app.command()
def build(out: str = typer.Option('a')): save(out)
@app.command()
def upload(): ${CALL}
app()`;

cases('command lines', [
  [ARGPARSE, ['write a']],
  [ARGPARSE, ['write b', 'write cleaned'], withArgs('-o b clean')],
  [ARGPARSE, ['connect api.example', 'write a', 'asks'], withArgs('--upload')],
  [CLICK, ['write b'], withArgs('make-file --out b')],
  [CLICK, API, withArgs('upload')],
  [TYPER, ['write a'], withArgs('build')],
  [TYPER, API, withArgs('upload')],
]);

const WRITER = 'def go(): open("a", "w")\n';

cases('imports', [
  ['import lib', ['write a'], { given: { 'lib.py': `${WRITER}go()\nif __name__ == "__main__": open("b", "w")` } }],
  [
    'from p import go; go()',
    ['write a'],
    { given: { 'p/__init__.py': 'from .q.m import *', 'p/q/m.py': 'from ..w import go', 'p/w.py': WRITER } },
  ],
  [
    'import p.w as w; w.go()',
    ['write a'],
    { given: { 'pyproject.toml': '', 'src/p/__init__.py': '', 'src/p/w.py': WRITER } },
  ],
  [
    'sys.path.insert(0, str(Path(__file__).parent / "x"))\nimport w; w.go()',
    ['write a'],
    { given: { 'x/w.py': WRITER } },
  ],
  ['import w; w.go()', ['write a'], { given: { 'x/w.py': WRITER }, env: { PYTHONPATH: 'x' } }],
  ['import importlib; importlib.import_module("w").go()', ['write a'], { given: { 'w.py': WRITER } }],
  ['import runpy; runpy.run_path("w.py")', ['write a'], { given: { 'w.py': `${WRITER}go()` } }],
  ['from a import X; save(X)', ['write x'], { given: { 'a.py': 'import b\nX = b.Y', 'b.py': 'import a\nY = "x"' } }],
  [
    'import redis; redis.Redis(host="db.example")',
    ['connect db.example', 'asks'],
    { given: { 'redis/redis.conf': '' } },
  ],
  [
    '',
    ['write a'],
    { command: 'python3 -m p', given: { 'p/__init__.py': WRITER, 'p/__main__.py': 'from . import go\ngo()' } },
  ],
]);

cases('files and programs', [
  [
    'os.makedirs("d/e"); shutil.copy("main.py", "d"); shutil.rmtree("old")',
    ['delete old/', 'write d/e', 'write d/main.py'],
    { given: { 'old/': '' } },
  ],
  ['Path("main.py").rename("b"); "a".replace("a", "b"); open("c").read()', ['delete main.py', 'write b']],
  [
    'import pandas, matplotlib.pyplot as plt\npandas.DataFrame().to_csv("a.csv"); plt.savefig("b.png")',
    ['write a.csv', 'write b.png'],
  ],
  [
    'import sqlite3\nsqlite3.connect("a.db").cursor().execute("DELETE FROM t"); sqlite3.connect("b.db").execute("SELECT 1")',
    ['write a.db'],
  ],
  [
    'subprocess.run(["touch", "a"], cwd="d"); os.system("touch b"); subprocess.call("touch c", shell=True)',
    ['write b', 'write c', 'write d/a'],
  ],
  ['subprocess.run(["sh", "-c", "touch $N"], env={**os.environ, "N": "a"})', ['set N', 'write a']],
  ['subprocess.run([sys.executable, "-c", "open(\'a\', \'w\')"])', ['write a']],
  ['os.execvp("touch", ["touch", "a"])', ['write a']],
  [
    'with open("s.sh", "w") as f:\n  f.write("touch ")\n  print("a", file=f)\nos.system("sh s.sh")',
    ['write a', 'write s.sh'],
  ],
]);

cases('network', [
  ['from urllib.request import *\nurlopen(Request("https://api.example"))', API],
  ['import httpx\nwith httpx.Client(base_url="https://api.example") as c: c.get("/a")', API],
  ['import httpx\nhttpx.Client(transport=t).get("https://api.example")', []],
  ['import socket\nsocket.socket().connect(("db.example", 5432))', ['connect db.example:5432', 'asks']],
  ['import flask\nflask.Flask(__name__).run(port=81)', ['listen 127.0.0.1:81']],
  ['import psycopg2\npsycopg2.connect("postgres://u@localhost:5432/d")', ['connect localhost:5432']],
  ['import boto3\nboto3.client("s3")', []],
  ['import boto3\nboto3.client("s3", endpoint_url="https://api.example").list_buckets()', API],
]);

cases('secrets and computed code', [
  ['print(os.environ["API_TOKEN"])', ['read API_TOKEN', 'asks'], TOKEN],
  ['print(len(os.environ["API_TOKEN"]), "API_TOKEN" in os.environ)', ['read API_TOKEN'], TOKEN],
  ['for k, v in os.environ.items(): print(k, v)', ['read API_TOKEN', 'asks'], TOKEN],
  [
    'import logging\nlogging.getLogger().info("%s", open(".env").read())',
    ['read .env', 'asks'],
    { given: { '.env': 'A=1' } },
  ],
  ['import dotenv; dotenv.load_dotenv()', ['read .env'], { given: { '.env': 'API_KEY=canary-0123456789' } }],
  ['exec("save(\'a\')")', ['write a']],
  ['import base64; exec(base64.b64decode("cGFzcw=="))', ['unknown DECODED_CODE', 'asks']],
  ['exec(requests.get("http://localhost").text)', ['connect localhost', 'unknown DOWNLOADED_CODE', 'asks']],
]);

const suite = (body, decorator = '') => `import unittest, responses
from unittest import mock
class T(unittest.TestCase):
  ${decorator}
  def test_a(self, *fakes):
    ${body}
unittest.main()`;

cases('unit tests', [
  [suite(CALL), API],
  [suite('self.assertEqual(str("https://api.example"), "/etc/passwd")'), []],
  [suite(CALL, '@mock.patch("requests.get")'), []],
  [suite(CALL, '@responses.activate'), []],
  [suite(CALL, '@unittest.skip("slow")'), []],
  [suite('with mock.patch.object(Path, "write_text"): Path("/etc/a").write_text("")'), []],
  [suite(`with mock.patch("os.system"): os.system("touch a")\n    os.system("touch b")`), ['write b']],
]);

/** What the files do when a tool runs them with these options. */
function runFiles(given, options) {
  const { env, workspace: cwd } = makeWorld(given);
  const snapshot = new Snapshot(env, KEY);
  const places = findPlaces(snapshot, cwd);
  const { findings, unknowns } = follow((cx) => runPython(cx, Object.keys(given), options), { snapshot, places, cwd });
  return findsOf({ effects: findings, unknowns, places }).filter((line) => line !== 'unknown PROJECT_CODE');
}

describe('pytest functions', () => {
  const conftest = `import pytest, requests
@pytest.fixture
def name():
  yield "a"
  open("cleaned", "w")
@pytest.fixture
def offline(monkeypatch): monkeypatch.setattr(requests, "get", lambda url: None)`;

  test.each([
    [`def test_a(): ${CALL}`, ['connect api.example']],
    [`def helper(): ${CALL}`, []],
    [`def test_a(offline): ${CALL}`, []],
    [`def test_a(requests_mock): ${CALL}`, []],
    [`def test_a(offline): pass\ndef test_b(): ${CALL}`, ['connect api.example']],
    [`@pytest.fixture(autouse=True)\ndef quiet(mocker): mocker.patch("requests.get")\ndef test_a(): ${CALL}`, []],
    ['class TestA:\n  def test_a(self, name): save(name)', ['write a', 'write cleaned']],
    ['def pytest_configure(config): save("a")', ['write a']],
    ['def test_a(monkeypatch): monkeypatch.chdir("d")\ndef test_b(): save("a")', ['write a']],
    [
      'def test_a(tmp_path, monkeypatch):\n  monkeypatch.setenv("HOME", str(tmp_path))\n  save(Path.home() / ".zshrc")',
      ['write /tmp/tmp*', 'write /tmp/tmp*/.zshrc'],
    ],
  ])('%j', (code, expected) => {
    const given = { 'conftest.py': conftest, 'test_a.py': `${PRELUDE}import pytest\n${code}` };
    expect(runFiles(given, { as: 'tests' })).toEqual(expected);
  });
});

test('handlers receive plain data, and can run the classes among it', () => {
  const received = [];
  const code = `import tool
class Build(tool.Command):
  def run(self): open("built", "w")
@tool.session
def lint(session): session.run("check", classes={"build": Build}, quiet=True)
def other(session): session.run("other")`;
  const handlers = {
    'session.run': ({ args, keywords, runCommands }) => {
      received.push([args, keywords.quiet]);
      runCommands('classes', (name) => name === 'build');
    },
  };
  expect(runFiles({ 'tasks.py': code }, { as: 'module', calls: ['lint'], handlers })).toEqual(['write built']);
  expect(received).toEqual([[['check'], true]]);
});

describe('syntax', () => {
  test.each(['x = (1', 'if x\n  pass', 'x = "a', 'def f():\nx = 1', 'x = 1\n  y = 2', 'def f():\n    a\n  b'])(
    'a sure error asks: %j',
    async (code) => expect(await run(code)).toEqual(['unknown SYNTAX_ERROR', 'asks']),
  );

  test.each([
    'type P[T] = list[T]\ndef f[T = int](a: T) -> T: return a',
    `x = f"{"a" + f'{1:>{2}}'} {{ {\n  2 # it's\n}"`,
    'with (open("r") as (a, b), open("s") as c.d): pass',
    'match = 1; case = [1.]\nmatch (match)\nx = lambda a, /: (yield)',
    'match ...:\n  case _: pass',
    'try: pass\nexcept* (A, B): pass',
    'if x := 1: y: int = \\\n 2',
    '\ufeffif 1:\r\n\tdéjà = """\r\n#"""\r\n\f',
  ])('valid code is read to its end: %j', async (code) => {
    expect(await run(`${code}\nopen("a", "w")`)).toEqual(['write a']);
  });

  test('what the parser rejects does not ask, and the rest is read', async () => {
    expect(await run('x = y[*z]\nopen("a", "w")')).toEqual(['unknown UNREADABLE', 'write a']);
  });
});

test('no run of tokens makes the reader fail', async () => {
  const words =
    `def class if else for in while with as try except lambda yield return import from match case not del global
    a b f self os open print 1 -1 "s" f"{a}" ( ) [ ] { } (a) () , , . : : = = * ** + % @ ; '`.split(/\s+/);
  const token = fc.constantFrom(...words, '\n', '\n', '\n', '\n  ');
  const { put, explain } = makeWorld();
  const property = fc.asyncProperty(fc.array(token, { minLength: 20, maxLength: 60 }), async (tokens) => {
    put({ 'main.py': 'import lib\nlib.a; lib.f()', 'lib.py': tokens.join(' ').replaceAll('\n ', '\n') });
    expect(findsOf(await explain('python3 main.py; python3 lib.py'))).not.toContain('unknown INTERNAL_ERROR');
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

describe('code in the request', () => {
  const edit = (change) =>
    `python3 - <<'END'\ns = open('main.py').read()\nopen('main.py', 'w').write(${change})\nEND\npython3 main.py`;

  test('an edit is followed into the file that then runs', async () => {
    const command = edit(`s.replace('old', 'new')`);
    expect(await run('open("old", "w")', { command })).toEqual(['write main.py', 'write new']);
  });

  test('a file that is written from unknown text and run asks', async () => {
    expect(await run('', { command: edit('compute(s)') })).toEqual(['unknown WRITTEN_CODE', 'write main.py', 'asks']);
  });
});

describe('large projects', () => {
  test('an effect at the end of a long chain of imports is found, with its line', async () => {
    const modules = Array.from({ length: 300 }, (_, n) => [`m${n}.py`, `from m${n + 1} import go\nX = dict(a=${n})`]);
    const given = { ...Object.fromEntries(modules), 'm300.py': `\n${WRITER}`, 'main.py': 'import m0, m300\nm300.go()' };
    const { effects } = await makeWorld(given).explain('python3 main.py');
    expect(effects.find(({ op }) => op === 'write').via.map(({ line }) => line)).toEqual([2, 2]);
  });

  test('a program that starts Python many times ends within the bounds', async () => {
    const modules = Array.from({ length: 200 }, (_, n) => [`m${n}.py`, `import m${n + 1}`]);
    const code = `import os\nfor a in "${'a '.repeat(30)}".split(): os.system("python3 m0.py")\nopen("a", "w")`;
    expect(await run(code, { given: Object.fromEntries(modules) })).toEqual(['unknown BUDGET', 'write a']);
  });

  test('past the bounds, code that names an effect is still followed, and nothing asks', async () => {
    const functions = Array.from({ length: 3000 }, (_, n) => `def f${n}(): return [${n}, "${'x'.repeat(40)}"]`);
    const given = { 'lib.py': `${functions.join('\n')}\n${WRITER}` };
    const calls = Array.from({ length: 2000 }, (_, n) => `lib.f${n}()`).join('\n');
    expect(await run(`import lib\n${calls}\nlib.go()`, { given })).toEqual(['unknown BUDGET', 'write a']);
  });
});
