import { Text } from '@mantine/core';
import { describeSchema } from '@shared/entities/describe';
import { batchNames, deviceBatchSchema } from '@shared/entities/device';
import type { Fields } from '@shared/entities/entity';
import { api } from '../../../api/client';
import { refresh } from '../../../api/queries';
import { RecordForm } from '../../../form/record-form';
import { FormDialog } from '../../../ui/form-dialog';
import { plural } from '../../../ui/format';
import { toast } from '../../../ui/toasts';
import { TagsField } from '../../device-filter';

const CUSTOM_FIELDS = { tags: TagsField };

const spanOf = (names: string[]) => (names.length > 1 ? `${names[0]} to ${names.at(-1)}` : names[0]);

function preview(values: Fields) {
  const { data } = deviceBatchSchema.safeParse({ ...values, deviceDefinition: 'any' });
  return (
    data && (
      <Text size="sm" c="dimmed">
        Creates {spanOf(batchNames(data))}, each with its own broker password.
      </Text>
    )
  );
}

export function BatchForm({ onDone }: { onDone(): void }) {
  return (
    <FormDialog title="Add many devices" onClose={onDone}>
      <RecordForm
        inDialog
        mode="add"
        schema={describeSchema(deviceBatchSchema)}
        initial={{ prefix: 'bin', count: 10, start: 1, otaEnabled: false }}
        customFields={CUSTOM_FIELDS}
        save={(values) => api('POST fleet/devices', { form: values })}
        onCancel={onDone}
        onSaved={({ names }) => {
          toast(`${plural(names.length, 'device')} created`, spanOf(names));
          void refresh('devices');
          onDone();
        }}
      >
        {preview}
      </RecordForm>
    </FormDialog>
  );
}
