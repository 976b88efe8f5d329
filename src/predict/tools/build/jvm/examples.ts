import type { Example, Given } from '../../define.ts';

const CODE = 'unknown PROJECT_CODE';
const FETCHES = ['connect repo.maven.apache.org', 'fetched plugins and dependencies', 'unknown NOT_ON_DISK'];

const pom = (inside: string): string => `<?xml version="1.0"?>\n<project><artifactId>x</artifactId>${inside}</project>`;
const plugin = (name: string, phase: string, goal: string, configuration: string): string =>
  `<build><plugins><plugin><groupId>g</groupId><artifactId>${name}</artifactId><executions><execution><phase>${phase}</phase>
  <goals><goal>${goal}</goal></goals><configuration>${configuration}</configuration></execution></executions></plugin></plugins></build>`;

export const POM: Given = {
  'pom.xml': pom(`<properties><name>made</name></properties>
    <distributionManagement><repository><url>https://releases.example</url></repository></distributionManagement>
    ${plugin('exec-maven-plugin', 'package', 'exec', `<executable>touch</executable><arguments><argument>\${name}</argument></arguments>`)}`),
  '~/.m2/repository/org/apache/maven/plugins/': '',
  '~/.m2/repository/g/exec-maven-plugin/': '',
};
const BUILT = [CODE, 'write target/'];
const NEEDS =
  pom(`<dependencies><dependency><groupId>a.b</groupId><artifactId>c</artifactId><version>1</version></dependency></dependencies>
  <repositories><repository><url>https://jars.example</url></repository></repositories>`);

export const mavenExamples: readonly Example[] = [
  { run: 'mvn -q test -Dtest=A', finds: BUILT },
  { run: 'mvn install -Dname=other', finds: [...BUILT, 'write other'] },
  { run: 'mvn deploy', finds: [...BUILT, 'write made', 'publish releases.example'], asks: true },
  { run: 'mvn test', given: { 'pom.xml': NEEDS }, finds: [...BUILT, ...FETCHES, 'connect jars.example'], asks: true },
  { run: 'mvn test', given: { 'pom.xml': NEEDS, '~/.m2/repository/a/b/c/1/': '' }, finds: BUILT },
  {
    run: 'mvn -o compile -Pgen',
    given: {
      'pom.xml': pom('<modules><module>m</module></modules>'),
      'm/pom.xml': pom(
        `<profiles><profile><id>gen</id>${plugin('maven-antrun-plugin', 'validate', 'run', '<target><exec executable="touch"><arg value="a"/></exec></target>')}</profile></profiles>`,
      ),
    },
    finds: [...BUILT, 'write m/target/', 'write m/a'],
  },
  { run: 'mvn -v' },
];

export const GRADLE: Given = {
  'settings.gradle': "include 'app'\n",
  'build.gradle': `repositories { maven { url 'https://jars.example' } }
publishing { repositories { maven { url = uri("https://releases.example") } } }
task stamp(type: Exec) {
  workingDir 'app'
  commandLine 'touch', 'stamp'
}
assemble.dependsOn stamp
`,
  'app/build.gradle.kts':
    'tasks.register<Exec>("note") {\n  commandLine("touch", "note")\n}\ntasks.test { dependsOn("note") }\n',
  '.gradle/': '',
  '~/.gradle/caches/': '',
};
const RAN = [CODE, 'write .gradle/'];
const GRADLE_BUILT = [...RAN, 'write build/', 'write app/build/'];

export const gradleExamples: readonly Example[] = [
  { run: 'gradle tasks', finds: RAN },
  { run: 'gradle :app:test --tests A', finds: [...GRADLE_BUILT, 'write app/note'] },
  { run: 'gradle build -x note', finds: [...GRADLE_BUILT, 'write app/stamp'] },
  { run: 'gradle publishToMavenLocal', finds: GRADLE_BUILT },
  { run: 'gradle publish', finds: [...GRADLE_BUILT, 'publish releases.example'], asks: true },
  {
    run: 'gradle help --refresh-dependencies',
    finds: [...RAN, ...FETCHES, 'connect plugins.gradle.org', 'connect jars.example'],
    asks: true,
  },
];

const wrapped = (host: string): Given => ({
  ...GRADLE,
  'gradle/wrapper/gradle-wrapper.properties': `distributionUrl=https\\://${host}/distributions/gradle-9-bin.zip\n`,
  '~/.gradle/wrapper/dists/gradle-9-bin/': '',
});

export const javaExamples: readonly Example[] = [
  { run: 'java -version' },
  { run: 'java -Xmx1g -cp out Main a; java -jar app.jar', given: { 'app.jar': '' }, finds: [CODE] },
  { run: 'java -jar gradle/wrapper/gradle-wrapper.jar help', given: wrapped('services.gradle.org'), finds: RAN },
  {
    run: 'java -cp gradle/wrapper/gradle-wrapper.jar org.gradle.wrapper.GradleWrapperMain help',
    given: wrapped('tools.example'),
    finds: [...RAN, 'connect tools.example', 'fetched gradle-9-bin', 'unknown NOT_ON_DISK'],
    asks: true,
  },
];
