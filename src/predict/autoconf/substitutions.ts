import { PLAIN } from '../holes.ts';

/** What `configure` usually finds, for the variables that decide what a recipe runs. */
const USUAL: Readonly<Record<string, string>> = {
  CC: 'cc',
  CXX: 'c++',
  CPP: 'cc -E',
  AR: 'ar',
  RANLIB: 'ranlib',
  STRIP: 'strip',
  AWK: 'awk',
  SED: 'sed',
  GREP: 'grep',
  EGREP: 'grep -E',
  SHELL: '/bin/sh',
  LN_S: 'ln -s',
  MKDIR_P: 'mkdir -p',
  mkdir_p: 'mkdir -p',
  INSTALL: 'install -c',
  INSTALL_PROGRAM: 'install -c',
  INSTALL_SCRIPT: 'install -c',
  INSTALL_DATA: 'install -c -m 644',
  LIBTOOL: '$(SHELL) $(top_builddir)/libtool',
  CYGPATH_W: 'echo',
  OBJEXT: 'o',
  DEPDIR: '.deps',
  AM_V: '$(V)',
  AM_DEFAULT_V: '$(AM_DEFAULT_VERBOSITY)',
  AM_DEFAULT_VERBOSITY: '1',
  AM_BACKSLASH: '\\',
  AMDEP_TRUE: '#',
  AMDEP_FALSE: '',
  MAINT: '#',
  MAINTAINER_MODE_TRUE: '#',
  MAINTAINER_MODE_FALSE: '',
};

const USUALLY_EMPTY = /(FLAGS\w*|LIBS|LIB[A-Z]*|OBJS|DEFS|_TRUE)$|^(EXEEXT|SET_MAKE|ECHO_\w|am__\w+|configure_input)$/;

/** The directories and package names that the script starts with, under what its command line says. */
export function settingsOf(script: string, words: readonly string[]): Map<string, string> {
  const settings = new Map<string, string>();
  for (const [, name = '', value = ''] of script.matchAll(/^ ?(\w+dir|PACKAGE\w*|VERSION)='(.*)'$/gm)) {
    if (!settings.has(name)) settings.set(name, value);
  }
  settings.set('prefix', /^ac_default_prefix=(\S+)/m.exec(script)?.[1] ?? '/usr/local');
  settings.set('exec_prefix', '${prefix}').set('program_transform_name', 's,x,x,');
  for (const [index, word] of words.entries()) {
    const [, option, variable, value = words[index + 1]] =
      /^(?:--(prefix|exec-prefix|\w+dir)|([A-Za-z_]\w*)(?==))(?:=(.*))?$/s.exec(word) ?? [];
    const name = option?.replace('-', '_') ?? variable;
    if (name && value !== undefined) settings.set(name, value);
  }
  return settings;
}

/** A template as `config.status` would fill it in. Each automake conditional is taken to hold. */
export function substituted(template: string, settings: ReadonlyMap<string, string>): string {
  return template.replace(/@(\w+)@/g, (_, name: string) => {
    const known = settings.get(name) ?? (Object.hasOwn(USUAL, name) ? USUAL[name] : undefined);
    if (known !== undefined) return known;
    if (name.endsWith('_FALSE')) return '#';
    return USUALLY_EMPTY.test(name) ? '' : PLAIN;
  });
}
