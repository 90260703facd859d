import { QRCodeSVG } from 'qrcode.react';
import type { Device } from '@shared/entities/device';
import { labelCode } from '@shared/labels/label-code';
import classes from './labels.module.css';
import type { Stock } from './stock';

/** The blank border that a scanner needs, in modules. */
const QUIET_ZONE = 4;

export function Label({ device, stock, address }: { device: Device; stock: Stock; address: string }) {
  const { name, site, location, machineName, deviceDefinition } = device;
  const [width, height] = stock.label;
  const codeSide = Math.min(height, 0.45 * width);
  // A long name is set smaller, and then runs over two or three lines. It is never cut.
  const nameSize = Math.max(2.8, Math.min(5, (width - codeSide - 3) / (0.62 * name.length)));
  return (
    <div className={classes.label} style={{ width: `${width}mm`, height: `${height}mm` }}>
      <QRCodeSVG
        value={labelCode(name, address)}
        level="M"
        marginSize={QUIET_ZONE}
        aria-label={`QR code of ${name}`}
        style={{ width: `${codeSide}mm`, height: `${codeSide}mm` }}
      />
      <div>
        <b style={{ fontSize: `${nameSize}mm` }}>{name}</b>
        {[site, location, machineName, deviceDefinition].map((line, at) => line && <span key={at}>{line}</span>)}
      </div>
    </div>
  );
}
