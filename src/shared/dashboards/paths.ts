export const DASHBOARDS_PATH = '/admin/fleet/dashboards';

export const dashboardPath = (id: string) => `${DASHBOARDS_PATH}/${encodeURIComponent(id)}`;

/** With it, the list asks which dashboard, and a dashboard opens the form for a tile of that device. */
export const addingQuery = (device?: string | null) => (device ? `?add=${encodeURIComponent(device)}` : '');
