import { ActionIcon, Button } from '@mantine/core';
import { IconArrowLeft, IconPlus } from '@tabler/icons-react';
import { useState } from 'react';
import { Link, useParams } from 'react-router';
import { api } from '../../api/client';
import { useApi } from '../../api/queries';
import { CardGrid } from '../../data-view/card-grid';
import { Pager } from '../../data-view/pager';
import { useListParams } from '../../data-view/use-list-params';
import { askName } from '../../ui/ask-name';
import { useAssistantContext } from '../../ui/assistant-context';
import { dataEntry } from '../../ui/assistant-entries';
import { EmptyState } from '../../ui/empty-state';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { useSearchScope } from '../../ui/search-scope';
import { useUnsavedGuard } from '../../ui/unsaved-work';
import { EntryCard } from './entry-card';
import type { EntryDraft } from './entry-draft';

export default function DatabaseScreen() {
  const { name = '' } = useParams();
  const list = useListParams();
  const page = useApi('GET databases/:name', {
    params: { name },
    query: list.query,
    live: 'notifications/#',
    keepPrevious: true,
  });
  const [drafts, setDrafts] = useState(new Map<string, EntryDraft>());
  const [shownName, setShownName] = useState(name);
  if (shownName !== name) {
    setShownName(name);
    setDrafts(new Map());
  }
  useUnsavedGuard(drafts.size > 0);
  useSearchScope('entries');
  useAssistantContext(dataEntry(`database:${name}`, `Database ${name}`, page.data));

  const setDraft = (key: string, draft?: EntryDraft) =>
    setDrafts((before) => {
      const next = new Map(before);
      if (draft === undefined) next.delete(key);
      else next.set(key, draft);
      return next;
    });

  async function add() {
    const key = await askName({
      title: 'Add entry',
      label: 'Key',
      async accept(wanted) {
        const { entries } = await api('GET databases/:name', {
          params: { name },
          query: { search: `"${wanted}"`, all: true },
        });
        if (drafts.has(wanted) || entries.some((entry) => entry.key === wanted))
          throw new Error('This id already exists');
      },
    });
    if (key) setDraft(key, { text: '{\n  \n}', base: { value: undefined, revision: 0 } });
  }

  return (
    <Screen
      fill
      title={name}
      count={page.data?.total}
      lead={
        <ActionIcon component={Link} to="/admin/databases" aria-label="All databases">
          <IconArrowLeft size={16} />
        </ActionIcon>
      }
      actions={
        <Button leftSection={<IconPlus size={14} />} onClick={add}>
          Add entry
        </Button>
      }
    >
      <Remote query={page}>
        {({ entries, revisions, total }) => {
          // Unsaved entries stay in sight, whichever page is shown.
          const unsaved = [...drafts.keys()].filter((key) => !entries.some((entry) => entry.key === key));
          const shown = [
            ...unsaved.map((key) => ({ key, value: undefined, revision: 0 })),
            ...entries.map((entry, at) => ({ ...entry, revision: revisions[at]! })),
          ];
          if (shown.length === 0)
            return (
              <EmptyState
                title={list.query.search ? 'No entries match' : 'No entries yet'}
                hint="An entry is a key and its JSON value."
              />
            );
          return (
            <>
              <CardGrid items={shown} minWidth={500}>
                {(entry) => (
                  <EntryCard
                    key={entry.key}
                    database={name}
                    entry={entry}
                    draft={drafts.get(entry.key)}
                    onDraft={(draft) => setDraft(entry.key, draft)}
                  />
                )}
              </CardGrid>
              <Pager total={total} list={list} />
            </>
          );
        }}
      </Remote>
    </Screen>
  );
}
