import { expect, test } from 'vitest';
import { componentReference } from '../../scripts/component-reference';

test('docs/components.md is what the catalogue says; `npm run docs:components` writes it anew', async () => {
  await expect(componentReference()).toMatchFileSnapshot('../../docs/components.md');
});
