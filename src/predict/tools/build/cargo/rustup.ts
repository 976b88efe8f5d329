import type { Context } from '../../../context.ts';
import { defineTool, type Rule } from '../../define.ts';

const change = (cx: Context): void => cx.write(cx.env('RUSTUP_HOME') ?? `${cx.places.home}/.rustup`, { tree: true });

const contact = (cx: Context): void => {
  const server = cx.env('RUSTUP_DIST_SERVER');
  const isUsers = server === cx.analysis.snapshot.variable('RUSTUP_DIST_SERVER');
  cx.connect(server ?? 'static.rust-lang.org', { traits: isUsers ? ['default-registry'] : [] });
};

const installs: Rule = {
  expand(_, cx) {
    contact(cx);
    change(cx);
  },
};
const changes: Rule = { expand: (_, cx) => change(cx) };
const manages: Rule = { commands: { 'add install update': installs, 'remove uninstall link set unset': changes } };

export const rustup = defineTool({
  names: 'rustup',
  docs: 'https://rust-lang.github.io/rustup/',
  values: '--toolchain',
  commands: {
    'install update': installs,
    'uninstall set': changes,
    'toolchain target component override self': manages,
    default: { expand: ({ operands }, cx) => (operands.length > 0 ? change(cx) : undefined) },
    check: { expand: (_, cx) => contact(cx) },
    run: { stopsAtOperand: true, expand: ({ operands }, cx) => cx.run(operands.slice(1)) },
  },
  examples: [
    { run: 'rustup component add clippy', finds: ['connect static.rust-lang.org', 'write ~/.rustup/'], asks: true },
    { run: 'rustup run nightly touch a', finds: ['write a'] },
    { run: 'rustup show; rustup default; rustup target list --installed' },
  ],
});
