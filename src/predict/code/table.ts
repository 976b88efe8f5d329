function expand(name: string): string[] {
  const [, before, choices, after] = /^(.*?)\{(.*?)\}(.*)$/.exec(name) ?? [];
  return choices === undefined ? [name] : choices.split(',').flatMap((choice) => expand(before + choice + after));
}

/** Joins tables whose keys are names, separated by spaces. `fs.{a,b}` stands for `fs.a fs.b`. */
export function tableOf<Model>(...families: readonly Readonly<Record<string, Model>>[]): Map<string, Model> {
  const table = new Map<string, Model>();
  for (const [names, model] of families.flatMap(Object.entries<Model>)) {
    for (const name of names.split(' ').flatMap(expand)) table.set(name, model);
  }
  return table;
}
