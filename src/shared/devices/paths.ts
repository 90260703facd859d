export const devicePath = (name: string) => `/admin/devices/${name}`;
