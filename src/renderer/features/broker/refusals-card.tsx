import { Table, Text } from '@mantine/core';
import type { Refusal } from '@shared/broker/broker-status';
import { Age } from '../../ui/age';
import { formatCount } from '../../ui/format';
import { SectionCard } from '../../ui/section-card';

const rowOf = ({ username, address, reason, count, at }: Refusal) => [
  username || 'Anonymous',
  <span key="address" className="mono">
    {address}
  </span>,
  reason,
  formatCount(count),
  <Age key="at" time={at} />,
];

export function RefusalsCard({ refusals }: { refusals: Refusal[] }) {
  return (
    <SectionCard flush title="Refused">
      {refusals.length === 0 ? (
        <Text size="sm" c="dimmed" p="sm">
          Nothing has been refused since Wirebench started. A board that is in neither list has not reached this
          computer: check its Wi-Fi and this computer's firewall.
        </Text>
      ) : (
        <Table.ScrollContainer minWidth={640} maxHeight={360} type="native" tabIndex={0}>
          <Table
            horizontalSpacing="sm"
            data={{ head: ['User', 'Address', 'Why', 'Times', 'Last'], body: refusals.map(rowOf) }}
          />
        </Table.ScrollContainer>
      )}
    </SectionCard>
  );
}
