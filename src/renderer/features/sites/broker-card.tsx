import { Button, Stack, Text } from '@mantine/core';
import { addressText } from '@shared/broker/broker-status';
import { brokerAddressIn, type Site } from '@shared/entities/site';
import type { SiteStatus } from '@shared/sites/site-status';
import { someNames } from '@shared/text/name-lists';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import { usePermits } from '../../api/use-can';
import { confirm } from '../../ui/confirm';
import { SectionCard } from '../../ui/section-card';
import { attempt, toast } from '../../ui/toasts';
import { openOta } from '../firmware';

export function BrokerCard({ site, here, devices }: SiteStatus & { site: Site }) {
  const permits = usePermits();
  const named = brokerAddressIn(site.broker ?? '');
  const elsewhere = named ? [] : devices.filter(({ broker }) => addressText(broker) !== addressText(here));

  async function pointHere() {
    const note = (
      <>
        This computer is at <b className="mono">{addressText(here)}</b>.{' '}
        {named && `The site will no longer name ${addressText(named)}. `}
        Each board follows once it has been updated or flashed.
      </>
    );
    const title = `Point the boards of ${site.name} at this computer?`;
    if (!(await confirm({ title, note, confirm: 'Point them here', danger: false }))) return;
    const status = await api('POST sites/:id/point-here', { params: { id: site.name } });
    await refresh('sites');
    const behind = status.devices.filter(({ firmware }) => firmware !== 'current');
    const byAir = behind.flatMap(({ name, otaEnabled }) => (otaEnabled ? name : []));
    const byCable = behind.flatMap(({ name, otaEnabled }) => (otaEnabled ? [] : name));
    toast(
      `New firmware looks for ${addressText(status.here)}`,
      byCable.length > 0 ? `These take it only by cable: ${someNames(byCable)}.` : undefined,
    );
    if (byAir.length > 0 && permits('flashBoards')) openOta(byAir);
  }

  const button = permits('editSites') && (
    <Button variant="default" size="compact-sm" onClick={() => attempt(pointHere)}>
      Point its boards at this computer
    </Button>
  );
  return (
    <SectionCard title="Broker" aside={button}>
      <Stack gap={2}>
        <Text ff="monospace" fw={600} style={{ overflowWrap: 'anywhere' }}>
          {addressText(named ?? here)}
        </Text>
        <Text size="sm" c="dimmed">
          {named
            ? `The site's own. This computer is at ${addressText(here)}.`
            : "This installation's present address. Boards get it when they are flashed or updated."}
        </Text>
        {elsewhere.length > 0 && (
          <Text size="sm">
            These came in a kit, and still look for {addressText(elsewhere[0]!.broker)}:{' '}
            {someNames(elsewhere.map(({ name }) => name))}.
          </Text>
        )}
      </Stack>
    </SectionCard>
  );
}
