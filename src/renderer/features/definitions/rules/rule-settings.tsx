import { useMemo } from 'react';
import type { DeclaredId } from '@shared/definitions/esphome/declared-ids';
import { isMapping, valueIn, withValueAt, type Field, type Path } from '@shared/definitions/esphome/field';
import { asJson, asYaml } from '@shared/definitions/esphome/json-values';
import { longForm, shortForm } from '@shared/definitions/rules/step-fields';
import { targetsIn } from '@shared/definitions/rules/targets';
import { namesIn } from '@shared/definitions/rules/wording';
import { literal } from '@shared/definitions/yaml/writing';
import { useEditor } from '../editor/editor-store';
import { ScalarInput } from '../settings/scalar-input';
import type { SettingProps } from '../settings/settings-context';
import { SettingsForm } from '../settings/settings-form';

interface Props {
  field: Field;
  /** As YAML has it. */
  value: unknown;
  onChange(value: unknown): void;
}

/** In a step, `id` names what it acts on. */
const subjectInput = ({ field, ...props }: SettingProps) =>
  field.kind === 'ref' && field.key === 'id' ? (
    <ScalarInput {...props} field={{ ...field, key: '' }} label="Which" />
  ) : undefined;

/** The form of a trigger or a step. */
export function RuleSettings({ field, value, onChange }: Props) {
  const design = useEditor((state) => state.design);
  const names = namesIn(design);
  const ids = useMemo(
    () =>
      targetsIn(design).flatMap(({ id, class: type, section }): DeclaredId[] =>
        id && type ? [{ id, class: type, name: namesIn(design).of(id), type: section, path: [] }] : [],
      ),
    [design],
  );

  function change(next: unknown, path: Path) {
    const typed = valueIn(next, path);
    // A `$` stays a `$`, unless it names one of the definition's substitutions.
    const isText = typeof typed === 'string' && names.filled(typed) === typed;
    const written = asYaml(isText ? withValueAt(next, path, literal(typed)) : next);
    onChange(isMapping(value) ? written : shortForm(field, written));
  }

  if (field.keys?.length === 0 && Object.keys(value ?? {}).length === 0) return null;
  return (
    <SettingsForm
      field={field}
      value={asJson(longForm(field, value))}
      ids={ids}
      override={subjectInput}
      onChange={change}
    />
  );
}
