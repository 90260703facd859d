import { Button, Checkbox, Fieldset, Group, Select, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { IconPlus, IconTrash } from '@tabler/icons-react';
import { useState, type FormEvent } from 'react';
import { faultsOf } from '@shared/api/validation';
import { targetsFor } from '@shared/definitions/checks/setting-checks';
import { MAX_SETTINGS, settingsSchema, type Setting } from '@shared/definitions/settings';
import { nameOf } from '@shared/definitions/part';
import { sameValue } from '@shared/values';
import { NumberInput } from '../../../form/number-input';
import { FormDialog } from '../../../ui/form-dialog';
import { IconButton } from '../../../ui/icon-button';
import { useEditor } from './editor-store';

/** As it is typed. */
type Typed = { [Key in keyof Setting]?: unknown } & Pick<Setting, 'name' | 'sets' | 'target'>;

const USES: Record<Setting['sets'], string> = {
  value: 'A plain value',
  interval: 'The interval (s)',
  offset: 'An offset',
  factor: 'A factor',
};

interface RowProps {
  setting: Typed;
  faultAt(key: keyof Setting): string | undefined;
  onChange(changes: Partial<Typed>): void;
  onRemove(): void;
}

function SettingRow({ setting, faultAt, onChange, onRemove }: RowProps) {
  const design = useEditor((state) => state.design);
  const { name, sets, target } = setting;
  const targets = targetsFor(design, sets).map(({ id, name: entity, part }) => ({
    value: id,
    label: entity ?? (part ? `${nameOf(part)} (${id})` : id),
  }));
  const isKnown = !target || targets.some(({ value }) => value === target);
  const text = (key: 'name' | 'label' | 'unit', label: string) => (
    <TextInput
      label={label}
      required={key === 'name'}
      autoFocus={key === 'name' && !name}
      value={String(setting[key] ?? '')}
      error={faultAt(key)}
      onChange={({ currentTarget: { value } }) => onChange({ [key]: value || (key === 'name' ? '' : undefined) })}
    />
  );
  const number = (key: 'default' | 'min' | 'max', label: string) => (
    <NumberInput
      label={label}
      required={key === 'default'}
      value={setting[key]}
      error={faultAt(key)}
      onChange={(value) => onChange({ [key]: value })}
    />
  );
  return (
    <Fieldset legend={name || 'New setting'} p="sm" pt={4}>
      <SimpleGrid cols={{ base: 2, xs: 4 }} spacing="xs" verticalSpacing={6}>
        {text('name', 'Name')}
        {text('label', 'Label')}
        <Select
          label="It is"
          allowDeselect={false}
          data={Object.entries(USES).map(([value, label]) => ({ value, label }))}
          value={sets}
          onChange={(next) => onChange({ sets: next as Setting['sets'], target: undefined })}
        />
        <Select
          label="Of"
          disabled={sets === 'value'}
          required={sets !== 'value'}
          comboboxProps={{ width: 260 }}
          data={isKnown ? targets : [...targets, { value: target, label: `${target} (missing)` }]}
          nothingFoundMessage="No sensor here has an id"
          value={target ?? null}
          error={faultAt('target')}
          onChange={(next) => onChange({ target: next ?? undefined })}
        />
        {number('default', 'Default')}
        {text('unit', 'Unit')}
        {number('min', 'Least')}
        {number('max', 'Most')}
      </SimpleGrid>
      <Group justify="space-between" mt={6} wrap="nowrap">
        <Text size="xs" c="dimmed">
          In a lambda: <span className="mono">id(setting_{name || 'NAME'}).state</span>
        </Text>
        <IconButton label={`Remove ${name || 'this setting'}`} icon={IconTrash} onClick={onRemove} />
      </Group>
    </Fieldset>
  );
}

/** What lets a definition's devices differ with no build for each. */
export function ImageDialog({ onClose }: { onClose(): void }) {
  const { draft, change } = useEditor((state) => state);
  const [sharedImage, setShared] = useState(draft.sharedImage);
  const [settings, setSettings] = useState<Typed[]>(draft.settings);
  const [wasRefused, setRefused] = useState(false);
  const faults = wasRefused ? faultsOf(settingsSchema, settings) : {};

  function apply(event: FormEvent) {
    event.preventDefault();
    const { data } = settingsSchema.safeParse(settings);
    if (!data) return setRefused(true);
    change({ sharedImage, settings: data });
    onClose();
  }

  const dirty = sharedImage !== draft.sharedImage || !sameValue(settings, draft.settings);
  return (
    <FormDialog title="Shared image and settings" size={760} dirty={dirty} onClose={onClose}>
      <Stack renderRoot={(props) => <form {...props} noValidate onSubmit={apply} />} gap="sm">
        <Checkbox
          label="One image for all its devices"
          description="It is built once, and stamped with each device's name, passwords and network, which takes no ESPHome. This has run on twins, and on no physical board yet."
          checked={sharedImage}
          onChange={(event) => setShared(event.currentTarget.checked)}
        />
        <div>
          <Text fw={500} size="sm">
            Settings
          </Text>
          <Text size="xs" c="dimmed">
            Numbers that each device can have its own value for. They change over MQTT, with no build.
          </Text>
        </div>
        {settings.map((setting, at) => (
          <SettingRow
            key={at}
            setting={setting}
            faultAt={(key) => faults[`${at}.${key}`]?.[0]}
            onChange={(changes) => setSettings(settings.with(at, { ...setting, ...changes }))}
            onRemove={() => setSettings(settings.toSpliced(at, 1))}
          />
        ))}
        <Group justify="space-between">
          <Button
            variant="default"
            leftSection={<IconPlus size={14} />}
            disabled={settings.length >= MAX_SETTINGS}
            onClick={() => setSettings([...settings, { name: '', sets: 'value' }])}
          >
            Add a setting
          </Button>
          <Button type="submit">Apply</Button>
        </Group>
      </Stack>
    </FormDialog>
  );
}
