import { Button, Group, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { codeOf } from '@shared/api/errors';
import type { ListedDevice } from '@shared/devices/device-state';
import type { DeviceChanges } from '@shared/devices/bulk-edit';
import { someNames } from '@shared/text/name-lists';
import { api } from '../../../api/client';
import { refresh } from '../../../api/queries';
import { ErrorAlert } from '../../../ui/error-alert';
import { plural } from '../../../ui/format';
import { FormDialog } from '../../../ui/form-dialog';
import { toast } from '../../../ui/toasts';
import { useSubmit } from '../../../ui/use-submit';
import { EditFields } from './edit-fields';
import { EditPreview } from './edit-preview';

/** The same change to many devices: first what to change, then what that does to each. */
export function EditDialog({ devices, onClose }: { devices: ListedDevice[]; onClose(): void }) {
  const [changes, setChanges] = useState<DeviceChanges>({});
  const [isPreviewing, setPreviewing] = useState(false);
  const names = devices.map(({ name }) => name);
  const edit = { devices: names, changes };
  const hasChanges = Object.values(changes).some((value) => value !== undefined);
  const preview = useSubmit({
    mutationFn: () => api('POST fleet/edit/preview', { body: edit }),
    onSuccess: () => setPreviewing(true),
  });
  const apply = useSubmit({
    mutationFn: (fingerprint: string) => api('POST fleet/edit', { body: { ...edit, fingerprint } }),
    onError: (error) => codeOf(error) === 'conflict' && preview.mutate(),
    onSuccess({ devices: edited }) {
      const outdated = edited.flatMap(({ name, needsFirmware }) => (needsFirmware ? name : []));
      toast(
        `${plural(edited.length, 'device')} changed`,
        outdated.length > 0 ? `New firmware is needed for ${someNames(outdated)}.` : undefined,
      );
      void Promise.all([refresh('devices'), refresh('fleet')]);
      onClose();
    },
  });
  const shown = isPreviewing ? preview.data : undefined;
  const error = preview.error ?? apply.error;

  function back() {
    apply.reset();
    setPreviewing(false);
  }

  return (
    <FormDialog title={`Edit ${plural(names.length, 'device')}`} size={760} dirty={hasChanges} onClose={onClose}>
      <Stack>
        <Text size="sm" c="dimmed">
          {someNames(names)}
        </Text>
        {error && <ErrorAlert error={error} prefix="" />}
        {shown && <EditPreview preview={shown} />}
        {!isPreviewing && <EditFields devices={devices} changes={changes} onChange={setChanges} />}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={isPreviewing ? back : onClose}>
            {isPreviewing ? 'Back' : 'Cancel'}
          </Button>
          <Button
            disabled={shown ? shown.devices.length === 0 || shown.devices.some((device) => device.error) : !hasChanges}
            loading={preview.isPending || apply.isPending}
            // The second click of a double click must not apply what nobody has seen.
            onClick={(event) => event.detail < 2 && (shown ? apply.mutate(shown.fingerprint) : preview.mutate())}
          >
            {shown ? `Change ${plural(shown.devices.length, 'device')}` : 'Preview'}
          </Button>
        </Group>
      </Stack>
    </FormDialog>
  );
}
