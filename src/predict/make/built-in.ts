// https://www.gnu.org/software/make/manual/html_node/Catalogue-of-Rules.html

export const BUILT_IN_VARIABLES: Readonly<Record<string, string>> = {
  AR: 'ar',
  ARFLAGS: 'rv',
  AS: 'as',
  CC: 'cc',
  CPP: '$(CC) -E',
  CXX: 'g++',
  FC: 'f77',
  LD: 'ld',
  LEX: 'lex',
  MAKEINFO: 'makeinfo',
  RM: 'rm -f',
  YACC: 'yacc',
  OUTPUT_OPTION: '-o $@',
  'COMPILE.c': '$(CC) $(CFLAGS) $(CPPFLAGS) $(TARGET_ARCH) -c',
  'COMPILE.cc': '$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(TARGET_ARCH) -c',
  'COMPILE.cpp': '$(COMPILE.cc)',
  'COMPILE.C': '$(COMPILE.cc)',
  'COMPILE.f': '$(FC) $(FFLAGS) $(TARGET_ARCH) -c',
  'COMPILE.s': '$(AS) $(ASFLAGS) $(TARGET_MACH)',
  'COMPILE.S': '$(CC) $(ASFLAGS) $(CPPFLAGS) $(TARGET_MACH) -c',
  'LINK.o': '$(CC) $(LDFLAGS) $(TARGET_ARCH)',
  'LINK.c': '$(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS) $(TARGET_ARCH)',
  'LINK.cc': '$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS) $(TARGET_ARCH)',
  'LINK.cpp': '$(LINK.cc)',
  'LINK.C': '$(LINK.cc)',
  'LEX.l': '$(LEX) $(LFLAGS) -t',
  'YACC.y': '$(YACC) $(YFLAGS)',
};

export const BUILT_IN_SUFFIXES = '.out .a .o .c .cc .C .cpp .f .y .l .s .S .h .info .dvi .tex .texi .sh .el';

/** The recipe of a built-in suffix rule. `to` is empty for a program. */
export function builtInRecipe(from: string, to: string): string[] | undefined {
  if (to === '.o' && /^\.(c|cc|C|cpp|f|s|S)$/.test(from)) return [`$(COMPILE${from}) $(OUTPUT_OPTION) $<`];
  if (to === '' && /^\.(o|c|cc|C|cpp)$/.test(from)) return [`$(LINK${from}) $^ $(LOADLIBES) $(LDLIBS) -o $@`];
  if (to === '' && from === '.sh') return ['cat $< >$@', 'chmod a+x $@'];
  if (to === '.c' && from === '.y') return ['$(YACC.y) $<', 'mv -f y.tab.c $@'];
  if (to === '.c' && from === '.l') return ['@$(RM) $@', '$(LEX.l) $< > $@'];
  return undefined;
}
