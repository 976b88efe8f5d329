import { describe, expect, test } from 'vitest';
import { namesIn } from '../../src/predict/tools/arguments.ts';
import { FAMILIES } from '../../src/predict/tools/index.ts';
import { expectedOf, makeWorld, resultOf } from '../support/world.ts';

/** A comment for each kind of file, holding what would be found if it were read as code. */
const COMMENTS = [
  [/\.rs$/, '/* fn main() { File::create("/no"); } */'],
  [/\.go$/, '// func init() { os.Create("/no") }'],
  [/\.gradle(\.kts)?$/, '// exec { commandLine "touch", "/no" }'],
  [/pom\.xml$/, '<!-- <project><modules><module>no</module></modules></project> -->'],
  [/CMakeLists\.txt$|\.cmake$/, '#[[\nfile(WRITE /no "")\n]]'],
  [/configure\.ac$/, 'dnl m4_esyscmd([touch /no])'],
  [/justfile$|\.just$/, "# it's x := `touch /no`"],
  [/(Taskfile\.yml|Rakefile|Gemfile|\.properties)$/, '# sh "touch /no"'],
  [/go\.mod$/, '// require no.example/x v1.0.0'],
];

const VARIANTS = {
  'a BOM': (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  comments: (text, comment) => `${comment}\n${text}\n${comment}\n`,
};

const READERS = namesIn('cargo go cmake autoreconf just task mvn gradle java bundle rake');

describe.each(Object.entries(VARIANTS))('build files with %s give the same result', (_, vary) => {
  const varied = ([name, text]) => {
    const comment = COMMENTS.find(([pattern]) => pattern.test(name))?.[1];
    return [name, comment ? vary(text, comment) : text];
  };
  test.each(READERS)('%s', async (name) => {
    const tool = FAMILIES.build.find(({ names }) => namesIn(names).includes(name));
    for (const example of tool.examples) {
      const given = Object.fromEntries(Object.entries({ ...tool.given, ...example.given }).map(varied));
      expect(await resultOf({ ...example, given }), example.run).toEqual(expectedOf(example));
    }
  });
});

test.each([
  ['cargo build', 'build.rs', 'fn main() {\n\n  File::create("made");\n}', { 'Cargo.toml': '[package]\nname = "x"' }],
  ['go run .', 'main.go', 'package main\nfunc main() {\n  os.Create("made")\n}', {}],
  ['cmake -B b', 'CMakeLists.txt', 'project(x)\n\nfile(WRITE made "")', {}],
  ['just', 'justfile', 'a:\n  #!/bin/sh\n  touch made', {}],
  ['task', 'Taskfile.yml', 'tasks:\n  default:\n    - touch made', {}],
  ['gradle --offline a', 'build.gradle', 'task a(type: Exec) {\n\n  commandLine "touch", "made"\n}', {}],
  ['rake', 'Rakefile', 'task :default do\n\n  sh "touch made"\nend', {}],
])('%s names the line of an effect', async (command, file, text, others) => {
  const world = makeWorld({ [file]: text, ...others });
  const { effects } = await world.explain(command);
  const made = effects.find(({ target }) => target.endsWith('/made'));
  expect(made.via.at(-1)).toMatchObject({ source: `${world.workspace}/${file}`, line: 3 });
});

test('a Maven wrapper that is not a known release is followed as a script', async () => {
  const example = { run: './mvnw test', given: { mvnw: '#!/bin/sh\n# Apache Maven Wrapper\ntouch ~/made\n' } };
  expect(await resultOf(example)).toMatchObject({ finds: ['write ~/made'], asks: true });
});
