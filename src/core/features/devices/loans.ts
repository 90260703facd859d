import type { Device } from '@shared/entities/device';
import type { BrokerAddress } from '@shared/broker/broker-status';
import type { DeviceTable } from './names';

export interface Loan {
  /** The device's name. */
  id: string;
  /** Of the device's record, so that a later device of the same name is not taken for it. */
  deviceCreated: string;
  /** The field kit in which it left its bench. */
  kit: string;
  broker: BrokerAddress;
  /** Where its previous firmware looks, if that is elsewhere. */
  earlierBroker?: BrokerAddress;
}

/** Devices that came in a field kit. They keep the broker address of their bench, and so its firmware stays current. */
export class Loans {
  constructor(private readonly table: DeviceTable<Loan>) {}

  of({ id, created }: Device): Loan | undefined {
    const loan = this.table.get(id);
    return loan?.deviceCreated === created ? loan : undefined;
  }

  begin(loans: Loan[]): Promise<void> {
    return this.table.commit(() => ({ put: loans }));
  }

  end(names: string[]): Promise<void> {
    return this.table.commit(() => ({ drop: names }));
  }
}
