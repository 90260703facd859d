import { Button, Group, NumberInput, Pill, Select, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { IconArrowLeft, IconRocket } from '@tabler/icons-react';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { rolloutPath, ROLLOUTS_PATH } from '@shared/rollouts/paths';
import { someNames } from '@shared/text/name-lists';
import { api } from '../../api/client';
import { useList } from '../../api/queries';
import { ErrorAlert } from '../../ui/error-alert';
import { plural } from '../../ui/format';
import { IconButton } from '../../ui/icon-button';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { SectionCard } from '../../ui/section-card';
import { useUrlParams } from '../../ui/url-params';
import { useSubmit } from '../../ui/use-submit';
import { FilterBar, useUrlFilter } from '../device-filter';
import { PlanCard } from './plan-card';

/** Devices come and go, and definitions are edited, while this is open. */
const PLAN_AGAIN_MS = 5000;
const SECONDS = { max: 86_400, suffix: ' s', allowDecimal: false, allowNegative: false, required: true };

/** Such as `1, 5`. */
const sizesIn = (text: string) =>
  /^[\d\s,;]*$/.test(text) && !/\b0+\b/.test(text) ? (text.match(/\d+/g) ?? []).map(Number) : undefined;

export default function NewRolloutScreen() {
  const navigate = useNavigate();
  const [params, changeParams] = useUrlParams();
  const [filter, setFilter] = useUrlFilter();
  const [typedWaves, setWaves] = useState('1, 5');
  const [healthySeconds, setHealthy] = useState<number | string>(300);
  const [timeoutSeconds, setTimeoutSeconds] = useState<number | string>(300);
  const definitions = useList('devicedefinitions', { all: true, orderBy: 'name', orderDirection: 'asc' });
  const waves = sizesIn(typedWaves);
  const choice = {
    ...filter,
    definition: params.get('definition') ?? undefined,
    devices: params.get('devices')?.split(','),
    waves,
  };
  const plan = useQuery({
    queryKey: ['rollouts/plan', choice],
    queryFn: ({ signal }) => api('POST rollouts/plan', { body: choice, signal }),
    enabled: waves !== undefined,
    placeholderData: keepPreviousData,
    refetchInterval: PLAN_AGAIN_MS,
    gcTime: 0,
  });
  // Exactly those that are on the screen.
  const devices = plan.data?.devices.map(({ device }) => device) ?? [];
  const starting = useSubmit({
    mutationFn: () =>
      api('POST rollouts', {
        body: { ...choice, devices, healthySeconds: Number(healthySeconds), timeoutSeconds: Number(timeoutSeconds) },
      }),
    onSuccess: ({ id }) => navigate(rolloutPath(id), { replace: true }),
  });
  const isReady =
    devices.length > 0 &&
    waves &&
    !plan.isPlaceholderData &&
    !plan.error &&
    healthySeconds !== '' &&
    timeoutSeconds !== '';

  return (
    <Screen
      title="New rollout"
      lead={<IconButton label="All rollouts" icon={IconArrowLeft} onClick={() => navigate(ROLLOUTS_PATH)} />}
      actions={
        <Button
          leftSection={<IconRocket size={14} />}
          disabled={!isReady}
          loading={starting.isPending}
          onClick={() => starting.mutate()}
        >
          Roll out to {plural(devices.length, 'device')}
        </Button>
      }
    >
      <Stack>
        {starting.error && <ErrorAlert error={starting.error} prefix="" />}
        <SectionCard title="Devices and pace">
          <Stack gap="sm">
            <Group gap="xs" align="flex-start">
              <Select
                aria-label="Filter by definition"
                size="xs"
                flex="0 1 220px"
                placeholder="All definitions"
                searchable
                clearable
                clearButtonProps={{ 'aria-label': 'Clear the definition filter' }}
                limit={100}
                data={definitions.data?.items.map(({ name }) => name)}
                value={choice.definition ?? null}
                onChange={(definition) => changeParams({ definition: definition ?? undefined })}
              />
              <FilterBar filter={filter} onChange={setFilter} flex="1 1 300px" />
              {choice.devices && (
                <Pill
                  size="md"
                  withRemoveButton
                  removeButtonProps={{ 'aria-label': 'Choose among all devices', 'aria-hidden': false, tabIndex: 0 }}
                  onRemove={() => changeParams({ devices: undefined })}
                >
                  Only {someNames(choice.devices)}
                </Pill>
              )}
            </Group>
            <SimpleGrid cols={{ base: 1, sm: 3 }}>
              <TextInput
                label="First waves"
                description="Their sizes. The rest follow in one"
                value={typedWaves}
                error={!waves && 'Whole numbers from 1, such as 1, 5'}
                onChange={(event) => setWaves(event.currentTarget.value)}
              />
              <NumberInput
                {...SECONDS}
                label="Healthy for"
                description="With no restart and no new alert"
                min={0}
                value={healthySeconds}
                onChange={setHealthy}
              />
              <NumberInput
                {...SECONDS}
                label="Time to answer"
                description="A sleeper has three of its cycles more"
                min={1}
                value={timeoutSeconds}
                onChange={setTimeoutSeconds}
              />
            </SimpleGrid>
          </Stack>
        </SectionCard>
        <Remote query={plan}>{(planned) => <PlanCard plan={planned} />}</Remote>
      </Stack>
    </Screen>
  );
}
