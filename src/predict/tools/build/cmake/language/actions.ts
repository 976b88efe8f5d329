import { basename } from 'node:path';
import { spawn } from '../../../../code/spawn.ts';
import { FETCHED, PLAIN } from '../../../../holes.ts';
import type { Handler } from './machine.ts';
import { Sections } from './parse.ts';
import { buildDirectory, sourceDirectory } from './variables.ts';

const PROCESS_KEYWORDS = /^(COMMAND\w*|WORKING_DIRECTORY|TIMEOUT|ENCODING|(RESULTS?|OUTPUT|ERROR|INPUT|ECHO)_[A-Z_]+)$/;

/** `isLive` is false when a project is read only to learn its targets, so that nothing is started. */
export const executeProcess =
  (isLive: boolean): Handler =>
  (words, machine) => {
    const sections = new Sections(words, PROCESS_KEYWORDS);
    const cwd = sections.one('WORKING_DIRECTORY') ?? buildDirectory(machine);
    let output = isLive ? '' : PLAIN;
    if (isLive) {
      for (const command of sections.all('COMMAND')) output = spawn(machine.cx, { command, cwd, input: output });
      for (const path of sections.list('OUTPUT_FILE')) machine.cx.in(cwd).write(path, { content: output });
    }
    for (const name of sections.list('OUTPUT_VARIABLE')) machine.set(name, output.trim());
    for (const name of [...sections.list('RESULT_VARIABLE'), ...sections.list('ERROR_VARIABLE')])
      machine.set(name, PLAIN);
  };

export const configureFile: Handler = ([input = '', output = ''], machine) => {
  const cx = machine.cx.in(buildDirectory(machine));
  cx.write(cx.kind(output) === 'directory' ? `${output}/${basename(input)}` : output);
};

/** The forms of `file()` that only set a variable. */
export const fileQuery: Handler = ([operation = '', first = '', second = ''], machine) => {
  if (/^(GLOB|RELATIVE_PATH)/.test(operation)) machine.set(first, PLAIN);
  else if (operation === 'TO_CMAKE_PATH' || operation === 'TO_NATIVE_PATH') machine.set(second, first);
  else if (/^(READ|STRINGS|MD5|SHA\w+|SIZE|TIMESTAMP|REAL_PATH)$/.test(operation)) machine.set(second, PLAIN);
};

export const file: Handler = (words, machine) => {
  const [operation = '', ...paths] = words;
  const [first = '', second = ''] = paths;
  const [cx, build] = [machine.cx.in(sourceDirectory(machine)), machine.cx.in(buildDirectory(machine))];
  const sections = new Sections(paths, /^[A-Z_]+$/);
  if (operation === 'WRITE' || operation === 'APPEND')
    cx.write(first, { content: paths.slice(1).join(''), append: operation === 'APPEND' });
  else if (operation === 'TOUCH') for (const path of paths) cx.write(path);
  else if (operation === 'MAKE_DIRECTORY') for (const path of paths) cx.makeDirectory(path);
  else if (operation.startsWith('REMOVE'))
    for (const path of paths) cx.remove(path, { tree: cx.kind(path) === 'directory' });
  else if (/^(RENAME|COPY_FILE|CREATE_LINK)$/.test(operation)) cx.copy(first, second);
  else if (/^(GENERATE|CONFIGURE|ARCHIVE_CREATE)$/.test(operation)) build.write(sections.one('OUTPUT') ?? '');
  else if (/^(COPY|INSTALL|ARCHIVE_EXTRACT)$/.test(operation))
    build.write(sections.one('DESTINATION') ?? '.', { tree: true });
  else if (operation === 'UPLOAD') {
    cx.disclose(cx.read(first));
    cx.connect(second);
  } else if (operation === 'DOWNLOAD') {
    cx.connect(first);
    build.write(second, { content: FETCHED });
  } else fileQuery(words, machine);
  if (operation === 'RENAME') cx.remove(first);
};
