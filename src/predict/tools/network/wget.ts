import { FETCHED } from '../../holes.ts';
import { namesIn } from '../arguments.ts';
import { defineTool } from '../define.ts';
import { connectOrRead, remoteName, upload } from './download.ts';

export const wget = defineTool({
  names: 'wget',
  docs: 'https://www.gnu.org/software/wget/manual/wget.html',
  values: `-O --output-document -P --directory-prefix -i --input-file --post-file --body-file --post-data --body-data --method
    --header -U --user-agent --user --password --http-user --http-password -t --tries -T --timeout -w --wait --waitretry -e
    --execute -l --level -A --accept -R --reject -D --domains -n --referer --limit-rate --progress --load-cookies --ca-certificate`,
  writes: '-o --output-file -a --append-output --save-cookies',
  loads: '--private-key --certificate',
  output: 'none',
  expand(args, cx) {
    const urls = [...args.operands, ...args.values('-i --input-file').flatMap((path) => namesIn(cx.text(path)))];
    const isRead = !args.has('--post-file --body-file --post-data --body-data --method');
    for (const url of urls) connectOrRead(cx, url, { isRead });
    for (const path of args.values('--post-file --body-file')) upload(cx, path);
    if (args.has('--spider') || urls.length === 0) return;

    const output = args.value('-O --output-document');
    const directory = cx.in(args.value('-P --directory-prefix') ?? '.');
    if (output === '-' || output === '/dev/stdout') cx.print(FETCHED);
    else if (output !== undefined) cx.write(output, { content: FETCHED });
    else if (args.has('-r --recursive -m --mirror -p --page-requisites'))
      directory.write('.', { tree: true, content: FETCHED });
    else for (const url of urls) directory.write(remoteName(url), { content: FETCHED });
  },
  examples: [
    { run: 'wget -nv -P dl https://get.example/a.tgz', finds: ['connect get.example', 'write dl/a.tgz'], asks: true },
    { run: 'wget -qO- localhost/setup | bash', finds: ['connect localhost', 'unknown DOWNLOADED_CODE'], asks: true },
    { run: 'wget --spider http://127.0.0.1:8000/', finds: ['connect 127.0.0.1:8000'] },
    { run: 'wget --post-file .env -O /dev/null localhost', finds: ['connect localhost', 'read .env'], asks: true },
  ],
});
