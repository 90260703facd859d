import { kinds } from './kinds';

/** Declares `report` and `obey` for one entity, on the topics that ESPHome would give it if it had any. */
const forEach = (kind: string, body: string) => `#if defined(USE_MQTT) && defined(USE_${kind.toUpperCase()})
static std::vector<std::string> sent;
static bool subscribed = false;
auto *client = mqtt::global_mqtt_client;
if (!client->is_connected()) sent.clear();
size_t at = 0;
for (auto *entity : App.get_${kind}s()) {
  if (entity->is_internal()) continue;
  char object_id[OBJECT_ID_MAX_LEN];
  std::string base = client->get_topic_prefix() + "/${kind}/" + entity->get_object_id_to(object_id).c_str() + "/";
  auto report = [&](const char *level, const std::string &value) {
    if (sent.size() <= at) sent.resize(at + 1);
    if (sent[at] != value && client->is_connected() && client->publish(base + level + "state", value, 0, true))
      sent[at] = value;
    at++;
  };
  auto obey = [&](const char *level, auto set) {
    if (subscribed) return;
    client->subscribe(base + level + "command", [entity, set](const std::string &, const std::string &payload) {
      auto call = entity->make_call();
      set(call, payload);
      call.perform();
    });
  };
  [[maybe_unused]] auto fixed = [](float value, int decimals) {
    char text[24] = "";
    if (!std::isnan(value)) snprintf(text, sizeof(text), "%.*f", decimals, value);
    return std::string(text);
  };
${body.replace(/^/gm, '  ')}
}
subscribed = true;
#endif`;

/**
 * ESPHome's MQTT client leaves some kinds of entity out. These `interval` entries speak for them, and compile to nothing
 * in firmware that has none, so `mayHave` can afford to be wrong.
 */
export const mqttBridges = (mayHave: (kind: string) => boolean) =>
  Object.entries(kinds).flatMap(([kind, { bridge }]) =>
    // oxlint-disable-next-line unicorn/no-thenable -- ESPHome's key
    bridge && mayHave(kind) ? { interval: '250ms', then: [{ lambda: forEach(kind, bridge) }] } : [],
  );
