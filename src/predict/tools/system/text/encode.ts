import type { Context } from '../../../context.ts';
import { carries, DECODED, derived, FETCHED, OPAQUE, PLAIN } from '../../../holes.ts';
import type { Arguments } from '../../arguments.ts';
import { defineTool, type Rule } from '../../define.ts';
import { coreutils, manPage } from '../manuals.ts';
import { printTo, reshaped, taintsOf } from '../streams.ts';

const coded = (input: string, isDecoding: boolean): string => derived(input, isDecoding ? DECODED : '');

export const base64 = defineTool({
  names: 'base64 base32 basenc gbase64',
  docs: coreutils('base64'),
  values: '-w --wrap -b --break -o --output',
  output: 'none',
  expand(args, cx) {
    printTo(cx, args.value('-o --output'), coded(taintsOf(cx, args.operands), args.has('-d -D --decode')));
  },
  examples: [
    { run: 'echo dHJ1ZQo= | base64 -d' },
    { run: 'echo dHJ1ZQo= | base64 -d | sh', finds: ['unknown DECODED_CODE'], asks: true },
    { run: 'base64 -i a -o b', finds: ['write b'] },
    { run: 'base64 -w0 .env', finds: ['read .env'], asks: true },
  ],
});

export const xxd = defineTool({
  names: 'xxd',
  docs: 'https://manpages.debian.org/xxd',
  values: '-c -cols -g -l -len -s -seek -o -n -name',
  output: 'none',
  expand(args, cx) {
    const [source = '-', output] = args.operands;
    const isDecoding = args.words.some((word) => /^-p?r/.test(word));
    printTo(cx, output, coded(cx.read(source), isDecoding));
  },
  examples: [
    { run: 'xxd -l 64 a.bin' },
    { run: 'xxd -r a.hex job.sh && sh job.sh', finds: ['write job.sh', 'unknown DECODED_CODE'], asks: true },
  ],
});

export const rev = defineTool({
  names: 'rev',
  docs: manPage('rev'),
  expand({ operands }, cx) {
    const text = operands.length === 0 ? reshaped(cx.stdin) : taintsOf(cx, operands);
    // Listed names are reversed only to cut them from the end.
    cx.print(carries(text, 'opaque') ? coded(text, true) : text);
  },
  examples: [{ run: 'echo eurt | rev | sh', finds: ['unknown DECODED_CODE'], asks: true }],
});

export const iconv = defineTool({
  names: 'iconv',
  docs: manPage('iconv'),
  values: '-f --from-code -t --to-code -o --output',
  output: 'none',
  expand: (args, cx) => printTo(cx, args.value('-o --output'), taintsOf(cx, args.operands)),
  examples: [{ run: 'iconv -f latin1 -t utf8 -o b a', finds: ['write b'] }],
});

export const dos2unix = defineTool({
  names: 'dos2unix unix2dos',
  docs: 'https://manpages.debian.org/dos2unix',
  output: 'none',
  expand(args, cx) {
    const [first = '', second = ''] = args.operands;
    if (args.operands.length === 0) cx.print(cx.stdin);
    else if (args.has('-n --newfile')) cx.copy(first, second);
    else if (!args.has('-i --info')) for (const path of args.operands) cx.write(path);
  },
  examples: [{ run: 'dos2unix a', finds: ['write a'] }, { run: 'dos2unix -i a' }],
});

function emit(args: Arguments, cx: Context, text: string): void {
  if (!args.has('-noout')) printTo(cx, args.value('-out'), text);
}

const digest: Rule = { output: 'none', expand: (args, cx) => emit(args, cx, `${PLAIN}\n`) };

/** What these make from a key is public. */
const certificate: Rule = {
  loads: '-in -key -signkey -CAkey -inkey',
  writes: '-keyout',
  output: 'none',
  expand: (args, cx) => emit(args, cx, OPAQUE),
};

export const openssl = defineTool({
  names: 'openssl',
  docs: 'https://docs.openssl.org/master/man1/openssl/',
  longOnly: true,
  values: '-in -out -k -pass -passin -passout -subj -connect',
  output: 'none',
  commands: {
    'rand dgst md5 sha1 sha256 sha384 sha512 passwd version': digest,
    'req x509 ca crl verify genrsa genpkey ecparam dhparam': certificate,
    s_client: {
      expand(args, cx) {
        cx.connect(args.value('-connect') ?? args.operands.at(-1) ?? 'localhost');
        cx.disclose(cx.stdin);
        cx.print(FETCHED);
      },
    },
  },
  expand(args, cx) {
    if (args.has('-pubout -noout') && !args.has('-text')) emit(args, cx, OPAQUE);
    else printTo(cx, args.value('-out'), coded(cx.read(args.value('-in') ?? '-'), args.has('-d -decrypt')));
  },
  examples: [
    { run: 'touch "id-$(openssl rand -hex 8)"', finds: ['write id-*'] },
    { run: 'openssl req -x509 -newkey rsa:2048 -keyout a.key -out a.crt', finds: ['write a.key', 'write a.crt'] },
    { run: 'openssl rsa -in a.key -pubout' },
    { run: 'openssl rsa -in a.key', finds: ['read a.key'], asks: true },
    { run: 'openssl enc -d -base64 -in job | sh', finds: ['unknown DECODED_CODE'], asks: true },
    { run: 'openssl s_client -connect host.example:443', finds: ['connect host.example:443'], asks: true },
  ],
});
