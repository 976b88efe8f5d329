import type { Context } from '../../context.ts';
import { FETCHED } from '../../holes.ts';
import { printSecret } from '../../printing.ts';
import type { Arguments } from '../arguments.ts';
import { defineClient } from './client.ts';
import { copyObjects, isDownload } from './storage.ts';

function endpoint(args: Arguments, cx: Context): string {
  const service = (args.operands[0] ?? '').replace(/^s3api$/, 's3');
  const region = args.value('--region') ?? cx.env('AWS_REGION') ?? cx.env('AWS_DEFAULT_REGION') ?? '*';
  const local = args.program === 'awslocal' ? 'localhost:4566' : undefined;
  return args.value('--endpoint-url') ?? cx.env('AWS_ENDPOINT_URL') ?? local ?? `${service}.${region}.amazonaws.com`;
}

export const aws = defineClient({
  names: 'aws awslocal',
  docs: 'https://docs.aws.amazon.com/cli/latest/reference/',
  values: `--region --profile --endpoint-url --output --query --color --ca-bundle --cli-read-timeout --cli-connect-timeout
    --exclude --include --acl --content-type --cache-control --storage-class --bucket --key --body --kubeconfig`,
  host: endpoint,
  credentials: '.aws/config',
  table: {
    offline: 'configure *, configure, * help, s3 presign',
    login: 'sso login|logout, login',
    secret: `secretsmanager get-secret-value|batch-get-secret-value, ecr* get-login*, sts assume-role*, kms decrypt,
      * get-*token|get-*credentials|get-password-data|generate-db-auth-token`,
    destroy: '* delete*|batch-delete*|terminate*|purge*|deregister*|schedule-key-deletion, s3 rm|rb',
    read: '* describe*|list*|get*|batch-get*|head*|search*|lookup*|filter*|validate*|ls|scan|query|tail|wait, eks update-kubeconfig',
  },
  refine({ name }, args) {
    if (args.operands[2] === 'help') return 'offline';
    if (args.has('--dryrun --dry-run') || (/^s3 (cp|sync)$/.test(name) && isDownload(args.operands))) return 'read';
    if (name === 's3 sync' && args.has('--delete')) return 'destroy';
    return args.has('--with-decryption') ? 'secret' : undefined;
  },
  locally({ name }, args, cx) {
    const [, , ...rest] = args.operands;
    const { home } = cx.places;
    if (name === 'configure export-credentials' || (name === 'configure get' && /secret|token/.test(rest[0] ?? '')))
      printSecret(cx, `aws ${name}`);
    else if (/^configure(?! (get|list))/.test(name)) cx.write(`${home}/.aws`, { tree: true });
    else if (name === 'eks update-kubeconfig') cx.write(args.value('--kubeconfig') ?? `${home}/.kube/config`);
    else if (name === 's3api get-object') cx.write(rest.at(-1) ?? '', { content: FETCHED });
    else if (/^s3 (cp|sync|mv)$/.test(name) && !args.has('--dryrun'))
      copyObjects(cx, rest, name === 's3 sync' || args.has('--recursive'), args.values('--exclude'));
    const inputs = args.words.flatMap((word) => /fileb?:\/\/(.+)/.exec(word)?.[1] ?? []);
    for (const path of [...inputs, ...args.values('--body')]) cx.disclose(cx.read(path));
  },
  given: { '.env': 'A=1\n' },
  examples: [
    { run: 'aws --version; aws s3 rm help; aws configure list' },
    { run: 'aws --endpoint-url http://localhost:4566 sqs create-queue', finds: ['connect localhost:4566'] },
    { run: 'aws --region r1 ec2 describe-instances', finds: ['connect ec2.r1.amazonaws.com'], asks: true },
    { run: 'aws lambda update-function-code', finds: ['publish lambda.*.amazonaws.com'], asks: true },
    { run: 'aws s3 rm s3://b --recursive', finds: ['destroy s3.*.amazonaws.com'], asks: true },
    { run: 'aws s3 cp s3://b/a.txt .', finds: ['connect s3.*.amazonaws.com', 'write a.txt'], asks: true },
    { run: 'aws s3 sync . s3://b', finds: ['publish s3.*.amazonaws.com', 'read .env'], asks: true },
    {
      run: 'awslocal ssm get-parameter --with-decryption',
      finds: ['connect localhost:4566', 'read awslocal ssm get-parameter'],
      asks: true,
    },
    { run: 'aws configure get aws_secret_access_key', finds: ['read aws configure get'], asks: true },
  ],
});
