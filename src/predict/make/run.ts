import type { Context } from '../context.ts';
import { isKnown, PLAIN } from '../holes.ts';
import { readCode, readSource, reportAbsent } from '../sources.ts';
import type { Arguments } from '../tools/arguments.ts';
import { assign, parseAssignment } from './assignments.ts';
import { include } from './directives.ts';
import { directoriesIn, fileNames } from './files.ts';
import { Make, type Makefile } from './make.ts';
import { goalsOf, optionsOf, switchLetters } from './options.ts';
import { wordsOf } from './syntax.ts';
import { Updater } from './update.ts';
import { simple } from './variables.ts';

const DEFAULT_NAMES = ['GNUmakefile', 'makefile', 'Makefile'];
const FEATURES = 'target-specific order-only second-expansion else-if shortest-stem undefine oneshell grouped-target';
const MAX_RESTARTS = 2;

function defineOwnVariables(make: Make, args: Arguments): void {
  const { cx, variables, options } = make;
  const own = {
    MAKE: args.program,
    MAKE_VERSION: `4.${PLAIN}`,
    MAKE_HOST: PLAIN,
    MAKECMDGOALS: goalsOf(args).join(' '),
    MAKEFLAGS: switchLetters(options),
    MAKELEVEL: cx.env('MAKELEVEL') ?? '0',
    CURDIR: cx.cwd,
    SHELL: '/bin/sh',
    '.SHELLFLAGS': '-c',
    '.FEATURES': FEATURES,
  };
  for (const [name, text] of Object.entries(own)) variables.set(name, simple(text, 'default'));
  variables.set('MAKEFILE_LIST', simple('', 'default'));
  for (const assignment of options.assignments.flatMap((word) => parseAssignment(word) ?? [])) {
    assign(make, { ...assignment, modifiers: assignment.name === 'SHELL' ? [] : ['export'] }, 'command line');
  }
}

export function readMakefiles(cx: Context, args: Arguments, startedIn: string): Make {
  const make = new Make(cx, optionsOf(args, `${cx.env('MAKEFLAGS') ?? ''} ${cx.env('GNUMAKEFLAGS') ?? ''}`));
  make.variables.set('PWD', simple(startedIn, 'environment'));
  defineOwnVariables(make, args);
  for (const text of make.options.evaluated) make.read(text);
  for (const name of wordsOf(cx.env('MAKEFILES') ?? '')) include(make, name, true);
  make.variables.set('.DEFAULT_GOAL', simple('', 'file'));
  const named = args.values('-f --file --makefile');
  const found = named.length > 0 ? undefined : DEFAULT_NAMES.find((name) => cx.isFile(name));
  for (const name of found ? [found] : named) {
    if (name !== '-') include(make, name, false);
    else for (const { text } of readCode(cx, '/dev/stdin')) make.read(text);
  }
  // A switch that the makefile may not have added must not stop a recipe from being followed.
  const [added, ...others] = make.expansions('$(MAKEFLAGS)');
  const inherited = [
    cx.env('MAKEFLAGS'),
    cx.env('GNUMAKEFLAGS'),
    others.length === 0 ? added?.replace(/^\w+/, '') : '',
  ];
  make.options = optionsOf(args, inherited.join(' '));
  make.rules.searchPaths.push({ pattern: '%', directories: make.expansions('$(VPATH)').flatMap(directoriesIn) });
  return make;
}

/** Each makefile is remade once a prediction, however many sub-makes read it. */
function remakeMakefiles(make: Make, updater: Updater): void {
  const { cx } = make;
  const done = cx.memo('remade makefiles', () => new Set<string>());
  for (const { name, place } of make.makefiles) {
    if (done.has(cx.path(name))) continue;
    done.add(cx.path(name));
    make.within({ place }, () => updater.update(name, { mayBeAbsent: true }));
  }
}

function hasChanged({ cx }: Make, { name, texts }: Makefile): boolean {
  const now = cx.analysis.files.isWritten(cx.path(name)) ? readSource(cx, name)?.text : undefined;
  return now !== undefined && !texts.includes(now);
}

function reportUnread(make: Make, { name, isOptional, place, texts }: Makefile): void {
  const isUnsettled = make.cx.analysis.files.isWritten(make.cx.path(name));
  if (texts.length === 0 && (isUnsettled || !isOptional)) make.within({ place }, () => readCode(make.here(), name));
}

/** Follows GNU make, without running it. https://www.gnu.org/software/make/manual/make.html */
export function runMake(args: Arguments, caller: Context, restarts = 0): void {
  const cx = args.values('-C --directory').reduce((inner, directory) => inner.in(directory), caller);
  if (!isKnown(cx.cwd)) {
    readCode(cx, 'Makefile');
    return;
  }
  const make = readMakefiles(cx, args, caller.cwd);
  const updater = new Updater(make);
  remakeMakefiles(make, updater);
  if (make.makefiles.some((makefile) => hasChanged(make, makefile))) {
    if (restarts < MAX_RESTARTS) {
      runMake(args, caller, restarts + 1);
      return;
    }
    cx.unknown('COMPUTED_CODE', 'makefiles that keep being remade');
  }
  for (const makefile of make.makefiles) reportUnread(make, makefile);
  const [first] = make.makefiles;
  if (first?.texts.length === 0 && cx.analysis.files.isWritten(cx.path(first.name))) return;

  const { onlyPrints, onlyAsks, touches } = make.options;
  updater.isDry = onlyPrints || onlyAsks || touches;
  const named = goalsOf(args).map((goal) => goal.replace(/^\.\/(?=.)/, ''));
  const goals = named.length > 0 ? named : make.expansions('$(.DEFAULT_GOAL)').flatMap((text) => fileNames(make, text));
  if (make.makefiles.length === 0 && make.rules.explicit.size === 0 && goals.length === 0) reportAbsent(cx, 'Makefile');
  for (const goal of goals) updater.update(goal);
}
