import { Button, Group, Stack, Text } from '@mantine/core';
import { describeSchema } from '@shared/entities/describe';
import { isAdopted, type Device } from '@shared/entities/device';
import type { Fields } from '@shared/entities/entity';
import { adoptionSchema, type NativeLinkView } from '@shared/links/native-link';
import { api } from '../../../api/client';
import { refresh } from '../../../api/queries';
import { RecordForm } from '../../../form/record-form';
import { SectionCard } from '../../../ui/section-card';
import { useUrlParams } from '../../../ui/url-params';

const STATES = {
  connecting: 'Connecting to',
  connected: 'Connected to',
  disconnected: 'Not connected to',
  standby: 'The board is on the broker itself, so Wirebench does not connect to',
};

function wordsOf(link?: NativeLinkView): string {
  if (!link?.address)
    return "With an address, Wirebench reaches its board over ESPHome's native API, and needs no MQTT.";
  const behind = link.isBehindFile
    ? ' Its file has another address or key, which the board gets with its next update.'
    : '';
  return `${STATES[link.state]} ${link.address}, ${link.encrypted ? 'with a key' : 'with no key'}.${behind}`;
}

export function NativeLinkCard({ device, link }: { device: Device; link?: NativeLinkView }) {
  const [params, changeParams] = useUrlParams();
  const { name, apiAddress, apiKey } = device;
  const schema = describeSchema(isAdopted(device) ? adoptionSchema : adoptionSchema.partial());
  const close = () => changeParams({ edit: undefined }, { replace: true });

  /** Only what was changed, since a key that is sent replaces the one that last worked. */
  async function save({ address, key }: Fields) {
    const form = {
      ...((address || undefined) !== apiAddress && { address: address || null }),
      ...((key || undefined) !== apiKey && { key: key || null }),
    };
    await api('POST devices/:id/native-link', { params: { id: name }, form });
    await refresh(`devices/${name}`);
  }

  return (
    <SectionCard title="Native API">
      <Stack gap="xs">
        <Text size="sm" c="dimmed">
          {wordsOf(link)}
        </Text>
        {params.get('edit') === 'link' ? (
          <RecordForm
            inDialog
            mode="edit"
            keptBy={['tab', 'edit']}
            schema={schema}
            initial={{ address: apiAddress, key: apiKey }}
            save={save}
            onCancel={close}
            onSaved={close}
          >
            {() =>
              link &&
              !isAdopted(device) && (
                <Text size="xs" c="dimmed">
                  What is left empty is read from its file.
                </Text>
              )
            }
          </RecordForm>
        ) : (
          <Group gap="xs" mt={4}>
            <Button variant="default" onClick={() => changeParams({ edit: 'link' }, { replace: true })}>
              {link ? 'Edit address and key' : 'Set an address'}
            </Button>
          </Group>
        )}
      </Stack>
    </SectionCard>
  );
}
