import { shellQuoted } from '../quoting.ts';

/** The status of a command that was refused and did not start. */
export const REFUSED = 76;

/** Variables that load code into Node or slow its start. They belong to the agent's command, not to the hook. */
const SET_ASIDE = [
  'NODE_OPTIONS',
  'NODE_PATH',
  'NODE_EXTRA_CA_CERTS',
  'NODE_V8_COVERAGE',
  'NAPI_RS_NATIVE_LIBRARY_PATH',
  'OPENSSL_CONF',
];

const NEW_ENOUGH =
  'const [major, minor] = process.versions.node.split(".").map(Number);' +
  'process.exit(major > 20 || (major === 20 && minor >= 19) ? 0 : 1)';

export interface Launch {
  readonly host: string;
  readonly node: string;
  readonly program: string;
  readonly lastResort: string;
}

/** The script that a host's settings name. On the usual path it uses only builtins, so it never forks. */
export function launcherScript({ host, node, program, lastResort }: Launch): string {
  const setAside = SET_ASIDE.map((name) => `export EFFECTBOUND_ASIDE_${name}="\${${name}-}"; unset ${name}`);
  return `#!/bin/sh
# Written by \`effectbound init ${host}\`, and removed by \`effectbound init ${host} --undo\`.
node=${shellQuoted(node)}
program=${shellQuoted(program)}

export EFFECTBOUND_LAUNCHER="$0"
${setAside.join('\n')}

if [ -f "$program" ]; then
  [ -x "$node" ] && exec "$node" "$program" "$@"
  # That Node is gone. Take the first one on PATH that is new enough and is not a project's own.
  set -f
  IFS=:
  for directory in $PATH; do
    case $directory in */node_modules/* | [!/]* | '') continue ;; esac
    "$directory/node" -e '${NEW_ENOUGH}' </dev/null >/dev/null 2>&1 &&
      exec "$directory/node" "$program" "$@"
  done
  problem='effectbound cannot check this command: its Node is gone; install Node 20.19 or later'
else
  problem='effectbound cannot check this command: it was moved or uninstalled; install it again'
fi
problem="$problem and run \\\`effectbound init ${host}\\\`, or take its hooks out of the settings"

if [ "$1" != hook ]; then
  printf '%s\\n' "$problem" >&2
  exit ${REFUSED}
fi
${lastResort}
`;
}

/** The environment as the host gave it, before the launcher set variables aside. */
export function hostEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const restored = { ...env };
  for (const name of SET_ASIDE) {
    const value = restored[`EFFECTBOUND_ASIDE_${name}`];
    delete restored[`EFFECTBOUND_ASIDE_${name}`];
    if (value) restored[name] = value;
  }
  return restored;
}
