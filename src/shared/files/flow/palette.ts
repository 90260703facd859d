import type { FlowList, NodeKind } from './flow';

export interface PaletteEntry {
  label: string;
  kind: NodeKind;
  fits: FlowList['holds'];
  /** `fresh` makes a name that the file does not use yet; `wait` is what goes before a promise. */
  code(fresh: (name: string) => string, wait: string): string;
  /** What it needs from the `wirebench` module. */
  needs?: string;
}

const statement = (label: string, kind: NodeKind, code: PaletteEntry['code'], needs?: string): PaletteEntry => ({
  label,
  kind,
  fits: 'statements',
  code,
  needs,
});

export const PALETTE: PaletteEntry[] = [
  statement(
    'On device message',
    'deviceMessage',
    () => "devices.onMessage('+', '#', async (message) => {});",
    'devices',
  ),
  statement('Send action', 'sendAction', (_, wait) => `${wait} devices.send('', '', '');`, 'devices'),
  statement('Create record', 'createRecord', (_, wait) => `${wait} collections[''].create({});`, 'collections'),
  statement('Variable', 'variable', (fresh) => `const ${fresh('value')} = 0;`),
  statement('Call', 'call', () => 'console.log();'),
  statement('Condition', 'condition', () => 'if (true) {}'),
  statement('Loop', 'loop', (fresh) => `for (const ${fresh('item')} of []) {}`),
  statement('Function', 'function', (fresh) => `async function ${fresh('step')}() {}`),
  statement('Return', 'return', () => 'return;'),
  statement('Try', 'attempt', () => 'try {} catch (error) {}'),
  statement('Code', 'code', () => 'undefined;'),
  { label: 'Property', kind: 'value', fits: 'properties', code: (fresh) => `${fresh('name')}: ''` },
  { label: 'Method', kind: 'function', fits: 'properties', code: (fresh) => `async ${fresh('step')}() {}` },
  { label: 'Element', kind: 'element', fits: 'markup', code: () => '<div />' },
  { label: 'Text', kind: 'text', fits: 'markup', code: () => 'Text' },
  { label: 'Show a value', kind: 'value', fits: 'markup', code: () => '{0}' },
];
