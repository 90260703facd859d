export interface Tab {
  label: string;
  path: string;
}

/** Screens that are tabs of each other, by their paths below `/admin`. A menu needs only one of each line. */
const GROUPS: Record<string, string>[] = [
  { Definitions: 'deviceDefinitions', 'Linked folders': 'fleet/folders', 'Device test': 'device-test' },
  { Boards: 'deviceBoards', Cores: 'deviceCores', SDKs: 'deviceSdks' },
  { Firmware: 'firmware', Jobs: 'background-jobs' },
  {
    'Batch flashing': 'bench',
    'Serial monitor': 'monitor',
    'Flash log': 'flashes',
    'Board passports': 'flashes/passports',
  },
  { Overview: 'fleet', Dashboards: 'fleet/dashboards' },
  { Devices: 'devices', Sites: 'fleet/sites', 'Find devices': 'fleet/find' },
  {
    Alerts: 'fleet/alerts',
    Rules: 'fleet/alerts/rules',
    Notifiers: 'fleet/alerts/notifiers',
    Deliveries: 'fleet/alerts/deliveries',
  },
  { Messages: 'messages', Broker: 'broker' },
  { Objects: 'objects', APIs: 'apis', Pages: 'pages', Tasks: 'tasks' },
  { Files: 'files', Databases: 'databases', Resources: 'resources' },
  { Users: 'users', Groups: 'groups', 'API tokens': 'tokens', Workspaces: 'workspaces' },
  { Settings: 'settings', Events: 'events', Trash: 'trash' },
];

export const TAB_GROUPS: Tab[][] = GROUPS.map((group) =>
  Object.entries(group).map(([label, path]) => ({ label, path: `/admin/${path}` })),
);

/** The tabs of the screen at exactly this address, itself among them. */
export const tabsBeside = (address: string): Tab[] =>
  TAB_GROUPS.find((tabs) => tabs.some(({ path }) => path === address)) ?? [];

/** Which of a menu's addresses stands for the open one: the nearest above it, or else one of that screen's tabs. */
export function menuPlaceOf(address: string, places: string[]): string | undefined {
  const here = `${address}/`.toLowerCase();
  const [nearest = ''] = [...places, ...TAB_GROUPS.flat().map(({ path }) => path)]
    .filter((path) => here.startsWith(`${path.toLowerCase()}/`))
    .sort((a, b) => b.length - a.length);
  return [nearest, ...tabsBeside(nearest).map(({ path }) => path)].find((path) => places.includes(path));
}
