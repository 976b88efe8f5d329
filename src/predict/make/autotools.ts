import type { Make } from './make.ts';
import type { RecipeLine } from './rules.ts';

const REGENERATES = /\/config\.status\b|\bam--refresh\b|\$[({](AUTOMAKE|AUTOCONF|AUTOHEADER|ACLOCAL)[)}]/;
const STAMPS = /^\s*@?(touch \$@|rm -f [\w/]*stamp-h\d*)\s*$/;

/**
 * Autotools' makefiles rerun `configure` when one of its inputs is newer. Following that on every `make` would bury the
 * build under thousands of probes, so in the recipe of a file that exists those lines are listed as unknown instead.
 */
export function withoutRegeneration(make: Make, recipe: readonly RecipeLine[]): RecipeLine[] {
  if (!recipe.some(({ text }) => REGENERATES.test(text))) return [...recipe];
  return recipe.filter(({ text, place }) => {
    if (!REGENERATES.test(text)) return !STAMPS.test(text);
    make.within({ place }, () => make.here().unknown('PROJECT_CODE', 'configure, if its inputs have changed'));
    return false;
  });
}
