import type { Context } from '../../context.ts';
import { OPAQUE } from '../../holes.ts';
import { printSecret } from '../../printing.ts';
import type { Arguments } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { callService, wantsHelp } from './client.ts';
import { type Command, lookUp, type Table } from './table.ts';
import { moduleFiles, runDataSources, runProvisioners } from './terraform-modules.ts';

const COMMANDS: Table = {
  offline: 'fmt, validate, graph, providers, metadata, modules, get, workspace show',
  login: 'login|logout',
  destroy: 'destroy, state rm, workspace delete',
  read: 'init, plan, output, show, console, state list|show|pull, workspace list|select',
};

/** By the name of a provider or a backend. Any other has a host that only its own settings give. */
const HOSTS: Readonly<Record<string, string>> = {
  aws: '*.amazonaws.com',
  s3: '*.amazonaws.com',
  google: '*.googleapis.com',
  gcs: '*.googleapis.com',
  azurerm: 'management.azure.com',
  cloudflare: 'api.cloudflare.com',
  github: 'api.github.com',
  cloud: 'app.terraform.io',
};
const LOCAL = /^(local|null|random|terraform|tls|time|external|archive|template|cloudinit)$/;
const BACKEND = /\bbackend +"(\w+)"|^\s*(cloud) *\{/gm;
const PROVIDER = /^\s*(?:(?:resource|data|provider) +"([a-z\d]+)|source *= *"[\w-]+\/[\w-]+\/(\w+)")/gm;

function hostsIn(text: string, pattern: RegExp): string[] {
  const names = [...text.matchAll(pattern)].map(([, name, other]) => name ?? other ?? '');
  return names
    .filter((name) => !LOCAL.test(name))
    .map((name) => (Object.hasOwn(HOSTS, name) ? HOSTS[name] : OPAQUE) as string);
}

function install(args: Arguments, cx: Context): void {
  const registry = args.program === 'tofu' ? 'registry.opentofu.org' : 'registry.terraform.io';
  cx.connect(registry, { traits: ['default-registry'] });
  cx.write('.terraform', { tree: true });
  if (args.operands[0] === 'init') cx.write('.terraform.lock.hcl');
}

function useModule(command: Command, args: Arguments, cx: Context): void {
  const { name, access } = command;
  const [verb = ''] = args.operands;
  const files = moduleFiles(cx);
  const text = files.map((file) => file.text).join('\n');
  const plans = /^(plan|apply|destroy|refresh|import|test)$/.test(verb);
  const backends = args.value('-backend') === 'false' ? [] : hostsIn(text, BACKEND);
  const hosts = [...backends, ...(plans ? hostsIn(text, PROVIDER) : [])];
  const isUnread = files.length === 0 && access !== 'read';
  for (const host of isUnread ? [OPAQUE] : new Set(hosts)) callService(cx, args, host, command);
  if (access !== 'read' && backends.length === 0 && !isUnread)
    cx.write('terraform.tfstate', access === 'destroy' ? { traits: ['destroy'] } : {});
  for (const file of plans ? files : []) {
    runDataSources(cx, file);
    if (/^(apply|destroy|test)$/.test(verb)) runProvisioners(cx, file, { onlyOnDestroy: access === 'destroy' });
  }
  // A listing of all outputs hides the sensitive ones, where a named or machine-readable one does not.
  const showsOutput = verb === 'output' && (args.has('-json') || args.operands.length > 1);
  const showsState = name === 'state pull' || (verb === 'show' && args.has('-json'));
  if (showsState || (showsOutput && /\bsensitive\s*=\s*true/.test(text))) printSecret(cx, `${args.program} ${name}`);
}

export const terraform = defineTool({
  names: 'terraform tofu',
  docs: 'https://developer.hashicorp.com/terraform/cli/commands',
  longOnly: true,
  values: '-var -var-file -target -replace -backend-config -out -state',
  expand(args, outer) {
    const [verb, subject] = args.operands;
    if (verb === undefined || wantsHelp(args)) return;
    const cx = outer.in(args.value('-chdir') ?? '.');
    const listed = lookUp(COMMANDS, args.operands, 'publish');
    const command: Command =
      verb === 'apply' && args.has('-destroy --destroy') ? { ...listed, access: 'destroy' } : listed;
    if (verb === 'fmt' && !args.has('-check --check') && args.value('-write') !== 'false' && subject !== '-') {
      const pattern = `${subject ?? '.'}/${args.has('-recursive --recursive') ? '**/' : ''}*.tf`;
      cx.write(subject?.includes('.tf') ? subject : pattern);
    }
    if (verb === 'init' || verb === 'get') install(args, cx);
    if (command.access === 'login') {
      callService(cx, args, subject ?? 'app.terraform.io', command);
      cx.write(`${cx.places.home}/.terraform.d/credentials.tfrc.json`);
    } else if (command.access !== 'offline') useModule(command, args, cx);
    for (const path of args.values('-out')) cx.write(path);
  },
  given: {
    'main.tf': 'resource "aws_db" "a" {}\nmodule "m" {\n  source = "./m"\n}\noutput "o" {\n  sensitive = true\n}\n',
    'm/m.tf': `data "external" "e" {\n  program = ["touch", "\${path.module}/planned"]\n}
resource "null_resource" "n" {
  # provisioner "local-exec" { command = "touch never" }
  provisioner "local-exec" {\n    command = "touch \\"made\\""\n  }
  provisioner "local-exec" {\n    when = destroy\n    command = <<-EOT\n      touch gone\n    EOT\n  }\n}\n`,
  },
  examples: [
    { run: 'terraform fmt -check; terraform validate; terraform apply -help; terraform output; tofu state list' },
    { run: 'terraform fmt -recursive', finds: ['write **/*.tf'] },
    { run: 'tofu init', finds: ['connect registry.opentofu.org', 'write .terraform/', 'write .terraform.lock.hcl'] },
    { run: 'terraform -chdir=m plan -out p', finds: ['write m/planned', 'write m/p'] },
    { run: 'terraform plan', finds: ['connect *.amazonaws.com', 'write m/planned'], asks: true },
    {
      run: 'terraform apply -auto-approve',
      finds: ['publish *.amazonaws.com', 'write terraform.tfstate', 'write m/planned', 'write made', 'write gone'],
      asks: true,
    },
    {
      run: 'terraform apply -destroy',
      finds: ['destroy *.amazonaws.com', 'destroy terraform.tfstate', 'write m/planned', 'write gone'],
      asks: true,
    },
    { run: 'terraform output -raw o', finds: ['read terraform output'], asks: true },
  ],
});
