import { Button, Menu } from '@mantine/core';
import { Fragment } from 'react';
import { SECRET_MASK } from '@shared/entities/entity';
import { api } from '../../../api/client';
import { useList } from '../../../api/queries';
import { attempt } from '../../../ui/toasts';

interface Props {
  disabled: boolean;
  /** Without a password for those who may not see it. */
  onChoose(network: { ssid: string; password?: string }): void;
}

export function SiteNetworks({ disabled, onChoose }: Props) {
  const sites = useList('sites', { all: true, orderBy: 'name' }).data?.items.filter(({ wifi }) => wifi.length > 0);
  if (!sites?.length) return null;

  // A list holds no passwords.
  async function choose(id: string, ssid: string) {
    const { wifi } = await api('GET sites/:id', { params: { id } });
    const password = wifi.find((network) => network.ssid === ssid)?.password;
    onChoose({ ssid, password: password === SECRET_MASK ? undefined : password });
  }
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="default" size="sm" mt={22} disabled={disabled}>
          From a site
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah={260} style={{ overflowY: 'auto' }}>
        {sites.map(({ id, wifi }) => (
          <Fragment key={id}>
            <Menu.Label>{id}</Menu.Label>
            {wifi.map(({ ssid }, index) => (
              <Menu.Item key={index} onClick={() => attempt(() => choose(id, ssid))}>
                {ssid}
              </Menu.Item>
            ))}
          </Fragment>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
