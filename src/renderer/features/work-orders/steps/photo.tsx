import { Modal, Skeleton, UnstyledButton } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { WorkEntry } from '@shared/entities/work-entry';
import { request } from '../../../api/client';
import { BlobView } from '../../../ui/blob-view';
import classes from '../work-orders.module.css';

export const PHOTO_QUERY = 'photo';

/** A photo of an order, which a click enlarges. */
export function Photo({ entry: { order, photo = '', user }, height }: { entry: WorkEntry; height: number }) {
  const [isLarge, setLarge] = useState(false);
  const { data, error } = useQuery({
    queryKey: [PHOTO_QUERY, photo],
    queryFn: async () => (await request('GET workorders/:id/photos/:photo', { params: { id: order, photo } })).blob(),
    staleTime: Infinity,
  });
  if (!data) return error ? <div>{error.message}</div> : <Skeleton h={height} w={height} />;
  const picture = <BlobView kind="image" blob={data} name={`Photo by ${user}`} />;
  return (
    <>
      <UnstyledButton className={classes.photo} style={{ '--height': `${height}px` }} onClick={() => setLarge(true)}>
        {picture}
      </UnstyledButton>
      <Modal opened={isLarge} title="Photo" size={1100} onClose={() => setLarge(false)}>
        {picture}
      </Modal>
    </>
  );
}
