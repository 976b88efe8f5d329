const SECRET_FILES = [
  /\/\.env(\.[^/]+|\*)?$/,
  /\/[^/]+\.env$/,
  /\/\.ssh(\/(?!known_hosts|config$|authorized_keys)[^/]*)?$/,
  /\/id_(rsa|dsa|ecdsa|ed25519)$/,
  /\.(key|p12|pfx|jks|keystore|tfstate)$/,
  /(key|priv[^/]*|secret[^/]*)\.pem$/,
  /\/\.(netrc|pgpass|pypirc|git-credentials|vault-token|my\.cnf|dev\.vars)$/,
  /\/\.(aws|gnupg|azure|kube|password-store)(\/|$)/,
  /\/\.config\/(gcloud(\/|$)|gh\/hosts\.yml$)/,
  /\/\.(docker\/config\.json|(cargo|gem|terraform\.d)\/credentials[^/]*|claude\/\.credentials\.json|codex\/auth\.json)$/,
  /\/(secrets?|credentials|service-?account[^/]*)\.(json|ya?ml|toml)$/,
  /\/Library\/Keychains(\/|$)/,
  /^\/(private\/)?etc\/g?shadow$/,
  /^\/proc\/[^/]+\/environ$/,
];
const SECRET_FILE = new RegExp(SECRET_FILES.map(({ source }) => source).join('|'), 'i');
const PUBLIC_FILE = /[./](example|sample|template|dist|defaults|schema)(\.[^/]*)?$|\.(pub|d\.ts|[cm]?[jt]s|py|md)$/i;

/** Whether a file holds credentials, judged by its path. Templates and public keys do not. */
export function isSecretFile(path: string, home: string): boolean {
  return path === `${home}/.npmrc` || (SECRET_FILE.test(path) && !PUBLIC_FILE.test(path));
}

const SECRET_NAME =
  /(^|_)(TOKEN|SECRETS?|PASS|PASSPHRASE|CREDENTIALS?|PAT|AUTH|(API|ACCESS|PRIVATE|SIGNING|MASTER|LICENSE|ENCRYPTION|DEPLOY|SSH|APP)_?KEY)(_|$)|PASSW(OR)?D|(AUTH|ACCESS|API)TOKEN|_PWD$/;
/** `STRIPE_KEY` in capitals is a credential, where `sort_key` is not. */
const SERVICE_KEY = /^[A-Z\d_]+(?<!CACHE|SORT|PRIMARY|FOREIGN|PARTITION|PUBLIC|PUB|GPG|PROJECT|OBJECT|S3)_KEY$/;
const DESCRIBES_A_SECRET =
  /_(FILE|PATH|DIR|URL|URI|NAME|TYPE|SOCK|HOST|PORT|USER|LENGTH|COUNT|LIMIT|TTL|ENABLED|MODE|HELPER|ID|RE|REGEX|PATTERN)$/;

/** Whether the name of a variable, option or key says that its value is a credential. */
export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z\d])([A-Z])|[-.]/g, '$1_$2').toUpperCase();
  return (SECRET_NAME.test(words) || SERVICE_KEY.test(name)) && !DESCRIBES_A_SECRET.test(words);
}
