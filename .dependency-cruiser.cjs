const forbid = (name, from, to) => ({ name, severity: 'error', from, to });
const mayImportOnly = (layer, ...others) =>
  forbid(
    `${layer}-layer`,
    { path: `^src/${layer}/` },
    { path: '^src/', pathNot: `^src/(${[layer, ...others].join('|')})/` },
  );

module.exports = {
  forbidden: [
    mayImportOnly('shared'),
    mayImportOnly('renderer', 'shared'),
    mayImportOnly('simulator', 'shared'),
    mayImportOnly('preload', 'shared'),
    mayImportOnly('core', 'shared', 'simulator'),
    mayImportOnly('main', 'shared', 'simulator', 'core'),
    mayImportOnly('cli', 'shared', 'simulator', 'core'),
    forbid('no-node-in-portable-code', { path: '^src/(shared|renderer)/' }, { dependencyTypes: ['core'] }),
    forbid(
      'react-only-in-renderer',
      { pathNot: '^src/renderer/' },
      { path: 'node_modules/(react|react-dom|@mantine)/' },
    ),
    forbid('electron-only-in-hosts', { pathNot: '^src/(main|preload)/' }, { path: 'node_modules/electron/' }),
    forbid(
      'infrastructure-never-imports-a-feature',
      {
        path: '^src/(core|renderer)/',
        pathNot: '^src/(core|renderer)/features/|^src/core/core\\.ts$|^src/renderer/app\\.tsx$',
      },
      { path: '^src/(core|renderer)/features/' },
    ),
    forbid(
      'features-meet-through-their-index',
      { path: '^src/(core|renderer)/features/([^/]+)/' },
      { path: '^src/$1/features/', pathNot: '^src/$1/features/($2/|[^/]+/index\\.tsx?$)' },
    ),
    forbid(
      'features-are-entered-by-their-index',
      { pathNot: '^src/(core|renderer)/features/' },
      { path: '^src/(core|renderer)/features/', pathNot: '/features/[^/]+/index\\.tsx?$' },
    ),
    forbid('no-cycles', {}, { circular: true }),
  ],
  options: {
    // It reads source through the compiler API of TypeScript 6; `npm run types` uses the faster TypeScript 7.
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      extensions: ['.ts', '.tsx', '.js', '.d.ts'],
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};
