import { z } from 'zod';
import { defineEntity, type ItemOf } from './entity';

const RESOURCE_TYPES = ['text', 'video', 'image', 'code', 'youtube', 'pdf'] as const;

/** A resource is on the web, or under `files/` in the data folder, where it also works with no network. */
export const LOCAL_RESOURCE_PREFIX = 'files/';

const address = z
  .string()
  .trim()
  .refine(
    (url) => url.startsWith(LOCAL_RESOURCE_PREFIX) || (/^https?:\/\//i.test(url) && URL.canParse(url)),
    'Must start with https://, http:// or files/',
  );

export const resourceEntity = defineEntity({
  name: 'resources',
  singular: 'resource',
  plural: 'resources',
  access: { read: 'viewDevices' },
  schema: z.object({
    name: z.string().trim().min(1, 'Required').meta({ search: true }),
    type: z.enum(RESOURCE_TYPES),
    url: address.meta({
      label: 'URL',
      hint: 'A web address, or a local file such as files/manual.pdf',
      search: true,
      size: 2,
    }),
    description: z.string().default('').meta({ multiline: true, search: true, size: 2 }),
    tags: z.array(z.string().trim().min(1, 'Required')).default([]).meta({ search: true }),
  }),
});

export type ResourceFields = z.output<typeof resourceEntity.schema>;
export type Resource = ItemOf<typeof resourceEntity>;
