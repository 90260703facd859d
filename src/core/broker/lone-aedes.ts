import { Aedes } from 'aedes';

/**
 * Aedes tells the other brokers of a cluster of each connection, subscription and disconnection, under `$SYS/`. There
 * are none, and no client may read those topics, so a fleet that reconnects is spared half of its messages.
 */
export class LoneAedes extends Aedes {
  override publish(...call: Parameters<Aedes['publish']>): void {
    if (!call[0].topic.startsWith('$SYS/')) return super.publish(...call);
    call.findLast((argument) => typeof argument === 'function')?.();
  }
}
