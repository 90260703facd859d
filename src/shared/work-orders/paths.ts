export const ORDERS_PATH = '/admin/fleet/workorders';

export const newOrderPath = (site: string) => `${ORDERS_PATH}?${new URLSearchParams({ write: 'new', site })}`;
export const orderPath = (id: string) => `${ORDERS_PATH}/${encodeURIComponent(id)}`;
export const reportPath = (id: string) => `${orderPath(id)}/report`;
