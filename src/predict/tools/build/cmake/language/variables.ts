import { basename, dirname, extname } from 'node:path';
import { derived, PLAIN, plainFrom } from '../../../../holes.ts';
import { findProgram } from '../../../../programs.ts';
import type { Handler, Machine } from './machine.ts';
import { Sections } from './parse.ts';

export const sourceDirectory = (machine: Machine): string => machine.get('CMAKE_CURRENT_SOURCE_DIR') ?? '.';
export const buildDirectory = (machine: Machine): string => machine.get('CMAKE_CURRENT_BINARY_DIR') ?? '.';

const INSTALL_DIRECTORIES = {
  BIN: 'bin',
  SBIN: 'sbin',
  LIB: 'lib',
  INCLUDE: 'include',
  DATA: 'share',
  DATAROOT: 'share',
  MAN: 'share/man',
  DOC: 'share/doc',
};

function cacheDefault({ cache }: Machine, name: string, value: string): void {
  if (!cache.has(name)) cache.set(name, value);
}

const set: Handler = ([name = '', ...words], machine) => {
  const sections = new Sections(words, /^(CACHE|FORCE|PARENT_SCOPE)$/);
  const value = sections.list('').join(';');
  if (name.startsWith('ENV{')) machine.cx.effect({ class: 'env', op: 'set' }, name.slice(4, -1));
  else if (sections.has('CACHE') && !sections.has('FORCE')) cacheDefault(machine, name, value);
  else machine.set(name, value, { inParent: sections.has('PARENT_SCOPE') });
};

const project: Handler = ([name = ''], machine) => {
  const isTop = sourceDirectory(machine) === machine.get('CMAKE_SOURCE_DIR');
  machine.set('PROJECT_NAME', name);
  if (isTop) machine.set('CMAKE_PROJECT_NAME', name);
  for (const prefix of ['PROJECT', name]) {
    machine.set(`${prefix}_SOURCE_DIR`, sourceDirectory(machine));
    machine.set(`${prefix}_BINARY_DIR`, buildDirectory(machine));
    machine.set(`${prefix}_IS_TOP_LEVEL`, isTop ? 'ON' : 'OFF');
  }
};

const include: Handler = ([name = ''], machine) => {
  if (name === 'CTest') cacheDefault(machine, 'BUILD_TESTING', 'ON');
  if (name === 'GNUInstallDirs') {
    for (const [kind, path] of Object.entries(INSTALL_DIRECTORIES))
      cacheDefault(machine, `CMAKE_INSTALL_${kind}DIR`, path);
  }
  const here = machine.cx.in(sourceDirectory(machine));
  const modules = machine.get('CMAKE_MODULE_PATH')?.split(';') ?? [];
  const path = [...modules.map((directory) => `${directory}/${name}.cmake`), name].find((file) => here.isFile(file));
  if (path !== undefined) machine.readFile(here.path(path));
};

const addSubdirectory: Handler = ([name = '', second], machine) => {
  const source = machine.cx.path(sourceDirectory(machine), name);
  const build = machine.cx.path(buildDirectory(machine), second && !/^[A-Z_]+$/.test(second) ? second : basename(name));
  const inner = { CMAKE_CURRENT_SOURCE_DIR: source, CMAKE_CURRENT_BINARY_DIR: build };
  machine.scoped(inner, () => machine.readFile(`${source}/CMakeLists.txt`));
};

const string: Handler = ([operation = '', ...words], machine) => {
  const [first = '', second = '', third = '', ...rest] = words;
  if (operation === 'TOLOWER') machine.set(second, first.toLowerCase());
  else if (operation === 'TOUPPER') machine.set(second, first.toUpperCase());
  else if (operation === 'STRIP') machine.set(second, first.trim());
  else if (operation === 'APPEND') machine.set(first, (machine.get(first) ?? '') + words.slice(1).join(''));
  else if (operation === 'REPLACE' && first) machine.set(third, rest.join('').split(first).join(second.slice(0, 256)));
  else if (operation === 'REGEX') machine.set(first === 'REPLACE' ? (rest[0] ?? '') : third, plainFrom(...words));
  else machine.set(/^(CONCAT|TIMESTAMP)$/.test(operation) ? first : (words.at(-1) ?? ''), plainFrom(...words));
};

const list: Handler = ([operation = '', name = '', ...words], machine) => {
  const before = machine.get(name) ?? '';
  if (/^(APPEND|PREPEND|INSERT)$/.test(operation)) machine.set(name, [before, ...words].filter(Boolean).join(';'));
  else if (/^(GET|LENGTH|FIND|JOIN)$/.test(operation)) machine.set(words.at(-1) ?? '', plainFrom(before));
};

const fileNamePart: Handler = ([name = '', path = '', part = ''], machine) => {
  const full = machine.cx.path(sourceDirectory(machine), path);
  const parts: Record<string, string> = {
    NAME: basename(path),
    NAME_WE: basename(path, extname(path)),
    DIRECTORY: dirname(path),
    PATH: dirname(path),
    ABSOLUTE: full,
    REALPATH: full,
  };
  machine.set(name, Object.hasOwn(parts, part) ? (parts[part] as string) : derived(path));
};

const parseArguments: Handler = (words, machine) => {
  const isFromCall = words[0] === 'PARSE_ARGV';
  const [prefix = '', switches = '', single = '', multiple = '', ...given] = words.slice(isFromCall ? 2 : 0);
  const keywords = `${switches};${single};${multiple}`.split(';').filter((keyword) => /^\w+$/.test(keyword));
  const sections = new Sections(
    isFromCall ? (machine.get('ARGN')?.split(';') ?? []) : given,
    new RegExp(`^(${keywords.join('|')})$`),
  );
  machine.set(`${prefix}_UNPARSED_ARGUMENTS`, sections.list('').join(';'));
  for (const keyword of keywords) {
    const isSwitch = switches.split(';').includes(keyword);
    machine.set(`${prefix}_${keyword}`, isSwitch ? String(sections.has(keyword)) : sections.list(keyword).join(';'));
  }
};

const findNamedProgram: Handler = ([name = '', ...words], machine) => {
  const names = words.filter((word) => !/^[A-Z_]+$/.test(word));
  cacheDefault(machine, name, names.find((word) => findProgram(machine.cx, word)) ?? names[0] ?? '');
};

const findPackage: Handler = ([name = ''], machine) => {
  const program = /^Python/.test(name) ? 'python3' : name.toLowerCase();
  for (const prefix of [name, name.toUpperCase().replace('INTERP', '')])
    cacheDefault(machine, `${prefix}_EXECUTABLE`, program);
};

/** The commands that only change variables, or bring in more commands. */
export const VARIABLE_COMMANDS: Readonly<Record<string, Handler>> = {
  set,
  unset: ([name = ''], machine) => machine.set(name, ''),
  option: ([name = '', , value = 'OFF'], machine) => cacheDefault(machine, name, value),
  cmake_dependent_option: ([name = '', , value = ''], machine) =>
    cacheDefault(machine, name, value === 'OFF' ? value : PLAIN),
  math: ([, name = ''], machine) => machine.set(name, PLAIN),
  project,
  include,
  add_subdirectory: addSubdirectory,
  string,
  list,
  get_filename_component: fileNamePart,
  cmake_parse_arguments: parseArguments,
  find_program: findNamedProgram,
  find_package: findPackage,
  find_library: ([name = ''], machine) => cacheDefault(machine, name, PLAIN),
  find_path: ([name = ''], machine) => cacheDefault(machine, name, PLAIN),
};
