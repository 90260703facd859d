import * as mantineCore from '@mantine/core';
import * as mantineHooks from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import * as react from 'react';
import * as jsxRuntime from 'react/jsx-runtime';
import { labelOf } from '@shared/entities/description';
import type { PageCode } from '@shared/low-code/code-items';
import { Remote } from '../../../ui/remote';
import { PageBoundary } from './page-boundary';
import * as wirebenchUi from './wirebench-ui';

const MODULES: Record<string, unknown> = {
  react,
  'react/jsx-runtime': jsxRuntime,
  '@mantine/core': mantineCore,
  '@mantine/hooks': mantineHooks,
  'wirebench/ui': wirebenchUi,
};

interface Definition {
  component: react.ComponentType<{ params: Record<string, string> }>;
}
type Module = { exports: { default?: Definition } };

/** Runs the page's CommonJS with the app's own React and Mantine. */
async function evaluate(code: string): Promise<Definition & { code: string }> {
  const wrapped = `export default function (require, module, exports) {\n${code}\n}`;
  const url = URL.createObjectURL(new Blob([wrapped], { type: 'text/javascript' }));
  try {
    const { default: run } = (await import(/* @vite-ignore */ url)) as { default(...args: unknown[]): void };
    const module: Module = { exports: {} };
    run((name: string) => MODULES[name], module, module.exports);
    return { ...module.exports.default!, code };
  } finally {
    URL.revokeObjectURL(url);
  }
}

export default function UserPage({ page: { name, code, params } }: { page: PageCode }) {
  mantineHooks.useDocumentTitle(`${labelOf(name)} · Wirebench`);
  const definition = useQuery({
    queryKey: ['page', code],
    queryFn: () => evaluate(code),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    staleTime: Infinity,
    gcTime: 0,
  });
  const decoded = Object.fromEntries(Object.entries(params).map(([key, value]) => [key, decodeURIComponent(value)]));
  return (
    <Remote query={definition}>
      {({ component: Page, code: version }) => (
        <mantineCore.Flex direction="column" flex={1} mih={0} style={{ overflow: 'auto' }}>
          <PageBoundary key={version} name={name}>
            <Page params={decoded} />
          </PageBoundary>
        </mantineCore.Flex>
      )}
    </Remote>
  );
}
