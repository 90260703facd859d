import { Button, Checkbox, Select, Text } from '@mantine/core';
import { IconArrowUp, IconPlus, IconX } from '@tabler/icons-react';
import { useRef, useState } from 'react';
import { entriesOfRegistry, isEntity, registryEntry } from '@shared/definitions/esphome/facts';
import { faultsIn } from '@shared/definitions/esphome/faults';
import {
  groupOf,
  isAutomation,
  isMapping,
  isTagged,
  itemsIn,
  keyIn,
  withValueAt,
  type Field,
  type Path,
} from '@shared/definitions/esphome/field';
import { hintFor, inWords } from '@shared/definitions/esphome/labels';
import { IconButton } from '../../../ui/icon-button';
import { Fold } from './fold';
import { ScalarInput } from './scalar-input';
import { faultAt, isWithin, SettingsContext, useSettings, type SettingProps, type Settings } from './settings-context';
import classes from './settings.module.css';

interface Props extends Omit<Settings, 'set' | 'faults'>, Partial<Pick<Settings, 'faults'>> {
  field: Field;
  value: unknown;
  /** With the path of what was changed, by which typing can be undone as one step. */
  onChange(value: unknown, path: Path): void;
}

/** The form for a value of one of ESPHome's fields. Automations are left out: they are rules. */
export function SettingsForm({ field, value, onChange, faults = faultsIn(field, value), ...rest }: Props) {
  const set = (path: Path, inner: unknown) => onChange(withValueAt(value, path, inner), path);
  const Whole = isGroup(field, value) ? Keys : Setting;
  return (
    <SettingsContext value={{ ...rest, faults, set }}>
      <div className={classes.settings}>
        <Whole field={field} value={value} path={[]} label={inWords(field.key) || 'Value'} />
      </div>
    </SettingsContext>
  );
}

const isGroup = (field: Field, value: unknown) =>
  (field.keys ?? field.variants) !== undefined &&
  (value == null || isMapping(value) || (!!field.shorthand && !isTagged(value)));

/** Shown without unfolding, as is whatever has no default or has been set. */
const COMMON =
  /^(model|variant|type|address|update_interval|frequency|inverted|lambda|uart|rotation|gain|range|num_leds|brightness|effect|position|target_temperature|payload)$/;
const FEW = 4;

function Setting(props: SettingProps) {
  const { field, value } = props;
  const drawn = useSettings().override?.(props);
  if (drawn !== undefined) return drawn;
  if (isGroup(field, value)) return <Group {...props} />;
  if (field.kind === 'list' && !isTagged(value)) return <List {...props} />;
  return field.kind === 'entry' && !isTagged(value) ? <Entry {...props} /> : <ScalarInput {...props} />;
}

function Keys({ field, value: given, path }: SettingProps) {
  const settings = useSettings();
  const { faults, override } = settings;
  const isShort = given != null && !isMapping(given);
  const value = isMapping(given) ? given : isShort ? { [field.shorthand!]: given } : {};
  // A setting must not change places while it is being typed in.
  const [setAtFirst] = useState(Object.keys(value));
  const group = groupOf(field, value);
  const propsOf = (inner: Field) => ({
    field: inner,
    value: value[inner.key],
    path: [...path, inner.key],
    label: inWords(inner.key),
  });
  const keys = group.keys!.filter(
    (inner) =>
      !isAutomation(inner) && (inner.kind !== 'id' || inner.key === 'id') && override?.(propsOf(inner)) !== null,
  );
  const alternatives = [...(group.exactlyOne ?? []), ...(group.someOf ?? [])].flat();
  const isFirst = (inner: Field) =>
    (inner.required && inner.kind !== 'id') ||
    [...setAtFirst, ...alternatives, field.by].includes(inner.key) ||
    inner.key === 'filters' ||
    (!inner.advanced && !inner.generated && (COMMON.test(inner.key) || keys.length <= FEW || isEntity(inner)));
  const rank = (inner: Field) => (isEntity(inner) || inner.key === 'filters' ? 2 : inner.required ? 0 : 1);
  const first = keys.filter(isFirst).sort((a, b) => rank(a) - rank(b));
  const others = keys
    .filter((inner) => !isFirst(inner))
    .sort((a, b) => Number(!!a.advanced) - Number(!!b.advanced) || a.key.localeCompare(b.key));
  const unknownNow = Object.keys(value).filter((key) => !keyIn(group, key) && !key.startsWith('on_'));
  // Nothing offers such a key again, so its field must stay while it is emptied and typed anew.
  const [unknownAtFirst] = useState(group.loose ? unknownNow : []);
  const unknown = [...new Set([...unknownAtFirst, ...unknownNow])].filter((key) => !keyIn(group, key));
  const draw = (inner: Field) => <Setting key={inner.key} {...propsOf(inner)} />;

  function set(at: Path, inner: unknown) {
    const changed = withValueAt(value, at.slice(path.length), inner);
    if (field.by && at[path.length] === field.by) {
      // What the other variant does not know would be refused.
      const next = groupOf(field, changed);
      const kept = Object.entries(changed).filter(([key]) => keyIn(next, key) || !keyIn(group, key));
      return settings.set(path, Object.fromEntries(kept));
    }
    if (isShort)
      settings.set(path, Object.keys(changed).join() === field.shorthand ? changed[field.shorthand] : changed);
    else settings.set(at, inner);
  }

  return (
    <SettingsContext value={{ ...settings, set }}>
      {faultAt(faults, path) && (
        <Text size="xs" c="var(--mantine-color-error)">
          {faultAt(faults, path)}
        </Text>
      )}
      {first.map(draw)}
      {unknown.map((key) => draw({ kind: 'any', key }))}
      {others.length > 0 && (
        <Fold
          label="More settings"
          note={String(others.length)}
          hasFault={others.some(({ key }) => faults.some((fault) => isWithin(fault.path, [...path, key])))}
        >
          {() => others.map(draw)}
        </Fold>
      )}
    </SettingsContext>
  );
}

/** A group that may be left out is switched on by its box. */
function Group(props: SettingProps) {
  const { field, value, path, label } = props;
  const { faults, set } = useSettings();
  const isFixed = field.required || typeof path.at(-1) === 'number';
  const isOn = isFixed || value !== undefined;
  // Switched off and on again, it has the name and the filters that it had.
  const [whenOn, setWhenOn] = useState<unknown>({});
  function toggle() {
    if (isOn) setWhenOn(value);
    set(path, isOn ? undefined : whenOn);
  }
  const unit = keyIn(field, 'unit_of_measurement')?.default;
  return (
    <Fold
      label={label}
      note={unit === undefined ? undefined : String(unit)}
      startsOpen={isFixed && !isEntity(field)}
      hasFault={faults.some((fault) => isWithin(fault.path, path))}
      before={<Checkbox size="xs" aria-label={label} checked={isOn} disabled={isFixed} onChange={toggle} />}
    >
      {isOn ? () => <Keys {...props} /> : undefined}
    </Fold>
  );
}

const entryIn = (value: unknown): [string, unknown] =>
  (isMapping(value) && Object.entries(value)[0]) || [String(value ?? ''), undefined];

/** A filter or an effect. */
function Entry({ field, value, path }: SettingProps) {
  const settings = useSettings();
  const [key, inner] = entryIn(value);
  const props = {
    field: registryEntry(field.registry!, key),
    value: inner ?? undefined,
    path: [...path, key],
    label: inWords(key),
  };
  // With nothing left in it, it is still there.
  const set = (at: Path, next: unknown) => settings.set(at, at.length === props.path.length ? (next ?? null) : next);
  return (
    <SettingsContext value={{ ...settings, set }}>
      {isGroup(props.field, inner) ? (
        <Fold label={props.label} startsOpen>
          {() => <Keys {...props} />}
        </Fold>
      ) : (
        <Setting {...props} />
      )}
    </SettingsContext>
  );
}

function List({ field, value, path, label }: SettingProps) {
  const settings = useSettings();
  const [items, item] = [itemsIn(value), field.item!];
  // Rows hold what is being typed, which must not pass to another item when they move.
  const [moves, setMoves] = useState(0);
  function change(next: unknown[]) {
    settings.set(path, next.length > 0 ? next : undefined);
    if (next.length <= items.length) setMoves(moves + 1);
    isAdding.current = next.length > items.length;
  }
  // Left on the button, the next keys would be the editor's, where Backspace removes the part.
  const isAdding = useRef(false);
  function focusAdded(row: HTMLElement | null) {
    if (row && isAdding.current)
      row
        .querySelector<HTMLElement>('input:enabled:not([type="checkbox"], [type="hidden"], [aria-haspopup]), textarea')
        ?.focus();
    if (row) isAdding.current = false;
  }
  const set = (at: Path, inner: unknown) =>
    Array.isArray(value)
      ? settings.set(at, inner)
      : settings.set(path, withValueAt(items, at.slice(path.length), inner));
  const nameOf = (each: unknown, index: number) =>
    item.kind === 'entry' ? inWords(entryIn(each)[0]) : `${label} ${index + 1}`;
  const choices =
    item.kind === 'entry' && entriesOfRegistry(item.registry!).filter(({ key }) => item.options?.includes(key) ?? true);
  const rows = () => (
    <SettingsContext value={{ ...settings, set }}>
      {items.map((each, index) => (
        <div
          key={`${moves} ${index}`}
          className={classes.item}
          ref={index === items.length - 1 ? focusAdded : undefined}
        >
          <Setting field={item} value={each ?? undefined} path={[...path, index]} label={nameOf(each, index)} />
          <div>
            <IconButton
              size="sm"
              label={`Move ${nameOf(each, index)} up`}
              icon={IconArrowUp}
              disabled={index === 0}
              onClick={() => change(items.toSpliced(index - 1, 2, each, items[index - 1]))}
            />
            <IconButton
              size="sm"
              label={`Remove ${nameOf(each, index)}`}
              icon={IconX}
              onClick={() => change(items.toSpliced(index, 1))}
            />
          </div>
        </div>
      ))}
      {choices ? (
        <Select
          size="xs"
          aria-label={`Add to ${label}`}
          placeholder="Add…"
          searchable
          selectFirstOptionOnChange
          key={items.length}
          value={null}
          data={choices.map(({ key }) => ({ value: key, label: inWords(key) }))}
          onChange={(key) =>
            key && change([...items, { [key]: isGroup(registryEntry(item.registry!, key), null) ? {} : null }])
          }
        />
      ) : (
        <Button
          size="compact-xs"
          variant="subtle"
          w="fit-content"
          leftSection={<IconPlus size={14} />}
          aria-label={`Add to ${label}`}
          onClick={() => change([...items, isGroup(item, null) ? {} : null])}
        >
          Add
        </Button>
      )}
    </SettingsContext>
  );
  return (
    <Fold
      label={label}
      note={items.length > 0 ? String(items.length) : hintFor(field.key)}
      startsOpen={field.required || items.length > 0}
      hasFault={settings.faults.some((fault) => isWithin(fault.path, path))}
    >
      {rows}
    </Fold>
  );
}
