import { Badge, Group, Stack, Text } from '@mantine/core';
import { IconLock, IconLockOpen } from '@tabler/icons-react';
import type { Site } from '@shared/entities/site';
import { SectionCard } from '../../ui/section-card';

export function WifiCard({ site: { wifi } }: { site: Site }) {
  return (
    <SectionCard title="Wi-Fi networks">
      <Stack gap={6}>
        {wifi.map(({ ssid, password }, at) => {
          const Lock = password ? IconLock : IconLockOpen;
          return (
            <Group key={at} gap="xs" wrap="nowrap">
              <Lock size={14} role="img" aria-label={password ? 'With a password' : 'Without a password'} />
              <Text size="sm" className="mono" truncate>
                {ssid}
              </Text>
              {at === 0 && wifi.length > 1 && <Badge color="gray">Preferred</Badge>}
            </Group>
          );
        })}
        {wifi.length === 0 && (
          <Text size="sm" c="dimmed">
            None yet, so each device joins the network of its definition.
          </Text>
        )}
      </Stack>
    </SectionCard>
  );
}
