import { useDebouncedValue } from '@mantine/hooks';
import { Spotlight, type SpotlightActionData } from '@mantine/spotlight';
import { IconSearch } from '@tabler/icons-react';
import { useQueries } from '@tanstack/react-query';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { apiUrl } from '@shared/api/address';
import { menuItemPath } from '@shared/accounts/menu';
import { recordsAt } from '../api/records';
import { nameOf } from '../data-view/data-view-options';
import { addressOf, useOpenScreens } from './use-screens';
import { useWorkspace } from './use-workspace';

const HITS_PER_LIST = 5;

/** Ctrl or Cmd+K: any screen, and any record of the lists that offer theirs. */
export function Palette() {
  const navigate = useNavigate();
  const { screens } = useOpenScreens();
  const menu = Object.values(useWorkspace().current?.menu ?? {}).flat();
  const [text, setText] = useState('');
  const [search] = useDebouncedValue(text.trim(), 150);

  const searchable = screens
    .filter(({ records }) => records)
    .sort((a, b) => Number(b.records!.first ?? false) - Number(a.records!.first ?? false));
  const hits = useQueries({
    queries: searchable.map(({ records }) => {
      const query = { search, itemsPerPage: HITS_PER_LIST };
      return {
        queryKey: [apiUrl(records!.source, query)],
        queryFn: () => recordsAt(records!.source).list(query),
        enabled: search !== '',
      };
    }),
  });

  const go = (label: string, to: string): SpotlightActionData => ({ id: to, label, onClick: () => void navigate(to) });
  const names = [
    ...menu.flatMap((item) => (item.type === 'create' ? [] : [[menuItemPath(item), item.name] as const])),
    ...screens.flatMap(({ path, title }) => (title ? [[addressOf(path), title] as const] : [])),
  ];
  // A screen is found by its name in the menu too, and listed once.
  const places = new Map(names.filter(([, name]) => name.toLowerCase().includes(text.trim().toLowerCase())));
  const groups = [
    {
      group: 'Screens',
      actions: [...places].map(([to, name]) => go(name, to)),
    },
    ...searchable.map(({ path, title = path, records }, at) => ({
      group: title,
      actions: (search === text.trim() && search ? (hits[at]?.data?.items ?? []) : []).map((item) =>
        go(nameOf(item), records!.link?.(item.id) ?? `${addressOf(path)}?item=${encodeURIComponent(item.id)}`),
      ),
    })),
  ];

  return (
    <Spotlight
      actions={groups.filter(({ actions }) => actions.length > 0)}
      filter={(_query, actions) => actions}
      query={text}
      onQueryChange={setText}
      tagsToIgnore={[]}
      scrollable
      overlayProps={{ backgroundOpacity: 0.4, blur: 0 }}
      nothingFound="Nothing found"
      attributes={{ content: { 'aria-label': 'Go to' } }}
      searchProps={{
        leftSection: <IconSearch size={18} />,
        placeholder: 'Go to a screen or a record',
        'aria-label': 'Go to a screen or a record',
        // Hits that arrive after the typing are not highlighted, but Enter should still take the first.
        onKeyDown: ({ key, currentTarget }) => {
          const dialog = currentTarget.closest('[role=dialog]');
          if (key === 'Enter' && !dialog?.querySelector('[data-selected]'))
            dialog?.querySelector<HTMLElement>('[data-action]')?.click();
        },
      }}
    />
  );
}
