import { md5 } from '@noble/hashes/legacy.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { deflate } from 'pako';
import type { DesktopBridge } from '@shared/hosts/desktop';
import { BenchApi } from '@shared/flasher/bench-api';
import { COMPRESSION_LEVEL } from '@shared/flasher/codecs';
import { Station } from '@shared/flasher/station';
import type { StationEvent } from '@shared/flasher/station-contract';
import { untilJobEnds } from '../../jobs';
import { simulatedPorts } from './simulated-ports';
import { webSerialPorts } from './web-serial';

/** In a browser the station runs in the page, behind the same face as the desktop's. */
export function pageStation(): DesktopBridge['station'] {
  let emit: (event: StationEvent) => void = () => {};
  const station = new Station({
    portSources: [webSerialPorts, simulatedPorts],
    codecs: {
      md5: (bytes) => bytesToHex(md5(bytes)),
      deflate: async (bytes) => deflate(bytes, { level: COMPRESSION_LEVEL }),
    },
    untilJobEnds,
    emit: (event) => emit(event),
  });
  addEventListener('pagehide', () => station.abandon());
  return {
    send: (token, request) => station.handle(request, new BenchApi(location.origin, token)),
    listen: (listener) => void (emit = listener),
  };
}
