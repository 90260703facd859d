import { CloseButton, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import { IconCopy, IconTrash } from '@tabler/icons-react';
import { componentOf } from '@shared/definitions/catalogue';
import { importedEntryOf } from '@shared/definitions/wiring';
import { IconButton } from '../../../ui/icon-button';
import { partIcon } from '../part-icons';
import { PartReadings } from '../readings/part-readings';
import { addParts, removeSelection, selectedParts } from './commands';
import { useEditor, useEditorStore } from './editor-store';
import classes from './editor.module.css';
import { EsphomeSettings } from './esphome-settings';
import { NameField } from './name-field';
import { OwnSettings } from './own-settings';
import { PinSelect } from './pin-select';
import type { RefusedSettings } from './use-refused-settings';
import { classOf } from '@shared/definitions/esphome/facts';
import { idOf } from '@shared/definitions/part-builder';

export function PartPanel({ index, refusals }: { index: number; refusals: RefusedSettings }) {
  const store = useEditorStore();
  const design = useEditor((state) => state.design);
  const { select } = store.getState();
  const part = design.parts[index]!;
  const component = componentOf(part);
  const imported = importedEntryOf(design, part);
  const hasName = !component.single && (!imported || (imported.rule && typeof imported.entry.name === 'string'));
  // ESPHome's own pins stand among the settings.
  const pins = Object.keys(component.esphome ? (component.bus?.bus.pins(component.esphome) ?? {}) : component.pins);
  const fixed = Object.keys(imported?.rule?.fields ?? {}).filter((name) => !imported?.fields?.has(name));

  return (
    <section className={classes.partPanel} aria-label="Part">
      <Group gap={6} wrap="nowrap" className={classes.panelHeader}>
        {partIcon(component)}
        <Text fw={600} size="sm" flex={1} truncate>
          {component.label}
        </Text>
        {!component.single && (
          <IconButton label="Duplicate" icon={IconCopy} onClick={() => addParts(store, selectedParts(store))} />
        )}
        <IconButton label="Remove" icon={IconTrash} onClick={() => removeSelection(store)} />
        <CloseButton aria-label="Close the part" onClick={() => select([])} />
      </Group>
      <Stack gap={10} className={classes.partBody}>
        <Text size="xs" c="dimmed">
          {component.description}
          {component.esphome && !imported && classOf(component.field, part.params) && (
            <>
              {' '}
              In a lambda it is <span className="mono">id({String(part.params.id ?? idOf(part))})</span>.
            </>
          )}
        </Text>
        <SimpleGrid cols={2} spacing={10} verticalSpacing={10}>
          {hasName && <NameField index={index} />}
          {pins.map((param) => (
            <PinSelect key={param} index={index} param={param} />
          ))}
        </SimpleGrid>
        {component.esphome ? (
          <EsphomeSettings index={index} component={component} />
        ) : (
          <OwnSettings index={index} component={component} refusals={refusals} />
        )}
        <PartReadings index={index} />
        {imported && (
          <Text size="xs" c="dimmed">
            From <span className="mono">{imported.section}</span> in the imported file
            {imported.rule && ', where its other keys are kept'}.
            {fixed.length > 0 && ` Not plain values there, so changed under File or Secrets: ${fixed.join(', ')}.`}
          </Text>
        )}
      </Stack>
    </section>
  );
}
