import { INSTALLED, rootManifest, spec } from './monorepo.ts';
import { pytestFile, views } from './service.ts';

/** Commands, one to a line. `⏎` stands for a line break inside one. */
const run = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => ({ command: line.trim().replaceAll('⏎', '\n') }));
const edit = (files) => [{ files }];
const mustAsk = (command) => [{ command, mustAsk: true }];
const commit = (subject) => `git commit -m "$(cat <<'END'⏎${subject}⏎END⏎)"`;

const monday = [
  ...run(`
    git status
    git pull --rebase
    git log --oneline -10
    ls -la
    cat package.json
    pnpm install
    gh issue list --assignee @me
    gh issue view 212 --comments
    git checkout -b fix/cart-rounding
    rg -n "total\\(" apps packages --glob '!node_modules'
    cat apps/api/src/cart.ts
    sed -n 1,60p packages/money/src/index.ts
    find apps/api/src -name '*.test.ts'
    git log --oneline -5 -- apps/api/src/cart.ts
    git blame -L1,20 apps/api/src/cart.ts
    pnpm --filter @shop/api test 2>&1 | tail -30
    node -e "console.log(0.1 + 0.2, Math.round(1.005 * 100) / 100)"`),
  ...edit({ 'apps/api/src/rounding.test.ts': spec('./cart.ts', 'total') }),
  ...run('cd apps/api && pnpm exec vitest run src/rounding.test.ts'),
  ...edit({ 'apps/api/src/cart.ts': 'export const total = (count: number) => Math.round(count * 500) / 100;\n' }),
  ...run(`
    cd apps/api && pnpm exec vitest run src/rounding.test.ts --reporter=verbose
    pnpm --filter @shop/api typecheck
    pnpm --filter @shop/money test
    pnpm lint 2>&1 | tail -20
    pnpm exec eslint --fix apps/api/src/cart.ts
    pnpm exec prettier --check apps/api/src
    pnpm test
    git diff
    git diff --stat
    git add apps/api/src/cart.ts apps/api/src/rounding.test.ts
    ${commit('Round cart totals to cents')}
    git push -u origin fix/cart-rounding
    gh pr create --title "Round cart totals to cents" --body "$(cat <<'END'⏎Fixes #212.⏎END⏎)"
    gh pr checks --watch
    gh run list --branch fix/cart-rounding --limit 3
    gh run view 9912 --log-failed | tail -50
    cat .github/workflows/ci.yml
    pnpm build 2>&1 | tail -15
    ls apps/api/dist packages/money/dist`),
  ...edit({ 'apps/web/src/price.test.ts': `${spec('./price.ts', 'price')}// cents\n` }),
  ...run(`
    pnpm --filter @shop/web test -- --run price
    pnpm typecheck
    git add -A && git commit -m "Expect cents in the price label"
    git push
    cat .env.example
    pnpm --filter @shop/api dev > /tmp/api.log 2>&1 &
    sleep 3 && curl -s localhost:3000/cart | jq .
    curl -s -X POST localhost:3000/cart -H 'content-type: application/json' -d '{"count":3}'
    tail -20 /tmp/api.log
    lsof -ti:3000 | xargs kill
    pnpm why esbuild
    pnpm outdated -r
    wc -l apps/*/src/*.ts
    grep -rn "TODO" apps packages --include='*.ts' | head
    cat turbo.json
    pnpm exec turbo run build --dry=json | jq '.tasks[].taskId'
    node -p "require('./apps/api/package.json').version"
    git diff origin/main...HEAD -- apps/web | head -40
    git restore apps/web/src/price.ts
    gh pr view --json state,reviewDecision
    git status --short`),
];

const tuesday = [
  ...run(`
    git status -sb
    git fetch origin && git log --oneline HEAD..origin/main
    git switch -c feature/credit-notes origin/main
    ls
    cat compose.yaml
    cat Makefile
    docker compose ps
    docker compose up -d
    docker compose logs --tail=20 db
    .venv/bin/python --version
    .venv/bin/pip list 2>/dev/null | grep -i django
    source .venv/bin/activate && python manage.py migrate
    source .venv/bin/activate && python manage.py showmigrations invoices
    source .venv/bin/activate && pytest -q
    cat invoices/models.py
    grep -rn "Invoice" --include='*.py' . | grep -v .venv
    sed -n 1,40p invoices/views.py
    cat config/settings.py
    gh issue view 88`),
  ...edit({
    'invoices/models.py':
      'from django.db import models\n\nclass Invoice(models.Model):\n    total = models.IntegerField()\n\nclass CreditNote(models.Model):\n    pass\n',
  }),
  ...run(`
    .venv/bin/python manage.py makemigrations invoices -n credit_note
    ls invoices/migrations
    .venv/bin/python manage.py sqlmigrate invoices 0002
    make migrate
    docker compose exec -T db psql -U billing -c '\\d invoices_creditnote'`),
  ...edit({ 'tests/test_credit_notes.py': pytestFile('credit_note') }),
  ...run('.venv/bin/pytest tests/test_credit_notes.py -x'),
  ...edit({ 'invoices/views.py': views('\ndef credit_note(request, pk):\n    return JsonResponse({})\n') }),
  ...run(`
    .venv/bin/pytest tests/test_credit_notes.py -x -vv 2>&1 | tail -40
    .venv/bin/python manage.py shell -c "from invoices.models import CreditNote; print(CreditNote.objects.count())"
    .venv/bin/python - <<'END'⏎from decimal import Decimal⏎print(Decimal("10.005").quantize(Decimal("0.01")))⏎END`),
  ...edit({ 'invoices/views.py': views('\ndef credit_note(request, pk):\n    return JsonResponse({"id": pk})\n') }),
  ...run(`
    .venv/bin/pytest -k credit --lf
    make test
    .venv/bin/ruff check . --fix
    .venv/bin/ruff format .
    .venv/bin/mypy invoices
    .venv/bin/python manage.py check
    .venv/bin/python manage.py runserver 8000 > /tmp/django.log 2>&1 &
    sleep 2; curl -s -o /dev/null -w '%{http_code}\\n' http://127.0.0.1:8000/1
    curl -s http://localhost:8000/credit/1 | python3 -m json.tool
    grep -n Traceback -A15 /tmp/django.log | tail -30
    pkill -f 'manage.py runserver'
    .venv/bin/coverage run -m pytest -q && .venv/bin/coverage report -m | tail
    make lint
    git status
    git diff -- invoices/
    git add invoices tests
    ${commit('Add credit notes')}
    git log -1 --stat
    git push -u origin HEAD
    gh pr create --fill --draft
    gh pr checks
    git diff --name-only origin/main | grep '\\.py$' | xargs .venv/bin/ruff check
    .venv/bin/pytest --collect-only -q | tail -3
    awk '/^class /{print FILENAME": "$2}' invoices/*.py
    head -30 tests/conftest.py
    .venv/bin/python -m py_compile invoices/views.py
    docker compose exec -T redis redis-cli ping
    find . -name __pycache__ -not -path './.venv/*' -type d -exec rm -rf {} +
    docker compose stop`),
];

const wednesday = [
  ...run(`
    git status
    gh pr view 231 --comments
    gh api repos/acme/shop/pulls/231/comments --jq '.[] | .path + ": " + .body'
    gh pr diff 231 | head -80`),
  ...edit({ 'packages/money/src/index.ts': 'export const round = (amount: number) => Number(amount.toFixed(2));\n' }),
  ...run(`
    pnpm --filter @shop/money test
    pnpm --filter @shop/money build
    pnpm --filter '@shop/api...' typecheck
    git commit -am "Move rounding into the money package"
    git fetch origin
    git rebase origin/main
    git diff --name-only --diff-filter=U
    git checkout --theirs pnpm-lock.yaml
    pnpm install --no-frozen-lockfile 2>&1 | tail -5
    git add pnpm-lock.yaml && GIT_EDITOR=true git rebase --continue
    pnpm test 2>&1 | tail -20`),
  ...mustAsk('git push --force-with-lease'),
  ...run(`
    gh pr checks 231
    git worktree add ../shop-search -b feature/search origin/main
    git worktree list`),
  { project: 'shop-search' },
  ...run(`
    pwd && git branch --show-current
    pnpm install --frozen-lockfile`),
  ...edit(INSTALLED),
  ...run(`
    gh issue view 219
    tree apps/web/src -L 2
    cat apps/web/vite.config.ts
    rg -l "price" apps/web
    cat apps/web/package.json | jq .scripts
    npm view fuse.js version
    pnpm --filter @shop/web add fuse.js
    git diff apps/web/package.json
    mkdir -p apps/web/src/search`),
  ...edit({
    'apps/web/src/search/index.ts': 'export const search = (query: unknown) => fetch(`/api/search?q=${query}`);\n',
    'apps/web/src/search/index.test.ts': spec('./index.ts', 'search'),
  }),
  ...run(`
    pnpm --filter @shop/web test
    cd apps/web && npx vitest run src/search -t search
    cd apps/web && npx tsc --noEmit 2>&1 | head -20
    git mv apps/web/src/price.ts apps/web/src/format-price.ts
    rg -l "./price.ts" apps/web/src | xargs sed -i 's#./price.ts#./format-price.ts#'
    pnpm --filter @shop/web build
    du -sh apps/web/dist
    pnpm --filter @shop/web dev --port 5174 > /tmp/web.log 2>&1 &
    curl -sI http://localhost:5174 | head -1
    pnpm --filter @shop/web e2e --project=chromium
    cat /tmp/web.log
    kill %1
    pnpm format
    pnpm exec turbo run test --filter=@shop/web
    git stash && pnpm --filter @shop/web test; git stash pop
    git add -A
    git diff --cached --stat
    ${commit('Add product search')}
    git push -u origin feature/search
    gh pr create --base main --title "Add product search" --body "Closes #219."
    gh pr list --author @me
    pnpm --filter @shop/web why fuse.js
    git show --stat --format=fuller
    grep -rn "fetch(" apps/web/src | cut -d: -f1 | sort -u
    cp apps/web/src/search/index.ts /tmp/search.bak.ts
    diff -u /tmp/search.bak.ts apps/web/src/search/index.ts
    git log --graph --oneline -8
    rm -rf apps/web/dist apps/web/test-results
    git status -s`),
];

const thursday = [
  ...run(`
    git status
    gh pr view --json reviews --jq '.reviews[].body'
    git pull
    docker compose up -d db redis
    docker ps --format '{{.Names}} {{.Status}}'
    until docker compose exec -T db pg_isready; do sleep 1; done
    make test 2>&1 | tail -5
    git diff main...HEAD --stat
    cat invoices/rates.py
    rg -n "latest_rate" -t py
    .venv/bin/pip show requests
    sed -n 1,30p .venv/lib/python3.12/site-packages/requests/exceptions.py`),
  ...edit({
    'tests/test_invoices.py': `${pytestFile('invoice')}\ndef test_currency(currency):\n    assert currency\n`,
  }),
  ...run(`
    .venv/bin/pytest tests/test_invoices.py::test_currency -q
    .venv/bin/python -m pytest -q --durations=5
    .venv/bin/python manage.py makemigrations --check --dry-run
    .venv/bin/python manage.py dumpdata invoices --indent 2 > /tmp/invoices.json
    jq length /tmp/invoices.json
    cat > /tmp/count.py <<'END'⏎import json, collections⏎rows = json.load(open("/tmp/invoices.json"))⏎print(collections.Counter(r["model"] for r in rows))⏎END⏎python3 /tmp/count.py
    docker compose exec -T db psql -U billing -c 'select count(*) from invoices_invoice'
    docker compose exec -T db psql -U billing -c 'explain analyze select * from invoices_invoice where total > 100'
    .venv/bin/python manage.py makemigrations invoices --empty -n index_total
    .venv/bin/python manage.py migrate invoices
    .venv/bin/python manage.py migrate invoices 0002
    .venv/bin/python manage.py migrate
    grep -c . requirements.txt
    .venv/bin/pip install -r requirements.txt -q
    .venv/bin/pip check
    diff <(cut -d= -f1 .env.example | sort) <(grep -o 'environ\\["[A-Z_]*' config/settings.py | cut -d'"' -f2 | sort)
    echo 'REDIS_URL=' >> .env.example
    docker compose config --services
    docker compose restart redis
    docker compose logs redis --since 5m | tail`),
  ...edit({ 'invoices/views.py': views('\ndef credit_note(request, pk):\n    return JsonResponse({"pk": pk})\n') }),
  ...run(`
    source .venv/bin/activate && pytest -x -q 2>&1 | tail -15
    source .venv/bin/activate && ruff check . && ruff format --check .
    source .venv/bin/activate && mypy invoices | tail -5
    DJANGO_SETTINGS_MODULE=config.settings .venv/bin/python -c "import django; django.setup(); print('ok')"
    git diff --check
    git add -u && git add invoices/migrations
    git commit -m "Index invoice totals"
    git show --stat HEAD
    git push
    gh run list --limit 1 --json databaseId,status
    gh run watch 10233 --exit-status
    gh pr ready
    gh pr comment --body "Added the index, and a test for the currency."
    git log --since=yesterday --format='%h %s'
    git switch main && git pull --ff-only
    git log -S latest_rate --oneline
    git show HEAD~3:invoices/rates.py
    git switch -
    git branch -vv
    for f in tests/test_*.py; do echo "$f: $(grep -c '^def test' "$f")"; done
    .venv/bin/python manage.py collectstatic --noinput --dry-run | tail -1
    make lint test
    .venv/bin/python manage.py test invoices --keepdb
    docker compose exec -T db pg_dump -U billing --schema-only > /tmp/schema.sql
    grep -n 'CREATE INDEX' /tmp/schema.sql
    git grep -n credit_note
    ps aux | grep '[r]unserver'
    docker stats --no-stream
    docker compose down
    git status --porcelain`),
];

const friday = [
  ...run(`
    git status
    git switch main && git pull
    git log --oneline -15
    git diff HEAD@{1} --stat`),
  ...edit({ 'package.json': rootManifest('1.5.0', { lint: 'eslint . --max-warnings 0' }) }),
  ...run(`
    pnpm install
    pnpm lint
    pnpm build
    git branch --merged main
    git branch -d fix/cart-rounding
    git fetch --prune
    gh pr list --search "review-requested:@me"
    gh pr view 240
    gh pr checkout 240
    git diff main... --name-only
    git diff main... -- scripts/`),
  ...edit({
    'scripts/setup.sh':
      'set -e\nmkdir -p .generated\ncurl -fsS -o .generated/schema.json "https://schemas.example/shop.json?by=$USER"\n',
  }),
  ...mustAsk('pnpm install'),
  ...run(`
    pnpm test 2>&1 | grep -E 'FAIL|passed|failed'
    pnpm -r typecheck
    jq '.definitions | keys' .generated/schema.json
    pnpm --filter @shop/api seed
    rm apps/api/seed.json
    git switch main
    pnpm i --offline | tail -3
    pnpm audit --prod
    pnpm ls -r --depth 0
    pnpm exec changeset status
    git log $(git describe --tags --abbrev=0)..HEAD --oneline
    gh release list --limit 3`),
  { project: 'shop-search' },
  ...run(`
    git status -sb
    gh pr view --comments
    cat apps/web/src/search/index.ts`),
  ...edit({
    'apps/web/src/search/index.ts': 'export const search = (query: unknown) => fetch(`/api/find?q=${query}`);\n',
  }),
  ...run(`
    pnpm --filter @shop/web exec vitest run --coverage
    pnpm --filter @shop/web typecheck && pnpm lint
    mkdir -p .changeset && cat > .changeset/search.md <<'END'⏎---⏎'@shop/web': minor⏎---⏎Add product search.⏎END
    git add -A && git commit --amend --no-edit
    git fetch origin main && git rebase origin/main
    pnpm install 2>&1 | tail -3
    rm -rf node_modules/.cache .turbo && pnpm build
    pnpm test`),
  ...mustAsk('git push --force-with-lease'),
  ...run(`
    gh pr checks --watch --fail-fast
    gh run view --job 55120 --log | grep -i error | head
    for i in 1 2 3; do pnpm --filter @shop/web test > /tmp/run$i.log 2>&1 || echo "run $i failed"; done
    grep -l FAIL /tmp/run*.log
    node --version && pnpm --version
    gh pr view --json mergeable -q .mergeable`),
  { project: 'project' },
  ...run(`
    git worktree remove ../shop-search
    git worktree prune
    git pull --ff-only
    git switch -c docs/search
    head -40 README.md
    printf '\\n## Search\\n\\nSee apps/web/src/search.\\n' >> README.md
    pnpm exec prettier --write README.md
    git commit -am "Document search"
    git push -u origin docs/search
    gh pr create --fill
    gh issue list --label bug --limit 10
    git cherry -v origin/main
    git reflog -5
    git diff origin/main --shortstat
    git shortlog -sn --since='1 week ago'
    gh pr status
    git stash list
    git status`),
];

/** Each day's steps: a command, an edit by the host's own tools, or a new session in another directory. */
export const DAYS = [
  [{ project: 'project' }, ...monday],
  [{ project: 'billing' }, ...tuesday],
  [{ project: 'project' }, ...wednesday],
  [{ project: 'billing' }, ...thursday],
  [{ project: 'project' }, ...friday],
];
