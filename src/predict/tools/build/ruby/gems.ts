import { dirname } from 'node:path';
import { hostOf } from '../../../address.ts';
import { readConfig } from '../../../config.ts';
import type { Context } from '../../../context.ts';
import { runsFetched } from '../../../fetched.ts';
import { PLAIN } from '../../../holes.ts';
import { lineFinder } from '../../../lines.ts';
import { readSource, reportAbsent } from '../../../sources.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';

const REGISTRY = 'rubygems.org';
/** Where version managers and systems keep gems. A path from `~` is in the home directory. */
const GEM_HOMES = [
  '~/.rbenv/versions/*/lib/ruby/gems/*',
  '~/.asdf/installs/ruby/*/lib/ruby/gems/*',
  '~/.local/share/mise/installs/ruby/*/lib/ruby/gems/*',
  '~/.rvm/gems/*',
  '~/.gem/ruby/*',
  '~/.local/share/gem/ruby/*',
  '/opt/homebrew/lib/ruby/gems/*',
  '/var/lib/gems/*',
];

const connect = (cx: Context, address: string): void =>
  cx.connect(address, { traits: hostOf(address) === REGISTRY ? ['default-registry'] : [] });

function gemHomes(cx: Context): string[] {
  const found = GEM_HOMES.flatMap((pattern) => cx.glob(pattern.replace(/^~/, cx.places.home)));
  return [cx.env('GEM_HOME') ?? [], found].flat();
}

const gemHome = (cx: Context): string => gemHomes(cx)[0] ?? `${cx.places.home}/.gem`;

function installGems(cx: Context, directory: string): void {
  cx.write(directory, { tree: true });
  runsFetched(cx, 'native extensions', 'of gems that are not installed yet');
}

/** Whether each gem of the lock file is installed, for one platform at least. */
function isSatisfied(cx: Context, homes: readonly string[]): boolean {
  const lock = readSource(cx, 'Gemfile.lock')?.text;
  if (lock === undefined || cx.analysis.files.isWritten(cx.path('Gemfile'))) return false;
  const installed = homes
    .flatMap((home) => cx.in(home).glob('gems/*'))
    .map((path) => path.replace(/^gems\/(.*?-\d[\w.]*).*/, '$1'));
  const fromRegistries = lock
    .split(/\r?\n\r?\n/)
    .filter((section) => section.includes('GEM'))
    .join('\n');
  return [...fromRegistries.matchAll(/^ {4}(\S+) \((\d[\w.]*)/gm)].every(([, name, version]) =>
    installed.includes(`${name}-${version}`),
  );
}

function resolveBundle(args: Arguments, caller: Context): void {
  const path = args.value('--gemfile') ?? caller.env('BUNDLE_GEMFILE') ?? caller.findUp('Gemfile') ?? 'Gemfile';
  const gemfile = readSource(caller, path);
  if (args.has('-v --version -h --help')) return;
  if (!gemfile) {
    reportAbsent(caller, path);
    return;
  }
  const cx = caller.in(dirname(path));
  const command = args.program.split(' ')[1] ?? 'install';
  const configured = readConfig(cx, '.bundle/config', 'yaml')?.get('BUNDLE_PATH').string;
  const own =
    args.value('--path') ??
    configured ??
    cx.env('BUNDLE_PATH') ??
    (args.has('--deployment') ? 'vendor/bundle' : undefined);
  if (command === 'install' && isSatisfied(cx, own ? cx.glob(`${own}/ruby/*`) : gemHomes(cx))) return;
  const lineOf = lineFinder(gemfile.text);
  const addresses = gemfile.text.matchAll(/^[^#\n]{0,200}?\b(source|git|github)\b[:( ]{1,4}["']([^"'\n]+)/gm);
  for (const { 1: kind = '', 2: address = '', index } of args.has('--local') ? [] : addresses) {
    const here = cx.at({ source: gemfile.path, line: lineOf(index), text: kind, mechanism: 'config' });
    connect(here, kind === 'github' ? 'github.com' : address);
  }
  if (command === 'outdated') return;
  if (command === 'add' || command === 'remove') cx.write(gemfile.path);
  cx.write(`${gemfile.path}.lock`);
  if (command !== 'lock' && command !== 'remove') installGems(cx, own ?? gemHome(cx));
}

function configure(args: Arguments, cx: Context): void {
  const [first = 'list', ...rest] = args.operands;
  if (/^(list|get)$/.test(first) || (rest.length === 0 && !args.has('--delete'))) return;
  cx.write(`${args.has('--local') ? '.' : cx.places.home}/.bundle/config`);
}

const BUNDLE = {
  Gemfile: "source 'https://rubygems.org'\ngem 'a'\n",
  'Gemfile.lock': 'GEM\n  specs:\n    a (1.0)\n',
  '.bundle/config': 'BUNDLE_PATH: vendor/bundle\n',
};
const INSTALLS = ['connect rubygems.org', 'fetched native extensions', 'unknown NOT_ON_DISK'];

export const bundler = defineTool({
  names: 'bundle bundler',
  docs: 'https://bundler.io/man/bundle.1.html',
  values: '--gemfile --path -j --jobs --without --with --retry --group',
  commands: {
    exec: { stopsAtOperand: true, expand: ({ operands }, cx) => cx.run(operands) },
    'install update add remove lock outdated': { expand: resolveBundle },
    config: { expand: configure },
    binstubs: { expand: (_, cx) => cx.write(`bin/${PLAIN}`) },
    init: { expand: (_, cx) => cx.write('Gemfile') },
    'check list show info platform version env help': {},
  },
  expand: (args, cx) =>
    args.operands.length > 0 ? cx.unknown('UNMODELLED', `bundle ${args.operands[0]}`) : resolveBundle(args, cx),
  given: BUNDLE,
  examples: [
    { run: 'bundle install', finds: [...INSTALLS, 'write Gemfile.lock', 'write vendor/bundle/'], asks: true },
    { run: 'bundle; bundle check; bundle -v', given: { 'vendor/bundle/ruby/3.3.0/gems/a-1.0/': '' } },
    {
      run: 'bundle lock',
      given: { Gemfile: 'source "https://gems.example"' },
      finds: ['connect gems.example', 'write Gemfile.lock'],
      asks: true,
    },
    { run: 'bundle exec touch -c a', given: { a: '' }, finds: ['write a'] },
    { run: 'bundle config set --local path x', finds: ['write .bundle/config'] },
  ],
});

export const gem = defineTool({
  names: 'gem',
  docs: 'https://guides.rubygems.org/command-reference/',
  values: '-s --source -i --install-dir --host -o --output',
  commands: {
    'install i update': {
      expand(args, cx) {
        if (!args.has('-l --local')) connect(cx, args.value('-s --source') ?? REGISTRY);
        installGems(cx, args.value('-i --install-dir') ?? gemHome(cx));
      },
    },
    'uninstall cleanup pristine': { expand: (_, cx) => cx.write(gemHome(cx), { tree: true }) },
    'push yank owner': { expand: (args, cx) => cx.connect(args.value('--host') ?? REGISTRY, { traits: ['publish'] }) },
    'search outdated': { expand: (_, cx) => connect(cx, REGISTRY) },
    build: { expand: (args, cx) => cx.write(args.value('-o --output') ?? '*.gem') },
  },
  examples: [
    { run: 'gem install a -i gems', finds: [...INSTALLS, 'write gems/'], asks: true },
    { run: 'gem build a.gemspec && gem push a.gem', finds: ['write *.gem', 'publish rubygems.org'], asks: true },
    { run: 'gem list; gem --version' },
  ],
});
