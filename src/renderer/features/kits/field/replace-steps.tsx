import { Button, Group, Stack, Text, Textarea, Timeline } from '@mantine/core';
import { IconCheck, IconSchema, IconUpload } from '@tabler/icons-react';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { devicePath } from '@shared/devices/paths';
import type { Device } from '@shared/entities/device';
import type { Passport } from '@shared/entities/passport';
import { api } from '../../../api/client';
import { refresh } from '../../../api/queries';
import { ErrorAlert } from '../../../ui/error-alert';
import { toast } from '../../../ui/toasts';
import { useSubmit } from '../../../ui/use-submit';
import { DefinitionSheet } from '../../definitions';
import { openUpload } from '../../firmware';

const lastFlashed = ({ created, _updated = created }: Passport) => _updated;

interface Props {
  device: Device;
  /** The device's passports, kept live: flashing a board adds its own. */
  boards: Passport[];
  /** Where to go afterwards, if not to its notes. */
  back?: string;
}

export function ReplaceSteps({ device: { name, deviceDefinition }, boards, back }: Props) {
  const navigate = useNavigate();
  const [knownAtFirst] = useState(boards.map(({ mac }) => mac));
  const [showsSheet, showSheet] = useState(false);
  const [reason, setReason] = useState('');
  const newest = boards.toSorted((a, b) => lastFlashed(a).localeCompare(lastFlashed(b))).at(-1);
  // With two boards, or one that took another's place, the new one was flashed before this screen opened.
  const fresh =
    boards.findLast(({ mac }) => !knownAtFirst.includes(mac)) ??
    (boards.length > 1 || newest?.replaced?.length ? newest : undefined);
  const old = boards.filter((board) => board !== fresh).map(({ mac }) => mac);

  const finish = useSubmit({
    mutationFn: () =>
      api('POST devices/:id/replace-board', { params: { id: name }, body: { mac: fresh!.mac, reason } }),
    async onSuccess() {
      toast('Board replaced', `${name} is now ${fresh!.mac}.`);
      await Promise.all([refresh('passports'), refresh('devicenotes')]);
      void navigate(back ?? `${devicePath(name)}?tab=notes`);
    },
  });
  const bullet = (step: number) => (fresh && step < 3 ? <IconCheck size={14} /> : <Text size="xs">{step}</Text>);

  return (
    <>
      <Timeline active={fresh ? 2 : -1} bulletSize={24} lineWidth={2} maw={620}>
        <Timeline.Item bullet={bullet(1)} title="Take the old board out, and wire the new one">
          <Text size="sm" c="dimmed" my={6}>
            The new board takes over the name, the broker password and the history. Leave the old one switched off, or
            both would speak as {name}.
          </Text>
          <Button variant="default" leftSection={<IconSchema size={14} />} onClick={() => showSheet(true)}>
            Wiring sheet
          </Button>
        </Timeline.Item>
        <Timeline.Item bullet={bullet(2)} title="Flash the new board">
          <Text size="sm" c="dimmed" my={6} role="status">
            {fresh
              ? `${fresh.mac} is flashed as ${name}.`
              : 'Plug it in by USB. Firmware that is already built needs no ESPHome.'}
          </Text>
          <Button
            variant={fresh ? 'default' : 'filled'}
            leftSection={<IconUpload size={14} />}
            onClick={() => openUpload(name)}
          >
            Upload
          </Button>
        </Timeline.Item>
        <Timeline.Item bullet={bullet(3)} title="Record it">
          <Stack gap="xs" mt={6}>
            <Text size="sm" c="dimmed">
              {old.length > 0 && `The passport of ${old.join(', ')} goes. `}A note names the new board, and travels in
              the return kit.
            </Text>
            <Textarea
              label="What was wrong"
              autosize
              minRows={2}
              error={reason.length > 2000 && 'At most 2,000 characters'}
              value={reason}
              onChange={(event) => setReason(event.target.value)}
            />
            {finish.error && <ErrorAlert error={finish.error} />}
            <Group>
              <Button disabled={!fresh} loading={finish.isPending} onClick={() => finish.mutate()}>
                Finish
              </Button>
            </Group>
          </Stack>
        </Timeline.Item>
      </Timeline>
      {showsSheet && <DefinitionSheet name={deviceDefinition} onClose={() => showSheet(false)} />}
    </>
  );
}
