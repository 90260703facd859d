import { Anchor, Group, Tabs } from '@mantine/core';
import { useState } from 'react';
import { Link } from 'react-router';
import { devicePath } from '@shared/devices/paths';
import type { TwinView } from '@shared/twins/twin';
import { sameValue } from '@shared/values';
import { SimulatedBadge } from '../../../ui/simulated-badge';
import { StandIns, TwinBar, TwinCrash, TwinFailure, TwinInputs, TwinLog, TwinOutputs } from '../../twins';
import { useEditor, useEditorStore } from './editor-store';
import classes from './editor.module.css';
import type { useSaving } from './use-saving';

interface Props {
  device: string;
  twin: TwinView;
  saving: ReturnType<typeof useSaving>;
}

/** Under the canvas, while the definition's firmware runs. */
export function TwinPanel({ device, twin, saving }: Props) {
  const store = useEditorStore();
  // Checks are no part of the firmware.
  const hasUnsavedFirmware = useEditor(({ draft, saved }) => !sameValue({ ...draft, checks: saved.checks }, saved));
  const [tab, setTab] = useState<string | null>('pins');
  // A crash opens the console, but the inputs stay in reach: one of them may have caused it.
  const hasCrashed = twin.state === 'crashed';
  const [hadCrashed, setHadCrashed] = useState(false);
  if (hasCrashed !== hadCrashed) {
    setHadCrashed(hasCrashed);
    setTab(hasCrashed ? 'console' : 'pins');
  }
  return (
    <section className={classes.twin} aria-label="Twin">
      <TwinBar
        device={device}
        twin={twin}
        beforeBuild={saving.saveNow}
        hasUnsavedChanges={hasUnsavedFirmware}
        onRecorded={(steps) => {
          const { draft, change } = store.getState();
          change({ checks: [...draft.checks, { name: `Recorded check ${draft.checks.length + 1}`, steps }] });
          store.setState({ checksAt: draft.checks.length });
        }}
      />
      {twin.failure && <TwinFailure failure={twin.failure} onShow={store.getState().showLine} />}
      <Tabs value={tab} keepMounted={false} onChange={setTab}>
        <Group gap="xs" justify="space-between">
          <Tabs.List>
            <Tabs.Tab value="pins">Inputs and outputs</Tabs.Tab>
            <Tabs.Tab value="console">Console</Tabs.Tab>
            <Tabs.Tab value="stand-ins">Stand-ins</Tabs.Tab>
          </Tabs.List>
          <Group gap="xs">
            <Anchor component={Link} size="sm" to={devicePath(device)}>
              {device}
            </Anchor>
            <SimulatedBadge />
          </Group>
        </Group>
        <Tabs.Panel value="pins" pt={4} className={classes.terminals}>
          <TwinInputs device={device} twin={twin} />
          <TwinOutputs twin={twin} />
        </Tabs.Panel>
        <Tabs.Panel value="console" pt="xs">
          {/* Below a failure it is lower, so that its last lines stay in view. */}
          <TwinLog device={device} height={twin.failure ? 96 : 150} />
          {hasCrashed && <TwinCrash device={device} />}
        </Tabs.Panel>
        <Tabs.Panel value="stand-ins" pt="xs">
          {twin.manifest && <StandIns manifest={twin.manifest} />}
        </Tabs.Panel>
      </Tabs>
    </section>
  );
}
