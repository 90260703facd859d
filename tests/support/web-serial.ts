/**
 * Gives a page a `navigator.serial` whose one port is wired to a simulated board. A headless browser has no port
 * chooser, so this follows the Web Serial standard in its place, stream locks included.
 */
export async function wireWebSerial(page, board) {
  let link;
  const deliver = (bytes) => page.evaluate((data) => window.serialReceive(data), bytes && [...bytes]).catch(() => {});
  await page.exposeFunction('serialCall', (name, value) => {
    if (name === 'open') link = board.connect({ onData: deliver, onLost: () => deliver(null) }, value);
    else return link[name](name === 'write' ? Buffer.from(value, 'latin1') : value);
  });
  await page.addInitScript(() => {
    let input;
    let granted = false;
    const port = {
      readable: null,
      writable: null,
      getInfo: () => ({ usbVendorId: 0x10c4, usbProductId: 0xea60 }),
      async open({ baudRate }) {
        if (port.writable) throw new DOMException('The port is already open.', 'InvalidStateError');
        port.readable = new ReadableStream({
          start: (controller) => (input = controller),
          cancel: () => (input = null),
        });
        port.writable = new WritableStream({
          write: (bytes) => window.serialCall('write', String.fromCharCode(...bytes)),
        });
        await window.serialCall('open', baudRate);
      },
      setSignals: (signals) =>
        window.serialCall('setLines', { dtr: signals.dataTerminalReady, rts: signals.requestToSend }),
      async close() {
        if (port.readable?.locked || port.writable?.locked)
          throw new TypeError('Cannot close a port with a locked stream.');
        port.readable = port.writable = input = null;
        await window.serialCall('close');
      },
    };
    window.serialReceive = (data) => {
      if (data) return input?.enqueue(Uint8Array.from(data));
      port.readable = null;
      input?.error(new DOMException('The device has been lost.', 'NetworkError'));
    };
    const serial = {
      getPorts: async () => (granted ? [port] : []),
      async requestPort() {
        granted = true;
        return port;
      },
    };
    Object.defineProperty(Navigator.prototype, 'serial', { value: serial });
  });
}
