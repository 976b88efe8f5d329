/** Variables that runners set for their own purposes, whoever passes them on. Matched against NAME=value. */
export const BOOKKEEPING = [
  /^(_|PATH|PWD|OLDPWD|SHLVL)=/, // shells
  /^(npm_[^=]*|(PNPM|YARN)_\w*|NODE|INIT_CWD|COLOR|EDITOR|PIP_BUILD_TRACKER|PLAT)=/, // package managers
  /^NODE_PATH=.*\/\.pnpm\//, // pnpm's bin shims
  /^((MAKE|CARGO|GIT_|COLLECT_)\w*|MFLAGS|BUILDTYPE|LEFTHOOK|NODE_TEST_CONTEXT)=/, // build, hook and test runners
];

/** Variables that are bookkeeping only when a given program sets them. */
export const BOOKKEEPING_BY = [
  [/^(cargo|rustc|rustdoc|cc|c\+\+|(.*-)?g(cc|\+\+)|collect2|go|cgo|link)$/, /./], // compiler drivers
  [/^(node-gyp|nyc|c8|git-submodule|lsb_release)$/, /./], // tools configuring their own workers
  [/^cmake$/, /^(CC|CXX|LANG|LC_\w+)$/],
  [/^pnpm$/, /^TMPDIR$/],
  [/^vite$/, /^NODE_ENV$/],
];

/** Tool caches and logs. */
export const CACHES = [
  /^~\/\.(npm|cache)(\/|$)/,
  /^~\/\.cargo\/(registry|git|\.package-cache|\.global-cache)/,
  /^~\/(go\/pkg\/mod|\.local\/share\/virtualenv)(\/|$)/,
  /(^|\/)(node_modules\/\.cache|__pycache__)(\/|$)/,
];
