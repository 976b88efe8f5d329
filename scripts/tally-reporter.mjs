/** Ends a test run with one line of totals. With EFFECTBOUND_NO_SKIPS set, a skipped test fails the run. */
export default class Tally {
  onTestRunEnd(modules) {
    const inState = (state) => modules.flatMap((module) => [...module.children.allTests(state)]);
    const skipped = inState('skipped');
    for (const test of skipped) console.log(`skipped: ${test.fullName}: ${test.result().note ?? ''}`);
    console.log(`${inState('passed').length} passed, ${inState('failed').length} failed, ${skipped.length} skipped`);
    if (skipped.length > 0 && process.env.EFFECTBOUND_NO_SKIPS) process.exitCode = 1;
  }
}
