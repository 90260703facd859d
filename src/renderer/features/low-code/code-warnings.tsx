import { Alert } from '@mantine/core';
import type { CodeItem, ObjectItem } from '@shared/low-code/code-items';
import { notificationsOf, useApi } from '../../api/queries';
import { plural } from '../../ui/format';

function warningsOf({ name, warning, misfits }: CodeItem & Pick<ObjectItem, 'misfits'>): string[] {
  const misfitting =
    misfits &&
    `${plural(misfits, 'stored record')} of ${name} no longer ${misfits === 1 ? 'fits' : 'fit'} its keys. Nothing was dropped or changed; each must fit again when it is next edited.`;
  return [warning && `${name}: ${warning}`, misfitting].filter((text): text is string => Boolean(text));
}

export type CodeListName = 'objects' | 'apis' | 'pages' | 'tasks';

/** Above a list of code: what runs, but not as its author will expect. */
export function CodeWarnings({ list }: { list: CodeListName }) {
  const { data } = useApi(`GET ${list}`, { query: { all: true, orderBy: 'name' }, live: notificationsOf(list) });
  return data?.items.flatMap(warningsOf).map((text) => (
    <Alert key={text} color="yellow" radius={0} py="xs" flex="none">
      {text}
    </Alert>
  ));
}
