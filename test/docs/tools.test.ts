import { expect, test } from 'vitest';
import { toolsPage } from '../../scripts/tools-table.ts';

test('docs/tools.md is current; `npm run docs` writes it again', async () => {
  await expect(toolsPage()).toMatchFileSnapshot('../../docs/tools.md');
});
