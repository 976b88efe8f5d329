import { isKnown } from '../holes.ts';
import { vetCode } from '../sources.ts';
import { type Assignment, evaluate, namesOf, parseAssignment } from './assignments.ts';
import { fileNames } from './files.ts';
import type { Make } from './make.ts';
import { addTo, type Rule } from './rules.ts';
import { findBare, joinContinuations, quoted, splitAtBare, withoutComment } from './syntax.ts';
import { narrowed, simple } from './variables.ts';

const SPECIAL_TARGET = /^\.(PHONY|SUFFIXES|SILENT|ONESHELL|SECONDEXPANSION|EXPORT_ALL_VARIABLES|INTERMEDIATE)$/;

function addSpecific(make: Make, targets: readonly string[], assignment: Assignment): void {
  const { rules, isCertain } = make;
  for (const name of namesOf(make, assignment)) {
    const isGiven = make.variables.slots.get(name)?.[0]?.origin === 'command line';
    for (const target of targets) {
      const slots = new Map(
        rules.targetVariables.get(target)?.flatMap((old) => (old.slot ? [[old.name, old.slot]] : [])),
      );
      const compute = () =>
        make.within({ scope: { parent: make.focus.scope, slots } }, () => evaluate(make, name, assignment, 'target'));
      const slot = isGiven || /^[:!]/.test(assignment.operator) ? compute() : undefined;
      addTo(target.includes('%') ? rules.patternVariables : rules.targetVariables, target, {
        name,
        assignment,
        slot,
        isCertain,
      });
    }
  }
}

function offerDefaultGoal({ variables, choices }: Make, targets: readonly string[]): void {
  const goal = targets.find((target) => !target.startsWith('.') || target.includes('/'));
  const before = variables.get('.DEFAULT_GOAL');
  if (goal === undefined || before.every((old) => old?.text)) return;
  const after = before.flatMap((old) => (old?.text ? old : simple(goal, 'file')));
  variables.set('.DEFAULT_GOAL', narrowed(choices.isGuessing ? [...after, ...before] : after));
}

function addRule(make: Make, rule: Rule): void {
  const { rules } = make;
  if (rule.targetPattern === undefined && rule.targets.some((target) => target.includes('%'))) {
    rules.patterns.push(rule);
    return;
  }
  const names = fileNames(make, rule.prerequisites);
  for (const target of rule.targets) {
    if (SPECIAL_TARGET.test(target)) rules.mark(target, names);
    else addTo(rules.explicit, target, rule);
  }
  for (const name of names) rules.mentioned.add(name);
  offerDefaultGoal(make, rule.targets);
}

/** A line with no colon of its own must expand to nothing, or to a rule. */
function parseComputed(make: Make, head: string, command: string | undefined): Rule | undefined {
  const text = make.expand(head);
  const [expanded, inline] = splitAtBare(quoted(text), ';');
  if (findBare(expanded, ':') !== -1) return parseRule(make, expanded, inline ?? command);
  if (!isKnown(text)) vetCode(make.here(), text, 'a line of a makefile');
  else if (expanded.trim() !== '') make.malformed('this line is no rule, assignment or directive');
  return undefined;
}

/** `command` is what follows a semicolon. */
function parseRule(make: Make, head: string, command: string | undefined): Rule | undefined {
  const [left, right] = splitAtBare(head, ':');
  if (right === undefined) return parseComputed(make, head, command);
  const targets = fileNames(make, make.expand(left.replace(/&$/, '')));
  const isDoubleColon = right.startsWith(':');
  const rest = right.slice(isDoubleColon ? 1 : 0);
  const assignment = parseAssignment(rest);
  if (assignment) {
    addSpecific(
      make,
      targets,
      command === undefined ? assignment : { ...assignment, value: `${assignment.value};${command}` },
    );
    return undefined;
  }
  const [first, second] = splitAtBare(make.expand(rest), ':');
  const {
    focus: { place },
    isCertain,
  } = make;
  const rule: Rule = {
    targets,
    prerequisites: second ?? first,
    targetPattern: second === undefined ? undefined : (fileNames(make, first)[0] ?? ''),
    recipe: command === undefined ? [] : [{ text: command.replaceAll('\n\t', '\n'), place, isCertain }],
    place,
    isCertain,
    isDoubleColon,
    expandsTwice: make.rules.special.has('.SECONDEXPANSION'),
  };
  addRule(make, rule);
  return rule;
}

/** Reads a rule or a target's variable. Returns the rules that the next recipe lines belong to. */
export function readRule(make: Make, line: string): Rule[] {
  const at = findBare(line, ';#');
  const hasCommand = line[at] === ';';
  const head = withoutComment(joinContinuations(hasCommand ? line.slice(0, at) : line));
  const command = hasCommand ? line.slice(at + 1) : undefined;
  return make.choices.collect(() => parseRule(make, head, command)).filter((rule) => rule !== undefined);
}
