import { z } from 'zod';
import { RANGES } from '../telemetry/time-range';
import { defineEntity, type ItemOf } from './entity';

export const COLUMNS = 12;
export const TILE_LIMITS = { width: [2, COLUMNS], height: [2, 12] } as const;
export const MOST_SOURCES = 8;
const MOST_TILES = 60;

const size = ([least, most]: readonly [number, number]) => z.number().int().min(least).max(most);
const name = z.string().min(1, 'Required').max(200);

const sourceSchema = z.object({
  device: z.string().min(1, 'Required').max(64).meta({ belongsTo: 'devices' }),
  endpoint: name.optional().meta({ description: "A monitor's, such as sensor/air/state" }),
  field: name.optional().meta({ description: "The monitor's, where several share the endpoint" }),
  subsystem: name.optional().meta({ description: 'For a control' }),
});

export const tileSchema = z
  .object({
    id: z.string().min(1).max(64),
    kind: z.enum(['value', 'gauge', 'control', 'chart']),
    title: z.string().trim().max(100).optional(),
    sources: z.array(sourceSchema).min(1, 'Choose what it shows').max(MOST_SOURCES),
    min: z.number().optional().meta({ description: "A gauge's start" }),
    max: z.number().optional().meta({ description: "A gauge's end" }),
    width: size(TILE_LIMITS.width).default(4),
    height: size(TILE_LIMITS.height).default(3),
  })
  .superRefine(({ kind, sources, min = NaN, max = NaN }, context) => {
    const refuse = (field: string, message: string) => context.addIssue({ code: 'custom', path: [field], message });
    const needed = kind === 'control' ? 'subsystem' : 'endpoint';
    if (sources.some((source) => !source[needed])) refuse('sources', `Each source of a ${kind} needs its ${needed}`);
    if (kind !== 'chart' && sources.length > 1) refuse('sources', 'Only a chart has several sources');
    if (kind === 'gauge' && !(min < max)) refuse('max', 'A gauge needs a minimum, and a maximum above it');
  });

export const DASHBOARD_RANGES = RANGES.filter(({ value }) => value !== 'custom');

/** It has no `access`: the news and the export of the list are for admins, and its routes show others only their own. */
export const dashboardEntity = defineEntity({
  name: 'dashboards',
  singular: 'dashboard',
  plural: 'dashboards',
  schema: z.object({
    name: z.string().trim().min(1, 'Required').max(100).meta({ search: true }),
    groups: z.array(z.string()).max(100).default([]).meta({ refersTo: 'groups', hint: 'Who sees it, besides admins' }),
    range: z.enum(DASHBOARD_RANGES.map(({ value }) => value)).default('24h'),
    tiles: z
      .array(tileSchema)
      .max(MOST_TILES, `A dashboard has at most ${MOST_TILES} tiles`)
      .refine((tiles) => new Set(tiles.map(({ id }) => id)).size === tiles.length, 'Each tile needs an id of its own')
      .default([]),
  }),
});

export type Dashboard = ItemOf<typeof dashboardEntity>;
export type Tile = z.output<typeof tileSchema>;
export type TileSource = z.output<typeof sourceSchema>;
