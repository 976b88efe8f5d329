import { dirname } from 'node:path';
import { runTaskFile } from '../../../code/javascript/index.ts';
import { reportAbsent } from '../../../sources.ts';
import { defineTool, type Rule } from '../../define.ts';
import { findSettings } from '../settings.ts';

const running =
  (runner: string, files: string, listing: string): Rule['expand'] =>
  (args, outer) => {
    const cx = outer.in(args.value('--cwd') ?? '.');
    const path = args.value('-f --gulpfile --gruntfile') ?? findSettings(cx, { files, climbs: true });
    const tasks = args.operands.length > 0 ? args.operands : ['default'];
    if (!path) return reportAbsent(cx, `${runner}file.js`);
    const directory = args.value('--cwd -b --base') ?? dirname(cx.path(path));
    runTaskFile(outer.in(directory), cx.path(path), runner, args.has(listing) ? [] : tasks);
  };

const OWN = 'unknown PROJECT_CODE';
const DEPLOYS = { finds: ['connect deploy.example', OWN], asks: true } as const;

export const gulp = defineTool({
  names: 'gulp',
  packages: 'gulp-cli',
  docs: 'https://gulpjs.com/docs/en/getting-started/creating-tasks',
  values: '-f --gulpfile --cwd --require --preload',
  expand: running('gulp', 'gulpfile.* Gulpfile.* gulpfile.babel.js gulpfile.esm.js', '-T --tasks --tasks-simple'),
  given: {
    'gulpfile.js': `const { src, dest, series, task } = require('gulp');
      task('copy', () => src('*.css').pipe(dest('out')));
      exports.deploy = () => fetch('https://deploy.example');
      exports.release = series('copy', exports.deploy);
      exports.default = series('copy');`,
  },
  examples: [
    { run: 'gulp', finds: ['write out/', OWN] },
    { run: 'gulp deploy', ...DEPLOYS },
    { run: 'gulp release', finds: [...DEPLOYS.finds, 'write out/'], asks: true },
    { run: 'gulp --tasks', finds: [OWN] },
  ],
});

export const grunt = defineTool({
  names: 'grunt',
  packages: 'grunt-cli',
  docs: 'https://gruntjs.com/configuring-tasks',
  values: '--gruntfile -b --base --tasks --npm',
  expand: running('grunt', 'Gruntfile.* gruntfile.*', ''),
  given: {
    'Gruntfile.js': `module.exports = (grunt) => {
      grunt.initConfig({
        clean: ['dist'],
        uglify: { options: {}, one: { files: { 'dist/a.min.js': ['a.js'] } }, two: { src: 'b.js', dest: 'b.min.js' } },
        shell: { stamp: { command: 'touch stamped' } },
      });
      grunt.registerTask('note', () => grunt.file.write('note.txt', ''));
      grunt.registerTask('deploy', 'Sends it', () => fetch('https://deploy.example'));
      grunt.registerTask('default', ['clean', 'uglify:one', 'note']);
    };`,
    'dist/': '',
  },
  examples: [
    { run: 'grunt', finds: ['delete dist/', 'write dist/a.min.js', 'write note.txt', OWN] },
    { run: 'grunt uglify:two shell', finds: ['write b.min.js', 'write stamped', OWN] },
    { run: 'grunt deploy', ...DEPLOYS },
  ],
});
