import { Button, Text } from '@mantine/core';
import { IconClipboard, IconCopy, IconDownload, IconFileImport, IconKey } from '@tabler/icons-react';
import { useState } from 'react';
import { esphomeBoards } from '@shared/definitions/boards/esphome-boards';
import { describeEntity } from '@shared/entities/describe';
import { deviceDefinition, type DeviceDefinition } from '@shared/entities/device-definition';
import type { Fields, Item } from '@shared/entities/entity';
import { api, saveFile } from '../../api/client';
import { refresh } from '../../api/queries';
import { AddDialog } from '../../data-view/add-dialog';
import { DataView } from '../../data-view/data-view';
import { copyText } from '../../ui/toasts';
import { useUrlParams } from '../../ui/url-params';
import { BoardField } from './board-field';
import { ChecksBadge, type Checks } from './checks-badge';
import { ConfigField } from './config-field';
import { duplicate } from './duplicate';
import { EditorDialog } from './editor-dialog';
import { EDITOR_PARAM } from './editor-path';
import { ImportDialog } from './import-dialog';

type Row = Item<DeviceDefinition> & Checks;

const entity = describeEntity(deviceDefinition);
const customFields = { board: BoardField, config: ConfigField };
const { config: _config, yaml: _yaml, ...basics } = entity.schema.properties!;
const addForm = {
  customFields,
  schema: () => ({ ...entity.schema, properties: basics }),
  toBody(values: Fields) {
    const hasWifi = esphomeBoards().find(({ name }) => name === values.board)?.chip.wifi ?? true;
    const types = [...(hasWifi ? ['wifi'] : []), 'mqtt', 'keep_alive'];
    return { ...values, config: { components: types.map((type) => ({ type })) } };
  },
};

const filesOf = ({ id }: Row) => api('GET devicedefinitions/:name/yaml', { params: { name: id } });

/** A copy's devices get firmware under their own names, and not the file's. */
function forNewBoards(record: Fields): Fields {
  const { config } = record as DeviceDefinition;
  const { board, hasEveryEntry } = config?.imported ?? {};
  return board ? { ...record, config: { ...config, imported: { board, hasEveryEntry } } } : record;
}

export default function DefinitionsScreen() {
  const [params, setParams] = useUrlParams();
  const [dialog, setDialog] = useState<'add' | 'import'>();
  const editing = params.get(EDITOR_PARAM);
  const edit = (name?: string) => setParams({ [EDITOR_PARAM]: name });
  function closeEditor() {
    edit(undefined);
    // ESPHome may have given its word meanwhile, which changes no record.
    void refresh(entity.name);
  }
  const finish = (created?: { id: string }) => {
    setDialog(undefined);
    if (created) edit(created.id);
  };

  return (
    <>
      <DataView<Row>
        entity={entity}
        form={{ customFields }}
        columns={[
          { field: 'name' },
          { field: 'board' },
          { field: 'sdk' },
          {
            field: 'yaml',
            sortable: false,
            render: ({ yaml }) =>
              yaml ? (
                <span className="mono">{yaml.slice(0, 5)}</span>
              ) : (
                <Text span inherit c="dimmed">
                  Not defined
                </Text>
              ),
          },
          {
            field: 'errors',
            label: 'Problems',
            render: (row) => <ChecksBadge row={row} />,
          },
        ]}
        onAdd={() => setDialog('add')}
        toolbar={
          <Button variant="default" leftSection={<IconFileImport size={16} />} onClick={() => setDialog('import')}>
            Import ESPHome YAML
          </Button>
        }
        itemButtons={({ id }) => (
          <Button variant="default" size="compact-sm" aria-label={`Edit ${id}`} onClick={() => edit(id)}>
            Edit
          </Button>
        )}
        itemActions={[
          { label: 'Duplicate', icon: IconCopy, run: ({ id }) => duplicate(entity, id, forNewBoards) },
          { label: 'Copy YAML', icon: IconClipboard, run: async (row) => copyText((await filesOf(row)).yaml) },
          {
            label: 'Download YAML',
            icon: IconDownload,
            run: async (row) => saveFile(`${row.id}.yaml`, new Blob([(await filesOf(row)).yaml])),
          },
          {
            label: 'Download secrets.yaml',
            icon: IconKey,
            run: async (row) => saveFile('secrets.yaml', new Blob([(await filesOf(row)).secrets])),
          },
        ]}
        emptyHint="A definition says what is wired to a board. Add one, import an ESPHome file, or link a folder of them."
      />
      {dialog === 'add' && <AddDialog<Row> entity={entity} form={addForm} onClose={finish} />}
      {dialog === 'import' && <ImportDialog onClose={finish} />}
      {editing && <EditorDialog key={editing} name={editing} onClose={closeEditor} />}
    </>
  );
}
