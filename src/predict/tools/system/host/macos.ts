import { printSecret } from '../../../printing.ts';
import { findProgram } from '../../../programs.ts';
import { readCode, vetCode } from '../../../sources.ts';
import { defineTool } from '../../define.ts';
import { printTo, taintsOf } from '../streams.ts';
import { changesSystem } from './change.ts';

const manual = (name: string): string => `https://keith.github.io/xcode-man-pages/${name}.1.html`;

export const defaults = defineTool({
  names: 'defaults',
  docs: manual('defaults'),
  longOnly: true,
  values: '-host',
  expand(args, cx) {
    const [verb = '', named = ''] = args.operands;
    if (!/^(write|delete|rename|import)$/.test(verb)) return;
    const domain = args.has('-g -globalDomain') || named === 'NSGlobalDomain' ? '.GlobalPreferences' : named;
    const path = domain.startsWith('/') ? domain : `${cx.places.home}/Library/Preferences/${domain}`;
    cx.write(`${path.replace(/\.plist$/, '')}.plist`);
  },
  examples: [
    { run: 'defaults read -g AppleLocale' },
    {
      run: 'defaults write org.example a -bool true',
      finds: ['write ~/Library/Preferences/org.example.plist'],
      asks: true,
    },
  ],
});

export const osascript = defineTool({
  names: 'osascript',
  docs: manual('osascript'),
  values: '-e -l -s',
  stopsAtOperand: true,
  expand(args, cx) {
    const [path = '-'] = args.operands;
    const texts = args.has('-e')
      ? args.values('-e')
      : readCode(cx, path === '-' ? '/dev/stdin' : path).map(({ text }) => text);
    const script = texts.join('\n');
    vetCode(cx, script, 'osascript');
    for (const [, text = ''] of script.matchAll(/\bdo ?(?:shell ?)?script[ (]+"((?:\\.|[^"\\])*)"/gi))
      cx.shell(text.replace(/\\(["\\])/g, '$1'));
    const code = script.replace(/"(?:\\.|[^"\\])*"/g, '""');
    if (/administrator ?privileges/i.test(code)) changesSystem(cx, args, 'runs a command as an administrator');
    else if (/\b(tell|application|app)\b/i.test(code)) changesSystem(cx, args, 'controls another application');
    if (/(shell ?|run )script(?![ (]+""(?! *[&+]))/i.test(code)) cx.unknown('COMPUTED_CODE', 'osascript', cx.inRequest);
  },
  examples: [
    { run: `osascript -e 'display notification "tell app" with title "Done"'` },
    { run: `osascript -e 'do shell script "touch \\"a b\\""'`, finds: ['write a b'] },
    { run: `osascript -e 'do shell script "true " & a'`, finds: ['unknown COMPUTED_CODE'], asks: true },
    { run: `osascript -e 'tell application "Mail" to quit'`, finds: ['privilege osascript'], asks: true },
  ],
});

export const security = defineTool({
  names: 'security',
  docs: manual('security'),
  values: '-a -s -l -c -p -k -t -f -P',
  writes: '-o',
  expand(args, cx) {
    const [verb = 'help'] = args.operands;
    const showsPassword = /^find-\w+-password$/.test(verb) && args.has('-w -g');
    if (showsPassword || verb === 'export' || (verb === 'dump-keychain' && args.has('-d'))) {
      printSecret(cx, `keychain ${args.value('-s -l') ?? 'items'}`);
      // `-g` prints on standard error, which a substitution does not catch.
      if (args.has('-g -o')) cx.analysis.report.expose();
    } else if (
      args.has('-s') ? !verb.startsWith('find-') : !/^((find|list|show|dump|verify|default)-|help|cms|error)/.test(verb)
    )
      changesSystem(cx, args, 'changes a keychain or trust settings');
  },
  examples: [
    { run: 'security find-identity -v -p codesigning; security find-generic-password -s app' },
    { run: 'security find-generic-password -s app -w', finds: ['read keychain app'], asks: true },
    { run: 'key=$(security find-generic-password -ws app)', finds: ['read keychain app'] },
    { run: 'security add-trusted-cert a.crt', finds: ['privilege security'], asks: true },
  ],
});

export const xattr = defineTool({
  names: 'xattr',
  docs: manual('xattr'),
  expand(args, cx) {
    if (!args.has('-w -d -c')) return;
    const paths = args.operands.slice(args.has('-w') ? 2 : Number(args.has('-d')));
    for (const path of paths) cx.touch(path, { tree: args.has('-r') && !cx.isFile(path) });
  },
  examples: [
    { run: 'xattr -l a' },
    { run: 'xattr -dr com.apple.quarantine ~/A.app', finds: ['write ~/A.app/'], asks: true },
  ],
});

export const plutil = defineTool({
  names: 'plutil',
  docs: manual('plutil'),
  longOnly: true,
  values:
    '-convert -extract -insert -replace -remove -create -o -expect -string -bool -integer -float -date -data -json -xml',
  expand(args, cx) {
    const files = args.operands.slice(Number(args.has('-extract')));
    const isPrinted = args.has('-p') || (args.has('-extract') && args.operands[0] === 'raw');
    if (args.has('-o') || isPrinted) printTo(cx, args.value('-o'), taintsOf(cx, files));
    else if (args.has('-convert -extract -insert -replace -remove -create')) for (const path of files) cx.write(path);
  },
  examples: [
    { run: 'plutil -lint a.plist; plutil -convert json -o - a.plist; plutil -extract A raw a.plist' },
    { run: 'plutil -replace A -string b a.plist', finds: ['write a.plist'] },
  ],
});

export const codesign = defineTool({
  names: 'codesign',
  docs: manual('codesign'),
  values: '-s --sign -i --identifier -o --options --entitlements --keychain -r -R',
  expand(args, cx) {
    if (!args.has('-s --sign --remove-signature') || args.has('--dryrun')) return;
    for (const path of args.operands) cx.touch(path, { tree: cx.kind(path) === 'directory' });
    if (args.has('--timestamp') && args.value('--timestamp') !== 'none')
      cx.connect(args.value('--timestamp') ?? 'timestamp.apple.com');
  },
  examples: [{ run: 'codesign -dv tool' }, { run: 'codesign -f -s - tool', finds: ['write tool'] }],
});

export const xcrun = defineTool({
  names: 'xcrun',
  docs: manual('xcrun'),
  longOnly: true,
  values: '-sdk --sdk -toolchain --toolchain',
  stopsAtOperand: true,
  expand(args, cx) {
    const [tool = '', verb] = args.operands;
    if (args.has('-f -find --find')) cx.print(`${findProgram(cx, tool) ?? tool}\n`);
    else if (verb === 'submit' || args.operands.includes('--upload-app'))
      cx.connect('*.apple.com', { traits: ['publish'], note: 'uploads a build' });
    else cx.run(args.operands);
  },
  examples: [
    { run: 'xcrun --show-sdk-path; xcrun -f touch' },
    { run: 'xcrun --sdk macosx touch a', finds: ['write a'] },
    { run: 'xcrun notarytool submit a.zip', finds: ['publish *.apple.com'], asks: true },
  ],
});
