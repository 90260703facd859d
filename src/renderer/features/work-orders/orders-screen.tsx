import { Button, Group, SegmentedControl, Stack, Text } from '@mantine/core';
import { IconChecklist, IconFileImport, IconMapPin, IconPlus } from '@tabler/icons-react';
import { Link, useNavigate } from 'react-router';
import { capitalise } from '@shared/text/capitalise';
import { orderPath } from '@shared/work-orders/paths';
import { ORDER_STATES, type ListedOrder } from '@shared/work-orders/progress';
import { stepTitle } from '@shared/work-orders/wording';
import { useListAt } from '../../api/queries';
import { useCan } from '../../api/use-can';
import { Pager } from '../../data-view/pager';
import { useListParams } from '../../data-view/use-list-params';
import { EmptyState } from '../../ui/empty-state';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { useSearchScope } from '../../ui/search-scope';
import { KITS_PATH } from '../kits';
import { OrderDialog } from './editor/order-dialog';
import { OrderBadges } from './order-badges';
import { OrderProgress } from './order-progress';
import classes from './work-orders.module.css';

/** An order that is done stays in view until it is closed, since its report is still to be read. */
const CURRENT = 'current';
const FILTERS = [CURRENT, ...ORDER_STATES];

function OrderCard({ order }: { order: ListedOrder }) {
  return (
    <Link to={orderPath(order.id)} className={classes.order}>
      <Group gap="xs" wrap="nowrap" align="start">
        <Text fw={600} size="lg" flex={1} miw={0}>
          {order.title}
        </Text>
        <OrderBadges order={order} />
      </Group>
      <Group gap={4} c="dimmed" wrap="nowrap">
        <IconMapPin size={15} />
        <Text>{order.site}</Text>
      </Group>
      <Text size="sm" c="dimmed" lineClamp={2}>
        {order.steps.slice(0, 20).map(stepTitle).join(' · ')}
      </Text>
      <OrderProgress order={order} />
    </Link>
  );
}

export default function OrdersScreen() {
  const navigate = useNavigate();
  const [canWrite, canCarry] = [useCan('writeWorkOrders'), useCan('carryKits')];
  const list = useListParams();
  const filter = FILTERS.find((each) => each === list.params.get('show')) ?? CURRENT;
  const search = `${filter === CURRENT ? 'closed:false' : `state:${filter}`} ${list.query.search}`;
  const page = useListAt<ListedOrder>('workorders', 'workorders', { ...list.query, search });
  useSearchScope('work orders');

  const nothing =
    filter !== CURRENT || list.query.search ? (
      <EmptyState icon={IconChecklist} title="No work orders match" hint="Try other words, or another state." />
    ) : (
      <EmptyState
        icon={IconChecklist}
        title="No work to do"
        hint={
          canWrite
            ? 'An order says what to install, replace and update at a site. It travels in the field kit, and ticks its steps as the work is done.'
            : 'Orders are written at the bench, and arrive in a field kit.'
        }
      />
    );
  return (
    <Screen
      fill
      title="Work orders"
      count={page.data?.total}
      actions={
        <Group gap="xs" className={classes.touch}>
          {canCarry && (
            <Button variant="default" component={Link} to={KITS_PATH} leftSection={<IconFileImport size={14} />}>
              Field kits
            </Button>
          )}
          {canWrite && (
            <Button leftSection={<IconPlus size={14} />} onClick={() => list.change({ write: 'new' })}>
              Write an order
            </Button>
          )}
        </Group>
      }
    >
      <div className={classes.list}>
        <Stack gap="sm" maw={760}>
          <SegmentedControl
            aria-label="Show"
            className={classes.filter}
            data={FILTERS.map((value) => ({ value, label: capitalise(value) }))}
            value={filter}
            onChange={(show) => list.change({ show: show === CURRENT ? undefined : show, page: undefined })}
          />
          <Remote query={page}>
            {({ items }) =>
              items.length === 0 ? nothing : items.map((order) => <OrderCard key={order.id} order={order} />)
            }
          </Remote>
        </Stack>
      </div>
      {page.data && (page.data.pages > 1 || list.query.page > 0) && <Pager total={page.data.total} list={list} />}
      {canWrite && list.params.has('write') && (
        <OrderDialog
          site={list.params.get('site') ?? undefined}
          onClose={(saved) =>
            saved ? navigate(orderPath(saved.id), { replace: true }) : list.change({ write: '', site: '' })
          }
        />
      )}
    </Screen>
  );
}
