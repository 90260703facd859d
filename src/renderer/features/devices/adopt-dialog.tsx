import { Text } from '@mantine/core';
import { describeSchema } from '@shared/entities/describe';
import { isAdopted, type Device } from '@shared/entities/device';
import { adoptionSchema } from '@shared/links/native-link';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import { RecordForm } from '../../form/record-form';
import { FormDialog } from '../../ui/form-dialog';
import { toast } from '../../ui/toasts';

interface Props {
  /** To begin with. */
  address?: string;
  onClose(): void;
  /** Called in place of `onClose`. */
  onAdopted(device: Device): void;
}

export function AdoptDialog({ address, onClose, onAdopted }: Props) {
  return (
    <FormDialog title="Adopt by address" onClose={onClose}>
      <Text size="sm" c="dimmed" mb="sm">
        For a board that runs ESPHome with <span className="mono">api:</span>. It tells Wirebench what it has, so no
        YAML is needed, and nothing is flashed.
      </Text>
      <RecordForm
        inDialog
        mode="add"
        submitLabel="Adopt"
        schema={describeSchema(adoptionSchema)}
        initial={address ? { address } : {}}
        save={(values) => api('POST fleet/adopt', { form: values })}
        onCancel={onClose}
        onSaved={(device) => {
          toast(
            `${device.hostname} is here as ${device.name}`,
            isAdopted(device) ? undefined : `It has the definition ${device.deviceDefinition}.`,
          );
          void refresh('devices');
          onAdopted(device);
        }}
      />
    </FormDialog>
  );
}
