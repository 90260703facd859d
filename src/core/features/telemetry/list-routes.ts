import type { Rights } from '@shared/accounts/permissions';
import type { Entity } from '@shared/entities/entity';
import {
  allDataEntity,
  lectureEntity,
  smafyEntity,
  type DataRow,
  type Lecture,
  type Smafy,
} from '@shared/entities/telemetry';
import { notFound } from '@shared/api/errors';
import { spelledValueOf } from '@shared/links/payload';
import { exactJson } from '@shared/text/json-text';
import type { ListQuery, Page } from '@shared/api/list-query';
import { queryItems } from '@shared/records/search';
import type { FeatureContext } from '../../feature';
import { jsonReply } from '../../http/route';
import type { RowRange, SegmentLog } from '../../segments/segment-log';
import { SegmentSource } from '../../segments/segment-source';
import type { RecordSource } from '../../store/record-source';
import type { DevicesFeature } from '../devices';
import type { TelemetryLogs } from './logs';

export const sourceOf = <Row extends { binId: string }>(
  entity: Entity,
  log: SegmentLog<Row>,
  names: DevicesFeature['names'],
  hiddenEndpoints: string[] = [],
) =>
  new SegmentSource(log, {
    entity,
    fields: ['ts', 'binId', 'data', 'raw', 'encoding', 'simulated', 'fromUser'],
    searchFields: ['binId', 'data', 'raw'],
    timeField: 'ts',
    keyField: 'binId',
    keyFor: (name) => names.uidOf(name),
    decorate: ({ binId }) => ({ binId: names.nameOf(binId) }),
    mayBeAdded: (word) => names.isInChangedName(word),
    hides:
      hiddenEndpoints.length > 0
        ? (text) => hiddenEndpoints.some((endpoint) => text.includes(JSON.stringify(`/${endpoint}`).slice(1)))
        : undefined,
  });

/** A password that a device reports or is sent is kept exactly, as all data is, so only admins get its rows. */
export const endpointsHiddenFrom = (user: Rights | undefined, devices: Pick<DevicesFeature, 'secretEndpoints'>) =>
  user?.admin ? [] : devices.secretEndpoints();

interface Rows {
  list(query: ListQuery, within: RowRange): Page<object> | Promise<Page<object>>;
  read(id: string): object | Promise<object>;
}

const exactReply = (data: unknown) => jsonReply({ data }, 200, exactJson);

/** The list and item routes of rows that hold a payload, whose numbers are written as they were sent. */
function serveExactly<Row>(
  context: FeatureContext,
  name: 'lectures' | 'allData' | 'smafys',
  rowsFor: (user?: Rights) => Rows,
  spelled: (row: Row) => Row,
): void {
  context.route(`GET /api/v1/${name}`, async ({ query, user }) => {
    const { from, to, ...rest }: ListQuery & RowRange = query;
    const page = await rowsFor(user).list(rest, { from, to });
    return exactReply({ ...page, items: (page.items as Row[]).map(spelled) });
  });
  context.route(`GET /api/v1/${name}/:id`, async ({ param, user }) =>
    exactReply(spelled((await rowsFor(user).read(param('id'))) as Row)),
  );
}

export function addListRoutes(
  context: FeatureContext,
  logs: TelemetryLogs,
  { devices, names, smafyOf, secretEndpoints }: DevicesFeature,
): void {
  const lectures = sourceOf(lectureEntity, logs.lectures, names);
  serveExactly<Lecture>(
    context,
    'lectures',
    () => lectures,
    (row) => ({
      ...row,
      data: spelledValueOf({ value: row.data, raw: row.raw }),
    }),
  );
  const allDataFor = (user?: Rights) =>
    sourceOf(allDataEntity, logs.allData, names, endpointsHiddenFrom(user, { secretEndpoints }));
  serveExactly<DataRow>(context, 'allData', allDataFor, (row) => ({
    ...row,
    data: { ...row.data, value: spelledValueOf({ value: row.data.value, raw: row.raw }) },
  }));

  const itemsOf = (name: string) => [smafyOf(name) ?? []].flat().map((smafy) => ({ id: name, ...smafy }));
  const smafys: RecordSource = {
    entity: smafyEntity,
    list(query) {
      const items = devices.all().flatMap(({ name }) => itemsOf(name));
      items.sort((a, b) => a.last_keep_allive_ts - b.last_keep_allive_ts);
      return queryItems(items, query, ['binId', 'last_keep_alive_data', 'raw']);
    },
    read(name) {
      const [item] = itemsOf(name);
      if (!item) throw notFound(`No keep-alive has come from "${name}"`);
      return item;
    },
  };
  serveExactly<Smafy>(
    context,
    'smafys',
    () => smafys,
    (row) => ({
      ...row,
      last_keep_alive_data: spelledValueOf({ value: row.last_keep_alive_data, raw: row.raw }),
    }),
  );
  for (const source of [lectures, smafys]) context.services.sources.set(source.entity.name, source);
}
