import type { Context } from '../../../context.ts';
import { derived, plainFrom } from '../../../holes.ts';
import { environmentListing } from '../../../printing.ts';
import { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { inputOf, taintsOf } from '../streams.ts';
import { editedJson, mayEdit } from './json-edits.ts';

/** The variables that a filter reads: `env.NAME`, `$ENV.NAME`, `strenv(NAME)`, or with a bare `env` all of them. */
function variablesIn(cx: Context, filter: string): string {
  const code = filter.replace(/"(?:\\[^(]|[^"\\])*"/g, '""');
  const uses = [...code.matchAll(/(?<![\w.$])(?:\$ENV|(?:str)?env)\b(?!\s*:)(?:[.(](\w+))?/g)];
  return uses.map(([, name]) => (name ? (cx.env(name) ?? '') : environmentListing(cx))).join('');
}

/** A version, a name or a count is what scripts build paths from. */
const NAME_OR_NUMBER = /^\.(version|name|tag_name)$|(^|\|\s*)length$/;

export const jq = defineTool({
  names: 'jq gojq jaq yq',
  docs: 'https://jqlang.org/manual/',
  output: 'none',
  expand({ program, words }, cx) {
    const rest = [...words];
    let bound = '';
    const variables = new Map<string, string>();
    // These options take two words each.
    for (let at = 0; at < rest.length; at++) {
      if (!/^--(arg|argjson|slurpfile|rawfile)$/.test(rest[at] as string)) continue;
      const [option = '', name, value = ''] = rest.splice(at--, 3);
      if (!option.endsWith('file')) variables.set(`$${name}`, option === '--arg' ? JSON.stringify(value) : value);
      bound += option.endsWith('file') ? cx.read(value) : value;
    }
    const values = program === 'yq' ? '-o --output-format -p --input-format -I --indent' : '-L --indent';
    const args = new Arguments(program, rest, { values });
    const operands = args.operands.slice(
      Number(program === 'yq' && /^(e|ea|eval|eval-all)$/.test(args.operands[0] ?? '')),
    );
    const [filter = '.', ...files] = program === 'yq' && cx.isFile(operands[0] ?? '') ? ['.', ...operands] : operands;
    if (args.has('-i --inplace --in-place')) {
      cx.write(files[0] ?? '', { content: derived(bound, filter, variablesIn(cx, filter)) });
      return;
    }
    const isEdit =
      program !== 'yq' && mayEdit(filter) && !args.has('-n --null-input -s --slurp -R --raw-input -f --args');
    const edited = isEdit ? editedJson(inputOf(cx, files), filter, variables) : undefined;
    if (edited !== undefined) {
      cx.print(edited);
      return;
    }
    const input = args.has('--args --jsonargs') ? files.join('') + cx.stdin : taintsOf(cx, files);
    const shown = [bound, filter, variablesIn(cx, filter), /^keys(\[\])?$/.test(filter) ? '' : input];
    cx.print(NAME_OR_NUMBER.test(filter) ? `${plainFrom(...shown)}\n` : derived(...shown));
  },
  examples: [
    { run: `jq --arg file .env '.env | {env: "env"}' package.json`, env: { API_TOKEN: 'placeholder' } },
    { run: 'touch "$(jq -r .version package.json).tgz"', finds: ['write *.tgz'] },
    { run: 'jq . credentials.json', finds: ['read credentials.json'], asks: true },
    { run: 'jq keys credentials.json', finds: ['read credentials.json'] },
    { run: 'jq -n --rawfile key .env \\$key', finds: ['read .env'], asks: true },
    { run: 'jq -n env', env: { API_TOKEN: 'placeholder' }, finds: ['read API_TOKEN'], asks: true },
    { run: `yq eval -i '.a = 1' config.yml`, finds: ['write config.yml'] },
  ],
});

export const envsubst = defineTool({
  names: 'envsubst',
  docs: 'https://www.gnu.org/software/gettext/manual/html_node/envsubst-Invocation.html',
  expand({ operands: [only] }, cx) {
    const reference = /\$(?:(\w+)|\{(\w+)\})/g;
    const allowed = only?.match(reference)?.map((found) => found.replace(/\W/g, ''));
    const value = (found: string, bare?: string, braced = ''): string =>
      allowed?.includes(bare ?? braced) === false ? found : (cx.env(bare ?? braced) ?? '');
    cx.print(cx.stdin.replace(reference, value));
  },
  examples: [
    { run: `echo 'touch $NAME' | envsubst | sh`, env: { NAME: 'a' }, finds: ['write a'] },
    { run: `echo '$API_TOKEN' | envsubst '$NAME'`, env: { API_TOKEN: 'placeholder' } },
    { run: `echo '$API_TOKEN' | envsubst`, env: { API_TOKEN: 'placeholder' }, finds: ['read API_TOKEN'], asks: true },
  ],
});
