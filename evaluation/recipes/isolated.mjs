// Runs a recipe's step in the sandbox, keeping what it writes to the current directory.
import { enter } from '../sandbox/enter.mjs';

await enter({
  argv: ['bash', '-c', process.argv[2]],
  workspace: process.cwd(),
  tools: process.env.RECIPE_TOOLS,
  registry: process.env.RECIPE_REGISTRY,
  keepWrites: true,
});
