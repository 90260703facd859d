import { Button } from '@mantine/core';
import { IconArrowLeft, IconPrinter } from '@tabler/icons-react';
import { useIsFetching } from '@tanstack/react-query';
import { useNavigate, useParams } from 'react-router';
import { orderPath } from '@shared/work-orders/paths';
import { IconButton } from '../../../ui/icon-button';
import { PrintedCopy } from '../../../ui/printed-copy';
import { Remote } from '../../../ui/remote';
import { Screen } from '../../../ui/screen';
import { PHOTO_QUERY } from '../steps/photo';
import { useOrder } from '../use-order';
import { VisitReport } from './visit-report';

/** Here and not in the style sheet, which stays loaded while other things are printed. */
const PAGE = `@page { margin: 14mm; @bottom-right { content: counter(page) ' of ' counter(pages); font: 9pt sans-serif; } }`;

export default function ReportScreen() {
  const navigate = useNavigate();
  const { id = '' } = useParams();
  const query = useOrder();
  const isLoadingPhotos = useIsFetching({ queryKey: [PHOTO_QUERY] }) > 0;
  return (
    <Screen
      title="Visit report"
      lead={
        <IconButton label="Back to the order" size="lg" icon={IconArrowLeft} onClick={() => navigate(orderPath(id))} />
      }
      actions={
        <Button
          leftSection={<IconPrinter size={14} />}
          disabled={!query.data}
          loading={isLoadingPhotos}
          onClick={() => print()}
        >
          Print
        </Button>
      }
    >
      <Remote query={query}>
        {(view) => (
          <>
            <VisitReport view={view} madeAt={query.dataUpdatedAt} />
            <PrintedCopy padding="0">
              <style>{PAGE}</style>
              <VisitReport view={view} madeAt={query.dataUpdatedAt} />
            </PrintedCopy>
          </>
        )}
      </Remote>
    </Screen>
  );
}
