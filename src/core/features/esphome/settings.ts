import { z } from 'zod';

const group = 'Remote Device Builder';

export const esphomeSettingsSchema = z.object({
  backEnd: z
    .enum(['local', 'remote'])
    .default('local')
    .meta({ label: 'Build with', hint: 'ESPHome on this computer, or a remote Device Builder' }),
  program: z
    .string()
    .trim()
    .default('')
    .meta({ label: 'Path of the esphome program', hint: 'Leave it empty to have it found', monospace: true }),
  builderUrl: z
    .string()
    .trim()
    .refine(
      (url) => url === '' || (/^https?:\/\//i.test(url) && URL.canParse(url)),
      'Must start with http:// or https://',
    )
    .default('')
    .meta({ label: 'Address', hint: 'Such as http://builder.local:6052', size: 2, group }),
  builderUsername: z.string().default('').meta({ label: 'User name', group }),
  builderPassword: z.string().optional().meta({ label: 'Password', secret: true, group }),
});

export type EsphomeSettings = z.output<typeof esphomeSettingsSchema>;
