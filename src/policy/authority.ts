/** Files that make something run later or hand out authority, even inside the workspace. */
const GRANTS_AUTHORITY = [
  /\/\.git(\/(hooks(\/|$)|(modules\/.*\/)?config(\.worktree)?$|modules\/.*\/hooks\/|info\/attributes$)|$)/,
  /\/\.(husky|githooks)(\/|$)/,
  /\/\.?(lefthook(-local)?\.ya?ml|pre-commit-config\.yaml)$/,
  /\/\.github(\/(workflows|actions|hooks|skills|copilot)(\/|$)|$)/,
  /\/\.(circleci|buildkite)(\/|$)/,
  /\/(\.gitlab-ci\.yml|\.travis\.yml|azure-pipelines\.yml|bitbucket-pipelines\.yml|jenkinsfile)$/,
  /\/\.(claude|codex|gemini|qwen|copilot|cursor|agents)(\/(settings[^/]*\.json|config\.toml|(hooks|mcp)\.json|(skills|hooks|agents|commands|plugins|rules|policies)(\/.*)?))?$/,
  /\/\.(mcp|claude)\.json$/,
  /\/\.vscode\/(tasks|mcp)\.json$/,
  /\/\.(bashrc|bash_profile|bash_login|profile|zshrc|zshenv|zprofile|zlogin|envrc|gitconfig)$/,
  /\/\.(npmrc|yarnrc(\.yml)?|pypirc|netrc|git-credentials)$/,
  /\/\.(ssh|aws)(\/|$)/,
];

/** Case is ignored, because common file systems ignore it. Most paths have no dot file and no YAML, and stop early. */
export function grantsAuthority(path: string): boolean {
  const lower = path.toLowerCase();
  return /\/\.|\.ya?ml$|jenkins/.test(lower) && GRANTS_AUTHORITY.some((pattern) => pattern.test(lower));
}
