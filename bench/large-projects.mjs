// Generated projects, each `size` units large. Every unit differs, so nothing is gained by recognising a repeat.
import fs from 'node:fs';
import path from 'node:path';

function put(root, name, content) {
  fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  fs.writeFileSync(path.join(root, name), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
}

const range = (length) => Array.from({ length }, (_, index) => index);

function monorepo(root, size) {
  put(root, 'package.json', { private: true, packageManager: 'pnpm@10.4.1' });
  put(root, 'pnpm-workspace.yaml', 'packages:\n  - packages/*\n');
  put(root, 'tsconfig.json', { compilerOptions: { strict: true } });
  for (const n of range(size)) {
    const dependencies = n > 0 ? { [`p${n >> 1}`]: 'workspace:*' } : {};
    const scripts = { prebuild: 'rm -rf dist', build: `tsc -p . && echo ${n} > dist/stamp` };
    put(root, `packages/p${n}/package.json`, { name: `p${n}`, version: '1.0.0', scripts, dependencies });
    put(root, `packages/p${n}/tsconfig.json`, { extends: '../../tsconfig.json', compilerOptions: { outDir: 'dist' } });
    put(root, `packages/p${n}/src/index.ts`, `export const n = ${n};\n`);
  }
}

/** Ten lines in the manner of a hand-written configure script. Each line is interpreted. */
const probe = (n) => `printf 'checking for feature ${n}... '
echo "#include <feature${n}.h>" > conftest.c
if $CC $CFLAGS -c conftest.c -o conftest.o 2>> config.log; then
  have_${n}=yes
  DEFS="$DEFS -DHAVE_${n}"
else
  have_${n}=no
fi
case $have_${n} in yes) echo "#define HAVE_${n} 1" >> config.h ;; esac
rm -f conftest.c conftest.o
`;

function configure(root, size) {
  put(
    root,
    'configure',
    `CC=\${CC:-cc}\nDEFS=\n${range(size / 10)
      .map(probe)
      .join('')}echo "DEFS=$DEFS" > config.mk\n`,
  );
}

const pythonFunction = (n, k) => `
def step_${k}(items, limit=${n}):
    """Keeps the items under a limit."""
    kept = [item for item in items if len(item) < limit]
    for index, item in enumerate(kept):
        kept[index] = os.path.join("part${k}", item)
    return kept
`;

function python(root, size) {
  const moduleOf = (n) => `app.group${n % 40}.module${n}`;
  for (const n of range(size)) {
    const imports = [2 * n + 1, 2 * n + 2]
      .filter((other) => other < size)
      .map((other) => `import ${moduleOf(other)}\n`);
    const body = range(12).map((k) => pythonFunction(n, k));
    put(
      root,
      `${moduleOf(n).replaceAll('.', '/')}.py`,
      `import os\n${imports.join('')}\nLIMIT = ${n}\n${body.join('\n')}`,
    );
    put(root, `app/group${n % 40}/__init__.py`, '');
  }
  put(root, 'app/__init__.py', '');
  put(
    root,
    'main.py',
    `from ${moduleOf(0)} import step_0\n\nopen(step_0(["a"], 9)[0], "w")\nopen("report.txt", "w")\n`,
  );
}

/** `expects` is part of a target that a complete prediction has. */
export const PROJECTS = [
  {
    name: 'monorepo',
    unit: 'packages',
    size: 1000,
    make: monorepo,
    command: 'pnpm -r build',
    expects: (size) => `p${size - 1}/dist/stamp`,
  },
  {
    name: 'configure',
    unit: 'lines',
    size: 10_000,
    make: configure,
    command: 'sh configure',
    expects: () => 'config.mk',
  },
  {
    name: 'Python',
    unit: 'modules',
    size: 2000,
    make: python,
    command: 'python3 main.py',
    expects: () => 'report.txt',
  },
];
