#include "networks.h"
#include "block.h"
#include "esphome/core/hal.h"
#include "esphome/core/log.h"
#ifdef USE_NETWORK
#include "esphome/components/network/util.h"
#endif
#ifdef USE_WIFI
#include "esphome/components/wifi/wifi_component.h"
#endif
#ifdef USE_ETHERNET
#include "esphome/components/ethernet/ethernet_component.h"
#endif
#ifdef USE_MQTT
#include "esphome/components/mqtt/mqtt_client.h"
#endif

namespace esphome::wirebench_stamp {

static const char *const TAG = "stamp";

static constexpr uint32_t FIRST_WIFI_PATIENCE_MS = 45000;
// Once both have failed. A switch closes the board's own hotspot, which is then the only way in.
static constexpr uint32_t LATER_WIFI_PATIENCE_MS = 300000;
static constexpr uint8_t BROKER_TRIES = 2;
static constexpr uint8_t WAKES_ON_FALLBACK = 8;

static const char *network_value(bool is_old, const char *key, int number = -1) {
  return value_of(std::string(is_old ? "old." : "") + key + (number < 0 ? "" : std::string(1, '0' + number)));
}

#if defined(USE_WIFI) || defined(USE_ETHERNET)
template <typename ManualIP>
static ManualIP static_address(bool is_old) {
  const auto at = [is_old](const char *key) { return network::IPAddress(std::string(network_value(is_old, key))); };
  return {at("address"), at("gateway"), at("subnet"), at("dns"), network::IPAddress(0, 0, 0, 0)};
}
#endif

#if defined(USE_MQTT) && defined(USE_ESP32)
// ESPHome gives ESP-IDF's client its address only once, and hides the client. An explicit instantiation may name it.
esp_mqtt_client_handle_t idf_client();
template <auto Backend, auto Handler>
struct IdfClient {
  friend esp_mqtt_client_handle_t idf_client() { return ((mqtt::global_mqtt_client->*Backend).*Handler).get(); }
};
template struct IdfClient<&mqtt::MQTTClientComponent::mqtt_backend_, &mqtt::MQTTBackendESP32::handler_>;
#endif

void Networks::setup(uint32_t build) {
  this->has_old_wifi_ = network_value(true, "ssid", 0) != nullptr;
#ifdef USE_DEEP_SLEEP
  const bool has_old_broker = network_value(true, "broker") != nullptr;
  this->stored_ = global_preferences->make_preference<NextWake>(0x57424e31);
  if (!this->stored_.load(&this->next_) || this->next_.build != build || this->next_.wakes >= WAKES_ON_FALLBACK)
    this->next_ = {build, false, false, 0};
  this->is_on_old_wifi_ = this->next_.old_wifi;
  this->is_on_old_broker_ = this->next_.old_broker;
  // Unless this wake connects, the next one tries another of the four pairs.
  this->next_.old_broker = has_old_broker && !this->is_on_old_broker_;
  if (!this->next_.old_broker) this->next_.old_wifi = this->has_old_wifi_ && !this->is_on_old_wifi_;
  this->stored_.save(&this->next_);
#endif
  this->use_wifi_();
#ifdef USE_ETHERNET
  if (network_value(false, "address") != nullptr)
    ethernet::global_eth_component->set_manual_ip(static_address<ethernet::ManualIP>(false));
#endif
#ifdef USE_MQTT
  // Safe mode has none.
  if (mqtt::global_mqtt_client == nullptr) return;
  this->use_broker_();
  mqtt::global_mqtt_client->set_on_disconnect([this](auto) { this->on_broker_failure_(); });
#endif
}

// ESPHome takes the first network whose name it sees, so an old password cannot simply be one more in its list.
void Networks::use_wifi_() {
#ifdef USE_WIREBENCH_STAMPED_WIFI
  const bool is_old = this->is_on_old_wifi_;
  int count = 0;
  while (network_value(is_old, "ssid", count) != nullptr) count++;
  wifi::global_wifi_component->clear_sta();
  if (count == 0) return;
  wifi::global_wifi_component->init_sta(count);
  for (int number = 0; number < count; number++) {
    wifi::WiFiAP network;
    network.set_ssid(network_value(is_old, "ssid", number));
    network.set_password(network_value(is_old, "psk", number));
    network.set_priority(count - number);
    if (network_value(is_old, "address") != nullptr) network.set_manual_ip(static_address<wifi::ManualIP>(is_old));
    wifi::global_wifi_component->add_sta(network);
  }
#endif
}

void Networks::use_broker_() {
#ifdef USE_MQTT
  const char *host = network_value(this->is_on_old_broker_, "broker");
  const char *port = network_value(this->is_on_old_broker_, "port");
  if (host == nullptr) return;
  mqtt::global_mqtt_client->set_broker_address(host);
  mqtt::global_mqtt_client->set_broker_port(atoi(port));
#ifdef USE_ESP32
  if (idf_client() != nullptr)
    esp_mqtt_client_set_uri(idf_client(), (std::string(WIREBENCH_MQTT_SCHEME "://") + host + ":" + port).c_str());
#endif
#endif
}

// Only now is ESP-IDF's client between two tries, in which it would hold the main loop up.
void Networks::on_broker_failure_() {
#ifdef USE_MQTT
  const bool was_connected = this->is_connected_;
  this->is_connected_ = false;
  if (network_value(true, "broker") == nullptr) return;
  if (!was_connected && (!network::is_connected() || ++this->broker_failures_ < BROKER_TRIES)) return;
  this->broker_failures_ = 0;
  this->is_on_old_broker_ = !was_connected && !this->is_on_old_broker_;
  ESP_LOGW(TAG, "Trying the broker at %s", network_value(this->is_on_old_broker_, "broker"));
  this->use_broker_();
#endif
}

void Networks::loop() {
#ifdef USE_WIREBENCH_STAMPED_WIFI
  auto *radio = wifi::global_wifi_component;
  const uint32_t patience = this->wifi_switches_ < 2 ? FIRST_WIFI_PATIENCE_MS : LATER_WIFI_PATIENCE_MS;
  if (!this->has_old_wifi_ || radio->is_connected() || radio->is_disabled()) {
    this->wifi_since_ = millis();
    this->wifi_switches_ = 0;
  } else if (millis() - this->wifi_since_ > patience) {
    this->wifi_since_ = millis();
    if (this->wifi_switches_ < 2) this->wifi_switches_++;
    this->is_on_old_wifi_ = !this->is_on_old_wifi_;
    ESP_LOGW(TAG, "Trying the %s Wi-Fi", this->is_on_old_wifi_ ? "old" : "new");
    radio->disable();
    this->use_wifi_();
    radio->enable();
  }
#endif
#ifdef USE_MQTT
  auto *client = mqtt::global_mqtt_client;
  if (this->is_connected_ || client == nullptr || !client->is_connected()) return;
  this->is_connected_ = true;
  static const char *const REPORTS[] = {"none", "wifi", "broker", "wifi broker"};
  const std::string report = REPORTS[this->is_on_old_wifi_ + 2 * this->is_on_old_broker_];
  client->publish(client->get_topic_prefix() + "/fallback", report, 0, true);
#ifdef USE_DEEP_SLEEP
  const uint8_t wakes = this->is_on_old_wifi_ || this->is_on_old_broker_ ? this->next_.wakes + 1 : 0;
  this->next_ = {this->next_.build, this->is_on_old_wifi_, this->is_on_old_broker_, wakes};
  this->stored_.save(&this->next_);
#endif
#endif
}

void Networks::dump_config() {
  for (const bool is_old : {false, true}) {
    const char *which = is_old ? "Old " : "";
    for (int number = 0; const char *ssid = network_value(is_old, "ssid", number); number++)
      ESP_LOGCONFIG(TAG, "  %sWi-Fi: %s", which, ssid);
    if (const char *address = network_value(is_old, "address")) ESP_LOGCONFIG(TAG, "  %sAddress: %s", which, address);
    if (const char *host = network_value(is_old, "broker"))
      ESP_LOGCONFIG(TAG, "  %sBroker: %s:%s", which, host, network_value(is_old, "port"));
  }
}

}  // namespace esphome::wirebench_stamp
