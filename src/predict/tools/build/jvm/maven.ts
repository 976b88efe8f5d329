import { dirname } from 'node:path';
import { hostOf } from '../../../address.ts';
import type { Context } from '../../../context.ts';
import { runsFetched } from '../../../fetched.ts';
import { PLAIN } from '../../../holes.ts';
import { readSource, reportAbsent } from '../../../sources.ts';
import { Arguments, splitWords } from '../../arguments.ts';
import { defineTool } from '../../define.ts';
import { mavenExamples, POM } from './examples.ts';
import { reaches, runPlugins } from './maven-plugins.ts';
import { type Pom, readReactor } from './pom.ts';
import { type Element, readXml } from './xml.ts';

const VALUES = `-f --file -D --define -P --activate-profiles -pl --projects -rf --resume-from -s --settings -gs -T --threads -l
  --log-file -t --toolchains`;

/** Maven Central, and the servers that Gradle itself uses. */
export const isPublicRepository = (address: string): boolean =>
  /^(repo1?\.maven\.(apache\.)?org|(plugins|services|downloads)\.gradle\.org|maven\.google\.com)$/.test(
    hostOf(address) ?? '',
  );

/** What the goals are sure to need, as paths in the local repository. Other versions of a thing do not count. */
function neededBy(pom: Pom, goals: readonly string[], own: readonly (string | undefined)[]): string[] {
  const builds = reaches(goals, 'compile');
  const isBound = (plugin: Element): boolean =>
    plugin.all('executions/execution/phase').some(({ content }) => reaches(goals, content.trim()));
  const artifacts = [
    ...(builds ? pom.all('dependencies/dependency') : []),
    ...pom.all('build/plugins/plugin').filter(isBound),
  ];
  const paths = artifacts.flatMap((artifact) => {
    const [group = 'org.apache.maven.plugins', name = '', version = ''] = ['groupId', 'artifactId', 'version'].map(
      (key) => artifact.text(key),
    );
    const path = `${pom.expand(group).replaceAll('.', '/')}/${pom.expand(name)}/${pom.expand(version).replace(/^[[(].*/, '')}`;
    return own.includes(name) ? [] : path.replace(new RegExp(`[^/]*${PLAIN}.*`), '');
  });
  return ['org/apache/maven/plugins', ...paths];
}

function download(args: Arguments, cx: Context, poms: readonly Pom[]): void {
  const settings = readXml(cx, args.value('-s --settings') ?? `${cx.places.home}/.m2/settings.xml`);
  const stored = settings?.text('localRepository')?.replace(/^\$\{user\.home\}/, cx.places.home);
  const local = poms[0]?.property('maven.repo.local') ?? stored ?? `${cx.places.home}/.m2/repository`;
  const own = poms.map((pom) => pom.own.text('artifactId'));
  const isMissing = poms.some((pom) => neededBy(pom, args.operands, own).some((path) => !cx.kind(`${local}/${path}`)));
  if (args.has('-o --offline') || !(isMissing || args.has('-U --update-snapshots'))) return;
  const mirror = settings?.text('mirrors/mirror/url');
  cx.connect(mirror ?? 'repo.maven.apache.org', {
    traits: mirror && args.has('-s --settings') ? [] : ['default-registry'],
  });
  for (const pom of poms) {
    for (const url of ['repositories/repository/url', 'pluginRepositories/pluginRepository/url'].flatMap((path) =>
      pom.all(path),
    )) {
      const address = pom.expand(url.content);
      url.step(cx, 'config').connect(address, { traits: isPublicRepository(address) ? ['default-registry'] : [] });
    }
  }
  if (isMissing) runsFetched(cx, 'plugins and dependencies', 'are not in the local repository yet');
}

function build(cx: Context, pom: Pom, goals: readonly string[]): void {
  if (goals.includes('clean') && cx.kind(pom.output)) cx.remove(pom.output, { tree: true });
  const writes =
    reaches(goals, 'process-resources') || goals.some((goal) => /^site$|:(run|report|check|jar)$/.test(goal));
  if (writes) cx.write(pom.output, { tree: true });
  runPlugins(cx, pom, goals);
  if (!goals.some((goal) => /(^|:)deploy(-file)?$|^release:(prepare|perform)$|:publish$/.test(goal))) return;
  const [url] = [...pom.all('distributionManagement/repository/url'), ...pom.all('distributionManagement/*/url')];
  (url?.step(cx, 'config') ?? cx).connect(url ? pom.expand(url.content) : PLAIN, { traits: ['publish'] });
}

export function runMaven(cx: Context, typed: readonly string[]): void {
  const configured = cx.findUp('.mvn/maven.config');
  const words = [
    ...splitWords(((configured && readSource(cx, configured)?.text) ?? '').replace(/^#.*/gm, '')),
    ...typed,
  ];
  const parted = words.flatMap((word) => /^(-[DPT])(.+)$/s.exec(word)?.slice(1) ?? word);
  const args = new Arguments('mvn', parted, { values: VALUES, longOnly: true });
  if (args.has('-v --version -h --help') || args.operands.length === 0) return;
  const defined = args.values('-D --define').map((entry) => /^([^=]*)=?(.*)$/s.exec(entry) ?? []);
  const properties = new Map(defined.map(([, name = '', value]) => [name, value || 'true']));
  const profiles = args.values('-P --activate-profiles').flatMap((list) => list.split(','));
  const named = args.value('-f --file') ?? 'pom.xml';
  const poms = readReactor(cx, cx.kind(named) === 'directory' ? `${named}/pom.xml` : named, { properties, profiles });
  if (poms.length === 0) reportAbsent(cx, named);
  else cx.unknown('PROJECT_CODE', `the Maven build in ${cx.short(dirname(named))}`);
  download(args, cx, poms);
  for (const pom of poms) build(cx, pom, args.operands);
  for (const path of args.values('-l --log-file')) cx.write(path);
}

export const maven = defineTool({
  names: 'mvn mvnd mvnd.sh',
  docs: 'https://maven.apache.org/ref/current/maven-embedder/cli.html',
  expand: ({ words }, cx) => runMaven(cx, words),
  given: POM,
  examples: mavenExamples,
});
