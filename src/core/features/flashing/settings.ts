import { z } from 'zod';
import { isPortPath } from '../../serial/network-port';

export const flashingSettingsSchema = z.object({
  waitSeconds: z
    .number()
    .int()
    .min(1)
    .default(90)
    .refine((seconds) => seconds <= 3600, 'At most 3600')
    .meta({ label: 'Seconds to wait for a device', hint: 'After a flash or an update, for it to come online' }),
  extraPorts: z
    .array(
      z
        .string()
        .trim()
        .min(1, 'Required')
        .refine(isPortPath, 'Must be a serial path, socket://host:port or rfc2217://host:port'),
    )
    .default([])
    .meta({
      label: 'More ports',
      hint: 'For the desktop app: socket://host:port, rfc2217://host:port, or a path that is not listed',
    }),
});
