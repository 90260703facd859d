const reads = (name) => [`GET ${name}`, `GET ${name}/:id`];
const writes = (name) => [`POST ${name}`, `POST ${name}/:id`];
const deletes = (name) => [`GET ${name}/:id/delete`, `POST ${name}/:id/delete`];
const under = (start, ...ends) => ends.map((end) => `${start}/${end}`);

/** Every route that is not for admins alone, by what opens it. A new one must be added here on purpose. */
export const OPEN_ROUTES = {
  public: ['GET health', 'GET auth/status', 'GET pagecode', 'POST auth/login', 'POST auth/setup'],
  user: ['GET pagelinks', 'GET menus', 'POST auth/logout', 'POST auth/password'],
  viewDevices: [
    ...['devices', 'devicenotes', 'devicedefinitions', 'sites', 'resources', 'workorders', 'work-entries'].flatMap(
      reads,
    ),
    ...['lectures', 'allData', 'smafys'].flatMap((name) => reads(`/api/v1/${name}`)),
    ...under(
      'GET devices/:id',
      'state',
      'settings',
      'image',
      'history',
      'changes',
      'log',
      'subsystems/:subsystem/monitors/:monitor',
    ),
    ...under('GET telemetry', 'keepalives', 'alldata', 'raw', 'time-zone'),
    ...under('GET fleet', 'filters', 'stale-addresses', 'past-alerts', 'silences'),
    ...reads('alertrules'),
    ...under('GET workorders/:id', 'report', 'photos/:photo'),
    'GET telemetry',
    'GET fleet',
    'GET broker/summary',
    'GET metrics',
    'GET devicedefinitions/:name/subsystems',
    'GET sites/:id/status',
    'GET resources/:id/file',
    'GET records/:entity/export',
  ],
  controlDevices: [
    ...under('POST devices/:id', 'subsystems/:subsystem/actions/:action', 'pending/:command/delete', 'settings'),
    ...under('POST fleet', 'alerts/acknowledge', 'silences', 'silences/:id/delete'),
  ],
  writeNotes: [...writes('devicenotes'), ...deletes('devicenotes')],
  flashBoards: [
    ...['firmwares', 'builds', 'flashes', 'passports', 'jobs'].flatMap(reads),
    ...['passports', 'simulatedboards'].flatMap(writes),
    ...deletes('passports'),
    ...under('GET devices/:id', 'diff', 'firmware', 'checks', 'simulation', 'simulation/log'),
    ...under('POST devices/:id/simulation', 'inputs', 'press', 'stop'),
    ...under('POST devices/:id', 'build', 'build/yaml', 'checks/answer', 'replace-board', 'simulation'),
    ...under('GET firmwares/:id', ':file', 'parts/:hash'),
    ...under('POST firmwares', 'import', 'parts', 'manifests', 'backups', 'samples'),
    ...under('POST flashes', 'under-way', 'new-board'),
    ...under('GET jobs', 'under-way', ':id/log'),
    ...under('POST jobs', 'reports', ':id/cancel'),
    'POST builds/:id/cancel',
    'POST flashes',
    'GET ota',
    'POST ota',
    'POST ota/cancel',
    'GET simulatedboards',
    'POST simulatedboards/:id/delete',
    'GET devicedefinitions/:name/wiring',
    'GET broker',
  ],
  editDevices: [
    ...writes('devices'),
    ...under('POST fleet', 'devices', 'devices/import', 'edit', 'edit/preview'),
    'GET fleet/devices/template',
  ],
  editSites: [...writes('sites'), 'POST sites/:id/point-here'],
  carryKits: [
    'GET kits',
    'GET kits/field',
    ...under('POST kits', 'check', 'build', 'export', 'imports', 'adopt', 'field/port'),
    ...under('POST kits/imports/:id', 'preview', 'apply', 'delete'),
  ],
  doWorkOrders: [
    ...under('POST workorders/:id', 'entries', 'photos', 'steps'),
    ...under('POST workorders/:id/steps/:step', 'delete', 'checks', 'checks/cancel'),
  ],
  writeWorkOrders: [...writes('workorders'), ...deletes('workorders')],
};
