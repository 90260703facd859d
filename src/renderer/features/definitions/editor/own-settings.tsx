import { useRef } from 'react';
import { faultsOf } from '@shared/api/validation';
import { paramsOf } from '@shared/definitions/catalogue';
import type { OwnComponent } from '@shared/definitions/component';
import type { Design } from '@shared/definitions/design';
import { nameOf, type Params, type Part } from '@shared/definitions/part';
import { canEdit, withParams } from '@shared/definitions/wiring';
import { describeSchema } from '@shared/entities/describe';
import type { FieldSchema } from '@shared/entities/description';
import { SchemaForm } from '../../../form/schema-form';
import { useEditor } from './editor-store';
import type { RefusedSettings } from './use-refused-settings';

/** The settings that this part can change. One that names another part is a choice among those there are. */
function formSchema(design: Design, part: Part, { settings, refers = {} }: OwnComponent, values: Params): FieldSchema {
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

/** The form of one of our own parts. */
export function OwnSettings({
  index,
  component,
  refusals,
}: {
  index: number;
  component: OwnComponent;
  refusals: RefusedSettings;
}) {
  const { design, changeParts } = useEditor((state) => state);
  const part = design.parts[index]!;
  const refused = refusals.of(part);
  /** Valid values go straight into the draft, and so does the start of one that ends up refused. This takes that back. */
  const beforeTyping = useRef(part.params);

  const params = paramsOf(part, design.chip);
  const emptyReferences = Object.keys(component.refers ?? {}).flatMap((name) =>
    params[name] ? [] : [[name, undefined]],
  );
  const values: Params = { ...params, ...Object.fromEntries(emptyReferences), ...refused };
  const schema = formSchema(design, part, component, params);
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

  return (
    <div onFocus={() => (beforeTyping.current = part.params)}>
      <SchemaForm schema={schema} mode="edit" value={values} errors={errors} onChange={changeSettings} />
    </div>
  );
}
