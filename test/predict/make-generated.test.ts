import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findsOf, makeWorld } from '../support/world.ts';

const hasGnuMake = /^GNU Make [4-9]/.test(spawnSync('make', ['--version'], { encoding: 'utf8' }).stdout ?? '');

const oneOf = fc.constantFrom;
const NAMES = ['A', 'B', 'C', 'D'];

/** Fills a template with generated parts. */
const text = (strings, ...parts) => fc.tuple(...parts).map((values) => String.raw({ raw: strings }, ...values));

/** Expands to harmless file names, using only these variables, so that none refers to itself. */
function expression(names, depth = 2) {
  const leaf = oneOf('a', 'b.c', 'c.o d.c', 'e f', '', ...names.flatMap((name) => [`$(${name})`, `$(${name}:.c=.o)`]));
  if (depth === 0) return leaf;
  const inner = expression(names, depth - 1);
  return fc.oneof(
    leaf,
    text`${inner} ${inner}`,
    text`$(${oneOf('sort', 'strip', 'basename', 'firstword', 'lastword', 'words', 'notdir', 'shell echo')} ${inner})`,
    text`$(${oneOf('subst c,x', 'patsubst %.c,p%', 'filter %.c a', 'filter-out %.o e', 'word 2', 'wordlist 2,3')},${inner})`,
    text`$(${oneOf('addprefix p', 'addsuffix .s', 'findstring c', 'call F', 'join j k')},${inner})`,
    text`$(${oneOf('if', 'or', 'and')} ${inner},${inner},${inner})`,
    text`$(foreach v,${inner},$v-${inner})`,
  );
}

const assignment = (prefix, operators) =>
  fc.oneof(
    ...NAMES.map((name, at) => text`${prefix}${oneOf(name)} ${oneOf(...operators)} ${expression(NAMES.slice(0, at))}`),
  );

function makefile(conditions) {
  const any = expression(NAMES);
  const global = assignment(oneOf('', '', 'override ', 'export '), ['=', ':=', '+=', '?=']);
  const test = fc.oneof(
    text`ifeq (${any},${any})`,
    text`${oneOf('ifdef', 'ifndef')} ${oneOf(...NAMES)}`,
    ...conditions,
  );
  const statement = fc.oneof(
    global,
    text`$(eval ${global})`,
    text`${test}\n${global}\n${oneOf('', 'else', 'else ifdef B')}\n${global}\nendif`,
    assignment(oneOf('one: ', 'all: ', '%.x: '), ['=', ':=', '+=']),
  );
  const statements = fc.array(statement, { minLength: 3, maxLength: 7 }).map((lines) => lines.join('\n'));
  const recipe = text`\t${oneOf('', '@', '+', '-')}touch $(addprefix out/$@-,$* $< $A $B $C $D ${any} end)`;
  return text`F = $1 f\n${statements}\nall: ${oneOf('one', 'two.x', 'one | two.x')}\n${recipe}\none:\n${recipe}\n%.x:\n${recipe}\n`;
}

/** Runs the real make, and returns what it wrote beside what had been predicted. */
async function compare(Makefile, words) {
  const { explain, workspace, home } = makeWorld({ Makefile, 'out/': '' });
  const finds = findsOf(await explain(['make', ...words].join(' ')));
  const { status, stderr } = spawnSync('make', words, { cwd: workspace, env: { HOME: home, PATH: process.env.PATH } });
  expect(status, String(stderr)).toBe(0);
  const written = fs.readdirSync(`${workspace}/out`).map((name) => `write out/${name}`);
  return { written: written.sort(), predicted: finds.filter((line) => !line.startsWith('set ')) };
}

const commandLine = fc.subarray(['-n', '-s', 'B=given']);

test.skipIf(!hasGnuMake)('predicts exactly what the real make writes (needs GNU make 4)', async () => {
  const property = fc.asyncProperty(makefile([]), commandLine, async (Makefile, words) => {
    const { written, predicted } = await compare(Makefile, words);
    expect(predicted).toEqual(written);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.skipIf(!hasGnuMake)('misses nothing when holes decide conditions (needs GNU make 4)', async () => {
  // The shell's process id is a hole, and is never 0.
  const undecided = [oneOf('ifeq ($(shell echo $$$$),0)'), oneOf('ifneq ($(shell echo $$$$),0)')];
  const property = fc.asyncProperty(makefile(undecided), commandLine, async (Makefile, words) => {
    const { written, predicted } = await compare(Makefile, words);
    if (!predicted.some((line) => line.startsWith('unknown')))
      expect(predicted).toEqual(expect.arrayContaining(written));
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

test('no jumble of make syntax crashes the reader or runs it out of time', async () => {
  const tokens =
    `$( \${ ) } $ $$ ( , : :: ; = := += != ?= % | # \\ * [ ~ " A B all a.c .c.o $A $@ $(A) $(A:a=b) define endef
    ifeq ifdef else endif include export override undefine vpath Makefile .PHONY .SUFFIXES .ONESHELL .SECONDEXPANSION
    $(call $(eval $(foreach $(if $(shell $(wildcard $(file $(word $(subst $(MAKE) __proto__ constructor \ufdd2`.split(
      /\s+/,
    );
  const jumble = fc.array(fc.oneof(oneOf(...tokens), oneOf(' ', '\n', '\n\t', '\\\n')), { maxLength: 80, size: 'max' });
  const { explain, put } = makeWorld();
  const property = fc.asyncProperty(jumble, async (parts) => {
    put({ Makefile: parts.join('') });
    const { unknowns } = await explain('make');
    expect(unknowns.filter(({ code, detail }) => code === 'INTERNAL_ERROR' || /took over/.test(detail))).toEqual([]);
  });
  await fc.assert(property, { seed: 3, numRuns: 400 });
});
