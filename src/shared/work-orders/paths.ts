export const ORDERS_PATH = '/admin/workorders';

export const orderPath = (id: string) => `${ORDERS_PATH}/${encodeURIComponent(id)}`;
export const reportPath = (id: string) => `${orderPath(id)}/report`;
