import type { Example, Given } from '../../define.ts';

const main = (body: string, imports = ''): string =>
  `package main\nimport ("os"; ${imports})\nfunc main() {\n${body}\n}\n`;
const testing = (body: string): Given => ({ 'lib/a_test.go': `package lib\nfunc TestA(t *testing.T) {\n${body}\n}\n` });

export const given: Given = {
  'go.mod': 'module code.example/app/v2\n',
  'main.go': main(''),
  'lib/lib.go': 'package lib\nconst name = "saved"\nfunc Save(dir string) { os.Create(dir + "/" + name) }\n',
};

const NEEDS = {
  'go.mod': 'module code.example/app\nrequire (\n\tcode.example/Dep v1.0.0 // indirect\n)\n',
  'main.go': main('', '"code.example/Dep"'),
};
const CODE = 'unknown PROJECT_CODE';
const PROXY = 'connect proxy.golang.org';

export const examples: readonly Example[] = [
  { run: 'go build ./... && go vet ./... && go build ./lib; go version; go env GOPATH; go build -n' },
  { run: 'go build', finds: ['write app'] },
  { run: 'go -C lib build -ldflags "-s -w" -o ../bin/ ..', finds: ['write bin/app'] },
  { run: 'go install .', finds: ['write ~/go/bin/app'], asks: true },
  { run: 'go install code.example/tool@latest', finds: [PROXY, 'write ~/go/bin/tool'], asks: true },
  { run: 'go build ./...', given: NEEDS, finds: [PROXY] },
  {
    run: 'GOPROXY=https://proxy.example go vet',
    given: NEEDS,
    finds: ['set GOPROXY', 'connect proxy.example'],
    asks: true,
  },
  {
    run: 'go run .',
    given: NEEDS,
    finds: [PROXY, CODE, 'fetched dependencies', 'unknown NOT_ON_DISK'],
    asks: true,
  },
  { run: 'go run .', given: { ...NEEDS, '~/go/pkg/mod/code.example/!dep@v1.0.0/': '' }, finds: [CODE] },
  { run: 'go run code.example/x@v1.0.0', finds: [PROXY, 'fetched code.example/x', 'unknown NOT_ON_DISK'], asks: true },
  {
    run: 'go run . save',
    given: {
      'main.go': main(
        'switch os.Args[1] {\ncase "save":\n lib.Save("out")\ncase "ping":\n http.Get("https://a.example")\n}',
        '"code.example/app/v2/lib"',
      ),
    },
    finds: [CODE, 'write out/saved'],
  },
  {
    run: 'go test -race ./... -coverprofile=c.out',
    given: testing('Save(t.TempDir())'),
    finds: [CODE, 'write c.out', 'write /tmp/tmp*', 'write /tmp/tmp*/saved'],
  },
  {
    run: 'go test ./...',
    given: testing('c := exec.Command("touch", "x")\nc.Env = append(os.Environ(), "MODE=1")\nc.Run()'),
    finds: [CODE, 'set MODE', 'write lib/x'],
  },
  { run: 'go test ./...', given: testing('http.NewRequest("GET", "https://a.example", nil)'), finds: [CODE] },
  {
    run: 'go test ./...',
    given: testing('http.Get("https://a.example")'),
    finds: [CODE, 'connect a.example'],
    asks: true,
  },
  { run: 'go test -run TestB ./...', given: testing('http.Get("https://a.example")'), finds: [CODE] },
  {
    run: 'go test ./...',
    given: { 'a_test.go': '//go:build live\npackage main\nfunc TestA() { http.Get("https://a.example") }' },
    finds: [CODE],
  },
  {
    run: 'go test ./lib',
    given: testing('httptest.NewServer(h)'),
    finds: [CODE, 'listen 127.0.0.1', 'connect 127.0.0.1'],
  },
  { run: 'go vet -toolexec "touch log"', finds: ['write log', 'write **'] },
  {
    run: 'go generate ./...',
    given: { 'lib/g.go': 'package lib\n//go:generate touch $GOFILE.txt\n' },
    finds: ['write lib/g.go.txt'],
  },
  { run: 'go fmt ./...', finds: ['write **/*.go'] },
  { run: 'go get code.example/x@v1; go mod tidy', finds: [PROXY, 'write go.mod', 'write go.sum'] },
  { run: 'go mod vendor; go work init; go mod edit -json', finds: ['write vendor/', 'write go.work'] },
  { run: 'go env -w GOFLAGS=-v', env: { GOENV: '/etc/go.env' }, finds: ['write /etc/go.env'], asks: true },
];
