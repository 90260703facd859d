import { Autocomplete, Group, NativeSelect, Text, TextInput } from '@mantine/core';
import { IconArrowUp, IconX } from '@tabler/icons-react';
import { payloadOfStep, type CheckResult, type CheckStep } from '@shared/checks/check';
import type { Subsystem } from '@shared/definitions/subsystem';
import { NumberInput } from '../../form/number-input';
import { IconButton } from '../../ui/icon-button';
import { OutcomeIcon } from './outcome-icon';

const KINDS = [
  { value: 'set', label: 'Set input' },
  { value: 'send', label: 'Send' },
  { value: 'wait', label: 'Wait' },
  { value: 'expect', label: 'Expect' },
];

const MONOSPACE = { fontFamily: 'var(--mantine-font-family-monospace)', fontSize: 12 };
const CODE = { input: MONOSPACE, option: MONOSPACE };
const PLACEHOLDERS = { set: 'ON, or 3.7', send: 'ON, or PRESS', expect: 'ON, or 3.5..4' };

/** A step of another kind, which keeps what the two have in common. */
export function stepOfKind(kind: CheckStep['do'], from?: CheckStep): CheckStep {
  const { endpoint, value } = from && from.do !== 'wait' ? from : { endpoint: '', value: '' };
  if (kind === 'wait') return { do: kind, seconds: 1 };
  return kind === 'expect' ? { do: kind, endpoint, value, seconds: 5 } : { do: kind, endpoint, value };
}

function endpointsFor(kind: CheckStep['do'], subsystems: Subsystem[]): string[] {
  const offered = subsystems.flatMap(({ actions, monitors }): { endpoint: string }[] => {
    if (kind === 'send') return actions;
    const isRead = (name: string) => name !== 'report' && !actions.some(({ monitor }) => monitor === name);
    return kind === 'set' ? monitors.filter(({ name }) => isRead(name)) : monitors;
  });
  return [...new Set(offered.map(({ endpoint }) => endpoint))];
}

interface Props {
  number: number;
  step: CheckStep;
  result?: CheckResult['steps'][number];
  subsystems: Subsystem[];
  /** Whether an operator may have to take it. */
  isForBoards: boolean;
  errorOf(field: string): string | undefined;
  onChange(step: CheckStep): void;
  onMoveUp?(): void;
  onRemove(): void;
}

export function StepRow({
  number,
  step,
  result,
  subsystems,
  isForBoards,
  errorOf,
  onChange,
  onMoveUp,
  onRemove,
}: Props) {
  const field = (name: string, label: string) => ({
    size: 'xs',
    'aria-label': `${label} of step ${number}`,
    error: errorOf(name),
  });
  return (
    <li style={{ padding: '5px 0', borderTop: 'var(--hairline)' }}>
      <Group gap={6} align="flex-start">
        <Group h={30}>
          <OutcomeIcon state={result?.state} />
        </Group>
        <NativeSelect
          {...field('do', 'Kind')}
          w={96}
          data={KINDS}
          value={step.do}
          onChange={({ target }) => onChange(stepOfKind(target.value as CheckStep['do'], step))}
        />
        {step.do !== 'wait' && (
          <>
            <Autocomplete
              {...field('endpoint', 'Endpoint')}
              flex="3 1 200px"
              styles={CODE}
              placeholder="Endpoint"
              data={endpointsFor(step.do, subsystems)}
              value={step.endpoint}
              onChange={(endpoint) => onChange({ ...step, endpoint })}
            />
            <TextInput
              {...field('value', 'Value')}
              flex="2 1 100px"
              styles={CODE}
              placeholder={PLACEHOLDERS[step.do]}
              value={payloadOfStep(step)}
              onChange={({ target }) => onChange({ ...step, value: target.value })}
            />
          </>
        )}
        {'seconds' in step && (
          <NumberInput
            {...field('seconds', 'Seconds')}
            w={step.do === 'wait' ? 70 : 104}
            leftSection={
              step.do === 'expect' && (
                <Text size="xs" c="dimmed">
                  within
                </Text>
              )
            }
            leftSectionWidth={48}
            rightSection={
              <Text size="xs" c="dimmed">
                s
              </Text>
            }
            rightSectionWidth={20}
            value={step.seconds}
            onChange={(seconds) => onChange({ ...step, seconds: seconds as number })}
          />
        )}
        <Group gap={0} ml="auto" wrap="nowrap">
          <IconButton
            label={`Move step ${number} up`}
            icon={IconArrowUp}
            bg="none"
            disabled={!onMoveUp}
            onClick={onMoveUp}
          />
          <IconButton label={`Remove step ${number}`} icon={IconX} onClick={onRemove} />
        </Group>
      </Group>
      {step.do === 'set' && isForBoards && (
        <TextInput
          {...field('ask', 'Request')}
          variant="unstyled"
          ml={124}
          placeholder="What to ask the operator of a real board (optional)"
          value={step.ask ?? ''}
          onChange={({ target }) => onChange({ ...step, ask: target.value || undefined })}
        />
      )}
      {result?.state === 'failed' && (
        <Text size="xs" ml={22} mt={4} c="red" style={{ overflowWrap: 'anywhere' }}>
          {result.detail}
        </Text>
      )}
    </li>
  );
}
