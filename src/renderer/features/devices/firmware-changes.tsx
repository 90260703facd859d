import { Stack, Text } from '@mantine/core';
import { modals } from '@mantine/modals';
import { useApi } from '../../api/queries';
import { CodeDiff } from '../../ui/code-editor';
import { EmptyState } from '../../ui/empty-state';
import { Remote } from '../../ui/remote';

function FirmwareChanges({ name }: { name: string }) {
  return (
    <Remote query={useApi('GET devices/:id/diff', { params: { id: name } })}>
      {({ runningVersion, currentVersion, runningYaml, currentYaml, otherChanges }) => (
        <Stack gap="xs">
          <Text size="sm">
            It runs <span className="mono">{runningVersion}</span>. Its definition now gives{' '}
            <span className="mono">{currentVersion}</span>.
            {otherChanges.length > 0 && ` Changed, and not shown here: ${otherChanges.join(', ')}.`}
          </Text>
          {runningYaml === undefined ? (
            <EmptyState
              title="Its configuration is not known here"
              hint="That firmware was built somewhere else. Upload the current one to compare from then on."
            />
          ) : (
            <CodeDiff original={runningYaml} modified={currentYaml} language="yaml" height="60vh" />
          )}
        </Stack>
      )}
    </Remote>
  );
}

export function showDiff(name: string): void {
  modals.open({ title: `Firmware changes for ${name}`, size: 1100, children: <FirmwareChanges name={name} /> });
}
