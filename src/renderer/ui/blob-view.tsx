import { useEffect, useState } from 'react';
import { MediaView } from './media-view';

interface Props {
  kind: 'image' | 'video' | 'pdf';
  blob: Blob;
  /** The file's name. */
  name: string;
}

/** A file's bytes as a picture, a film or a PDF, in a way that can never run what is in them. */
export function BlobView({ kind, blob, name }: Props) {
  const [src, setSrc] = useState<string>();
  useEffect(() => {
    // A blob address has our origin, so an SVG opened from one in a new tab could run scripts. A data address has none.
    if (kind === 'image' && /\.svg$/i.test(name)) {
      const reader = new FileReader();
      reader.onload = () => setSrc(String(reader.result));
      reader.readAsDataURL(new Blob([blob], { type: 'image/svg+xml' }));
      return () => reader.abort();
    }
    const url = URL.createObjectURL(
      new Blob([blob], { type: kind === 'pdf' ? 'application/pdf' : 'application/octet-stream' }),
    );
    setSrc(url);
    return () => URL.revokeObjectURL(url);
  }, [kind, blob, name]);
  return src && <MediaView kind={kind} src={src} label={name} />;
}
