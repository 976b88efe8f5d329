import { createHash } from 'node:crypto';
import { basename, dirname } from 'node:path';
import type { Context } from '../../../context.ts';
import { runsFetched } from '../../../fetched.ts';
import { readSource, type SourceFile } from '../../../sources.ts';
import { gradleHome, runGradle } from './gradle.ts';
import { isPublicRepository, runMaven } from './maven.ts';

const MAVEN_PROPERTIES = '.mvn/wrapper/maven-wrapper.properties';
const WRAPPER_JAR = '.mvn/wrapper/maven-wrapper.jar';

/** The releases of Maven's wrapper script, by the SHA-256 of their text without comments and version numbers. */
const STOCK_SCRIPTS = [
  '01be8fe97f9919d7c92ef8efcfd4b3d0f642695b0cd33f4e819df9c08890e9ed', // 0.5.5
  '1a413d4fe686ca474cf99647c9817323a9da3593f3969e79c4b35da7ca667c25', // 0.5.6
  'bdaba22dfd9b550fbc0666a39cd57b9665c1f5c6a18773cf1075c28fd2f27cb0', // 3.1.0
  '87a93cd4fbc4d8fd8c5c9069c160aae897d91334cdc76311351f4ff2e4af19d6', // 3.1.1
  'c16c1dbdd5b7550b5ae5f7f05c4b03f2b6ec4ce3cc212cb9aeb6de6cd39ce614', // 3.2.0
  'b2a746bb9c49856cfeaf4ad45944b74a5ac4735ed07a372552ceba3efdfa858a', // 3.2.0, without a jar
  'd5412083f334f42bc973b6e5fb4d6a713476a7beeeaf780355b0811f81b08dd4', // 3.3.0
  'ab142b02d5164f4052022fe24888cf09d05c5ae7657de190990cd39c72b010dc', // 3.3.0, without a jar
  '4dcbe821bda81cc9ba987638febe04a700c92a42cdc504e622c682b1327379a8', // 3.3.1, without a jar
  '2831b335affe6747ffdae53ec6928e436dc5ff729d03096defe550ee487b0f2d', // 3.3.2, without a jar
  '30fb7eceb3bb66b24c26e98ec6ace68684eace0e6a7e6f86327f71eef1a513d0', // 3.3.3
  'aceb7dcd40519ab10acc4e4876af3aaff8822c2c4249c75fa3024a078f4acbbb', // 3.3.3, without a jar
];

/** The folders that a wrapper may name after an address. They keep an official download from standing for another. */
function foldersFor(address: string): string[] {
  const javaHash = [...address].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 2 ** 32, 0);
  return [BigInt(`0x${createHash('md5').update(address).digest('hex')}`).toString(36), javaHash.toString(16)];
}

/** An address in a properties file, and the context through its line. */
function addressIn(cx: Context, properties: string, key: string): { address: string; cx: Context } | undefined {
  const path = cx.findUp(properties);
  const file = path === undefined ? undefined : readSource(cx, path);
  const lines = file?.text.split('\n') ?? [];
  const at = lines.findLastIndex((line) => line.trim().startsWith(key));
  const address = lines[at]?.replace(/^\s*\w+[\s=:]*|\\/g, '').trim();
  if (!file || !address) return undefined;
  return { address, cx: cx.at({ source: file.path, line: at + 1, text: key, mechanism: 'config' }) };
}

function fetchFrom(cx: Context, address: string, name: string): void {
  cx.connect(address, { traits: isPublicRepository(address) ? ['default-registry'] : [] });
  runsFetched(cx, name, 'is downloaded and run');
}

/** A wrapper downloads the tool from the address in its properties, unless it has done so before. */
function fetchDistribution(cx: Context, properties: string, home: string): void {
  const found = addressIn(cx, properties, 'distributionUrl');
  if (!found) return;
  const name = basename(found.address, '.zip');
  const folders = isPublicRepository(found.address) ? [''] : foldersFor(found.address);
  const isHere = (kept: string): boolean =>
    folders.some((folder) => cx.kind(`${home}/wrapper/dists/${kept}/${folder}`));
  if (!isHere(name) && !isHere(name.replace(/-bin$/, ''))) fetchFrom(found.cx, found.address, name);
}

export function runGradleWrapper(cx: Context, words: readonly string[], root: string): void {
  fetchDistribution(cx.in(root), 'gradle/wrapper/gradle-wrapper.properties', gradleHome(cx));
  runGradle(cx, words);
}

export function runMavenWrapper(cx: Context, words: readonly string[], root: string): void {
  const home = cx.env('MAVEN_USER_HOME') ?? `${cx.places.home}/.m2`;
  fetchDistribution(cx.in(root), MAVEN_PROPERTIES, home);
  runMaven(cx, words);
}

/**
 * The script finds Maven by loops over its properties and a hash of the address, which the shell reader cannot follow,
 * so every run would look like a download.
 * Only an unchanged release is taken on trust. Returns whether this is one.
 */
export function runStockWrapper(cx: Context, { path, text }: SourceFile, words: readonly string[]): boolean {
  if (cx.env('MVNW_REPOURL')) return false;
  const code = text
    .replace(/^\uFEFF|\r/g, '')
    .replace(/^#.*\n/gm, '')
    .replace(/(maven-wrapper[/-])\d+\.\d+\.\d+/g, '$1');
  if (!STOCK_SCRIPTS.includes(createHash('sha256').update(code).digest('hex'))) return false;
  const here = cx.in(dirname(path));
  if (code.includes('MavenWrapperMain') && !here.isFile(WRAPPER_JAR)) {
    const { address = 'https://repo.maven.apache.org', cx: named = here } =
      addressIn(here, MAVEN_PROPERTIES, 'wrapperUrl') ?? {};
    fetchFrom(named, address, 'maven-wrapper.jar');
    here.write(WRAPPER_JAR);
  }
  runMavenWrapper(cx, words, here.cwd);
  return true;
}
