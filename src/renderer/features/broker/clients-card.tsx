import { Anchor, Group, Table, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import { Link } from 'react-router';
import type { BrokerClient } from '@shared/broker/broker-status';
import { devicePath } from '@shared/devices/paths';
import { isSimulatedClient } from '@shared/simulations/simulation';
import { Age } from '../../ui/age';
import { formatCount } from '../../ui/format';
import { SectionCard } from '../../ui/section-card';
import { SimulatedBadge } from '../../ui/simulated-badge';

const SHOWN = 10;

const rowOf = ({ username, role, clientId, address, tls, since, subscriptions }: BrokerClient) => [
  <Group key="user" gap={6} wrap="nowrap">
    {role === 'device' ? (
      <Anchor component={Link} inherit to={devicePath(username)}>
        {username}
      </Anchor>
    ) : (
      username || 'Anonymous'
    )}
    {isSimulatedClient(clientId) && <SimulatedBadge />}
  </Group>,
  <span key="id" className="mono">
    {clientId.slice(0, 60)}
  </span>,
  <span key="address" className="mono">
    {address}
    {tls && ' (TLS)'}
  </span>,
  <span key="subscriptions" title={subscriptions.join('\n')}>
    {subscriptions.length}
  </span>,
  <Age key="since" time={since} />,
];

export function ClientsCard({ clients }: { clients: BrokerClient[] }) {
  const [filter, setFilter] = useState('');
  const matches = clients
    .filter(({ username, clientId, address }) =>
      `${username} ${clientId} ${address}`.toLowerCase().includes(filter.toLowerCase()),
    )
    .sort((a, b) => b.since - a.since);
  const search = (clients.length > SHOWN || filter) && (
    <TextInput
      size="xs"
      aria-label="Filter the clients"
      placeholder="Name or address"
      value={filter}
      onChange={({ target }) => setFilter(target.value)}
    />
  );
  const note =
    clients.length === 0
      ? 'Nobody is connected.'
      : matches.length === 0
        ? 'No client matches.'
        : matches.length > SHOWN && `The latest ${SHOWN} of ${formatCount(matches.length)}. Filter to find another.`;
  return (
    <SectionCard flush title={`Connected (${formatCount(clients.length)})`} aside={search}>
      {matches.length > 0 && (
        <Table.ScrollContainer minWidth={640} type="native" tabIndex={0}>
          <Table
            horizontalSpacing="sm"
            style={{ whiteSpace: 'nowrap' }}
            data={{
              head: ['User', 'Client id', 'Address', 'Subscriptions', 'Connected'],
              body: matches.slice(0, SHOWN).map(rowOf),
            }}
          />
        </Table.ScrollContainer>
      )}
      {note && (
        <Text size="sm" c="dimmed" p="sm">
          {note}
        </Text>
      )}
    </SectionCard>
  );
}
