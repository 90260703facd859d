import { Select } from '@mantine/core';
import type { EsphomeComponent } from '@shared/devices/component';
import { settingFaults } from '@shared/devices/esphome/esphome-component';
import { isMapping, withValueAt, type Path } from '@shared/devices/esphome/field';
import { surroundingsOf } from '@shared/devices/esphome/surroundings';
import { nameOf, type Params } from '@shared/devices/part';
import { idOf } from '@shared/devices/part-builder';
import { importedEntryOf } from '@shared/devices/wiring';
import { refusalsOf } from '@shared/devices/checks/esphome-checks';
import { readDefinitionFile } from '../read-text-file';
import { useSettings, type SettingProps } from '../settings/settings-context';
import { SettingsForm } from '../settings/settings-form';
import { useEditor, useEditorStore } from './editor-store';
import classes from './editor.module.css';
import { PinSelect } from './pin-select';

const WIRINGS = [
  { value: 'plain', label: 'As it is' },
  { value: 'inverted', label: 'Inverted' },
  { value: 'pullup', label: 'Pull-up' },
  { value: 'pullup inverted', label: 'Pull-up, inverted' },
  { value: 'pulldown', label: 'Pull-down' },
  { value: 'pulldown inverted', label: 'Pull-down, inverted' },
];

/** A pin's wire, and beside it its pull resistor and inversion. */
function PinSetting({ index, field, value, path, pull }: SettingProps & { index: number; pull: string }) {
  const { set } = useSettings();
  const pin = isMapping(value) ? value : { number: value };
  const current = [pull !== 'none' && `pull${pull}`, pin.inverted && 'inverted'].filter(Boolean).join(' ') || 'plain';
  function choose(wiring: string | null) {
    const wanted = /pull(up|down)/.exec(wiring ?? '')?.[1] ?? 'none';
    const mode =
      wanted === pull ? pin.mode : wanted === 'none' ? field.pullsUp && 'INPUT' : `INPUT_PULL${wanted.toUpperCase()}`;
    const next = withValueAt(withValueAt(pin, ['mode'], mode), ['inverted'], wiring?.includes('inverted') || undefined);
    set(path, Object.keys(next).join() === 'number' ? next.number : next);
  }
  return (
    <div className={classes.pinSetting}>
      <PinSelect index={index} param={path.join('.')} />
      {!field.bare && value != null && (
        <Select
          label="Signal"
          allowDeselect={false}
          data={field.use === 'input' ? WIRINGS : WIRINGS.slice(0, 2)}
          value={current}
          onChange={choose}
          comboboxProps={{ width: 170, position: 'bottom-end' }}
        />
      )}
    </div>
  );
}

/** The form of one of ESPHome's parts. */
export function EsphomeSettings({ index, component }: { index: number; component: EsphomeComponent }) {
  const store = useEditorStore();
  const design = useEditor((state) => state.design);
  const part = design.parts[index]!;
  // An imported entry may get what seems to be missing from a merge or a package.
  const faults = importedEntryOf(design, part)
    ? refusalsOf(design, part).map((fault) => ({ ...fault, path: fault.path.slice(1) }))
    : settingFaults(component, part.params);
  const ids = surroundingsOf(design).ids.flatMap((id) =>
    id.part === part
      ? []
      : { ...id, name: id.name ?? (id.part && id.id === idOf(id.part) ? nameOf(id.part) : undefined) },
  );

  function change(params: unknown, path: Path) {
    const { design: current, changeParts } = store.getState();
    changeParts(current.parts.with(index, { ...part, params: params as Params }), `${index} ${path.join()}`);
  }

  async function addFile(file: File) {
    const path = file.name.replace(/[^\w. -]/g, '_').replace(/^[. ]+/, '');
    const content = await readDefinitionFile(path, file);
    const { design: current, changeConfig } = store.getState();
    changeConfig({ files: { ...current.files, [path]: content } });
    return path;
  }

  function override(setting: SettingProps) {
    const { field, path, value } = setting;
    const need = field.kind === 'pin' && component.pins[path.join('.')];
    if (need) return <PinSetting {...setting} index={index} pull={need.pull?.({}) ?? 'none'} />;
    const isShownAbove = field.key === 'name' ? !part.origin && value === undefined : field.key in component.pins;
    return path.length === 1 && isShownAbove ? null : undefined;
  }

  return (
    <SettingsForm
      field={component.field}
      value={part.params}
      ids={ids}
      faults={faults}
      override={override}
      addFile={addFile}
      onChange={change}
    />
  );
}
