import { Button } from '@mantine/core';
import { IconCpu, IconPlayerPlay } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { codeOf, messageOf } from '@shared/api/errors';
import { confirm } from '../../ui/confirm';
import { attempt, toastError } from '../../ui/toasts';

export function SimulateButton({ onSimulate }: { onSimulate(): Promise<void> }) {
  return (
    <Button
      variant="default"
      title="A light virtual device, with made-up readings"
      leftSection={<IconPlayerPlay size={14} />}
      onClick={() => attempt(onSimulate)}
    >
      Simulate
    </Button>
  );
}

/** Where no twin can run, it says what to install and offers the virtual device. */
export function RunFirmwareButton({ onRun, onSimulate }: { onRun(): Promise<void>; onSimulate(): Promise<void> }) {
  const { mutate, isPending } = useMutation({
    mutationFn: onRun,
    onError(error) {
      if (codeOf(error) !== 'twins_unavailable') return toastError(error);
      const note = `${messageOf(error)} The light virtual device needs nothing, but makes its readings up.`;
      const question = { title: 'Firmware cannot run on this computer yet', note, confirm: 'Simulate instead' };
      void attempt(async () => (await confirm({ ...question, danger: false })) && onSimulate());
    },
  });
  return (
    <Button
      variant="default"
      title="A twin: the real firmware, compiled for this computer"
      leftSection={<IconCpu size={14} />}
      loading={isPending}
      onClick={() => mutate()}
    >
      Run its firmware
    </Button>
  );
}
