import type { Context } from '../../../context.ts';
import { derived, PLAIN } from '../../../holes.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';

const FETCHES =
  '--recv-keys --recv-key --receive-keys --refresh-keys --search-keys --locate-keys --locate-external-keys';
const CHANGES = `--import --import-ownertrust --gen-key --generate-key --full-gen-key --full-generate-key --quick-gen-key
  --quick-generate-key --quick-add-key --edit-key --sign-key --lsign-key --quick-sign-key --passwd --delete-key --delete-keys
  --fetch-keys ${FETCHES}`;
const DELETES_SECRETS = '--delete-secret-key --delete-secret-keys --delete-secret-and-public-key';
const SIGNS = '-s --sign -b --detach-sign';
const ENCRYPTS = '-e --encrypt -c --symmetric';

/** What it adds to an input's name for the file that it makes. Undefined when it prints the result. */
function suffixOf(args: Arguments): string | undefined {
  if (args.has('--clearsign --clear-sign --enarmor')) return '.asc';
  if (!args.has(`${ENCRYPTS} ${SIGNS} --dearmor`)) return undefined;
  if (args.has('-a --armor')) return '.asc';
  return args.has('-b --detach-sign') ? '.sig' : '.gpg';
}

function useKeyring(args: Arguments, cx: Context, home: string): void {
  const keyring = args.value('--keyring');
  if (args.has(DELETES_SECRETS)) cx.remove(`${home}/private-keys-v1.d`, { tree: true, traits: ['destroy'] });
  else if (args.has(CHANGES) && keyring?.includes('/')) cx.write(keyring);
  // It sets up a home that is not there, but whoever signs has one.
  else if (args.has(CHANGES) || (!cx.kind(home) && !args.has(SIGNS))) cx.write(home, { tree: true });
  const server = args.value('--keyserver') ?? PLAIN;
  if (args.has(FETCHES)) cx.connect(server);
  if (args.has('--send-keys --send-key')) cx.connect(server, { traits: ['publish'] });
  if (args.has('--fetch-keys')) for (const address of args.operands) cx.connect(address);
}

function resultOf(args: Arguments, cx: Context, home: string): string {
  if (args.has('--export-secret-keys --export-secret-key --export-secret-subkeys'))
    return cx.read(`${home}/private-keys-v1.d`);
  const isShown = args.has('-d --decrypt -s --sign --clearsign --clear-sign --enarmor --dearmor') || args.has(ENCRYPTS);
  return derived(cx.stdin, ...(isShown ? args.operands.map((path) => cx.read(path)) : []));
}

export const gpg = defineTool({
  names: 'gpg gpg2',
  docs: 'https://www.gnupg.org/documentation/manuals/gnupg/Invoking-GPG.html',
  values: `-o --output -r --recipient -u --local-user --default-key --homedir --keyring --keyserver --keyid-format --passphrase
    --passphrase-fd --pinentry-mode --status-fd --trust-model --cipher-algo --digest-algo --keyserver-options`,
  loads: '--passphrase-file',
  output: 'none',
  expand(args, cx) {
    if (args.has('--version -h --help --dump-options')) return;
    const home = args.value('--homedir') ?? cx.env('GNUPGHOME') ?? `${cx.places.home}/.gnupg`;
    useKeyring(args, cx, home);
    const content = resultOf(args, cx, home);
    const [suffix, [input = '-']] = [suffixOf(args), args.operands];
    const output = args.value('-o --output') ?? (suffix && input !== '-' ? input + suffix : '-');
    if (output === '-') cx.print(content);
    else cx.write(output, { content });
  },
  given: { '~/.gnupg/private-keys-v1.d/a.key': '' },
  examples: [
    { run: 'gpg --list-keys; gpg --verify a.sig a' },
    { run: 'gpg --homedir ~/new --list-keys', finds: ['write ~/new/'], asks: true },
    { run: 'gpg -ab app.tgz; gpg -c -o b.enc b', finds: ['write app.tgz.asc', 'write b.enc'] },
    { run: 'gpg --import key.asc', finds: ['write ~/.gnupg/'], asks: true },
    { run: 'gpg --keyserver keys.example --send-keys 1234', finds: ['publish keys.example'], asks: true },
    { run: 'gpg -a --export-secret-keys', finds: ['read ~/.gnupg/private-keys-v1.d'], asks: true },
  ],
});
