import { Button, Group, Loader, Text } from '@mantine/core';
import { Link } from 'react-router';
import { OnlyFor } from '../../../ui/only-for';
import { attempt } from '../../../ui/toasts';
import { cancelJob } from '../../jobs';
import { closeDialogs } from '../../firmware';
import { LogView } from '../../../ui/logs/log-view';
import { Problem } from '../../../ui/problem';
import { LastBuild } from './last-build';
import { OtherFirmware } from './other-firmware';
import { Stage } from './stage';
import { useCompile } from './use-compile';

interface Props {
  device: string;
  offerFile: boolean;
  onFirmware(firmware: string): void;
  onRetry(): void;
}

export function CompileStage({ device, offerFile, onFirmware, onRetry }: Props) {
  const { build, lines, failure } = useCompile(device, onFirmware);
  if (failure || build?.state === 'cancelled') {
    const buttons = (
      <>
        {failure?.kind === 'unavailable' && (
          <OnlyFor access="admin">
            <Button variant="default" component={Link} to="/admin/settings?section=esphome" onClick={closeDialogs}>
              Open Settings
            </Button>
          </OnlyFor>
        )}
        <Button variant="default" onClick={onRetry}>
          Try again
        </Button>
      </>
    );
    return (
      <Stage step={1} title="Compile" failed buttons={buttons}>
        {failure ? <Problem {...failure} /> : <Problem color="gray" message="The build was cancelled." />}
        {lines.length > 0 && <LogView label="Build log" lines={lines} height={150} />}
        {offerFile && <LastBuild device={device} onChosen={onFirmware} />}
        {offerFile && <OtherFirmware onChosen={onFirmware} />}
      </Stage>
    );
  }
  const cancel = build && (
    <Button variant="default" onClick={() => attempt(() => cancelJob(build.id))}>
      Cancel build
    </Button>
  );
  return (
    <Stage step={build && 1} title={build ? 'Compile' : 'Upload configuration'} buttons={cancel}>
      <Group gap="xs" wrap="nowrap">
        <Loader size={14} />
        <Text size="sm" c="dimmed">
          {!build
            ? 'Saving the YAML'
            : build.state === 'queued'
              ? 'Waiting for another build'
              : 'ESPHome is building. It goes on if you close this.'}
        </Text>
      </Group>
      {build && <LogView label="Build log" lines={lines} height={150} />}
    </Stage>
  );
}
