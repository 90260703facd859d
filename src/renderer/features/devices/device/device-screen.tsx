import { Alert, Button, Stack, Tabs } from '@mantine/core';
import {
  IconAlertTriangle,
  IconArrowLeft,
  IconCircuitResistor,
  IconLayoutDashboard,
  IconPencil,
  IconUpload,
} from '@tabler/icons-react';
import { lazy, Suspense } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { addingQuery, DASHBOARDS_PATH } from '@shared/dashboards/paths';
import { devicePath } from '@shared/devices/paths';
import { isAdopted } from '@shared/entities/device';
import { useCan } from '../../../api/use-can';
import { ActionMenu } from '../../../data-view/action-menu';
import { ItemDialog } from '../../../data-view/item-dialog';
import { Age } from '../../../ui/age';
import { useAssistantContext } from '../../../ui/assistant-context';
import { IconButton } from '../../../ui/icon-button';
import { Loading } from '../../../ui/loading';
import { OnlyFor } from '../../../ui/only-for';
import { Remote } from '../../../ui/remote';
import { Screen } from '../../../ui/screen';
import { SimulatedBadge } from '../../../ui/simulated-badge';
import { useUrlParams } from '../../../ui/url-params';
import { BrokerWarnings } from '../../broker';
import { definitionEditorPath } from '../../definitions';
import { openUpload } from '../../firmware';
import { RunFirmwareButton, simulate, SimulateButton } from '../../simulations';
import { deviceEntry } from './assistant-entry';
import { ConnectionTab } from './connection-tab';
import { ControlsTab } from '../controls/controls-tab';
import { deviceActions, DEVICES } from '../device-actions';
import { DeviceFacts } from '../device-facts';
import { DeviceTwinBar } from './device-twin-bar';
import { LogTab } from './log-tab';
import { LinkNotice } from './link-notice';
import { NotesTab } from './notes-tab';
import { PendingCommands } from './pending-commands';
import { PresenceBadge } from '../presence-badge';
import { SimulationBar } from './simulation-bar';
import { StampNotes } from './stamp-notes';
import { TwinTab } from './twin-tab';
import { useDevice } from '../use-device';
import { NoFileYet, YamlTab } from './yaml-tab';
import { DEVICE_FORM } from '../substitutions-field';

// The chart library loads only when a chart is asked for.
const HistoryTab = lazy(() => import('./history-tab'));

const TABS = {
  controls: 'Controls',
  history: 'History',
  log: 'Log',
  notes: 'Notes',
};
/** These show passwords. */
const ADMIN_TABS = { yaml: 'YAML', connection: 'Connection' };

export default function DeviceScreen() {
  const { name = '' } = useParams();
  const navigate = useNavigate();
  const [params, changeParams] = useUrlParams();
  const { record, view, simulation } = useDevice(name);
  const twin = simulation.data?.twin;
  const tabs = { ...(twin && { twin: 'Twin' }), ...TABS, ...(useCan('admin') && ADMIN_TABS) };
  const tab = Object.keys(tabs).find((each) => each === params.get('tab')) ?? 'controls';
  const device = record.data;
  useAssistantContext(device && view.data && deviceEntry(device, view.data));

  async function runFirmware() {
    await simulate(name, { engine: 'firmware' });
    changeParams({ tab: 'twin' }, { replace: true });
  }

  const withFile = device && !isAdopted(device) && (
    <>
      {simulation.data?.running === false && <SimulateButton onSimulate={() => simulate(name)} />}
      {simulation.data && !twin && <RunFirmwareButton onRun={runFirmware} onSimulate={() => simulate(name)} />}
      <OnlyFor access="admin">
        <Button
          variant="default"
          component={Link}
          to={definitionEditorPath(device.deviceDefinition)}
          leftSection={<IconCircuitResistor size={14} />}
        >
          Edit definition
        </Button>
      </OnlyFor>
      <OnlyFor access="flashBoards">
        <Button leftSection={<IconUpload size={14} />} onClick={() => openUpload(name)}>
          Upload
        </Button>
      </OnlyFor>
    </>
  );
  const actions = device && (
    <>
      {withFile}
      <OnlyFor access="admin">
        <IconButton
          label="Add to dashboard"
          icon={IconLayoutDashboard}
          onClick={() => navigate(DASHBOARDS_PATH + addingQuery(name))}
        />
      </OnlyFor>
      <OnlyFor access="editDevices">
        <IconButton label="Edit device" icon={IconPencil} onClick={() => changeParams({ item: name })} />
      </OnlyFor>
      <ActionMenu label={`Actions for ${name}`} target={device} actions={deviceActions(navigate)} />
    </>
  );
  const badges = view.data && (
    <>
      <PresenceBadge presence={view.data.presence} />
      {(view.data.simulated || twin) && <SimulatedBadge />}
    </>
  );

  return (
    <Screen
      title={name}
      lead={<IconButton label="All devices" icon={IconArrowLeft} onClick={() => navigate('/admin/devices')} />}
      badges={badges}
      actions={actions}
    >
      <Remote query={record}>
        {(device) => (
          <Remote query={view}>
            {(state) => (
              <Stack key={name} gap="sm">
                <BrokerWarnings device={name} />
                <LinkNotice name={name} state={state} />
                {state.problem && (
                  <Alert color="red" py="xs" title="Its definition gives no firmware">
                    {state.problem}
                  </Alert>
                )}
                {state.alerts.map(({ kind, message, since }) => (
                  <Alert key={kind} color="orange" py="xs" icon={<IconAlertTriangle size={18} />}>
                    {message}, <Age time={since} />.
                  </Alert>
                ))}
                {twin && <DeviceTwinBar device={device} twin={twin} subsystems={state.subsystems} />}
                {simulation.data?.engine === 'virtual' && (
                  <SimulationBar name={name} simulation={simulation.data} state={state} />
                )}
                <DeviceFacts device={{ ...device, ...state }} />
                <StampNotes name={name} state={state} />
                <PendingCommands state={state} />
                <Tabs
                  value={tab}
                  keepMounted={false}
                  onChange={(next) => changeParams({ tab: next ?? undefined }, { replace: true })}
                >
                  <Tabs.List mb="md">
                    {Object.entries(tabs).map(([value, label]) => (
                      <Tabs.Tab key={value} value={value} px="sm">
                        {label}
                      </Tabs.Tab>
                    ))}
                  </Tabs.List>
                  <Tabs.Panel value="twin">
                    {twin && <TwinTab device={name} definition={device.deviceDefinition} twin={twin} />}
                  </Tabs.Panel>
                  <Tabs.Panel value="controls">
                    <ControlsTab
                      isSimulating={simulation.data?.running}
                      name={name}
                      definition={device.deviceDefinition}
                      state={state}
                    />
                  </Tabs.Panel>
                  <Tabs.Panel value="history">
                    <Suspense fallback={<Loading />}>
                      <HistoryTab name={name} state={state} />
                    </Suspense>
                  </Tabs.Panel>
                  <Tabs.Panel value="log">
                    <LogTab name={name} />
                  </Tabs.Panel>
                  <Tabs.Panel value="notes">
                    <NotesTab name={name} />
                  </Tabs.Panel>
                  <Tabs.Panel value="yaml">
                    {isAdopted(device) ? <NoFileYet name={name} /> : <YamlTab name={name} />}
                  </Tabs.Panel>
                  <Tabs.Panel value="connection">
                    <ConnectionTab device={device} state={state} />
                  </Tabs.Panel>
                </Tabs>
              </Stack>
            )}
          </Remote>
        )}
      </Remote>
      {params.has('item') && (
        <ItemDialog
          entity={DEVICES}
          form={DEVICE_FORM}
          id={name}
          onClose={() => changeParams({ item: undefined })}
          onRenamed={(id) => navigate(`${devicePath(id)}?tab=${tab}`, { replace: true })}
        />
      )}
    </Screen>
  );
}
