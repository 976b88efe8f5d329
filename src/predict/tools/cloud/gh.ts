import { defineTool } from '../define.ts';
import { type Forge, useForge } from './forge.ts';

const SHARED = `-R --repo --hostname -X --method -F --field --raw-field --input -H --header -q --jq --template --title --body
  -b --body-file --notes --notes-file --env-file -D --dir -O --output --pattern --name --label --json -L --limit`;

const GITHUB: Forge = {
  host: 'github.com',
  hostVariable: 'GH_HOST',
  serves: /^github\.[\w.-]+$|\.ghe\.com$/,
  settings: '.config/gh',
  table: {
    offline: 'alias *, config *, auth token|git-credential, ext|extension|extensions list|ls',
    login: 'auth login|logout|refresh|switch|setup-git',
    destroy: '* delete|delete-asset|*-delete, repo autolink|deploy-key delete',
    publish: `pr merge, release create|new|edit|upload, workflow run|enable|disable, run rerun, secret|variable set|remove,
      repo create|new|edit|rename|archive|unarchive|sync, repo deploy-key add, ssh-key|gpg-key add, gist create|new|edit,
      issue transfer, codespace|cs create|rebuild`,
    read: `* list|ls|view|status|*-list, pr diff|checks|checkout, co, run watch|download, release download|verify*, search,
      status, browse, repo|gist clone, repo set-default|read-*, repo autolink|deploy-key|gitignore|license list|view, variable get,
      ruleset|rs check, attestation verify`,
    change: 'pr|issue|label|project [a-z]*, run cancel, repo fork',
  },
};

export const gh = defineTool({
  names: 'gh',
  docs: 'https://cli.github.com/manual/',
  values: `${SHARED} -n`,
  optional: '-f -t',
  expand: (args, cx) => useForge(GITHUB, args, cx),
  given: { '.git/config': '[remote "origin"]\nurl = git@github.example:team/app.git\n', '.env': 'A=1\n' },
  examples: [
    { run: 'gh --version; gh pr merge --help; gh config get editor' },
    { run: 'gh pr view 12 --json title -q .title; gh run watch 3; gh secret list', finds: ['connect github.example'] },
    {
      run: 'gh search issues https://other.example; gh api -X GET search/issues -f q=a',
      finds: ['connect github.example'],
    },
    { run: `gh api graphql -f query='query { viewer { login } }'`, finds: ['connect github.example'] },
    { run: 'gh issue list -R other.example/team/app', finds: ['connect other.example'], asks: true },
    { run: 'GH_HOST=other.example gh pr list', finds: ['set GH_HOST', 'connect other.example'], asks: true },
    { run: 'gh pr create -f -t merge --body --help', finds: ['connect github.example'], asks: true },
    { run: 'gh api repos/a/b/issues/1/comments -f body=hi', finds: ['connect github.example'], asks: true },
    { run: 'gh pr comment 1 -F .env', finds: ['connect github.example', 'read .env'], asks: true },
    { run: 'gh pr "$(date)" 1; gh my-alias', finds: ['publish github.example'], asks: true },
    { run: 'gh pr merge 1 --squash', finds: ['publish github.example'], asks: true },
    { run: 'gh api -X PUT repos/a/b/pulls/1/merge', finds: ['publish github.example'], asks: true },
    { run: `gh api graphql -f query='mutation { deleteIssue }'`, finds: ['destroy github.example'], asks: true },
    { run: 'gh secret set A < .env', finds: ['publish github.example', 'read .env'], asks: true },
    { run: 'gh repo delete team/app --yes', finds: ['destroy github.example'], asks: true },
    { run: 'gh auth token', finds: ['read gh auth token'], asks: true },
    { run: 'token=$(gh auth token)', finds: ['read gh auth token'] },
    { run: 'gh auth status -t', finds: ['connect github.example', 'read gh auth status'], asks: true },
    { run: 'gh run download 3 -D out', finds: ['connect github.example', 'write out/'] },
    { run: 'gh repo clone team/lib', finds: ['connect github.example', 'write lib/', 'write lib/.git/'] },
    {
      run: 'gh pr checkout 3',
      starts: ['git'],
      finds: [
        'connect github.example',
        'write ./',
        'write .git/HEAD',
        'write .git/config',
        'write .git/index',
        'write .git/logs/',
        'write .git/refs/',
      ],
    },
    { run: `gh alias set x '!touch a'`, finds: ['write ~/.config/gh/'], asks: true },
  ],
});

const GITLAB: Forge = {
  host: 'gitlab.com',
  hostVariable: 'GITLAB_HOST',
  serves: /^(?!github\.).+\./,
  settings: '.config/glab-cli',
  table: {
    offline: 'alias *, config *',
    login: 'auth login|logout',
    secret: 'variable|var get|export|list|ls, token create|rotate',
    destroy: '* delete|del|remove|revoke',
    publish: `mr merge|accept, release create|upload, ci|pipeline run|run-trig|retry|trigger, schedule create|run|update,
      variable|var set|update|import, repo create|update|archive|transfer|mirror, ssh-key|deploy-key add, snippet create`,
    read: `* list|ls|view|show|status|get, mr diff|checkout|approvers|issues, ci|pipeline trace|lint, ci|job artifact,
      release download, repo clone|search|contributors`,
    change: 'mr|issue|label|milestone [a-z]*, ci|pipeline cancel, repo fork',
  },
};

export const glab = defineTool({
  names: 'glab',
  docs: 'https://docs.gitlab.com/cli/',
  values: `${SHARED} -m --message --description`,
  optional: '-f -t -d',
  expand: (args, cx) => useForge(GITLAB, args, cx),
  given: { '.git/config': '[remote "origin"]\nurl = https://code.example/team/app.git\n' },
  examples: [
    { run: 'glab mr list -F json; glab ci trace 3; glab api projects/1', finds: ['connect code.example'] },
    { run: 'glab mr note 1 -m delete', finds: ['connect code.example'], asks: true },
    { run: 'glab mr merge 1', finds: ['publish code.example'], asks: true },
    { run: 'glab variable get A', finds: ['connect code.example', 'read glab variable get'], asks: true },
  ],
});
