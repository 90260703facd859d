const MOST_TOPICS = 20_000;
const LONGEST_TOPIC = 200;

/** Remembers what follows from a topic alone. Devices repeat their topics; one that does not cannot fill the memory. */
export class TopicCache<Value extends object | string> {
  private readonly values = new Map<string, Value>();

  constructor(private readonly workOut: (topic: string) => Value) {}

  get(topic: string): Value {
    let value = this.values.get(topic);
    if (value !== undefined) return value;
    value = this.workOut(topic);
    if (this.values.size >= MOST_TOPICS) this.clear();
    if (topic.length <= LONGEST_TOPIC) this.values.set(topic, value);
    return value;
  }

  clear(): void {
    this.values.clear();
  }
}
