import type { PortInfo } from './port';
import { ROM_BAUD_RATE } from './protocol';

type UsbIds = Pick<PortInfo, 'usbVendorId' | 'usbProductId'>;

const ESPRESSIF = 0x303a;
const BAUD_RATES = [2_000_000, 921_600, 460_800, 230_400, ROM_BAUD_RATE];
const USUAL_TOP_RATE = 921_600;

/** The first match names the adapter; an entry without a product matches all of its vendor's. */
const ADAPTERS: { vendor: number; product?: number; name: string; topRate?: number; flowControl?: true }[] = [
  { vendor: 0x10c4, product: 0xea64, name: 'Silicon Labs CP2102C', flowControl: true },
  { vendor: 0x10c4, name: 'Silicon Labs CP210x' },
  { vendor: 0x1a86, product: 0x55d4, name: 'WCH CH9102', topRate: 2_000_000 },
  { vendor: 0x1a86, product: 0x55d3, name: 'WCH CH343', topRate: 2_000_000 },
  { vendor: 0x1a86, name: 'WCH CH340' },
  { vendor: 0x0403, name: 'FTDI', topRate: 2_000_000 },
  { vendor: 0x067b, name: 'Prolific PL2303' },
  // Native USB runs at full speed whatever the rate, and Web Serial would reopen the port to change it.
  { vendor: ESPRESSIF, product: 0x1001, name: 'Espressif USB JTAG/serial', topRate: ROM_BAUD_RATE },
  { vendor: ESPRESSIF, name: 'Espressif native USB', topRate: ROM_BAUD_RATE },
];

export const DRIVERS = [
  { name: 'CP210x', url: 'https://www.silabs.com/developers/usb-to-uart-bridge-vcp-drivers' },
  { name: 'CH340', url: 'https://www.wch-ic.com/downloads/CH341SER_ZIP.html' },
  { name: 'FTDI', url: 'https://ftdichip.com/drivers/vcp-drivers/' },
];

const adapterOf = (ids: UsbIds) =>
  ADAPTERS.find(({ vendor, product }) => vendor === ids.usbVendorId && (!product || product === ids.usbProductId));

export const adapterName = (ids: UsbIds) => adapterOf(ids)?.name;
/** Its hardware flow control cannot be turned off. */
export const hasFlowControl = (ids: UsbIds) => adapterOf(ids)?.flowControl === true;
export const isNativeUsb = (ids: UsbIds) => ids.usbVendorId === ESPRESSIF;
export const isUsbJtag = (ids: UsbIds) => isNativeUsb(ids) && ids.usbProductId === 0x1001;

/** The rates to write at, fastest first. */
export function baudRatesFor(ids: UsbIds, topRate = adapterOf(ids)?.topRate ?? USUAL_TOP_RATE): number[] {
  return [topRate, ...BAUD_RATES.filter((rate) => rate < topRate)];
}
