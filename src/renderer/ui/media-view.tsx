import { useState } from 'react';
import { ErrorAlert } from './error-alert';

interface Props {
  kind: 'image' | 'video' | 'pdf' | 'page' | 'player';
  src: string;
  label: string;
}

const FILL = { width: '100%', height: '100%', minHeight: 0, border: 0, objectFit: 'scale-down' } as const;
/** A page gets no scripts. The PDF viewer does not start in a sandbox, and has its own. */
const SANDBOX = { page: '', player: 'allow-scripts allow-same-origin allow-presentation', pdf: undefined };

export function MediaView({ kind, src, label }: Props) {
  const [failed, setFailed] = useState<string>();
  if (failed === src) return <ErrorAlert error={`This ${kind} could not be loaded.`} prefix="" />;
  if (kind === 'image')
    return <img src={src} alt={label} style={FILL} referrerPolicy="no-referrer" onError={() => setFailed(src)} />;
  if (kind === 'video')
    return <video src={src} aria-label={label} style={FILL} controls onError={() => setFailed(src)} />;
  return (
    <iframe
      src={src}
      title={label}
      style={{ ...FILL, colorScheme: 'light', background: 'white' }}
      sandbox={SANDBOX[kind]}
      allowFullScreen
    />
  );
}
