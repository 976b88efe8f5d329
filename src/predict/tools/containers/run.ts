import type { Context } from '../../context.ts';
import type { Arguments } from '../arguments.ts';
import { grantPrivilege, publishPort, variablesFrom } from './container.ts';
import type { Container } from './inside.ts';
import { mountFromFields, mountFromVolume, share } from './mounts.ts';

export const RUN_OPTIONS = `-v --volume --mount -p --publish -e --env --env-file --name -w --workdir -u --user --network --net --pid --ipc
  --uts --userns --cap-add --cap-drop --device --security-opt --entrypoint --platform -l --label --restart -m --memory --cpus --gpus
  -h --hostname --add-host --dns --link --volumes-from --tmpfs --shm-size --ulimit --log-driver --log-opt --pull --expose -a --attach
  --health-cmd --health-interval --health-retries --health-timeout --group-add --sysctl --runtime --stop-signal --cidfile --network-alias
  --index --detach-keys`;

/** States what the options of `run` or `exec` hand to a container: mounts, ports, secrets and privileges. Returns it with them. */
export function applyRunOptions(args: Arguments, cx: Context, container: Container): Container {
  const { engine, name: image } = container;
  const mounts = [
    ...args.values('-v --volume').map((volume) => mountFromVolume(cx, volume)),
    ...args.values('--mount').map((fields) => mountFromFields(cx, fields)),
  ];
  for (const mount of mounts) share(cx, engine, image, mount);
  for (const mapping of args.values('-p --publish')) publishPort(cx, mapping);
  for (const path of args.values('--env-file')) cx.load(path);
  for (const { name, value } of args.options) {
    const sharesHost = /^--(net|network|pid|ipc|uts|userns)$/.test(name) && value === 'host';
    const isUnconfined = name === '--security-opt' && /unconfined|disable/.test(value ?? '');
    if (sharesHost || isUnconfined || /^--(privileged|cap-add|device)$/.test(name)) {
      grantPrivilege(cx, engine, image, [name, value].filter(Boolean).join(' '));
    }
  }
  return {
    ...container,
    mounts: [...(container.mounts ?? []), ...mounts],
    variables: variablesFrom(args.values('-e --env'), (name) => cx.env(name)),
    workdir: args.value('-w --workdir') ?? container.workdir,
  };
}

/** The command that `run` starts: the operands after the image or service, behind any `--entrypoint`. */
export const commandOf = (args: Arguments): string[] => [
  ...args.values('--entrypoint').filter(Boolean),
  ...args.operands.slice(1),
];
