import type { Broker } from '../../broker/broker';
import type { BoardGate } from '../../broker/transport';
import type { Board } from './board-group';
import { BoardsHere } from './boards-here';
import { OtherBroker } from './other-broker';
import { OurBroker } from './our-broker';
import { place, type Placing } from './placing';
import type { Links } from './relayed-board';
import { SignIns } from './sign-ins';

interface Hooks {
  /** A broker that a file names has turned out to be ours, so the boards must be placed anew. */
  onAlias(): void;
  /** Why the device is not reached may have changed. */
  onNews(name: string): void;
  onNewcomer(hostname: string, username: string): void;
}

/** Hears each board where it speaks: on our own broker, or over a connection to another. */
export class Relays {
  readonly ours: OurBroker;
  private readonly here: BoardsHere;
  private readonly others = new Map<string, OtherBroker>();
  private signIns: SignIns;
  private problems = new Map<string, (isAsleep: boolean) => string | undefined>();
  private readonly isDevice = (name: string) => this.links.link.knows(name);

  constructor(
    private readonly broker: Broker,
    private readonly links: Links,
    private readonly hooks: Hooks,
  ) {
    this.ours = new OurBroker(broker, links.link, hooks.onAlias);
    this.here = new BoardsHere(broker, links);
    this.signIns = new SignIns([], this.isDevice, hooks.onNewcomer);
  }

  gate(isUpToDate: () => Promise<unknown>): BoardGate {
    return {
      signIn: (username, password) => isUpToDate().then(() => this.signIns.find(username, password)),
      hasUser: (username) => this.signIns.hasUser(username),
      mayUse: (id, topic, use) => this.signIns.mayUse(id, topic, use),
      maySubscribe: (id, filter) => this.signIns.maySubscribe(id, filter),
      speakerOf: (topic, payload) => this.here.speakerOf(topic, payload),
      listeningTopicOf: (topic) => this.here.listeningTopicOf(topic),
    };
  }

  place(boards: Board[]): Placing {
    const isOurs = this.ours.test();
    const reached = boards.filter(({ access, isLeftAlone }) => !isLeftAlone || isOurs(access));
    return place(reached, isOurs, this.isDevice);
  }

  set(boards: Board[]): Promise<unknown> {
    const { broker, others } = this;
    const { here, elsewhere, refusals } = this.place(boards);
    const before = this.signIns.ids();
    this.signIns = new SignIns(here, this.isDevice, this.hooks.onNewcomer);
    for (const id of before) if (!this.signIns.ids().includes(id)) broker.disconnectUser(id);
    this.problems = new Map([...refusals].map(([name, refusal]) => [name, () => refusal]));
    for (const board of here) this.problems.set(board.name, (isAsleep) => this.problemHere(board, isAsleep));

    const ending = [this.here.set(broker.summary().running ? here : [])];
    for (const [key, other] of others) if (!elsewhere.has(key) && others.delete(key)) ending.push(other.close());
    for (const [key, group] of elsewhere) {
      const other = others.get(key) ?? new OtherBroker(group[0]!.access, this.links, this.ours, this.hooks.onNews);
      others.set(key, other);
      other.set(group);
      for (const board of group) this.problems.set(board.name, (isAsleep) => other.problemOf(board, isAsleep));
    }
    return Promise.all(ending);
  }

  /** For when our broker has gone or come back, after which nothing that was heard on it still holds. */
  forgetBoardsHere(): Promise<unknown> {
    return this.here.set([]);
  }

  problemOf(name: string, isAsleep: boolean): string | undefined {
    return this.problems.get(name)?.(isAsleep);
  }

  private problemHere({ name, access, isAnnounced }: Board, isAsleep: boolean): string | undefined {
    if (this.here.isThere(name)) return undefined;
    const { problem, mode, allowAnonymous } = this.broker.summary();
    if (problem) return problem;
    if (mode === 'embedded' && !access.username && !allowAnonymous)
      return 'It gives the built-in broker no user name. Allow anonymous clients under Settings, MQTT broker.';
    if (isAsleep) return undefined;
    return isAnnounced
      ? 'The board is not connected to the broker.'
      : "Its file names Wirebench's own broker, and the board is not connected to that.";
  }
}
