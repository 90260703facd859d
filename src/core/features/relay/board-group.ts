import type { BoardMqtt } from '@shared/links/board-mqtt';
import { TopicIndex } from '@shared/links/board-topics';
import { sameValue } from '@shared/values';
import { RelayedBoard, type Links, type Send } from './relayed-board';

/** A device whose board has MQTT topics of its own. */
export interface Board extends BoardMqtt {
  name: string;
  uid: string;
  /** No other broker is to be called for it. */
  isLeftAlone?: boolean;
  /** It has no file. It is on our broker, and of its `access` only the user name may be known. */
  isAnnounced?: true;
}

/** The relayed boards that are heard over one connection. */
export class BoardGroup {
  private boards = new Map<string, RelayedBoard>();
  private index = new TopicIndex<RelayedBoard>([]);

  constructor(
    private readonly links: Links,
    private readonly send: Send,
  ) {}

  /** Those that are new, or have other topics now, and so need their retained messages. */
  changedAmong(boards: Board[]): Board[] {
    return boards.filter(({ name, uid, topics }) => {
      const known = this.boards.get(name);
      return known?.uid !== uid || !sameValue(known.topics, topics);
    });
  }

  /** A board that stays is not interrupted by a change of its topics, as when its profile becomes known. */
  set(boards: Board[]): Promise<unknown> {
    const before = this.boards;
    this.boards = new Map();
    for (const { name, uid, topics } of boards) {
      const known = before.get(name);
      const stays = known?.uid === uid && known.moveTo(topics) && before.delete(name);
      this.boards.set(name, stays ? known! : new RelayedBoard(name, uid, topics, this.links, this.send));
    }
    this.index = new TopicIndex(this.boards.values());
    return Promise.all([...before.values()].map((board) => board.end()));
  }

  begin(boards: Board[], hasAllRetained = false): void {
    for (const { name } of boards) this.boards.get(name)?.begin(hasAllRetained);
  }

  isThere(name: string): boolean {
    return this.boards.get(name)?.isThere ?? false;
  }

  hear(topic: string, payload: Buffer, isReplay: boolean): void {
    for (const { board, meaning } of this.index.read(topic, payload))
      if (this.links.link.knows(board.name)) board.hear(meaning, payload, isReplay);
  }
}
