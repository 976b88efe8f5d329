import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Context } from '../../../context.ts';
import { runsFetched } from '../../../fetched.ts';
import { isKnown } from '../../../holes.ts';
import { readCode, readSource, reportAbsent } from '../../../sources.ts';
import { Arguments } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { withResponseFiles } from '../toolchain.ts';
import { javaExamples } from './examples.ts';
import { gradleHome, runGradle } from './gradle.ts';
import { isPublicRepository, runMaven } from './maven.ts';

const VALUES = '-cp -classpath --class-path -p --module-path --add-modules --add-opens --add-exports --source';

/** Gradle keeps each address's download apart, so that one from the official server does not stand for another. */
const folderFor = (address: string): string =>
  BigInt(`0x${createHash('md5').update(address).digest('hex')}`).toString(36);

/** A wrapper downloads the tool from the address in its properties, unless it has done so before. */
function fetchDistribution(cx: Context, properties: string, home: string): void {
  const path = cx.findUp(properties);
  const file = path === undefined ? undefined : readSource(cx, path);
  const lines = file?.text.split('\n') ?? [];
  const at = lines.findIndex((line) => /^\W?distributionUrl\b/.test(line) && !/^[#!]/.test(line));
  const address = lines[at]?.replace(/^[^=]*=|\\/g, '').trim();
  if (!file || !address) return;
  const name = basename(address, '.zip');
  const isOfficial = isPublicRepository(address);
  if (cx.kind(`${home}/wrapper/dists/${name}/${isOfficial ? '' : folderFor(address)}`)) return;
  const here = cx.at({ source: file.path, line: at + 1, text: 'distributionUrl', mechanism: 'config' });
  here.connect(address, { traits: isOfficial ? ['default-registry'] : [] });
  runsFetched(here, name, 'is downloaded and run');
}

function runJar(cx: Context, path: string): void {
  if (!cx.isFile(path) && !cx.analysis.files.isUnsettled(cx.path(path))) reportAbsent(cx, path);
  else if (cx.analysis.files.isWritten(cx.path(path))) readCode(cx, path);
  else cx.analysis.snapshot.identify(cx.real(path));
  cx.unknown('PROJECT_CODE', cx.short(path));
}

export const java = defineTool({
  names: 'java',
  docs: 'https://docs.oracle.com/en/java/javase/21/docs/specs/man/java.html',
  expand({ program, words }, cx) {
    const args = new Arguments(program, withResponseFiles(cx, words), {
      values: VALUES,
      longOnly: true,
      stopsAtOperand: true,
    });
    // Options that a wrapper script has computed come before the name of what it starts.
    const wrapperAt = args.operands.findIndex((word) =>
      /(GradleWrapperMain|gradle-wrapper\.jar|MavenWrapperMain)$/.test(word),
    );
    const [main, ...rest] = args.operands.slice(Math.max(0, wrapperAt));
    if (main === undefined) return;
    if (main.endsWith('MavenWrapperMain')) {
      fetchDistribution(
        cx,
        '.mvn/wrapper/maven-wrapper.properties',
        cx.env('MAVEN_USER_HOME') ?? `${cx.places.home}/.m2`,
      );
      runMaven(cx, rest);
    } else if (wrapperAt !== -1) {
      fetchDistribution(cx, 'gradle/wrapper/gradle-wrapper.properties', gradleHome(cx));
      runGradle(cx, rest);
    } else if (args.has('-jar') && isKnown(main)) runJar(cx, main);
    else if (main.endsWith('.java'))
      for (const { path } of readCode(cx, main)) cx.unknown('PROJECT_CODE', cx.short(path));
    else cx.unknown('PROJECT_CODE', main);
  },
  examples: javaExamples,
});
