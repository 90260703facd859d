import {
  decodeProtobuf,
  encodeProtoFields,
  ENTITY_SCHEMAS,
  extractEntityKey,
  extractNumberField,
  extractStringField,
  MessageType,
  readVarint,
  WireType,
  zigzagEncode,
  type EntitySchema,
  type FieldSpec,
} from 'esphome-client';
import type { EntityAddress, ListedEntity } from '@shared/profile/native-entities';
import { NativeMessage, type NativeFields, type NativeValue } from '@shared/profile/native-side';

/*
 * Entities, states and commands, by the library's tables of fields. Its own registry is not used: that drops an entity
 * with no name of its own, and takes two for one when they share a key.
 */

type Decoded = ReturnType<typeof decodeProtobuf>;
type Spec = Pick<FieldSpec, 'fieldNumber' | 'valueType'>;
type Field = Parameters<typeof encodeProtoFields>[0][number];

const MOST_FIELDS = 2000;
const LONGEST_NAME = 255;
const MOST_ARGUMENTS = 50;
/** Newer than the library's tables. */
const MISSING_STATE_FIELDS: Record<string, number> = { switch: 4, climate: 17, water_heater: 9 };
/** An argument's field, by its type's place in the enum. */
const ARGUMENT_FIELDS: Spec[] = [1, 5, 3, 4, 6, 7, 8, 9].map((fieldNumber, at) => ({
  fieldNumber,
  valueType: (['bool', 'sint32', 'float', 'string'] as const)[at % 4]!,
}));

const SCHEMAS: Record<string, EntitySchema> = ENTITY_SCHEMAS;
const LISTS = new Map(Object.values(SCHEMAS).map((schema) => [schema.listEntities.messageType, schema]));
const STATES = new Map(Object.values(SCHEMAS).map((schema) => [schema.state.messageType, schema]));

export const decode = (payload: Buffer) => decodeProtobuf(payload, { maxFieldsPerMessage: MOST_FIELDS });
const nameAt = (decoded: Decoded, field: number) => (extractStringField(decoded, field) ?? '').slice(0, LONGEST_NAME);

function valueOf(raw: unknown, { valueType }: Spec, longest: number): NativeValue | undefined {
  if (typeof raw === 'number') return valueType === 'bool' ? raw !== 0 : raw;
  if (!Buffer.isBuffer(raw)) return undefined;
  if (valueType === 'string') return raw.toString().slice(0, longest);
  if (raw.length === 4) return valueType === 'float' ? raw.readFloatLE() : raw.readUInt32LE();
}

/** Protobuf may pack a list of numbers into one field. */
function unpacked(raw: unknown): unknown[] {
  if (!Buffer.isBuffer(raw)) return [raw];
  const numbers = [];
  for (let at = 0; at < raw.length && numbers.length < MOST_FIELDS;) {
    const [value, length] = readVarint(raw, at);
    numbers.push(value);
    at += length;
  }
  return numbers;
}

function fieldsIn(decoded: Decoded, table: EntitySchema['listEntities' | 'state'], longest: number): NativeFields {
  const fields: NativeFields = {};
  for (const [name, spec] of Object.entries(table.fields))
    fields[name] = valueOf(decoded[spec.fieldNumber]?.at(-1), spec, longest);
  for (const [name, spec] of Object.entries(('repeatedFields' in table && table.repeatedFields) || {})) {
    const raws: unknown[] = decoded[spec.fieldNumber] ?? [];
    const items = spec.valueType === 'string' ? raws : raws.flatMap(unpacked);
    fields[name] = items.flatMap((raw) => valueOf(raw, spec, longest) ?? []);
  }
  for (const { fieldNumber, bits } of Object.values(table.packedBitsFields ?? {})) {
    const packed = extractNumberField(decoded, fieldNumber) ?? 0;
    for (const [name, { bit }] of Object.entries(bits)) fields[name] ||= (packed & bit) !== 0;
  }
  return fields;
}

const addressIn = (decoded: Decoded, kind: string, table: EntitySchema['listEntities' | 'state']): EntityAddress => ({
  kind,
  key: extractEntityKey(decoded, table.keyFieldNumber) ?? 0,
  deviceId: extractNumberField(decoded, table.deviceIdFieldNumber) ?? 0,
});

function actionIn(decoded: Decoded): ListedEntity {
  const declared = (decoded[3] ?? []).filter((raw) => Buffer.isBuffer(raw)).map(decode);
  if (declared.length > MOST_ARGUMENTS) throw new Error(`An action has more than ${MOST_ARGUMENTS} arguments.`);
  const listed = new NativeMessage({
    argumentNames: declared.map((argument) => nameAt(argument, 1)),
    argumentTypes: declared.map((argument) => extractNumberField(argument, 2) ?? 0),
  });
  const key = extractEntityKey(decoded, 2) ?? 0;
  return { kind: 'action', key, deviceId: 0, name: nameAt(decoded, 1), objectId: '', listed };
}

/** Nothing for a message of another type. */
export function entityIn(type: number, payload: Buffer): ListedEntity | undefined {
  if (type === MessageType.LIST_ENTITIES_SERVICES_RESPONSE) return actionIn(decode(payload));
  const schema = LISTS.get(type);
  if (!schema) return undefined;
  const [decoded, table] = [decode(payload), schema.listEntities];
  return {
    ...addressIn(decoded, schema.type, table),
    name: nameAt(decoded, table.nameFieldNumber),
    objectId: nameAt(decoded, table.objectIdFieldNumber),
    listed: new NativeMessage(fieldsIn(decoded, table, LONGEST_NAME)),
  };
}

export function stateIn(type: number, payload: Buffer): [EntityAddress, NativeMessage] | undefined {
  const schema = STATES.get(type);
  if (!schema) return undefined;
  const decoded = decode(payload);
  const fields = fieldsIn(decoded, schema.state, Infinity);
  const missingAt = MISSING_STATE_FIELDS[schema.type];
  if (missingAt) fields.missingState = Boolean(extractNumberField(decoded, missingAt));
  return [addressIn(decoded, schema.type, schema.state), new NativeMessage(fields)];
}

export function fieldFor({ fieldNumber, valueType }: Spec, value: NativeValue): Field {
  if (valueType === 'string')
    return { fieldNumber, value: Buffer.from(String(value)), wireType: WireType.LENGTH_DELIMITED };
  if (valueType === 'fixed32') return { fieldNumber, value: Number(value), wireType: WireType.FIXED32 };
  if (valueType === 'float')
    return { fieldNumber, value: Buffer.from(Float32Array.of(Number(value)).buffer), wireType: WireType.FIXED32 };
  const whole = Math.round(Number(value));
  return { fieldNumber, value: valueType === 'sint32' ? zigzagEncode(whole) : whole, wireType: WireType.VARINT };
}

export const varint = (fieldNumber: number, value: number) => fieldFor({ fieldNumber, valueType: 'varint' }, value);
const keyField = (fieldNumber: number, key: number) => fieldFor({ fieldNumber, valueType: 'fixed32' }, key);

function callOf({ key, listed }: ListedEntity, values: NativeFields): Buffer {
  const types = listed.numbers('argumentTypes');
  const given = listed.texts('argumentNames').map((name, at): Field => {
    const spec = ARGUMENT_FIELDS[types[at]!] ?? ARGUMENT_FIELDS[3]!;
    const value = encodeProtoFields([values[name] ?? []].flat().map((item) => fieldFor(spec, item)));
    return { fieldNumber: 2, value, wireType: WireType.LENGTH_DELIMITED };
  });
  return encodeProtoFields([keyField(1, key), ...given]);
}

export function commandFor(entity: ListedEntity, values: NativeFields): [type: number, payload: Buffer] {
  if (entity.kind === 'action') return [MessageType.EXECUTE_SERVICE_REQUEST, callOf(entity, values)];
  const table = SCHEMAS[entity.kind]!.command!;
  const given = <T>(specs: Record<string, T> = {}) =>
    Object.entries(specs).flatMap(([name, spec]) =>
      values[name] === undefined ? [] : { ...spec, value: values[name] as NativeValue },
    );
  const fields = [keyField(table.keyFieldNumber, entity.key)];
  if (entity.deviceId) fields.push(varint(table.deviceIdFieldNumber, entity.deviceId));
  for (const spec of [...given(table.fields), ...given(table.bitmaskFields)]) fields.push(fieldFor(spec, spec.value));
  for (const { hasFieldNumber, valueFieldNumber: fieldNumber, valueType, value } of given(table.hasPatternFields))
    fields.push(varint(hasFieldNumber, 1), fieldFor({ fieldNumber, valueType }, value));
  let present = given(table.bitmaskFields).reduce((mask, { bit }) => mask | bit, 0);
  for (const { fieldNumber, bits } of Object.values(table.packedBitsFields ?? {})) {
    const flags = given(bits);
    fields.push(
      varint(
        fieldNumber,
        flags.reduce((mask, { bit, value }) => (value ? mask | bit : mask), 0),
      ),
    );
    present = flags.reduce((mask, { hasFieldBit = 0 }) => mask | hasFieldBit, present);
  }
  if (table.bitmaskFieldNumber) fields.push(varint(table.bitmaskFieldNumber, present));
  return [table.messageType, encodeProtoFields(fields)];
}
