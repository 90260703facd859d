import { Readable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';
import { z } from 'zod';
import { memberFields } from '@shared/accounts/admin-fields';
import { AppError, invalidFields, valueOrProblem } from '@shared/api/errors';
import { validate } from '@shared/api/validation';
import { substitutionsIn } from '@shared/definitions/substitutions';
import { DEFAULT_SUBSTITUTIONS, deviceEntity } from '@shared/entities/device';
import type { Entity, Fields } from '@shared/entities/entity';
import { deviceChangesSchema } from '@shared/devices/bulk-edit';
import { isPlainObject } from '@shared/values';
import type { FeatureContext } from '../../../feature';
import { writableFields } from '../../../http/entity-routes';
import { parseJson } from '../../../http/parse-json';
import { downloadReply } from '../../../http/route';
import { pacedMap } from '../../../pacer';
import type { ImportTarget, RowError } from '../../../store/record-source';
import { importRecords, plainHeading } from '../../records';
import type { DeviceParts } from '../parts';

/*
 * People keep devices in flat tables: an address, its gateway, each setting and each substitution are a column. The
 * general import reads the file as a list of that shape, and each row is then folded into a device.
 */

const SUBSTITUTION = 'substitutions.';
const SETTING = 'settings.';

/** What each column may be headed, besides its field's name and label. */
const HEADINGS = {
  name: ['device', 'device name', 'hostname'],
  deviceDefinition: ['definition'],
  machineName: ['machine', 'machine code'],
  otaEnabled: ['ota'],
  site: ['site name'],
  tags: ['tag'],
  staticAddress: ['ip', 'ip address', 'static ip', 'static ip address', 'staticAddress.address'],
  gateway: ['default gateway', 'router', 'staticAddress.gateway'],
  subnet: ['subnet mask', 'netmask', 'mask', 'staticAddress.subnet'],
  dns: ['dns server', 'staticAddress.dns'],
};

const TEMPLATE = 'Name,Definition,Site,Location,Tags,Machine name,OTA,Static address,Gateway,Subnet mask,DNS server';

function tableEntity(settings: string[], substitutions: string[]): Entity {
  const text = z.string().optional();
  const fields: Record<string, z.ZodType> = {
    ...(deviceEntity.schema instanceof z.ZodObject && deviceEntity.schema.shape),
    staticAddress: text,
    gateway: text,
    subnet: text,
    dns: text,
    // As an export has them: all in one cell.
    substitutions: z.record(z.string(), z.unknown()),
  };
  for (const [name, headings] of Object.entries(HEADINGS))
    fields[name] = fields[name]!.meta({ ...fields[name]!.meta(), headings });
  const taken = new Set([...Object.keys(fields), ...Object.values(HEADINGS).flat()].map(plainHeading));
  function addColumn(prefix: string, name: string, cell: z.ZodType): void {
    fields[prefix + name] = cell.meta({ headings: taken.has(plainHeading(name)) ? [] : [name] });
    taken.add(plainHeading(name));
  }
  for (const name of new Set(settings)) addColumn(SETTING, name, z.number().optional());
  for (const name of new Set(substitutions)) addColumn(SUBSTITUTION, name, text);
  const { name, singular, plural, idField } = deviceEntity;
  return { name, singular, plural, idField, schema: z.object(fields) };
}

const withoutEmpty = (fields: Fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null));

const maskOf = (length: number) =>
  [0, 8, 16, 24].map((at) => 256 - 2 ** (8 - Math.min(8, Math.max(0, length - at)))).join('.');

/** `192.168.1.50`, `192.168.1.50/24`, or the JSON of an export. */
function addressIn(cell: unknown): Fields {
  if (isPlainObject(cell)) return cell;
  if (typeof cell !== 'string') return { address: cell };
  if (cell.startsWith('{')) return addressIn(parseJson(cell, 'The static address'));
  const [, address = cell, length] = /^(.*?)\s*\/\s*(3[0-2]|[12]?\d)$/.exec(cell) ?? [];
  return length ? { address, subnet: maskOf(Number(length)) } : { address };
}

export function addSpreadsheetRoutes(context: FeatureContext, { definitions, devices, wanted }: DeviceParts): void {
  const nameIn = (cell: unknown) => (typeof cell === 'string' ? cell.toLowerCase() : cell);

  const settingsOf = (definition: string) =>
    definitions.definitions.require(definition).settings?.map(({ name }) => name) ?? [];

  /** The substitutions that a definition uses or declares, without those that Wirebench fills in. */
  function substitutionsOf(definition: string): string[] {
    const { names, declared } = substitutionsIn(definitions.designNamed(definition));
    const own = declared.flatMap(([name, value]) => (typeof value === 'object' ? [] : name));
    return [...new Set([...Object.keys(DEFAULT_SUBSTITUTIONS).filter((name) => names.has(name)), ...own])];
  }

  function substitutionsByDefinition(): Map<unknown, string[]> {
    // One broken definition must not stop the import of devices of the others.
    return new Map(
      definitions.definitions.all().map(({ id }) => [id, valueOrProblem(() => substitutionsOf(id)).value ?? []]),
    );
  }

  /** For someone who is no admin, a column of an admin's field must be empty. */
  function memberCells(cells: Fields): Fields {
    const isSubstitution = ([key]: [string, unknown]) => key.startsWith(SUBSTITUTION);
    const entries = Object.entries(cells);
    const { schema } = devices.description;
    memberFields(schema, { substitutions: withoutEmpty(Object.fromEntries(entries.filter(isSubstitution))) });
    return memberFields(
      schema,
      writableFields(devices.entity, Object.fromEntries(entries.filter((each) => !isSubstitution(each)))),
    );
  }

  /** `defaults` fill the empty cells of a new device. One that exists keeps what the file has no column for. */
  function targetFor(defaults: Fields): ImportTarget {
    const known = substitutionsByDefinition();
    const entity = tableEntity(
      definitions.definitions.all().flatMap(({ id }) => settingsOf(id)),
      [...Object.keys(DEFAULT_SUBSTITUTIONS), ...[...known.values()].flat()],
    );

    function fold({ staticAddress, gateway, subnet, dns, ...cells }: Fields, overwrite?: boolean): Fields {
      const name = nameIn(cells.name);
      const stored = overwrite ? devices.get(String(name)) : undefined;
      const row: Fields = { name };
      const own: Fields = {};
      const settings: Fields = {};
      for (const [key, value] of Object.entries(cells)) {
        if (key.startsWith(SUBSTITUTION)) own[key.slice(SUBSTITUTION.length)] = value;
        else if (key.startsWith(SETTING)) settings[key.slice(SETTING.length)] = value;
        else if (key !== 'name') row[key] = value;
      }
      if (!stored) for (const [key, value] of Object.entries(defaults)) row[key] ??= value;

      const definition = row.deviceDefinition ?? stored?.deviceDefinition;
      const isStray = (key: string) =>
        !Object.hasOwn(DEFAULT_SUBSTITUTIONS, key) && known.get(definition)?.includes(key) === false;
      const stray = Object.keys(withoutEmpty(own)).find(isStray);
      if (stray)
        throw invalidFields({
          [stray]: [`The definition ${definition} has no such substitution. Empty the cell or rename the column`],
        });
      const before = isPlainObject(row.substitutions) ? row.substitutions : stored?.substitutions;
      if (Object.keys(own).length > 0) row.substitutions = withoutEmpty({ ...before, ...own });

      if (Object.keys(settings).length > 0 && known.has(definition)) {
        const changes = validate(deviceChangesSchema.shape.settings.unwrap(), settings);
        const values = wanted.changed({ deviceDefinition: String(definition), settings: stored?.settings }, changes);
        row.settings = Object.keys(values).length > 0 ? values : null;
      }

      // A gateway that was filled down the whole column says nothing about a device without an address.
      const network = withoutEmpty({ gateway, subnet, dns });
      if (staticAddress === null) row.staticAddress = null;
      else if (staticAddress !== undefined || (stored?.staticAddress && Object.keys(network).length > 0))
        row.staticAddress = {
          ...stored?.staticAddress,
          ...(staticAddress !== undefined && addressIn(staticAddress)),
          ...network,
        };
      return row;
    }

    /** Judged by how all will be afterwards, so that two devices can swap their addresses. */
    function sharedAddresses(rows: Fields[]): RowError[] {
      const after = new Map<unknown, Fields>(devices.all().map((device) => [device.name, { ...device }]));
      for (const row of rows) after.set(row.name, { ...after.get(row.name), ...row });
      const placeOf = ({ site, staticAddress }: Fields) =>
        isPlainObject(staticAddress) && staticAddress.address ? `${staticAddress.address} ${site ?? ''}` : undefined;
      const holders = new Map<string | undefined, unknown[]>();
      for (const [name, device] of after) holders.set(placeOf(device), [name, holders.get(placeOf(device))?.[0]]);
      holders.delete(undefined);
      return rows.flatMap(({ name }, index) => {
        const other = holders.get(placeOf(after.get(name)!))?.find((holder) => holder !== name);
        return other ? { index, error: invalidFields({ staticAddress: [`${other} has this address too`] }) } : [];
      });
    }

    return {
      entity,
      list: (query) => devices.list(query),
      read: (id) => devices.read(id),
      get: (id) => devices.get(id.toLowerCase()),
      async saveMany(cells, actor, options) {
        const errors: RowError[] = [];
        const isAdmin = context.services.auth.isAdmin(actor);
        const rows = await pacedMap(cells, (row, index) => {
          try {
            const given = isPlainObject(row) ? row : {};
            return fold(isAdmin ? given : memberCells(given), options.overwrite);
          } catch (error) {
            if (!(error instanceof AppError)) throw error;
            errors.push({ index, error });
            return {};
          }
        });
        errors.push(...sharedAddresses(rows));
        const refused = await devices.saveMany(rows, actor, {
          ...options,
          dryRun: options.dryRun || errors.length > 0,
        });
        return [...new Map([...refused, ...errors].map((each) => [each.index, each])).values()];
      },
    };
  }

  context.route('POST fleet/devices/import', ({ query: { deviceDefinition, site, ...options }, stream, actor }) =>
    importRecords(targetFor({ deviceDefinition, site }), stream, options, actor, context.services.store.references),
  );
  context.route('GET fleet/devices/template', ({ query: { deviceDefinition }, user }) => {
    const own =
      deviceDefinition && user?.admin ? substitutionsOf(deviceDefinition).map((name) => SUBSTITUTION + name) : [];
    const settings = deviceDefinition ? settingsOf(deviceDefinition).map((name) => SETTING + name) : [];
    const header = stringify([[...TEMPLATE.split(','), ...settings, ...own]], {
      bom: true,
      record_delimiter: 'windows',
    });
    return downloadReply('devices.csv', Readable.from([header]), 'text/csv; charset=utf-8');
  });
}
