// The first process in the namespaces. It exits explicitly, since the mock servers would keep it alive.
import { observe } from '../tracer/observe.mjs';
import { assemble, execute } from './machine.mjs';

const job = JSON.parse(process.argv[2]);
const scratch = process.argv[3];

if (job.trace) {
  process.stdout.write(JSON.stringify(await observe(job, scratch)), () => process.exit(0));
} else {
  const { exit } = await execute(job, assemble(job, scratch).root);
  process.exit(exit);
}
