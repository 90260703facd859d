import { Button, Group } from '@mantine/core';
import { IconArchive, IconArchiveOff, IconBriefcase, IconFileText, IconPencil, IconTrash } from '@tabler/icons-react';
import { Link, useNavigate } from 'react-router';
import { ORDERS_PATH, reportPath } from '@shared/work-orders/paths';
import type { OrderView } from '@shared/work-orders/progress';
import { api, request } from '../../api/client';
import { useCan } from '../../api/use-can';
import { ActionMenu } from '../../data-view/action-menu';
import { confirm, confirmDelete } from '../../ui/confirm';
import { plural } from '../../ui/format';
import { attempt, toast } from '../../ui/toasts';
import { useUrlParams } from '../../ui/url-params';
import { newKitPath } from '../kits';
import { OrderDialog } from './editor/order-dialog';
import { refreshOrders } from './use-order';
import classes from './work-orders.module.css';

export function OrderActions({ view: { order, steps }, isInField }: { view: OrderView; isInField: boolean }) {
  const navigate = useNavigate();
  const [query, changeQuery] = useUrlParams();
  const [canWrite, canCarry] = [useCan('writeWorkOrders'), useCan('carryKits')];
  const params = { id: order.id };

  /** An order that names no device takes those of its site, and failing that all. */
  async function makeKit() {
    let devices = [...new Set(steps.flatMap(({ device, here }) => (device && here ? device : [])))];
    if (devices.length === 0) {
      const { items } = await api('GET devices', { query: { all: true } });
      devices = items.flatMap(({ name, site }) => (site === order.site ? name : []));
    }
    await navigate(newKitPath({ kind: 'field', devices: devices.length > 0 ? devices : undefined }));
  }

  async function setClosed(closed: boolean) {
    const open = steps.length - order.stepsDone;
    const question = {
      title: `Close it with ${plural(open, 'step')} open?`,
      note: 'Nothing more is recorded for it, and its report lists what is open. You can reopen it.',
      confirm: 'Close the order',
      danger: false,
    };
    if (closed && open > 0 && !(await confirm(question))) return;
    await api('POST workorders/:id', { params, body: { closed } });
    await refreshOrders();
  }

  async function remove() {
    if (!(await confirmDelete(`${order.title}. The trash keeps it, with all that was recorded for it.`))) return;
    await request('POST workorders/:id/delete', { params });
    toast(`Deleted ${order.title}`);
    await navigate(ORDERS_PATH);
    await refreshOrders();
  }

  const writing = [
    { label: 'Edit', icon: IconPencil, run: () => changeQuery({ write: 'edit' }) },
    order.closed
      ? { label: 'Reopen the order', icon: IconArchiveOff, run: () => setClosed(false) }
      : { label: 'Close the order', icon: IconArchive, run: () => setClosed(true) },
    { label: 'Delete', icon: IconTrash, run: remove },
  ];
  return (
    <Group gap="xs" className={classes.touch}>
      <Button variant="default" component={Link} to={reportPath(order.id)} leftSection={<IconFileText size={14} />}>
        Visit report
      </Button>
      {canCarry && !isInField && order.state === 'open' && (
        <Button variant="default" leftSection={<IconBriefcase size={14} />} onClick={() => attempt(makeKit)}>
          Make its kit
        </Button>
      )}
      {canWrite && <ActionMenu label="More actions" target={undefined} actions={writing} />}
      {canWrite && query.has('write') && <OrderDialog order={order} onClose={() => changeQuery({ write: '' })} />}
    </Group>
  );
}
