import { Table } from '@mantine/core';
import { useApi } from '../../api/queries';
import { formatBytes, formatCount, formatDate } from '../../ui/format';
import { Remote } from '../../ui/remote';
import { ClockNotice } from './clock-notice';

export default function HistoryUsage() {
  return (
    <Remote query={useApi('GET telemetry', { refetchInterval: 5000 })}>
      {({ logs, rollups, clockAheadDays }) => (
        <>
          {clockAheadDays !== undefined && <ClockNotice daysAhead={clockAheadDays} />}
          <Table
            data={{
              head: ['Stored now', 'Rows', 'Size', 'Oldest'],
              body: [...logs, { name: 'Rollups for long charts', ...rollups }].map(({ name, rows, bytes, since }) => [
                name,
                formatCount(rows),
                formatBytes(bytes),
                since === undefined ? '–' : formatDate(since),
              ]),
            }}
          />
        </>
      )}
    </Remote>
  );
}
