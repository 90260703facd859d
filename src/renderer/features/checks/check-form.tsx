import { Button, Checkbox, Group, Stack, Text, TextInput } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { faultsOf } from '@shared/api/validation';
import { checkSchema, MAX_STEPS, type Check, type CheckResult, type CheckStep } from '@shared/checks/check';
import type { Subsystem } from '@shared/definitions/subsystem';
import { stepOfKind, StepRow } from './step-row';

interface Props {
  check: Check;
  /** Of a run of this same check. */
  result?: CheckResult;
  subsystems: Subsystem[];
  showErrors: boolean;
  onChange(check: Check): void;
}

export function CheckForm({ check, result, subsystems, showErrors, onChange }: Props) {
  const { steps } = check;
  const faults = showErrors ? faultsOf(checkSchema, check) : {};
  const errorAt = (path: string) => faults[path]?.[0];
  const setSteps = (next: CheckStep[]) => onChange({ ...check, steps: next });
  return (
    <Stack gap="xs" flex="1 1 420px" miw={0}>
      <Group gap="md" align="flex-start">
        <TextInput
          aria-label="Name of the check"
          placeholder="What it proves"
          flex="1 1 220px"
          // The first is for a check added to the open dialog, the second for the dialog's opening.
          autoFocus={check.name === ''}
          data-autofocus={check.name === '' || undefined}
          error={errorAt('name')}
          value={check.name}
          onChange={({ target }) => onChange({ ...check, name: target.value })}
        />
        <Checkbox
          size="xs"
          mt={8}
          label="Only on a twin"
          checked={check.twinOnly ?? false}
          onChange={({ target }) => onChange({ ...check, twinOnly: target.checked || undefined })}
        />
      </Group>
      <ol aria-label="Steps" style={{ margin: 0, padding: 0, listStyle: 'none' }}>
        {steps.map((step, at) => (
          <StepRow
            key={at}
            number={at + 1}
            step={step}
            result={result?.steps[at]}
            subsystems={subsystems}
            isForBoards={!check.twinOnly}
            errorOf={(field) => errorAt(`steps.${at}.${field}`)}
            onChange={(changed) => setSteps(steps.with(at, changed))}
            onMoveUp={at > 0 ? () => setSteps(steps.toSpliced(at - 1, 2, step, steps[at - 1]!)) : undefined}
            onRemove={() => setSteps(steps.toSpliced(at, 1))}
          />
        ))}
      </ol>
      <Group gap="xs">
        <Button
          variant="default"
          size="compact-sm"
          leftSection={<IconPlus size={14} />}
          disabled={steps.length >= MAX_STEPS}
          onClick={() =>
            setSteps([...steps, stepOfKind(steps.length === 0 || steps.at(-1)!.do === 'expect' ? 'set' : 'expect')])
          }
        >
          Add a step
        </Button>
        <Text size="xs" c={errorAt('steps') ? 'red' : 'dimmed'} flex="1 1 240px">
          {errorAt('steps') ?? 'Expect a word, a number, a range (3.5..4), any reading (*), or members of JSON.'}
        </Text>
      </Group>
    </Stack>
  );
}
