import { Button, FileButton } from '@mantine/core';
import { IconCamera } from '@tabler/icons-react';
import { useRef } from 'react';
import { NO_PHOTO, PHOTO_TYPES } from '@shared/work-orders/photos';
import { api } from '../../../api/client';
import { IconButton } from '../../../ui/icon-button';
import { toastError } from '../../../ui/toasts';
import { useSubmit } from '../../../ui/use-submit';
import { refreshOrders } from '../use-order';

const LONGEST_SIDE = 2048;

/** A kit would hold only a few dozen photos as a phone takes them. Drawing it anew also drops where it was taken. */
async function shrunk(file: File): Promise<Blob> {
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(`${NO_PHOTO}, and ${file.name} cannot be read as one.`);
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  const drawing = Object.assign(canvas.getContext('2d')!, { fillStyle: 'white', imageSmoothingQuality: 'high' });
  drawing.fillRect(0, 0, canvas.width, canvas.height);
  drawing.drawImage(image, 0, 0, canvas.width, canvas.height);
  image.close();
  return canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 });
}

interface Props {
  order: string;
  step?: string;
  variant?: 'default';
  iconOnly?: boolean;
}

/** On a phone the chooser also offers the camera. */
export function PhotoButton({ order, step, variant, iconOnly }: Props) {
  const forgetChoice = useRef<() => void>(null);
  const adding = useSubmit({
    async mutationFn(files: File[]) {
      for (const file of files) {
        await shrunk(file)
          .then((body) => api('POST workorders/:id/photos', { params: { id: order }, query: { step }, body }))
          .catch((error: unknown) => toastError(error, 'The photo was not added'));
      }
      forgetChoice.current?.();
      await refreshOrders();
    },
  });
  return (
    <FileButton multiple accept={PHOTO_TYPES.join()} resetRef={forgetChoice} onChange={adding.mutate}>
      {(props) =>
        iconOnly ? (
          <IconButton label="Add a photo" icon={IconCamera} size={44} loading={adding.isPending} {...props} />
        ) : (
          <Button variant={variant} leftSection={<IconCamera size={16} />} loading={adding.isPending} {...props}>
            Add a photo
          </Button>
        )
      }
    </FileButton>
  );
}
