import { Text } from '@mantine/core';
import { useNavigate } from 'react-router';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import { api } from '../../api/client';
import { askName } from '../../ui/ask-name';
import { EmptyState } from '../../ui/empty-state';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { toast } from '../../ui/toasts';
import { definitionEditorPath } from './editor-path';
import Editor from './editor/editor';
import { useHardware } from './use-hardware';

async function saveAs(draft: DeviceDefinition) {
  const name = await askName({ title: 'Save as a definition', label: 'Name', confirm: 'Save' });
  if (!name) return undefined;
  const saved = await api('POST devicedefinitions', { body: { ...draft, name } });
  toast('Device definition created', name);
  return saved;
}

/** The editor on an empty board, to try things without making a definition first. */
export default function DeviceTestScreen() {
  const navigate = useNavigate();
  return (
    <Screen
      title="Admin Panel"
      fill
      badges={
        <Text size="sm" c="dimmed">
          A scratch board. Save it to make a definition.
        </Text>
      }
    >
      <Remote query={useHardware()}>
        {(hardware) => {
          const board = hardware.boards.find(({ config }) => config.esphome_board === 'esp32dev') ?? hardware.boards[0];
          if (!board) return <EmptyState title="There is no board" hint="Add one under Device boards." />;
          const components = ['wifi', 'mqtt'].map((type) => ({ type, params: {} }));
          const initial = { name: 'test', board: board.name, sdk: 'esphome', config: { components } };
          return (
            <Editor
              initial={initial}
              hardware={hardware}
              save={saveAs}
              onSaved={({ name }) => void navigate(definitionEditorPath(name))}
            />
          );
        }}
      </Remote>
    </Screen>
  );
}
