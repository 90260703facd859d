import { Button, Group, Text, TextInput } from '@mantine/core';
import { IconArrowBackUp, IconHome, IconReplace, IconSchema, IconUpload } from '@tabler/icons-react';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { isFlashable, type DeviceReadiness } from '@shared/kits/kit';
import { someNames } from '@shared/text/name-lists';
import { api } from '../../../api/client';
import { refresh } from '../../../api/queries';
import { ActionMenu } from '../../../data-view/action-menu';
import type { Action } from '../../../data-view/data-view-options';
import { confirm } from '../../../ui/confirm';
import { DeviceLink } from '../../../ui/device-link';
import { formatCount } from '../../../ui/format';
import { SectionCard } from '../../../ui/section-card';
import { DefinitionSheet } from '../../definitions';
import { openFlash, openUpload } from '../../firmware';
import classes from '../kits.module.css';
import { replaceBoardPath } from '../paths';
import { StateBadge } from '../state-badge';

const SHOWN = 25;

async function adopt(listed: DeviceReadiness[]): Promise<void> {
  const devices = listed.map(({ device }) => device);
  const note =
    "New firmware will then look for this computer's own address. Without a shared image that needs ESPHome, and each board must be flashed again.";
  if (!(await confirm({ title: `Keep ${someNames(devices, 3)} at this computer?`, note, confirm: 'Keep here' })))
    return;
  await api('POST kits/adopt', { body: { devices } });
  await Promise.all([refresh('kits'), refresh('devices'), refresh('fleet')]);
}

export function FieldDevicesCard({ devices }: { devices: DeviceReadiness[] }) {
  const navigate = useNavigate();
  const [filter, setFilter] = useState('');
  const [sheet, showSheet] = useState<string>();
  const found = devices.filter(({ device }) => device.includes(filter.trim().toLowerCase()));
  const actions: Action<DeviceReadiness>[] = [
    { label: 'Wiring sheet', icon: IconSchema, run: ({ definition }) => showSheet(definition) },
    { label: 'Replace its board', icon: IconReplace, run: ({ device }) => navigate(replaceBoardPath(device)) },
    {
      label: 'Upload previous firmware',
      icon: IconArrowBackUp,
      visible: ({ previous }) => previous !== undefined,
      run: ({ device, previous }) => openFlash({ device, firmware: previous!.id }),
    },
    { label: 'Keep at this computer', icon: IconHome, run: (device) => adopt([device]) },
  ];
  const aside = devices.length > 1 && (
    <Group gap="xs">
      {(devices.length > SHOWN || filter) && (
        <TextInput
          size="xs"
          aria-label="Find a device"
          placeholder="Find a device"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      <ActionMenu
        label="Actions for all devices from kits"
        target={devices}
        actions={[{ label: 'Keep all at this computer', icon: IconHome, run: adopt }]}
      />
    </Group>
  );
  return (
    <SectionCard title={`Devices from kits (${formatCount(devices.length)})`} aside={aside} flush>
      {found.slice(0, SHOWN).map((each) => (
        <div key={each.device} className={classes.row}>
          <DeviceLink name={each.device} miw={90} />
          <StateBadge state={each.state} />
          <Text inherit c="dimmed" flex="1 1 140px">
            {isFlashable(each.state) ? (
              <>
                {each.definition} · <span className="mono">{each.current?.version}</span>
              </>
            ) : (
              each.problem
            )}
          </Text>
          <Group gap={4} wrap="nowrap" ml="auto">
            <Button
              variant="default"
              size="compact-sm"
              aria-label={`Upload to ${each.device}`}
              leftSection={<IconUpload size={14} />}
              onClick={() => openUpload(each.device)}
            >
              Upload
            </Button>
            <ActionMenu label={`Actions for ${each.device}`} target={each} actions={actions} />
          </Group>
        </div>
      ))}
      {(found.length > SHOWN || found.length === 0) && (
        <Text className={classes.row} c="dimmed">
          {found.length === 0
            ? 'No device has such a name.'
            : `${formatCount(found.length - SHOWN)} more. Find one by its name.`}
        </Text>
      )}
      {sheet && <DefinitionSheet name={sheet} onClose={() => showSheet(undefined)} />}
    </SectionCard>
  );
}
