import { dirname } from 'node:path';
import type { Context } from '../../../context.ts';
import type { Arguments } from '../../arguments.ts';
import { rewrite } from '../../rewrite.ts';
import { isOn } from '../options.ts';
import { type Layout, openProject } from '../project.ts';
import { findSettings } from '../settings.ts';

/** Past this many directories among the operands, no more are searched for a configuration of their own. */
const MAX_DIRECTORIES = 20;

/** The configuration that is nearest to a file applies to it, and may not be the working directory's. */
function openNested(args: Arguments, cx: Context, layout: Layout): void {
  const named = args.operands.filter((word) => cx.kind(word));
  const directories = new Set(named.map((word) => cx.path(cx.isFile(word) ? dirname(word) : word)));
  const own = findSettings(cx, layout);
  const paths = new Set([...directories].slice(0, MAX_DIRECTORIES).map((at) => findSettings(cx.in(at), layout)));
  for (const path of paths) if (path && path !== own) openProject(cx.in(dirname(path)), args, layout);
}

/** The `expand` of a tool that only reads its operands, unless one of the `fixes` switches is on. */
export const checking =
  (layout: Layout, fixes = '') =>
  (args: Arguments, cx: Context): void => {
    openProject(cx, args, layout);
    if (layout.climbs && !args.has(layout.option ?? '')) openNested(args, cx, layout);
    if (isOn(args, fixes) && !args.has('--stdin')) rewrite(cx, args.operands);
  };
