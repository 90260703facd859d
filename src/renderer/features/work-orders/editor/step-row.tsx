import { Group, Paper, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { IconArrowDown, IconArrowUp, IconX } from '@tabler/icons-react';
import { isDeviceStep, type Step, type StepKind } from '@shared/entities/work-order';
import { stepTitle } from '@shared/work-orders/wording';
import { useFormState } from '../../../form/form-context';
import { NumberInput } from '../../../form/number-input';
import { IconButton } from '../../../ui/icon-button';

export const KIND_LABELS: Record<StepKind, string> = {
  install: 'Install',
  replace: 'Replace the board of',
  update: 'Update',
  tick: 'Ask for a tick',
  note: 'Ask for a note',
  reading: 'Ask for a reading',
  photo: 'Ask for a photo',
};

interface Props {
  steps: Step[];
  at: number;
  isNew: boolean;
  onChange(steps: object[]): void;
}

export function StepRow({ steps, at, isNew, onChange }: Props) {
  const { errors } = useFormState();
  const step = steps[at]!;
  const isOwn = !isDeviceStep(step);
  const number = at + 1;
  const errorOf = (field: keyof Step) => errors?.[`steps.${at}.${field}`]?.join(', ');
  const set = (field: keyof Step, value: unknown) =>
    onChange(steps.map((each) => (each === step ? { ...step, [field]: value === '' ? undefined : value } : each)));
  const moveTo = (place: number) => onChange(steps.toSpliced(at, 1).toSpliced(place, 0, step));
  const text = (field: 'text' | 'unit') => ({
    value: step[field] ?? '',
    error: errorOf(field),
    onChange: ({ target }: { target: HTMLInputElement }) => set(field, target.value),
  });
  const limit = (field: 'min' | 'max', label: string) => (
    <NumberInput label={label} value={step[field]} error={errorOf(field)} onChange={(value) => set(field, value)} />
  );

  return (
    <Paper component="li" withBorder p="xs" aria-label={`Step ${number}`}>
      <Stack gap={6}>
        <Group gap="xs">
          <Text size="sm" fw={500} flex="1 1 180px" style={{ overflowWrap: 'anywhere' }}>
            {number}. {isOwn ? KIND_LABELS[step.kind] : stepTitle(step)}
          </Text>
          <TextInput
            flex="4 1 240px"
            aria-label={isOwn ? 'What to do' : 'Remark'}
            placeholder={isOwn ? 'What to do' : 'A remark, if it needs one'}
            autoFocus={isNew && isOwn}
            {...text('text')}
            error={errorOf('text') ?? errorOf('device')}
          />
          <Group gap={2} wrap="nowrap">
            <IconButton label="Move up" icon={IconArrowUp} disabled={at === 0} onClick={() => moveTo(at - 1)} />
            <IconButton
              label="Move down"
              icon={IconArrowDown}
              disabled={number === steps.length}
              onClick={() => moveTo(at + 1)}
            />
            <IconButton label="Remove" icon={IconX} onClick={() => onChange(steps.toSpliced(at, 1))} />
          </Group>
        </Group>
        {step.kind === 'reading' && (
          <SimpleGrid cols={3} spacing="xs">
            <TextInput label="Unit" {...text('unit')} />
            {limit('min', 'Lowest')}
            {limit('max', 'Highest')}
          </SimpleGrid>
        )}
      </Stack>
    </Paper>
  );
}
