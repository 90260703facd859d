import { Select } from '@mantine/core';
import { useState } from 'react';
import type { EsphomeComponent } from '@shared/definitions/component';
import { freePath } from '@shared/definitions/binary-files';
import { BUSES } from '@shared/definitions/esphome/buses';
import { withSettings } from '@shared/definitions/esphome/changing';
import { isEntity } from '@shared/definitions/esphome/facts';
import { settingFaults } from '@shared/definitions/esphome/esphome-component';
import { isMapping, withValueAt, type Path } from '@shared/definitions/esphome/field';
import { surroundingsOf } from '@shared/definitions/esphome/surroundings';
import { nameOf, type Params } from '@shared/definitions/part';
import { idOf } from '@shared/definitions/part-builder';
import { importedEntryOf } from '@shared/definitions/wiring';
import { refusalsOf } from '@shared/definitions/checks/esphome-checks';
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
  // A bus that is only made from parts' pins is joined by wiring, and its id changes with them.
  const isMadeBus = ({ type, id, part: owner }: { type: string; id: string; part?: unknown }) =>
    !owner && BUSES.some(({ section }) => type.split('.')[0] === section) && !design.yaml.includes(id);
  const ids = surroundingsOf(design).ids.flatMap((id) =>
    id.part === part || isMadeBus(id)
      ? []
      : { ...id, name: id.name ?? (id.part && id.id === idOf(id.part) ? nameOf(id.part) : undefined) },
  );

  const [isNamedAfterPart] = useState(
    !part.origin && !component.single && part.params.name === undefined && isEntity(component.field, part.params),
  );

  function change(params: unknown, path: Path) {
    const { design: current, changeParts } = store.getState();
    changeParts(withSettings(current, index, params as Params), `${index} ${path.join()}`);
  }

  async function addFile(file: File) {
    const content = await readDefinitionFile(file.name, file);
    const { design: current, changeConfig } = store.getState();
    const path = freePath(file.name, content, current.files);
    changeConfig({ files: { ...current.files, [path]: content } });
    return path;
  }

  function override(setting: SettingProps) {
    const { field, path } = setting;
    const need = field.kind === 'pin' && component.pins[path.join('.')];
    if (need) return <PinSetting {...setting} index={index} pull={need.pull?.({}) ?? 'none'} />;
    const isShownAbove = field.key === 'name' ? isNamedAfterPart : field.key in component.pins;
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
