import { Paper, Stack } from '@mantine/core';
import { Suspense } from 'react';
import type { TwinView } from '@shared/twins/twin';
import { Loading } from '../../../ui/loading';
import { OnlyFor } from '../../../ui/only-for';
import { SectionCard } from '../../../ui/section-card';
import { LiveCanvas } from '../../definitions';
import { StandIns, TwinInputs, TwinLog, TwinOutputs } from '../../twins';
import classes from './twin-tab.module.css';

export function TwinTab({ device, definition, twin }: { device: string; definition: string; twin: TwinView }) {
  const log = (
    <SectionCard title="Console">
      <TwinLog device={device} height={260} />
    </SectionCard>
  );
  if (!twin.manifest || twin.state === 'failed') return log;
  // The inputs stay in reach after a crash, since one of them may have caused it.
  const hasCrashed = twin.state === 'crashed';
  return (
    <Stack gap="sm">
      {hasCrashed && log}
      <div className={classes.bench}>
        <OnlyFor access="admin">
          <Paper withBorder className={classes.wiring} role="group" aria-label="Wiring">
            <Suspense fallback={<Loading />}>
              <LiveCanvas definition={definition} device={device} twin={twin} />
            </Suspense>
          </Paper>
        </OnlyFor>
        <Stack gap="sm" className={classes.terminals}>
          <SectionCard title="Inputs">
            <TwinInputs device={device} twin={twin} />
          </SectionCard>
          <SectionCard title="Outputs">
            <TwinOutputs twin={twin} />
          </SectionCard>
        </Stack>
      </div>
      <SectionCard title="Stood in for">
        <StandIns manifest={twin.manifest} />
      </SectionCard>
      {!hasCrashed && log}
    </Stack>
  );
}
