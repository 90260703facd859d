import { Button, Group, Modal, Stack } from '@mantine/core';
import { useState } from 'react';
import { checkSchema, type Check, type CheckStep } from '@shared/checks/check';
import type { Subsystem } from '@shared/definitions/subsystem';
import { api } from '../../api/client';
import { confirmDiscard } from '../../ui/confirm';
import { ErrorAlert } from '../../ui/error-alert';
import { toast } from '../../ui/toasts';
import { useSubmit } from '../../ui/use-submit';
import { CheckForm } from './check-form';

interface Props {
  definition: string;
  steps: CheckStep[];
  subsystems: Subsystem[];
  onClose(): void;
}

/** Names what was recorded on a device's page, and adds it to the stored definition. */
export function RecordedCheckDialog({ definition, steps, subsystems, onClose }: Props) {
  const [check, setCheck] = useState<Check>({ name: '', steps });
  const saving = useSubmit({
    async mutationFn() {
      if (!checkSchema.safeParse(check).success) return;
      const params = { id: definition };
      const { checks = [], _revision } = await api('GET devicedefinitions/:id', { params });
      await api('POST devicedefinitions/:id', { params, body: { checks: [...checks, check], _revision } });
      toast('Check added', `Run it from the editor of ${definition}.`);
      onClose();
    },
  });
  const discard = async () => (await confirmDiscard()) && onClose();
  return (
    <Modal opened size={760} title={`New check of ${definition}`} onClose={discard}>
      <Stack gap="sm">
        {saving.error && <ErrorAlert error={saving.error} />}
        <Group>
          <CheckForm check={check} subsystems={subsystems} showErrors={!saving.isIdle} onChange={setCheck} />
        </Group>
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={discard}>
            Discard
          </Button>
          <Button loading={saving.isPending} onClick={() => saving.mutate()}>
            Add to the definition
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
