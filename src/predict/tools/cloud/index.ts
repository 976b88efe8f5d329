import type { Tool } from '../define.ts';
import { aws } from './aws.ts';
import { az } from './az.ts';
import { gcloud } from './gcloud.ts';
import { gh, glab } from './gh.ts';
import { firebase, fly, heroku, netlify, vercel, wrangler } from './hosting.ts';
import { helm, kubectl } from './kubernetes.ts';
import { cdk, pulumi, serverless } from './stacks.ts';
import { terraform } from './terraform.ts';

export const tools: readonly Tool[] = [
  aws,
  az,
  cdk,
  firebase,
  fly,
  gcloud,
  gh,
  glab,
  helm,
  heroku,
  kubectl,
  netlify,
  pulumi,
  serverless,
  terraform,
  vercel,
  wrangler,
];
