import { defineClient } from './client.ts';
import { copyObjects, isDownload } from './storage.ts';

const COPIES = /^(storage )?(cp|rsync)$/;

export const gcloud = defineClient({
  names: 'gcloud gsutil',
  docs: 'https://cloud.google.com/sdk/gcloud/reference',
  values: '--project --account --configuration --format --filter --region --zone --verbosity --limit --image --source',
  host: '*.googleapis.com',
  credentials: '.config/gcloud/credentials.db',
  table: {
    offline: 'config *, info, topic, auth list, components list',
    login: 'init, auth login|revoke|activate-service-account|configure-docker, auth application-default login|revoke',
    secret: '... print-access-token|print-identity-token, ... versions access, ... get-key-string',
    destroy: '... delete|destroy|purge|rm|rb',
    publish: '... create|update|deploy|submit|set-*|add-*|remove-*|ssh|scp|execute|call, storage cp|rsync, cp|rsync',
    read: '... list|list-*|describe|get-*|read|tail|ls|cat|du|stat, deploy * list|describe',
  },
  refine: ({ name }, { operands }) => (COPIES.test(name) && isDownload(operands) ? 'read' : undefined),
  locally({ name }, args, cx) {
    const paths = args.operands.slice(name.split(' ').length);
    if (COPIES.test(name)) copyObjects(cx, paths, name.endsWith('rsync') || args.has('-r -R --recursive'));
    if (/^config (set|unset)$/.test(name)) cx.write(`${cx.places.home}/.config/gcloud/configurations`, { tree: true });
    if (name.endsWith(' get-credentials')) cx.write(`${cx.places.home}/.kube/config`);
  },
  examples: [
    { run: 'gcloud config get-value project; gcloud run deploy --help' },
    { run: 'gcloud run services list', finds: ['connect *.googleapis.com'], asks: true },
    { run: 'gcloud compute instances create list', finds: ['publish *.googleapis.com'], asks: true },
    { run: 'gcloud sql instances delete db', finds: ['destroy *.googleapis.com'], asks: true },
    { run: 'gsutil -m cp -r gs://b/a out', finds: ['connect *.googleapis.com', 'write out/'], asks: true },
    {
      run: 'gcloud auth print-access-token',
      finds: ['connect *.googleapis.com', 'read gcloud auth print-access-token'],
      asks: true,
    },
  ],
});
