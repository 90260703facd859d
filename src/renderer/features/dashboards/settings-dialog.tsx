import { MultiSelect, NativeSelect, TextInput } from '@mantine/core';
import { useState } from 'react';
import { DASHBOARD_RANGES, type Dashboard } from '@shared/entities/dashboard';
import { sameValue } from '@shared/values';
import { useList } from '../../api/queries';
import { changeDashboard, conflictCheck } from './change-dashboard';
import { SaveDialog } from './save-dialog';

const settingsOf = ({ name, groups, range }: Dashboard) => ({ name, groups, range });

export function SettingsDialog({ dashboard, onClose }: { dashboard: Dashboard; onClose(): void }) {
  const [opened] = useState(settingsOf(dashboard));
  const [draft, setDraft] = useState(opened);
  const [check] = useState(() => conflictCheck('The name, groups or range', opened));
  const groups = useList('groups', { all: true });
  const save = () =>
    changeDashboard(dashboard.id, (current) => {
      check(settingsOf(current));
      return draft;
    });
  return (
    <SaveDialog title="Name, groups and range" dirty={!sameValue(draft, opened)} onClose={onClose} onSave={save}>
      <TextInput
        label="Name"
        required
        data-autofocus
        value={draft.name}
        onChange={({ target }) => setDraft({ ...draft, name: target.value })}
      />
      <MultiSelect
        label="Open to"
        searchable
        description="Admins see every dashboard. Its controls work for those who may control devices."
        data={groups.data?.items.filter(({ admin }) => !admin).map(({ name }) => name)}
        error={groups.error?.message}
        value={draft.groups}
        onChange={(chosen) => setDraft({ ...draft, groups: chosen })}
      />
      <NativeSelect
        label="Charts start with"
        data={DASHBOARD_RANGES.map(({ value, label }) => ({ value, label }))}
        value={draft.range}
        onChange={({ target }) => setDraft({ ...draft, range: target.value })}
      />
    </SaveDialog>
  );
}
