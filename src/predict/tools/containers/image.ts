import type { Context } from '../../context.ts';
import { UNSEEN } from '../../holes.ts';
import { readCode } from '../../sources.ts';
import { splitWords } from '../arguments.ts';
import { copyIntoImage } from './build-context.ts';
import { pullImage, substituted, variablesFrom } from './container.ts';
import { execForm, flagValues, type Instruction, instructionsIn } from './dockerfile.ts';
import { inside } from './inside.ts';
import { fieldOf } from './mounts.ts';

const REMOTE = /^(\w+:\/\/|git@)/;

export interface Build {
  readonly engine: string;
  /** A directory or a URL. */
  readonly context: string;
  /** From the working directory, not from the context. */
  readonly dockerfile?: string;
  readonly target?: string;
  readonly args: Readonly<Record<string, string>>;
}

interface Stage {
  readonly name: string;
  readonly base: string;
  readonly instructions: Instruction[];
}

type Variables = Record<string, string>;

/** One Dockerfile being built, in the directory of its context. */
class Builder {
  readonly #cx: Context;
  readonly #path: string;
  readonly #build: Build;
  readonly #globals: Variables = {};
  readonly #stages: Stage[] = [];
  readonly #built = new Map<Stage, Variables>();

  constructor(cx: Context, path: string, build: Build, instructions: readonly Instruction[]) {
    this.#cx = cx;
    this.#path = path;
    this.#build = build;
    for (const instruction of instructions) {
      if (instruction.name === 'FROM') {
        const [base = '', , name = ''] = splitWords(expanded(instruction.text, this.#globals));
        this.#stages.push({ name: name.toLowerCase(), base, instructions: [] });
      }
      const stage = this.#stages.at(-1);
      if (stage) stage.instructions.push(instruction);
      else if (instruction.name === 'ARG') this.#declare(instruction, this.#globals);
    }
  }

  /** Only the target, and the stages that it draws on, are built. */
  run(): void {
    const { target } = this.#build;
    const stage = target ? this.#stages.find(({ name }) => name === target.toLowerCase()) : this.#stages.at(-1);
    if (stage) this.#buildStage(stage);
    else this.#cx.unknown('ABSENT', `the stage ${target ?? 'to build'}`);
  }

  /** Builds the stage of that name or number, or else pulls the image. Returns its variables. */
  #use(cx: Context, reference: string, user: Stage): Variables {
    const stage = this.#stages.find(
      (other, index) => other !== user && (other.name === reference.toLowerCase() || `${index}` === reference),
    );
    if (!stage) pullImage(cx, reference);
    return stage ? this.#buildStage(stage) : {};
  }

  #buildStage(stage: Stage): Variables {
    const known = this.#built.get(stage);
    if (known) return known;
    const variables: Variables = {};
    this.#built.set(stage, variables);
    for (const instruction of stage.instructions) this.#follow(instruction, stage, variables);
    return variables;
  }

  #follow(instruction: Instruction, stage: Stage, variables: Variables): void {
    const { name, text, line } = instruction;
    const cx = this.#cx.at({ source: this.#path, line, text: `${name} ${text}`, mechanism: 'container' });
    const mounted = flagValues(instruction, '--mount').flatMap((fields) => fieldOf(fields, 'from') ?? []);
    const origins = [...flagValues(instruction, '--from'), ...mounted];
    for (const origin of origins) this.#use(cx, expanded(origin, variables), stage);
    if (name === 'FROM') Object.assign(variables, this.#use(cx, stage.base, stage));
    else if (name === 'ARG') this.#declare(instruction, variables);
    else if (name === 'ENV') Object.assign(variables, settingsOf(expanded(text, variables)));
    else if (name === 'RUN') this.#runCommand(cx, instruction, variables);
    else if ((name === 'COPY' || name === 'ADD') && origins.length === 0) this.#copy(cx, instruction, variables);
  }

  #declare({ text }: Instruction, variables: Variables): void {
    for (const word of splitWords(expanded(text, variables))) {
      const [, name = '', fallback] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
      const isAutomatic = /^(TARGET|BUILD)(PLATFORM|OS|ARCH|VARIANT)$/.test(name);
      variables[name] = this.#build.args[name] ?? fallback ?? this.#globals[name] ?? (isAutomatic ? UNSEEN : '');
    }
  }

  #copy(cx: Context, instruction: Instruction, variables: Variables): void {
    for (const word of (execForm(instruction) ?? splitWords(instruction.text)).slice(0, -1)) {
      const source = expanded(word, variables);
      if (REMOTE.test(source)) cx.connect(source, { note: 'added to the image' });
      else if (!source.startsWith('<<')) copyIntoImage(cx, this.#path, source);
    }
  }

  #runCommand(outer: Context, instruction: Instruction, variables: Variables): void {
    const { text, heredoc } = instruction;
    const cx = inside(outer, { engine: this.#build.engine, name: 'the build', variables, isBuild: true });
    const argv = execForm(instruction);
    if (argv) cx.run(argv);
    else if (!/^<<\S+$/.test(text)) cx.shell([text, ...heredoc].join('\n'));
    else {
      // A heredoc on its own is the script, and may name its interpreter.
      const interpreter = /^#!(.*)/.exec(heredoc[0] ?? '')?.[1] ?? 'sh';
      cx.with({ stdin: heredoc.slice(0, -1).join('\n') }).run(splitWords(interpreter));
    }
  }
}

const expanded = (text: string, variables: Variables): string => substituted(text, (name) => variables[name]);

/** `ENV a=1 b=2`, or the older `ENV a 1`. */
const settingsOf = (text: string): Variables =>
  variablesFrom(/^[^\s=]+\s/.test(text) ? [text.replace(/\s+/, '=')] : splitWords(text));

/** Follows an image's build for what reaches beyond it: the hosts that it contacts, and the secrets that it takes in. */
export function buildImage(outer: Context, build: Build): void {
  const { context, dockerfile } = build;
  outer.disclose(Object.values(build.args).join(''));
  if (REMOTE.test(context)) {
    outer.connect(context, { note: 'the source of the build' });
    outer.unknown('NOT_ON_DISK', 'the Dockerfile');
    return;
  }
  const cx = outer.in(context === '-' ? '.' : context);
  const usual = cx.path(!cx.isFile('Dockerfile') && cx.isFile('Containerfile') ? 'Containerfile' : 'Dockerfile');
  for (const file of readCode(outer, (dockerfile ?? context) === '-' ? '/dev/stdin' : (dockerfile ?? usual)))
    new Builder(cx, file.path, build, instructionsIn(file)).run();
}
