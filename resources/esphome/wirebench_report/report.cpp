#include "report.h"
#include <cstdio>
#include "esphome/core/hal.h"
#ifdef USE_MQTT
#include "esphome/components/mqtt/mqtt_client.h"
#endif
#if defined(USE_WIFI) && !defined(USE_HOST)
#include "esphome/components/wifi/wifi_component.h"
#endif
#if defined(USE_ESP32)
#include <esp_heap_caps.h>
#include <esp_system.h>
#elif defined(USE_ESP8266)
#include <Esp.h>
extern "C" {
#include <user_interface.h>
}
#elif defined(USE_WIREBENCH_TWIN)
#include "esphome/components/wirebench_twin/world.h"
#endif

namespace esphome::wirebench_report {
namespace {

const uint32_t HEALTH_EVERY_MS = 120000;

// Each list is in the order of its chip's own codes.
#if defined(USE_ESP32)
const char *const RESET_REASONS[] = {"unknown",  "power on", "reset pin",  "restart",  "crash", "watchdog",
                                     "watchdog", "watchdog", "deep sleep", "brownout", "SDIO",  "USB",
                                     "JTAG",     "eFuse",    "power glitch", "crash"};
#elif defined(USE_ESP8266)
const char *const RESET_REASONS[] = {"power on", "watchdog", "crash", "watchdog", "restart", "deep sleep", "reset pin"};
#endif

std::string health() {
  std::string json = "{\"uptime\":";
  char text[48];
  const auto add_number = [&](const char *key, long value) {
    snprintf(text, sizeof(text), "%s%ld", key, value);
    json += text;
  };
  add_number("", millis_64() / 1000);
#if defined(USE_WIFI) && !defined(USE_HOST)
  if (wifi::global_wifi_component->is_connected()) add_number(",\"signal\":", wifi::global_wifi_component->wifi_rssi());
#endif
  std::string reason = "unknown";
#if defined(USE_ESP32)
  add_number(",\"freeMemory\":", heap_caps_get_free_size(MALLOC_CAP_INTERNAL));
  const size_t code = esp_reset_reason();
#elif defined(USE_ESP8266)
  add_number(",\"freeMemory\":", ESP.getFreeHeap());
  const size_t code = system_get_rst_info()->reason;
#elif defined(USE_WIREBENCH_TWIN)
  reason = wirebench_twin::at_start()["resetReason"].as<std::string>();
#endif
#if defined(USE_ESP32) || defined(USE_ESP8266)
  if (code < sizeof(RESET_REASONS) / sizeof(*RESET_REASONS)) reason = RESET_REASONS[code];
#endif
  return json + ",\"resetReason\":\"" + reason + "\"}";
}

#ifdef USE_MQTT
bool publish(const char *endpoint, const std::string &text, bool retain) {
  auto *client = mqtt::global_mqtt_client;
  const std::string prefix = client->get_topic_prefix();
  return client->is_connected() && !prefix.empty() && client->publish(prefix + endpoint, text, 0, retain);
}
#endif

}  // namespace

void Report::setup() {
#ifdef USE_WIREBENCH_SENSORS
  this->firmware_sensor_->publish_state(this->version_ + " " + this->build_);
  this->health_sensor_->publish_state(health());
#endif
  this->set_interval(HEALTH_EVERY_MS, [this]() { this->tell_health_(); });
}

void Report::tell_health_() {
#ifdef USE_WIREBENCH_SENSORS
  this->health_sensor_->publish_state(health());
#endif
#ifdef USE_MQTT
  publish("/health", health(), false);
#endif
}

// The client would drop what is published in `on_connect`.
void Report::loop() {
#ifdef USE_MQTT
  if (!mqtt::global_mqtt_client->is_connected()) this->is_told_ = false;
  else if (!this->is_told_)
    this->is_told_ =
        (this->version_.empty() || (publish("/build", this->build_, true) && publish("/version", this->version_, true))) &&
        publish("/health", health(), false);
#else
  this->disable_loop();
#endif
}

}  // namespace esphome::wirebench_report
