import { Alert, Anchor } from '@mantine/core';
import { IconChecklist } from '@tabler/icons-react';
import { Link } from 'react-router';
import type { KitPreview } from '@shared/kits/kit';
import { orderPath, reportPath } from '@shared/work-orders/paths';
import { plural } from '../../../ui/format';

/** What a kit brings for each work order. Once it is imported, a field kit leads to the work and a return kit to its report. */
export function OrderLinks({ preview: { kit, orders }, isImported }: { preview: KitPreview; isImported: boolean }) {
  if (orders.length === 0) return null;
  const isReturn = kit.kind === 'return';

  function news({ id, entries, isDeleted }: KitPreview['orders'][number]) {
    const added = plural(entries, 'new entry', 'new entries');
    if (isDeleted) return `It was deleted here. Restore it from the trash to read its report, with ${added}.`;
    if (!isImported)
      return isReturn || entries > 0
        ? `${added} for its visit report, which you can read after the import.`
        : 'It will be under Work orders.';
    return (
      <Anchor component={Link} to={isReturn ? reportPath(id) : orderPath(id)} inherit c="inherit" underline="always">
        {isReturn ? 'Read the visit report' : 'Open the order'}
      </Anchor>
    );
  }

  return (
    <Alert py="xs" icon={<IconChecklist size={18} />} role="status" style={{ overflowWrap: 'anywhere' }}>
      {orders.map((order) => (
        <div key={order.id}>
          <b>{order.title}</b>: {news(order)}
        </div>
      ))}
    </Alert>
  );
}
