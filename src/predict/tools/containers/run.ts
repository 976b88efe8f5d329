import type { Context } from '../../context.ts';
import type { Arguments } from '../arguments.ts';
import { grantPrivilege, mountFields, mountVolume, publishPort } from './container.ts';

export const RUN_OPTIONS = `-v --volume --mount -p --publish -e --env --env-file --name -w --workdir -u --user --network --net --pid --ipc
  --uts --userns --cap-add --cap-drop --device --security-opt --entrypoint --platform -l --label --restart -m --memory --cpus --gpus
  -h --hostname --add-host --dns --link --volumes-from --tmpfs --shm-size --ulimit --log-driver --log-opt --pull --expose -a --attach
  --health-cmd --health-interval --health-retries --health-timeout --group-add --sysctl --runtime --stop-signal --cidfile --network-alias`;

/** What the options of `run` hand to a container: mounts, ports, secrets and privileges. */
export function applyRunOptions(args: Arguments, cx: Context, engine: string, image: string): void {
  for (const volume of args.values('-v --volume')) mountVolume(cx, engine, image, volume);
  for (const fields of args.values('--mount')) mountFields(cx, engine, image, fields);
  for (const mapping of args.values('-p --publish')) publishPort(cx, mapping);
  for (const path of args.values('--env-file')) cx.load(path);
  for (const name of args.values('-e --env')) if (!name.includes('=')) cx.env(name);
  for (const { name, value } of args.options) {
    const sharesHost = /^--(net|network|pid|ipc|uts|userns)$/.test(name) && value === 'host';
    const isUnconfined = name === '--security-opt' && /unconfined|disable/.test(value ?? '');
    if (sharesHost || isUnconfined || /^--(privileged|cap-add|device)$/.test(name)) {
      grantPrivilege(cx, engine, image, [name, value].filter(Boolean).join(' '));
    }
  }
}
