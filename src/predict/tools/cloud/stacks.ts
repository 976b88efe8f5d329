import { readConfig } from '../../config.ts';
import { defineClient } from './client.ts';

export const pulumi = defineClient({
  names: 'pulumi',
  docs: 'https://www.pulumi.com/docs/iac/cli/commands/',
  values: '-s --stack -C --cwd -m --message -c --config',
  host: (_, cx) => cx.env('PULUMI_BACKEND_URL')?.match(/^https?:.*/)?.[0] ?? 'api.pulumi.com',
  credentials: '.pulumi/credentials.json',
  table: {
    offline: 'plugin ls',
    login: 'login|logout',
    secret: 'config get, env open',
    destroy: 'destroy|down|dn, stack|env rm, state delete',
    publish: 'stack init|import|rename|change-secrets-provider',
    change: 'config set*|rm*|cp|refresh',
    read: 'preview|pre, whoami, about, logs, config, stack',
  },
  refine: ({ access }, args) => (access === 'read' && args.has('--show-secrets') ? 'secret' : undefined),
  locally({ name, access }, args, cx) {
    if (/^(preview|pre|up|update|watch)\b/.test(name)) cx.unknown('PROJECT_CODE', 'the Pulumi program');
    if (access === 'change') cx.in(args.value('-C --cwd') ?? '.').write('Pulumi.*.yaml');
  },
  examples: [
    { run: 'pulumi stack output', finds: ['connect api.pulumi.com'], asks: true },
    { run: 'pulumi stack output --show-secrets', finds: ['connect api.pulumi.com', 'read pulumi stack'], asks: true },
    { run: 'pulumi up -y', finds: ['publish api.pulumi.com', 'unknown PROJECT_CODE'], asks: true },
    { run: 'pulumi stack rm dev', finds: ['destroy api.pulumi.com'], asks: true },
  ],
});

export const cdk = defineClient({
  names: 'cdk',
  packages: 'aws-cdk',
  docs: 'https://docs.aws.amazon.com/cdk/v2/guide/ref-cli-cmd.html',
  values: '-a --app -c --context --profile -o --output --require-approval',
  host: '*.amazonaws.com',
  table: { offline: 'synth|synthesize, ls|list, init, doctor, context', destroy: 'destroy|gc', read: 'diff|drift' },
  locally({ name }, args, cx) {
    if (name === 'init') cx.write('.', { tree: true });
    if (/^(init|doctor|context)$/.test(name)) return;
    const [typed, configured] = [args.value('-a --app'), readConfig(cx, 'cdk.json')?.get('app')];
    if (typed !== undefined) cx.shell(typed);
    else if (configured?.string) configured.step(cx, 'task').shell(configured.string);
    cx.write(args.value('-o --output') ?? 'cdk.out', { tree: true });
  },
  given: { 'cdk.json': { app: 'touch ran' } },
  examples: [
    { run: 'cdk synth', finds: ['write ran', 'write cdk.out/'] },
    { run: 'cdk deploy --all', finds: ['publish *.amazonaws.com', 'write ran', 'write cdk.out/'], asks: true },
  ],
});

export const serverless = defineClient({
  names: 'serverless sls',
  docs: 'https://www.serverless.com/framework/docs/providers/aws/cli-reference',
  values: '-s --stage -r --region -f --function -c --config',
  host: '*.amazonaws.com',
  table: {
    offline: 'package, print, offline, invoke local',
    destroy: 'remove',
    read: 'info|logs|metrics, deploy list',
  },
  locally({ name }, _, cx) {
    cx.unknown('PROJECT_CODE', 'plugins and functions of the service');
    if (name === 'offline') cx.listen('localhost:3000');
    if (/^(package|deploy)(?! list)/.test(name)) cx.write('.serverless', { tree: true });
  },
  examples: [
    { run: 'sls package', finds: ['write .serverless/', 'unknown PROJECT_CODE'] },
    { run: 'serverless remove -s dev', finds: ['destroy *.amazonaws.com', 'unknown PROJECT_CODE'], asks: true },
  ],
});
