import type { Context } from '../../../context.ts';
import { readCode } from '../../../sources.ts';

type Command = (words: readonly string[], cx: Context) => void;

/** The system programs that `cmake -E` imitates. */
const LIKE: Readonly<Record<string, readonly string[]>> = {
  cat: ['cat'],
  copy: ['cp'],
  copy_if_different: ['cp'],
  create_hardlink: ['ln', '-f'],
  create_symlink: ['ln', '-sfn'],
  echo: ['echo'],
  echo_append: ['echo', '-n'],
  env: ['env'],
  environment: ['env'],
  make_directory: ['mkdir', '-p'],
  remove: ['rm'],
  remove_directory: ['rm', '-r'],
  rename: ['mv'],
  rm: ['rm'],
  tar: ['tar'],
  touch: ['touch'],
  touch_nocreate: ['touch', '-c'],
};

const copyDirectories: Command = (words, cx) => {
  for (const from of words.slice(0, -1)) cx.copy(from, words.at(-1) as string);
};

const OWN: Readonly<Record<string, Command>> = {
  chdir: ([directory = '.', ...argv], cx) => cx.in(directory).run(argv),
  time: (argv, cx) => cx.run(argv),
  copy_directory: copyDirectories,
  copy_directory_if_different: copyDirectories,
  // The rest are what generated Makefiles call.
  cmake_link_script([script = ''], cx) {
    for (const { path, text } of readCode(cx, script)) cx.shell(text, { path, mechanism: 'build-file' });
  },
  cmake_symlink_library([real = '', ...links], cx) {
    for (const link of links) if (link !== real) cx.write(link);
  },
  cmake_depends: (words, cx) => cx.write(`${words[4] ?? '.'}/CMakeFiles`, { tree: true }),
};

const WRITES_NOTHING =
  /^(capabilities|compare_files|(md5|sha\d+)sum|sleep|true|false|cmake_(echo_color|progress_\w+))$/;

/** `cmake -E NAME ...` */
export function runBuiltIn([name = '', ...words]: readonly string[], cx: Context): void {
  const like = Object.hasOwn(LIKE, name) ? LIKE[name] : undefined;
  if (like) cx.run([...like, ...words]);
  else if (Object.hasOwn(OWN, name)) OWN[name]?.(words, cx);
  else if (!WRITES_NOTHING.test(name)) cx.unknown('UNMODELLED', `cmake -E ${name}`);
}
