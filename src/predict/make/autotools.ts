import type { Make } from './make.ts';
import type { RecipeLine } from './rules.ts';

const REGENERATES = /\/config\.status\b|\bam--refresh\b|\$[({](AUTOMAKE|AUTOCONF|AUTOHEADER|ACLOCAL)[)}]/;

/**
 * Autotools' makefiles rerun `configure` when one of its inputs is newer. Following that on every `make` would bury the
 * build under thousands of probes, so in the recipe of a file that exists those lines are listed as unknown instead.
 */
export function withoutRegeneration(make: Make, recipe: readonly RecipeLine[]): RecipeLine[] {
  return recipe.filter(({ text, place }) => {
    if (!REGENERATES.test(text)) return true;
    make.within({ place }, () => make.here().unknown('PROJECT_CODE', 'configure, if its inputs have changed'));
    return false;
  });
}
