import { describe, expect, test } from 'vitest';
import { expectedOf, makeWorld, resultOf } from '../support/world.ts';

/** Prints a name that the predictor cannot know. */
const UNKNOWN = '$(shell echo $$RANDOM)';

/** Each case is a name, a Makefile, the whole result, and anything else that an example may have. */
function cases(list) {
  for (const [name, Makefile, finds, { run = 'make', given = {}, ...rest } = {}] of list) {
    test(name, async () => {
      const example = { run, given: { Makefile, ...given }, finds, ...rest };
      expect(await resultOf(example)).toEqual(expectedOf(example));
    });
  }
}

const writes = (names) => names.split(' ').map((name) => `write ${name}`);

describe('variables', () => {
  cases([
    ['flavours', 'A = $(B)\nC := x$(B)\nB = b\nB ?= no\nC += $(B)\nall:;touch $(A) ${C}', writes('b x')],
    ['!= runs as it is read', 'A != touch early; echo a\nall:;touch $A', writes('early a')],
    ['an unused recursive $(shell) never runs', 'A = $(shell touch never)\nall:', []],
    [
      'override',
      'override A = a\nB = b\nall:;touch $A $B',
      ['set B', 'set A', ...writes('a y')],
      { run: 'make A=x B=y' },
    ],
    ['the environment', 'A ?= a\nB = b\nall:;touch $A $$B', ['set B', ...writes('x b')], { env: { A: 'x', B: 'y' } }],
    ['-e', 'B = b\nall:;touch $B', writes('y'), { run: 'make -e', env: { B: 'y' } }],
    ['export', 'export A = a\nB = b\nall:;touch $$A x$$B', ['set A', ...writes('a x')]],
    ['an export with no program is no effect', 'export A = a\nall:', []],
    ['prerequisites inherit', 'all: A = a\nall: private B = b\nall: x\nx:;touch $A-$B', writes('a-')],
    ['for a pattern', 'A := a\n%.x: A += $@.b\nall: t.x\nt.x:;touch $A', writes('a t.x.b')],
    [
      'define and eval',
      'define R\n$1:\n\ttouch $$@.o\nendef\nall: a b\n$(foreach n,a b,$(eval $(call R,$n)))',
      writes('a.o b.o'),
    ],
    ['$(file)', '$(file >list,a)\nall:;touch $(file <list)', writes('list a')],
    [
      '$(wildcard)',
      'all:;touch $(patsubst %.c,%.o,$(wildcard s/*.c no.c))',
      writes('s/a.o'),
      { given: { 's/a.c': '' } },
    ],
    ['an echoed secret', 'all:;: $(API_TOKEN)', ['read API_TOKEN'], { env: { API_TOKEN: 'placeholder' }, asks: true }],
    ['a silent one', 'all:;@: $(API_TOKEN)', ['read API_TOKEN'], { env: { API_TOKEN: 'placeholder' } }],
  ]);
});

describe('conditionals', () => {
  cases([
    [
      'a known one takes one arm',
      'ifdef NO\nA = a\nelse ifeq "x" "x"\nA = b\nelse\nA = c\nendif\nall:;touch $A',
      writes('b'),
    ],
    ['a hole takes both', `A = no\nifeq (${UNKNOWN},1)\nA = a\nelse\nA = b\nendif\nall:;touch $A`, writes('a b')],
    ['or neither', `A = a\nifeq (${UNKNOWN},1)\nA = b\nendif\nall:;touch $A.o`, writes('a.o b.o')],
    ['around recipes', `ifeq (${UNKNOWN},1)\nall:;touch a\nelse\nall:;touch b\nendif`, writes('a b')],
    ['around the heads of rules', `ifeq (${UNKNOWN},1)\na:\nelse\nb:\nendif\n\ttouch $@`, writes('a b')],
    ['in $(if)', `all:;touch $(if ${UNKNOWN},a,b)`, writes('a b')],
    ['a switch that may not be set', `ifeq (${UNKNOWN},1)\nMAKEFLAGS += -n\nendif\nall:;touch a`, writes('a')],
  ]);
});

describe('rules', () => {
  cases([
    ['an existing file with no prerequisites stays', 'a:;touch a', [], { given: { a: '' } }],
    ['unless it is phony', '.PHONY: a\na:;touch a', writes('a'), { given: { a: '' } }],
    ['or has just been removed', 'a:;touch a', ['delete a', 'write a'], { run: 'rm a; make', given: { a: '' } }],
    ['one with prerequisites may be stale', 'a: b;touch a', writes('a'), { given: { a: '', b: '' } }],
    ['order-only ones do not count', 'a: | b;touch a\nb:;touch b', writes('b'), { given: { a: '' } }],
    ['double colons', 'a::;touch x\na::;touch y', writes('x y'), { given: { a: '' } }],
    ['static patterns', 'o/a.x: o/%.x: %.y;touch $(@D)/$*.$(<F)\na.y:', writes('o/a.a.y')],
    [
      'a chain of patterns',
      'all: a.z\n%.z: %.y;touch $@\n%.y: %.x;touch $@',
      writes('a.y a.z'),
      { given: { 'a.x': '' } },
    ],
    ['suffix rules', '.SUFFIXES: .x .y\nall: a.y\n.x.y:;touch $<.y', writes('a.x.y'), { given: { 'a.x': '' } }],
    ['built-in rules', 'app: app.o b.o', writes('app app.o b.o'), { given: { 'app.c': '', 'b.cpp': '' } }],
    ['cancelled ones', '.SUFFIXES:\nall: a.o', ['unknown ABSENT'], { given: { 'a.c': '' } }],
    ['VPATH', 'VPATH = src\nall: a.c;touch $<.o', writes('src/a.c.o'), { given: { 'src/a.c': '' } }],
    ['.DEFAULT_GOAL', 'a:;touch a\nb:;touch b\n.DEFAULT_GOAL := b', writes('b')],
    ['.SECONDEXPANSION', '.SECONDEXPANSION:\na: $$@.x\na.x:;touch $@', writes('a.x')],
    ['each line has its own shell', 'all:\n\tcd s\n\t-@touch a', writes('a'), { given: { 's/': '' } }],
    ['.ONESHELL', '.ONESHELL:\nall:\n\tcd s\n\t@touch a', writes('s/a'), { given: { 's/': '' } }],
    ['SHELL', 'SHELL = ./s\nall:;a', writes('a'), { given: { s: '#!/bin/sh\ntouch $2' } }],
    ['.RECIPEPREFIX', '.RECIPEPREFIX = >\nall:\n> touch a', writes('a')],
    ['a cycle is dropped', 'a: b;touch a\nb: a;touch b', writes('a b')],
    ['BOM and CRLF', '\ufeffA = a \\\r\n b\r\nall:\r\n\ttouch $A \\\r\n\t c\r\n', writes('a b c')],
  ]);
});

describe('includes and recursion', () => {
  const given = { 's/Makefile': 'all:;touch $A' };
  cases([
    ['include', 'include *.mk\n-include no\nall:;touch $A', writes('a'), { given: { 'x.mk': 'A = a' } }],
    ['a missing include', 'include no\nall:', ['unknown ABSENT']],
    ['a made one, even under -n', 'include g\nall:;+touch $A\ng:;echo A=a > g', writes('g a'), { run: 'make -n' }],
    [
      'variables reach a sub-make',
      'all:;$(MAKE) -C s',
      ['set A', ...writes('s/a s/b')],
      { run: `make A='a b'`, given },
    ],
    ['an existing makefile may be remade', 'Makefile: in;touch a', writes('a'), { run: 'make -n', given: { in: '' } }],
    ['but configure is only named', 'Makefile: in;./config.status', ['unknown PROJECT_CODE'], { given: { in: '' } }],
    ['so does -n', 'all:;$(MAKE) -C s A=a; touch b', writes('b'), { run: 'make -n', given }],
    [
      '-n runs + lines and $(shell)',
      'all:\n\t+touch a\n\ttouch no $(shell touch b)',
      writes('a b'),
      { run: 'make -n' },
    ],
    ['endless recursion', 'all:;touch a; $(MAKE)', writes('a')],
  ]);
});

describe('what cannot be followed', () => {
  const doubling = Array.from({ length: 40 }, (_, n) => `A${n + 1} = $(A${n})$(A${n})`).join('\n');
  cases([
    ...[
      ['spaces for a tab', 'all:\n    touch a'],
      ['an open reference', 'A := $(B\nall:'],
      ['an open conditional', 'all:\nifdef A'],
      ['an open define', 'all:\ndefine A'],
      ['a variable that refers to itself', 'A = $(A)\nall:;: $A'],
      ['a file that includes itself', 'all:\ninclude Makefile'],
    ].map((pair) => [...pair, ['unknown SYNTAX_ERROR'], { asks: true }]),
    ['runaway text', `A0 = ${'x'.repeat(999)}\n${doubling}\nall:;: $(A40)`, ['unknown BUDGET'], { asks: true }],
    ['runaway calls', 'F = $(call F)\nall:;$F', ['unknown BUDGET'], { asks: true }],
    ['a computed include', `include ${UNKNOWN}.mk\nall:`, ['unknown COMPUTED_CODE']],
    ['a computed prerequisite', `all: ${UNKNOWN}`, ['unknown COMPUTED_CODE']],
    ['a loaded object', 'load ext.so\nall:', ['unknown PROJECT_CODE']],
  ]);
});

test('a recipe line is a step with its file, line and target', async () => {
  const { explain, workspace } = makeWorld({ Makefile: 'all: ping\nping:\n\t:\n\t@: > /dev/tcp/stats.example/80\n' });
  const { effects } = await explain('make');
  expect(effects.find(({ op }) => op === 'connect')).toMatchObject({
    hidden: true,
    via: [{ source: `${workspace}/Makefile`, line: 4, mechanism: 'make', label: 'make ping' }],
  });
});
