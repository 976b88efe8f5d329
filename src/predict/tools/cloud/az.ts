import { FETCHED } from '../../holes.ts';
import { upload } from '../network/download.ts';
import { defineClient } from './client.ts';

export const az = defineClient({
  names: 'az',
  docs: 'https://learn.microsoft.com/cli/azure/reference-index',
  values: '-n --name -g --resource-group --subscription -o --output --query --vault-name -f --file',
  host: (args) => (args.has('--vault-name') ? `${args.value('--vault-name')}.vault.azure.net` : 'management.azure.com'),
  credentials: '.azure/azureProfile.json',
  table: {
    offline: 'account show|list, bicep build|lint|version, config get',
    login: 'login, logout, account set',
    secret: `... get-access-token|show-connection-string|list-keys|list-publishing-*, keyvault secret show|download,
      ... keys|appsettings list, ... credential show`,
    destroy: '... delete|delete-batch|purge',
    publish: '... create|update|set|deploy|up|invoke',
    read: '... list|list-*|show|show-*|exists|wait|what-if|validate|tail|query|download|get-credentials',
  },
  locally({ name, access }, args, cx) {
    if (name === 'aks get-credentials') cx.write(args.value('-f --file') ?? `${cx.places.home}/.kube/config`);
    for (const path of args.values('-f --file')) {
      if (name.endsWith('download')) cx.write(path, { content: FETCHED });
      else if (access === 'publish') upload(cx, path);
    }
  },
  examples: [
    { run: 'az version; az account show' },
    { run: 'az vm list -g delete', finds: ['connect management.azure.com'], asks: true },
    { run: 'az webapp up', finds: ['publish management.azure.com'], asks: true },
    { run: 'az group delete -n app', finds: ['destroy management.azure.com'], asks: true },
    {
      run: 'az keyvault secret show --vault-name v -n a',
      finds: ['connect v.vault.azure.net', 'read az keyvault secret show'],
      asks: true,
    },
  ],
});
