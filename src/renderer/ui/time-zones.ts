export const LOCAL_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** For a dropdown. A zone has several names, and the browser lists only one, so that in use is added. */
export const timeZones = (inUse = LOCAL_ZONE) => [
  ...new Set([inUse, LOCAL_ZONE, 'UTC', ...Intl.supportedValuesOf('timeZone')]),
];
