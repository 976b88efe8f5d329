import { shellQuoted } from '../../../../../quoting.ts';
import type { Context } from '../../../../context.ts';
import { runsFetched } from '../../../../fetched.ts';
import { PLAIN } from '../../../../holes.ts';
import type { Handler, Machine } from './machine.ts';
import { Sections } from './parse.ts';
import { buildDirectory, sourceDirectory } from './variables.ts';

/** Something that a later command will do. It is given that command's context. */
export type Job = (cx: Context) => void;

export interface Target {
  readonly isDefault: boolean;
  readonly needs: string[];
  readonly jobs: Job[];
}

/** What configuring leaves for building, testing and installing. */
export class Plan {
  readonly targets = new Map<string, Target>();
  readonly tests: [name: string, job: Job][] = [];
  readonly installs: ((cx: Context, prefix: string) => void)[] = [];
  prefix: string | undefined;
}

const KEYWORDS =
  /^(COMMAND|ALL|OUTPUT|TARGET|NAME|DEPENDS|MAIN_DEPENDENCY|BYPRODUCTS|SOURCES|WORKING_DIRECTORY|COMMENT|VERBATIM|APPEND|USES_TERMINAL|COMMAND_EXPAND_LISTS|DEPFILE|CONFIGURATIONS|(PRE|POST)_(BUILD|LINK))$/;
const DOWNLOAD_KEYWORDS =
  /^((GIT|SVN|HG|URL|DOWNLOAD)\w*|[A-Z]+_[A-Z_]+|PREFIX|NAME|VERSION|OPTIONS|DEPENDS|COMMAND|SYSTEM)$/;

/** Generator expressions are worked out at build time, and name what was built. */
const generated = (word: string): string => word.replace(/\$<.*>/s, PLAIN);

/** Keeps the place of the command that is being followed, for when its work is done. */
function later(machine: Machine, work: Job): Job {
  const [step] = machine.cx.frame.via.slice(-1);
  return (cx) => work(step ? cx.at(step) : cx);
}

function commandsJob(machine: Machine, plan: Plan, sections: Sections, commands: readonly string[][]): Job {
  const directory = machine.cx.path(buildDirectory(machine), sections.one('WORKING_DIRECTORY') ?? '.');
  const asShell = (word: string): string =>
    /^(\d?>>?|<|\|\|?|&&|2>&1)$/.test(word) ? word : shellQuoted(generated(word));
  return later(machine, (cx) => {
    for (const words of commands) {
      const [name = ''] = words.map(generated);
      if (plan.targets.has(name) || name === PLAIN) cx.unknown('PROJECT_CODE', 'programs that the project builds');
      else
        cx.in(directory).shell(
          words
            .filter((word) => word !== 'ARGS')
            .map(asShell)
            .join(' '),
        );
    }
  });
}

/** What fetching a dependency does, unless it has been fetched into `directory` already. */
function fetchJob(machine: Machine, name: string, sections: Sections, directory: string): Job {
  const repository = sections.one('GITHUB_REPOSITORY') && 'github.com';
  const address =
    repository ?? ['GIT_REPOSITORY', 'SVN_REPOSITORY', 'HG_REPOSITORY', 'URL'].flatMap((key) => sections.list(key))[0];
  const isOff = /^(ON|TRUE|1)$/i.test(machine.get('FETCHCONTENT_FULLY_DISCONNECTED') ?? '');
  return later(machine, (cx) => {
    if (isOff || !address || address.startsWith('/') || cx.kind(directory)) return;
    cx.connect(address, { note: `downloads ${name}` });
    runsFetched(cx, name, 'is downloaded, and its build files are run');
  });
}

export function downloadCommands(isLive: boolean): Record<string, Handler> {
  const declared = new Map<string, Job>();
  const declare: Handler = ([name = '', ...words], machine) => {
    const directory = `${machine.get('FETCHCONTENT_BASE_DIR')}/${name.toLowerCase()}-src`;
    declared.set(name.toLowerCase(), fetchJob(machine, name, new Sections(words, DOWNLOAD_KEYWORDS), directory));
  };
  const populate: Handler = (names, { cx }) => {
    for (const name of isLive ? names : [])
      declared.get(name.toLowerCase())?.(cx.with({ via: cx.frame.via.slice(0, -1) }));
  };
  const addPackage: Handler = (words, machine) => {
    const [, path, short] = /^gh:([^/]+\/([^@#]+))/.exec(words[0] ?? '') ?? [];
    const name = short ?? new Sections(words, DOWNLOAD_KEYWORDS).one('NAME') ?? '';
    declare([name, ...(path ? ['GITHUB_REPOSITORY', path] : words)], machine);
    populate([name], machine);
  };
  return {
    fetchcontent_declare: declare,
    fetchcontent_makeavailable: populate,
    fetchcontent_populate: populate,
    cpmaddpackage: addPackage,
  };
}

export function targetCommands(plan: Plan): Record<string, Handler> {
  const built: Handler = ([name = '', ...words]) => {
    plan.targets.set(name, { isDefault: !words.includes('EXCLUDE_FROM_ALL'), needs: words, jobs: [] });
  };
  const needs: Handler = ([name = '', ...words]) => void plan.targets.get(name)?.needs.push(...words);
  return {
    add_executable: built,
    add_library: built,
    add_dependencies: needs,
    target_sources: needs,
    target_link_libraries: needs,
    add_custom_target([name = '', ...words], machine) {
      const sections = new Sections(words, KEYWORDS);
      const commands = [...sections.all(''), ...sections.all('ALL'), ...sections.all('COMMAND')].filter(
        ({ length }) => length > 0,
      );
      const job = commandsJob(machine, plan, sections, commands);
      plan.targets.set(name, { isDefault: sections.has('ALL'), needs: sections.list('DEPENDS'), jobs: [job] });
    },
    add_custom_command(words, machine) {
      const sections = new Sections(words, KEYWORDS);
      const job = commandsJob(machine, plan, sections, sections.all('COMMAND'));
      plan.targets.get(sections.one('TARGET') ?? '')?.jobs.push(job);
      for (const output of sections.list('OUTPUT')) {
        const path = machine.cx.path(buildDirectory(machine), generated(output));
        const target = {
          isDefault: false,
          needs: sections.list('DEPENDS'),
          jobs: [job, later(machine, (cx) => cx.write(path))],
        };
        plan.targets.set(output, target).set(path, target);
      }
    },
    externalproject_add([name = '', ...words], machine) {
      const sections = new Sections(words, DOWNLOAD_KEYWORDS);
      const directory = machine.cx.path(
        buildDirectory(machine),
        `${sections.one('PREFIX') ?? `${name}-prefix`}/src/${name}-stamp/${name}-download`,
      );
      const isDefault = !sections.has('EXCLUDE_FROM_ALL');
      plan.targets.set(name, { isDefault, needs: [], jobs: [fetchJob(machine, name, sections, directory)] });
    },
    add_test(words, machine) {
      const sections = new Sections(words, KEYWORDS);
      const commands = sections.has('NAME') ? sections.all('COMMAND') : [words.slice(1)];
      plan.tests.push([sections.one('NAME') ?? words[0] ?? '', commandsJob(machine, plan, sections, commands)]);
    },
    install(words, machine) {
      const sections = new Sections(words, /^(DESTINATION|CODE|SCRIPT)$/);
      const [step] = machine.cx.frame.via.slice(-1);
      const destinations = sections.all('DESTINATION').map(([path = '']) => generated(path));
      const source = sourceDirectory(machine);
      plan.installs.push((caller, prefix) => {
        const cx = step ? caller.at(step) : caller;
        const into = (path: string): void =>
          cx.write((cx.env('DESTDIR') ?? '') + cx.path(prefix, path), { tree: true });
        for (const path of destinations) into(path);
        if (sections.has('CODE')) cx.unknown('PROJECT_CODE', 'install(CODE)');
        else if (sections.has('SCRIPT'))
          cx.in(source).run(['cmake', `-DCMAKE_INSTALL_PREFIX=${prefix}`, '-P', sections.one('SCRIPT') ?? '']);
        else if (destinations.length === 0) into('.');
      });
    },
  };
}
