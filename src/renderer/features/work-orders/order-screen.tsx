import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { IconArrowBackUp, IconArrowLeft, IconNote, IconPlus } from '@tabler/icons-react';
import { useMemo, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { ORDERS_PATH } from '@shared/work-orders/paths';
import type { OrderView } from '@shared/work-orders/progress';
import { useApi } from '../../api/queries';
import { useCan } from '../../api/use-can';
import { IconButton } from '../../ui/icon-button';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { SectionCard } from '../../ui/section-card';
import { newKitPath } from '../kits';
import { OrderActions } from './order-actions';
import { OrderBadges } from './order-badges';
import { OrderProgress } from './order-progress';
import { SpareDialog } from './spare-dialog';
import { EntryDialog } from './steps/entry-dialog';
import { EntryList } from './steps/entry-list';
import { PhotoButton } from './steps/photo-button';
import { StepCard } from './steps/step-card';
import { timeWriter, useOrder, zoneOf } from './use-order';
import classes from './work-orders.module.css';

function OrderBody({ view, isInField }: { view: OrderView; isInField: boolean }) {
  const { order, steps, general, timeZone, withdrawn } = view;
  const canWork = useCan('doWorkOrders') && !order.closed;
  const time = useMemo(() => timeWriter(timeZone), [timeZone]);
  const [dialog, setDialog] = useState<'spare' | 'note'>();
  const close = () => setDialog(undefined);
  return (
    <Stack gap="sm" maw={760} className={classes.body}>
      <Text size="sm" c="dimmed">
        At {order.site}. Written {time(order.created)} by {order.author}. Times are in {zoneOf(timeZone)}.
      </Text>
      {order.instructions && <Text className={classes.typed}>{order.instructions}</Text>}
      <OrderProgress order={order} />
      {order.closed && <Alert color="gray">This order is closed, so nothing more is recorded for it.</Alert>}
      <ol className={classes.steps} aria-label="Steps">
        {steps.map((step) => (
          <StepCard key={step.id} order={order} step={step} withdrawn={withdrawn} time={time} canWork={canWork} />
        ))}
      </ol>
      {(canWork || general.length > 0) && (
        <SectionCard title="The whole visit">
          <Stack gap="sm">
            <EntryList entries={general} withdrawn={withdrawn} time={time} />
            {canWork && (
              <div className={classes.actions}>
                <Button variant="default" leftSection={<IconPlus size={16} />} onClick={() => setDialog('spare')}>
                  Add a spare device
                </Button>
                <Button variant="default" leftSection={<IconNote size={16} />} onClick={() => setDialog('note')}>
                  Add a note
                </Button>
                <PhotoButton order={order.id} variant="default" />
              </div>
            )}
          </Stack>
        </SectionCard>
      )}
      {isInField && (
        <Group className={classes.actions}>
          <Button
            variant={order.state === 'done' ? 'filled' : 'default'}
            component={Link}
            to={newKitPath({ kind: 'return' })}
            leftSection={<IconArrowBackUp size={16} />}
          >
            Make the return kit
          </Button>
        </Group>
      )}
      {dialog === 'spare' && <SpareDialog order={order} onClose={close} />}
      {dialog === 'note' && <EntryDialog order={order.id} about={{ type: 'note' }} onClose={close} />}
    </Stack>
  );
}

export default function OrderScreen() {
  const navigate = useNavigate();
  const query = useOrder();
  const field = useApi('GET kits/field', { enabled: useCan('carryKits') });
  const isInField = (field.data?.devices.length ?? 0) > 0;
  const view = query.data;
  return (
    <Screen
      title={view?.order.title ?? 'Work order'}
      lead={<IconButton label="All work orders" size="lg" icon={IconArrowLeft} onClick={() => navigate(ORDERS_PATH)} />}
      badges={view && <OrderBadges order={view.order} />}
      actions={view && <OrderActions view={view} isInField={isInField} />}
    >
      <Remote query={query}>{(loaded) => <OrderBody view={loaded} isInField={isInField} />}</Remote>
    </Screen>
  );
}
