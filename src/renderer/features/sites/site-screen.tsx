import { Button, SimpleGrid, Stack, Text } from '@mantine/core';
import {
  IconArrowLeft,
  IconBriefcase,
  IconChecklist,
  IconDatabaseExport,
  IconLayoutDashboard,
  IconPencil,
  IconPlus,
  IconQrcode,
} from '@tabler/icons-react';
import { useState } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { filterSearch } from '@shared/devices/device-filter';
import { newOrderPath, ORDERS_PATH } from '@shared/work-orders/paths';
import { notificationsOf, refresh, useApi, useNews } from '../../api/queries';
import { usePermits } from '../../api/use-can';
import { ActionMenu } from '../../data-view/action-menu';
import { AddDialog } from '../../data-view/add-dialog';
import { ItemDialog } from '../../data-view/item-dialog';
import { useAssistantContext } from '../../ui/assistant-context';
import { dataEntry } from '../../ui/assistant-entries';
import { IconButton } from '../../ui/icon-button';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { SectionCard } from '../../ui/section-card';
import { useUrlParams } from '../../ui/url-params';
import { DEVICE_FORM, DEVICES } from '../devices';
import { showDownload } from '../telemetry';
import { newKitPath } from '../kits';
import { openLabels } from '../labels';
import { BrokerCard } from './broker-card';
import { DevicesCard } from './devices-card';
import { OutdatedNotice } from './outdated-notice';
import { ResourcesCard } from './resources-card';
import { SITE_FORM, SITES } from './site-form';
import { WifiCard } from './wifi-card';

/** This computer's address can change with no notification. */
const LOOK_AGAIN_MS = 5000;

export default function SiteScreen() {
  const { name = '' } = useParams();
  const navigate = useNavigate();
  const permits = usePermits();
  const [params, changeParams] = useUrlParams();
  const [isAdding, setAdding] = useState(false);
  const record = useApi('GET sites/:id', { params: { id: name } });
  const status = useApi('GET sites/:id/status', {
    params: { id: record.data && name },
    live: notificationsOf('devices'),
    refetchInterval: LOOK_AGAIN_MS,
  });
  useNews(notificationsOf('sites'), () => void refresh('sites'));
  const site = record.data;
  const names = status.data?.devices.map((device) => device.name) ?? [];
  useAssistantContext(
    dataEntry('site', `Site ${name}`, site && { ...site, wifi: site.wifi.map(({ ssid }) => ssid), ...status.data }),
  );

  const hasDevices = () => names.length > 0;
  const actions = site && (
    <>
      {permits('editDevices') && (
        <Button variant="default" leftSection={<IconPlus size={14} />} onClick={() => setAdding(true)}>
          Add device
        </Button>
      )}
      {permits('carryKits') && hasDevices() && (
        <Button
          variant="default"
          component={Link}
          to={newKitPath({ site: name })}
          leftSection={<IconBriefcase size={14} />}
        >
          Make a kit
        </Button>
      )}
      {permits('editSites') && (
        <Button leftSection={<IconPencil size={14} />} onClick={() => changeParams({ item: name })}>
          Edit site
        </Button>
      )}
      <ActionMenu
        label={`Actions for ${name}`}
        target={name}
        actions={[
          {
            label: 'Overview and alerts',
            icon: IconLayoutDashboard,
            run: () => navigate(`/admin/fleet?${new URLSearchParams({ site: name })}`),
          },
          {
            label: 'Its work orders',
            icon: IconChecklist,
            run: () => navigate(`${ORDERS_PATH}?${new URLSearchParams({ search: filterSearch({ site: name }) })}`),
          },
          {
            label: 'Write a work order',
            icon: IconPlus,
            visible: () => permits('writeWorkOrders'),
            run: () => navigate(newOrderPath(name)),
          },
          { label: 'Print labels', icon: IconQrcode, visible: hasDevices, run: () => openLabels(names) },
          ...(['alldata', 'keepalives'] as const).map((kind) => ({
            label: kind === 'alldata' ? 'Download all data' : 'Download keep alives',
            icon: IconDatabaseExport,
            visible: hasDevices,
            run: () => showDownload(kind, undefined, filterSearch({ site: name })),
          })),
        ]}
      />
    </>
  );

  return (
    <Screen
      title={name}
      lead={<IconButton label="All sites" icon={IconArrowLeft} onClick={() => navigate('/admin/fleet/sites')} />}
      actions={actions}
    >
      <Remote query={record}>
        {(site) => (
          <Remote query={status}>
            {({ here, devices }) => (
              <Stack>
                <OutdatedNotice devices={devices} />
                <SimpleGrid cols={{ base: 1, sm: 2 }}>
                  <WifiCard site={site} />
                  <BrokerCard site={site} here={here} devices={devices} />
                  <SectionCard
                    title="Notes"
                    aside={
                      <Text size="xs" c="dimmed">
                        Time zone: {site.timeZone || 'not set'}
                      </Text>
                    }
                  >
                    <Text
                      size="sm"
                      c={site.notes ? undefined : 'dimmed'}
                      style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}
                    >
                      {site.notes || 'None yet. Say how to get in, and whom to call.'}
                    </Text>
                  </SectionCard>
                  <ResourcesCard ids={site.resources ?? []} />
                </SimpleGrid>
                <DevicesCard site={name} devices={devices} />
              </Stack>
            )}
          </Remote>
        )}
      </Remote>
      {params.has('item') && (
        <ItemDialog entity={SITES} form={SITE_FORM} id={name} onClose={() => changeParams({ item: undefined })} />
      )}
      {isAdding && (
        <AddDialog
          entity={DEVICES}
          form={{ ...DEVICE_FORM, initial: { site: name } }}
          onClose={() => setAdding(false)}
        />
      )}
    </Screen>
  );
}
