import { readConfig } from '../../config.ts';
import { defineTool } from '../define.ts';
import { Git } from './invocation.ts';

/** The npm package `pre-commit`. Its hook script finds its own code at run time, so that it cannot be followed as text. */
export const preCommitPackage = defineTool({
  names: 'pre-commit/hook',
  docs: 'https://github.com/observing/pre-commit',
  output: 'none',
  expand(args, outer) {
    const cx = new Git(outer).top;
    const manifest = readConfig(cx, 'package.json');
    if (!manifest || args.has('--dry-run')) return;
    const own = manifest.get(manifest.get('pre-commit').exists ? 'pre-commit' : 'precommit');
    const listed = own.get('run').exists ? own.get('run') : own;
    const isListed = listed.string !== undefined || Array.isArray(listed.value);
    const scripts = isListed ? listed.strings.flatMap((names) => names.split(/[, ]+/)) : ['test'];
    for (const script of scripts) (isListed ? listed.step(cx, 'git-hook') : cx).run(['npm', 'run', script, '--silent']);
  },
  given: { 'node_modules/pre-commit/hook': '#!/bin/bash\n' },
  examples: [
    {
      run: 'node_modules/pre-commit/hook',
      given: { 'package.json': { 'pre-commit': ['lint'], scripts: { lint: 'touch linted', test: 'touch tested' } } },
      finds: ['write linted'],
    },
    {
      run: 'node_modules/pre-commit/hook',
      given: { 'package.json': { scripts: { test: 'touch tested' } } },
      finds: ['write tested'],
    },
  ],
});
