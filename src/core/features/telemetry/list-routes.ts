import type { Entity } from '@shared/entities/entity';
import { allDataEntity, lectureEntity, smafyEntity } from '@shared/entities/telemetry';
import { notFound } from '@shared/errors';
import { timeRangeSchema } from '@shared/fleet/telemetry';
import { listQuerySchema } from '@shared/list-query';
import { queryItems } from '@shared/search';
import type { FeatureContext } from '../../feature';
import type { SegmentLog } from '../../segments/segment-log';
import { SegmentSource } from '../../segments/segment-source';
import type { DevicesFeature } from '../devices';
import type { TelemetryLogs } from './logs';

const PREFIX = '/api/v1';

function serveLog<Row extends object>(context: FeatureContext, entity: Entity, log: SegmentLog<Row>): void {
  const source = new SegmentSource(log, {
    entity,
    fields: ['ts', 'binId', 'data', 'raw', 'encoding', 'simulated', 'fromUser'],
    searchFields: ['binId', 'data'],
    timeField: 'ts',
    keyField: 'binId',
  });
  context.route({
    method: 'GET',
    path: `${PREFIX}/${entity.name}`,
    summary: `List ${entity.plural}`,
    query: listQuerySchema.extend(timeRangeSchema.shape),
    handle: ({ query: { from, to, ...query } }) => source.list(query, { from, to }),
  });
  context.route({
    method: 'GET',
    path: `${PREFIX}/${entity.name}/:id`,
    summary: `Read one ${entity.singular}`,
    documents: { data: entity.schema },
    handle: ({ param }) => source.read(param('id')),
  });
}

export function addListRoutes(
  context: FeatureContext,
  logs: TelemetryLogs,
  { devices, smafyOf }: DevicesFeature,
): void {
  serveLog(context, lectureEntity, logs.lectures);
  serveLog(context, allDataEntity, logs.allData);

  const itemsOf = (name: string) => [smafyOf(name) ?? []].flat().map((smafy) => ({ id: name, ...smafy }));
  context.serve(
    {
      entity: smafyEntity,
      list(query) {
        const items = devices.all().flatMap(({ name }) => itemsOf(name));
        items.sort((a, b) => a.last_keep_allive_ts - b.last_keep_allive_ts);
        return queryItems(items, query, ['binId', 'last_keep_alive_data']);
      },
      read(name) {
        const [item] = itemsOf(name);
        if (!item) throw notFound(`No keep-alive has come from "${name}"`);
        return item;
      },
    },
    PREFIX,
  );
}
