import { Checkbox, MultiSelect, Stack, Text } from '@mantine/core';
import { IconArrowLeft } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { apiUrl } from '@shared/api/address';
import { filterSearch } from '@shared/devices/device-filter';
import { KIT_KINDS, type Selection } from '@shared/kits/kit';
import { api } from '../../../api/client';
import { refresh, useApi } from '../../../api/queries';
import { EmptyState } from '../../../ui/empty-state';
import { formatCount } from '../../../ui/format';
import { IconButton } from '../../../ui/icon-button';
import { Remote } from '../../../ui/remote';
import { Screen } from '../../../ui/screen';
import { SectionCard } from '../../../ui/section-card';
import { useUrlParams } from '../../../ui/url-params';
import { FilterBar, useUrlFilter } from '../../device-filter';
import { useJobChanges } from '../../jobs';
import { KITS_PATH } from '../paths';
import { ExportCard } from './export-card';
import { ExtrasCard, type ChosenExtras } from './extras-card';
import { ReadinessCard } from './readiness-card';
import { ResourcesCard } from './resources-card';

const CONTENTS = {
  field:
    'Each goes with its site, definition, board, wiring sheet, broker password, notes, and its current and previous firmware.',
  return: 'Each goes back with its site, edits, notes, flash log and telemetry.',
};

export default function ExportScreen() {
  const navigate = useNavigate();
  const [params, changeParams] = useUrlParams();
  const named = params.get('devices')?.split(',');
  const [isChoosing, setChoosing] = useState(named !== undefined);
  const [resources, setResources] = useState<string[]>();
  const [extras, setExtras] = useState<ChosenExtras>({});
  const [filter, setFilter] = useUrlFilter();
  const isFiltered = filterSearch(filter) !== '';
  const fleet = useApi('GET fleet', { query: filter, keepPrevious: true });
  const selection: Selection = {
    ...filter,
    devices: named,
    kind: KIT_KINDS.find((kind) => kind === params.get('kind')),
    resources,
    ...extras,
  };
  const hasDevices = (!isChoosing || named !== undefined) && (fleet.data?.total ?? 0) > 0;
  const check = useQuery({
    queryKey: [apiUrl('kits/check'), selection],
    queryFn: ({ signal }) => api('POST kits/check', { body: selection, signal }),
    enabled: hasDevices,
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  useJobChanges('build', (builds) => {
    const hasEnded =
      builds.length > 0 ? builds.some(({ ended }) => ended) : check.data?.devices.some(({ build }) => build);
    if (hasEnded) void refresh('kits/check');
  });
  const kind = selection.kind ?? check.data?.kind ?? 'field';
  const choose = (names: string[]) => changeParams({ devices: names.join(',') }, { replace: true });

  function chooseAll(all: boolean) {
    setChoosing(!all);
    choose([]);
  }

  return (
    <Screen
      title={`Make a ${kind} kit`}
      lead={<IconButton label="All kits" icon={IconArrowLeft} onClick={() => navigate(KITS_PATH)} />}
    >
      <FilterBar filter={filter} onChange={setFilter} mb="md" maw={820} />
      <Remote query={fleet}>
        {({ devices }) =>
          devices.length === 0 ? (
            isFiltered ? (
              <EmptyState title="No devices match" hint="Clear one of the filters above." />
            ) : (
              <EmptyState title="No devices yet" hint="Add one under Devices, then come back to pack it." />
            )
          ) : (
            <Stack maw={820}>
              <SectionCard title="Devices">
                <Stack gap="xs">
                  <Checkbox
                    label={isFiltered ? `All that match (${formatCount(devices.length)})` : 'All devices'}
                    checked={!isChoosing}
                    onChange={(event) => chooseAll(event.target.checked)}
                  />
                  {isChoosing && (
                    <MultiSelect
                      aria-label="Devices to take"
                      placeholder="Type a name"
                      searchable
                      hidePickedOptions
                      limit={50}
                      nothingFoundMessage="No other device has such a name"
                      data={devices.map(({ name }) => name)}
                      value={named ?? []}
                      onChange={choose}
                      styles={{ input: { maxHeight: 160, overflowY: 'auto' } }}
                    />
                  )}
                  <Text size="sm" c="dimmed">
                    {CONTENTS[kind]}
                  </Text>
                </Stack>
              </SectionCard>
              {hasDevices && (
                <Remote query={check}>
                  {(readiness) => (
                    <>
                      {kind === 'field' && <ReadinessCard readiness={readiness} selection={selection} />}
                      <ResourcesCard resources={readiness.resources} chosen={resources} onChange={setResources} />
                      <ExtrasCard readiness={readiness} chosen={extras} onChange={setExtras} />
                      <ExportCard readiness={readiness} selection={selection} />
                    </>
                  )}
                </Remote>
              )}
            </Stack>
          )
        }
      </Remote>
    </Screen>
  );
}
