import { randomBytes } from 'node:crypto';
import { describeEntity } from '@shared/entities/describe';
import { fieldNames, type EntityDescription } from '@shared/entities/description';
import type { Entity, Fields, Item } from '@shared/entities/entity';
import { hasSecrets, hiddenBy, maskSecrets, withoutMaskedFields } from '@shared/secrets/secret-fields';
import { AppError, badRequest, invalidFields } from '@shared/api/errors';
import { limits } from '@shared/api/limits';
import { validate } from '@shared/api/validation';
import { isPlainObject, omit, sameValue } from '@shared/values';

export const STAMP_FIELDS = ['id', 'created', '_updated', '_revision'];

export function asFields(input: unknown): Fields {
  if (!isPlainObject(input)) throw badRequest('A record must be a JSON object, such as {"name": "…"}');
  return input;
}

export const duplicateId = (field: string) =>
  new AppError(409, 'duplicate_id', 'This id already exists', { fieldErrors: { [field]: ['This id already exists'] } });

/** Refuses a write that builds on an older revision. `current` lets a form merge the two. */
export const changedSince = (what: string, current: unknown) =>
  new AppError(409, 'conflict', `This ${what} was changed since you loaded it. Load it again and repeat your change.`, {
    details: { current },
  });

/** What an entity's schema means for one record: how input becomes a stored record, and what others see of it. */
export class RecordShape<F extends Fields> {
  readonly description: EntityDescription;
  private readonly schemaFields: string[];
  private readonly writeOnlyFields: string[];
  private readonly fixedFields: string[];
  private readonly secretive: boolean;
  private readonly hasNumericId: boolean;

  constructor(private readonly entity: Entity<F>) {
    this.description = describeEntity(entity);
    const { schema } = this.description;
    this.schemaFields = Object.keys(schema.properties ?? {});
    this.writeOnlyFields = fieldNames(schema, (field) => field.writeOnly);
    this.fixedFields = fieldNames(schema, (field) => field.static);
    this.secretive = hasSecrets(schema);
    this.hasNumericId = schema.properties?.id?.type === 'number';
  }

  hasField(name: string): boolean {
    return this.schemaFields.includes(name) || STAMP_FIELDS.includes(name);
  }

  /** The top-level fields of a stored record that the schema would now refuse. */
  misfitFields(item: Item<F>): PropertyKey[] {
    return this.entity.schema.safeParse(this.asTyped(item)).error?.issues.map(({ path }) => path[0] ?? '') ?? [];
  }

  /** As an admin who opens the record sees it. */
  visible(item: Item<F>): Item<F> {
    return omit(item, this.writeOnlyFields);
  }

  /** As lists, events and notifications show it. */
  masked(item: Item<F>): Item<F> {
    const visible = this.visible(item);
    const masked = this.secretive ? maskSecrets(visible, this.description.schema) : visible;
    return this.entity.redact?.(masked) ?? masked;
  }

  get hasSecrets(): boolean {
    return this.secretive || this.entity.redact !== undefined;
  }

  secretsOf(item: Item<F>): string[] {
    return this.entity.secretsOf?.(item) ?? hiddenBy(this.masked(item), item);
  }

  /** The id that the input names, if it names one. */
  idIn(input: Fields): string | undefined {
    const id = input[this.entity.idField ?? 'id'];
    return id == null || id === '' ? undefined : String(id);
  }

  /** Lays the patch over the record, where `null` clears a field, and validates the whole. */
  validFields(patch: Fields, previous?: Item<F>): F {
    const merged = Object.entries(
      this.asTyped({ ...previous, ...withoutMaskedFields(patch, previous && this.masked(previous), previous) }),
    );
    const fields = validate(
      this.entity.schema,
      Object.fromEntries(merged.filter(([name, value]) => value != null && this.schemaFields.includes(name))),
    );
    for (const name of this.fixedFields) {
      if (previous?.[name] === undefined || sameValue(this.asTyped(previous)[name], fields[name])) continue;
      // Or a change of schema would leave a record that can never be saved again.
      if (this.misfitFields(previous).includes(name)) continue;
      throw invalidFields({ [name]: [`Cannot be changed once the ${this.entity.singular} exists`] });
    }
    return fields;
  }

  checkRevision({ _revision }: Fields, current: Item<F>): void {
    if (_revision == null || _revision === current._revision) return;
    throw changedSince(this.entity.singular, this.visible(current));
  }

  stampNew(fields: F, input: Fields): Item<F> {
    const id = this.idIn(this.entity.idField ? fields : input) ?? this.generateId();
    if (id.length > limits.idLength || /\p{Cc}|\p{Cs}|^\.{1,2}$/u.test(id)) {
      const rule = `An id has at most ${limits.idLength} characters, none of them a control character, and is not "." or ".."`;
      throw invalidFields({ [this.entity.idField ?? 'id']: [rule] });
    }
    return Object.assign({ id, created: new Date().toISOString(), ...fields }, { id, _revision: 1 });
  }

  /** Fields that the schema no longer has stay in the record, so that a change of schema drops nothing. */
  stampUpdated(fields: F, previous: Item<F>): Item<F> {
    const { id, created, _revision } = previous;
    const unknown = omit(previous, [...this.schemaFields, ...STAMP_FIELDS]) as Fields;
    const stamps = { id, _updated: new Date().toISOString(), _revision: _revision + 1 };
    return Object.assign({ id, created, ...unknown, ...fields }, stamps);
  }

  /** An id is always stored as text, also where a field named `id` takes a number. */
  private asTyped(fields: Fields): Fields {
    const { id } = fields;
    return this.hasNumericId && typeof id === 'string' && String(Number(id)) === id
      ? { ...fields, id: Number(id) }
      : fields;
  }

  private generateId(): string {
    if (this.entity.idField) throw invalidFields({ [this.entity.idField]: ['Required'] });
    // Starts with a letter, so that a spreadsheet never takes it for a number.
    return `r${randomBytes(8).toString('hex')}`;
  }
}
