import { CloseButton, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import { IconCopy, IconTrash } from '@tabler/icons-react';
import { useRef } from 'react';
import { componentOf, paramsOf } from '@shared/devices/catalogue';
import type { Design } from '@shared/devices/design';
import { nameOf, type Params, type Part } from '@shared/devices/part';
import { canEdit, importedEntryOf, withParams } from '@shared/devices/wiring';
import { describeSchema } from '@shared/entities/describe';
import type { FieldSchema } from '@shared/entities/description';
import { faultsOf } from '@shared/api/validation';
import { SchemaForm } from '../../../form/schema-form';
import { IconButton } from '../../../ui/icon-button';
import { partIcon } from '../part-icons';
import { addParts, removeSelection, selectedParts } from './commands';
import { useEditor, useEditorStore } from './editor-store';
import classes from './editor.module.css';
import { NameField } from './name-field';
import { PinSelect } from './pin-select';
import type { RefusedSettings } from './use-refused-settings';

/** The settings that this part can change. One that names another part is a choice among those there are. */
function formSchema(design: Design, part: Part, values: Params): FieldSchema {
  const { settings, refers = {} } = componentOf(part);
  const fields = Object.entries(describeSchema(settings).properties ?? {}).filter(([name]) =>
    canEdit(design, part, name),
  );
  const namesOf = (type: string) => design.parts.filter((other) => other.type === type && !other.origin).map(nameOf);
  const shown = fields.map(([name, field]) => [
    name,
    refers[name] ? { ...field, enum: namesOf(refers[name]), default: undefined } : { default: values[name], ...field },
  ]);
  return { type: 'object', properties: Object.fromEntries(shown) };
}

export function PartPanel({ index, refusals }: { index: number; refusals: RefusedSettings }) {
  const store = useEditorStore();
  const design = useEditor((state) => state.design);
  const { changeParts, select } = store.getState();
  const part = design.parts[index]!;
  const component = componentOf(part);
  const imported = importedEntryOf(design, part);
  const refused = refusals.of(part);
  /** Valid values go straight into the draft, and so does the start of one that ends up refused. This takes that back. */
  const beforeTyping = useRef(part.params);

  const params = paramsOf(part, design.chip);
  const emptyReferences = Object.keys(component.refers ?? {}).flatMap((name) =>
    params[name] ? [] : [[name, undefined]],
  );
  const values: Params = { ...params, ...Object.fromEntries(emptyReferences), ...refused };
  const schema = formSchema(design, part, params);
  const errors = faultsOf(component.settings, refused);

  function changeSettings(next: Params) {
    const name = Object.keys(schema.properties ?? {}).find((key) => next[key] !== values[key]);
    if (!name) return;
    const { [name]: _earlier, ...others } = refused;
    const isValid = component.settings.shape[name].safeParse(next[name]).success;
    refusals.set(part, isValid ? others : { ...others, [name]: next[name] });
    const value = isValid ? next[name] : beforeTyping.current[name];
    if (value !== part.params[name])
      changeParts(design.parts.with(index, withParams(part, { [name]: value })), `${index} ${name}`);
  }

  const hasName = !component.single && (!imported || typeof imported.entry.name === 'string');
  const fixed = Object.keys(imported?.rule.fields ?? {}).filter((name) => !imported?.fields.has(name));

  return (
    <section className={classes.partPanel} aria-label="Part" onFocus={() => (beforeTyping.current = part.params)}>
      <Group gap={6} wrap="nowrap" className={classes.panelHeader}>
        {partIcon(part.type)}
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
        </Text>
        <SimpleGrid cols={2} spacing={10} verticalSpacing={10}>
          {hasName && <NameField index={index} />}
          {Object.keys(component.pins).map((param) => (
            <PinSelect key={param} index={index} param={param} />
          ))}
        </SimpleGrid>
        <SchemaForm schema={schema} mode="edit" value={values} errors={errors} onChange={changeSettings} />
        {imported && (
          <Text size="xs" c="dimmed">
            From <span className="mono">{imported.section}</span> in the imported file, where its other keys are kept.
            {fixed.length > 0 && ` Not plain values there, so changed under File or Secrets: ${fixed.join(', ')}.`}
          </Text>
        )}
      </Stack>
    </section>
  );
}
