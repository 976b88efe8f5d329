/** Each pattern has a word that a path must hold, since compiling all of them would cost every call a millisecond. */
const SECRET_FILES: readonly (readonly [string, RegExp])[] = [
  ['.env', /\/(\.env(\.[^/]+|\*)?|[^/]+\.env)$/],
  ['/.ssh', /\/\.ssh(\/(?!known_hosts|config$|authorized_keys)[^/]*)?$/],
  ['/id_', /\/id_(rsa|dsa|ecdsa|ed25519)$/],
  ['.pem', /(key|priv[^/]*|secret[^/]*)\.pem$/],
  [
    'credentials',
    /\/(\.git-credentials|\.?credentials\.(json|ya?ml|toml)|\.(cargo|gem|terraform\.d)\/credentials[^/]*)$/,
  ],
  ['/secret', /\/secrets?\.(json|ya?ml|toml)$/],
  ['account', /\/service[-_]?account[^/]*\.json$/],
  ['/proc/', /^\/proc\/[^/]+\/environ$/],
];
const SECRET_ENDINGS =
  `.key .p12 .pfx .jks .keystore .tfstate /.netrc /.pgpass /.pypirc /.vault-token /.my.cnf /.dev.vars
  /.config/gh/hosts.yml /.docker/config.json /.codex/auth.json /etc/shadow /etc/gshadow`.split(/\s+/);
const SECRET_DIRECTORIES =
  '.aws .gnupg .azure .kube .password-store .config/gcloud library/keychains run/secrets'.split(' ');
const PUBLIC_FILE = /[./](example|sample|template|dist|defaults|schema)(\.[^/]*)?$|\.(pub|d\.ts|[cm]?[jt]s|py|md)$/;

/** Whether a file holds credentials, judged by its path. Templates and public keys do not. */
export function isSecretFile(path: string, home: string): boolean {
  const lower = path.toLowerCase();
  const isListed =
    SECRET_FILES.some(([word, pattern]) => lower.includes(word) && pattern.test(lower)) ||
    SECRET_ENDINGS.some((ending) => lower.endsWith(ending)) ||
    SECRET_DIRECTORIES.some((directory) => `${lower}/`.includes(`/${directory}/`));
  return path === `${home}/.npmrc` || (isListed && !PUBLIC_FILE.test(lower));
}

/** A cheap first test, for a name or for any text that may hold one. */
export const NAME_HINT = /token|secret|pass|_pwd|credential|auth|key|pat\b/i;
const SECRET_NAME =
  /(^|_)(TOKEN|SECRETS?|PASS|PASSPHRASE|CREDENTIALS?|PAT|AUTH|(API|ACCESS|PRIVATE|SIGNING|MASTER|LICENSE|ENCRYPTION|DEPLOY|SSH|APP)_?KEY)(_|$)|PASSW(OR)?D|(AUTH|ACCESS|API)TOKEN|_PWD$/;
/** `STRIPE_KEY` in capitals is a credential, where `sort_key` is not. */
const SERVICE_KEY = /^[A-Z\d_]+(?<!CACHE|SORT|PRIMARY|FOREIGN|PARTITION|PUBLIC|PUB|GPG|PROJECT|OBJECT|S3)_KEY$/;
const DESCRIBES_A_SECRET =
  /_(FILE|PATH|DIR|URL|URI|NAME|TYPE|SOCK|HOST|PORT|USER|LENGTH|COUNT|LIMIT|TTL|ENABLED|MODE|HELPER|ID|RE|REGEX|PATTERN)$/;

/** Whether the name of a variable, option or key says that its value is a credential. */
export function isSecretName(name: string): boolean {
  if (!NAME_HINT.test(name)) return false;
  const words = name.replace(/([a-z\d])([A-Z])|[-.]/g, '$1_$2').toUpperCase();
  return (SECRET_NAME.test(words) || SERVICE_KEY.test(name)) && !DESCRIBES_A_SECRET.test(words);
}
