import { Button, Group, Input, Menu, Select, SimpleGrid, Stack } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState } from 'react';
import { DEVICE_STEP_KINDS, newStepId, OWN_STEP_KINDS, type Step, type StepKind } from '@shared/entities/work-order';
import { useList } from '../../../api/queries';
import { useInputProps, type FieldProps } from '../../../form/form-context';
import { plural } from '../../../ui/format';
import classes from '../work-orders.module.css';
import { KIND_LABELS, StepRow } from './step-row';

export function StepsField(props: FieldProps) {
  const { value, onChange, siblings } = props;
  const { error } = useInputProps(props);
  const steps = (value ?? []) as Step[];
  const devices = useList('devices', { all: true, orderBy: 'name', orderDirection: 'asc' });
  const [added, setAdded] = useState<string>();
  const site = siblings?.site;

  function add(...more: Omit<Step, 'id'>[]) {
    const fresh = more.map((step) => ({ id: newStepId(), ...step }));
    setAdded(fresh[0]?.id);
    onChange([...steps, ...fresh]);
  }

  function picker(kind: StepKind) {
    const free = (devices.data?.items ?? []).filter(
      ({ name }) => !steps.some((step) => step.kind === kind && step.device === name),
    );
    const own = free.filter((device) => site && device.site === site).map(({ name }) => name);
    const others = free.filter((device) => !site || device.site !== site).map(({ name }) => name);
    // No device's name has a star.
    const all = own.length > 1 ? [{ value: '*', label: `All ${plural(own.length, 'device')} of the site` }] : [];
    return (
      <Select
        key={kind}
        label={KIND_LABELS[kind]}
        placeholder="Add a device"
        searchable
        selectFirstOptionOnChange
        limit={100}
        nothingFoundMessage="No other device has such a name"
        error={devices.error?.message}
        data={[
          { group: 'At this site', items: [...all, ...own] },
          { group: site ? 'Elsewhere' : 'Devices', items: others },
        ]}
        value={null}
        onChange={(name) => name && add(...(name === '*' ? own : [name]).map((device) => ({ kind, device })))}
      />
    );
  }

  return (
    <Input.Wrapper label="Steps" labelElement="div" withAsterisk error={error}>
      <Stack gap="sm" mt={4} mb={error ? 6 : 0}>
        {steps.length > 0 && (
          <ol className={classes.steps}>
            {steps.map((step, at) => (
              <StepRow key={step.id} steps={steps} at={at} isNew={step.id === added} onChange={onChange} />
            ))}
          </ol>
        )}
        <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs">
          {DEVICE_STEP_KINDS.map(picker)}
        </SimpleGrid>
        <Group>
          <Menu position="bottom-start" returnFocus={false}>
            <Menu.Target>
              <Button variant="default" leftSection={<IconPlus size={14} />}>
                Add a step of your own
              </Button>
            </Menu.Target>
            <Menu.Dropdown>
              {OWN_STEP_KINDS.map((kind) => (
                <Menu.Item key={kind} onClick={() => add({ kind })}>
                  {KIND_LABELS[kind]}
                </Menu.Item>
              ))}
            </Menu.Dropdown>
          </Menu>
        </Group>
      </Stack>
    </Input.Wrapper>
  );
}
