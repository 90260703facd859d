import { Button, Group, Modal, NavLink, Stack, Text } from '@mantine/core';
import { IconChecklist, IconPlayerPlay, IconPlus, IconTrash } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { describeStep, isChecking, MAX_CHECKS, type Check, type CheckRun } from '@shared/checks/check';
import type { Subsystem } from '@shared/definitions/subsystem';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import { EmptyState } from '../../ui/empty-state';
import { ErrorAlert } from '../../ui/error-alert';
import { SimulatedBadge } from '../../ui/simulated-badge';
import { attempt } from '../../ui/toasts';
import { LogView } from '../../ui/logs/log-view';
import { TwinFailure } from '../twins';
import { CheckForm } from './check-form';
import { OutcomeIcon } from './outcome-icon';
import { stepOfKind } from './step-row';
import { checksPath, useCheckRun } from './use-check-run';

interface Props {
  definition: string;
  /** Absent while there are unsaved changes. */
  revision?: number;
  checks: Check[];
  chosen: number;
  subsystems: Subsystem[];
  showErrors: boolean;
  onChoose(index: number): void;
  onChange(checks: Check[]): void;
  /** Saves the definition, and says whether it did. */
  save(): Promise<boolean>;
  onShowLine(line: number): void;
  onClose(): void;
}

function summaryOf({ state, checks, revision }: CheckRun, revisionNow?: number): string {
  if (state === 'building') return 'Compiling the firmware…';
  if (state === 'running') return 'Running…';
  if (state === 'cancelled' || state === 'broken') return 'The checks did not finish.';
  const tally = `${checks.filter((check) => check.state === 'passed').length} of ${checks.length} passed`;
  return revision === revisionNow ? tally : `${tally}, before the latest changes`;
}

export function ChecksDialog(props: Props) {
  const {
    definition,
    checks,
    chosen,
    subsystems,
    showErrors,
    onChoose: choose,
    onChange,
    save,
    onShowLine,
    onClose,
  } = props;
  const run = useCheckRun(definition);
  const params = { name: definition };
  const at = Math.min(chosen, checks.length - 1);
  const check = checks[at];

  /** A result holds only for the steps that were run. */
  const resultOf = ({ name, steps }: Check) =>
    run?.checks.find(
      (result) =>
        result.name === name.trim() && result.steps.map(({ text }) => text).join() === steps.map(describeStep).join(),
    );

  const starting = useMutation({
    async mutationFn() {
      if (await save())
        await api('POST devicedefinitions/:name/checks', { params }).then(() => refresh(checksPath(definition)));
    },
  });

  const add = (
    <Button
      variant="default"
      size="compact-sm"
      leftSection={<IconPlus size={14} />}
      disabled={checks.length >= MAX_CHECKS}
      onClick={() => {
        onChange([...checks, { name: '', steps: [stepOfKind('set'), stepOfKind('expect')] }]);
        choose(checks.length);
      }}
    >
      Add a check
    </Button>
  );
  const log = check && resultOf(check)?.log;

  return (
    <Modal opened size={980} title={`Checks of ${definition}`} onClose={onClose}>
      {!check ? (
        <EmptyState
          icon={IconChecklist}
          title="No checks yet"
          hint="A check sets inputs, sends commands and expects values. Write one here, or run the firmware and record one."
        >
          {add}
        </EmptyState>
      ) : (
        <Stack gap="sm">
          <Group gap="xs">
            {run && isChecking(run) ? (
              <Button
                variant="default"
                onClick={() => attempt(() => api('POST devicedefinitions/:name/checks/cancel', { params }))}
              >
                Cancel
              </Button>
            ) : (
              <Button
                leftSection={<IconPlayerPlay size={14} />}
                loading={starting.isPending}
                onClick={() => starting.mutate()}
              >
                Run checks
              </Button>
            )}
            <Text size="sm" role="status" fw={run && 600} c={run ? undefined : 'dimmed'}>
              {run ? summaryOf(run, props.revision) : 'Saves the definition, and runs each check on a new twin.'}
            </Text>
            {run && <SimulatedBadge />}
          </Group>
          {starting.error && <ErrorAlert error={starting.error} prefix="" />}
          {run?.failure && <TwinFailure failure={run.failure} onShow={onShowLine} />}
          <Group align="flex-start" gap="md">
            <Stack gap={2} flex="0 1 230px">
              {checks.map((each, index) => (
                <NavLink
                  key={index}
                  component="button"
                  active={index === at}
                  label={each.name || 'New check'}
                  leftSection={<OutcomeIcon state={resultOf(each)?.state} />}
                  onClick={() => choose(index)}
                />
              ))}
              <Group gap="xs" mt="xs">
                {add}
                <Button
                  variant="subtle"
                  color="red"
                  size="compact-sm"
                  leftSection={<IconTrash size={14} />}
                  onClick={() => onChange(checks.toSpliced(at, 1))}
                >
                  Remove
                </Button>
              </Group>
            </Stack>
            <CheckForm
              key={`${at} of ${checks.length}`}
              check={check}
              result={resultOf(check)}
              subsystems={subsystems}
              showErrors={showErrors}
              onChange={(changed) => onChange(checks.with(at, changed))}
            />
          </Group>
          {log && <LogView label="Console of the twin" lines={log} height={160} />}
        </Stack>
      )}
    </Modal>
  );
}
