export const sitePath = (name: string) => `/admin/fleet/sites/${encodeURIComponent(name)}`;
