import { Badge, Button, Stack } from '@mantine/core';
import { IconSettings } from '@tabler/icons-react';
import { Link } from 'react-router';
import { useApi } from '../../api/queries';
import { useAssistantContext } from '../../ui/assistant-context';
import { dataEntry } from '../../ui/assistant-entries';
import { OnlyFor } from '../../ui/only-for';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { AccessFilesCard } from './access-files-card';
import { AccountsCard } from './accounts-card';
import { AddressCard } from './address-card';
import { BrokerProblem } from './broker-problem';
import { ClientsCard } from './clients-card';
import { HomeAssistantCard } from './home-assistant-card';
import { RefusalsCard } from './refusals-card';
import { StaleAddresses } from './stale-addresses';

export default function BrokerScreen() {
  const query = useApi('GET broker', { refetchInterval: 2000 });
  useAssistantContext(dataEntry('broker', 'Broker', query.data));
  const badges = query.data && (
    <Badge variant="dot" color={query.data.running ? 'teal' : 'red'}>
      {query.data.mode === 'embedded'
        ? `Built in, ${query.data.running ? 'running' : 'stopped'}`
        : `External, ${query.data.running ? 'connected' : 'not connected'}`}
    </Badge>
  );
  const settings = (
    <OnlyFor access="admin">
      <Button
        variant="default"
        component={Link}
        to="/admin/settings?section=broker"
        leftSection={<IconSettings size={14} />}
      >
        Broker settings
      </Button>
    </OnlyFor>
  );
  return (
    <Screen title="Broker" badges={badges} actions={settings}>
      <Remote query={query}>
        {(status) => (
          <Stack>
            {status.problem && <BrokerProblem status={status} />}
            <StaleAddresses status={status} />
            <AddressCard status={status} />
            {status.mode === 'embedded' && (
              <>
                <ClientsCard clients={status.clients} />
                <RefusalsCard refusals={status.refusals} />
              </>
            )}
            <OnlyFor access="admin">
              <AccountsCard status={status} />
              {status.mode === 'embedded' && <HomeAssistantCard status={status} />}
              <AccessFilesCard status={status} />
            </OnlyFor>
          </Stack>
        )}
      </Remote>
    </Screen>
  );
}
