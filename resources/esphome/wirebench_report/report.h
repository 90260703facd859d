#pragma once

#include "esphome/core/component.h"
#include "esphome/core/defines.h"
#ifdef USE_API
#include "esphome/components/text_sensor/text_sensor.h"
#endif
#ifdef USE_MQTT
#include "esphome/components/mqtt/mqtt_client.h"
#endif

namespace esphome::wirebench_report {

class Report : public Component {
 public:
  Report(const char *version, const char *build) : version_(version), build_(build) {}

#ifdef USE_API
  void set_sensor(text_sensor::TextSensor *sensor) { this->sensor_ = sensor; }
  void setup() override { this->sensor_->publish_state(this->version_ + " " + this->build_); }
#endif

#ifdef USE_MQTT
  // The client would drop what is published in `on_connect`.
  void loop() override {
    auto *client = mqtt::global_mqtt_client;
    auto publish = [client](const char *endpoint, const std::string &text) {
      return client->publish(client->get_topic_prefix() + endpoint, text, 0, true);
    };
    if (!client->is_connected() || client->get_topic_prefix().empty())
      this->is_told_ = false;
    else if (!this->is_told_)
      this->is_told_ = publish("/build", this->build_) && publish("/version", this->version_);
  }
#endif

 protected:
  std::string version_, build_;
  bool is_told_{false};
#ifdef USE_API
  text_sensor::TextSensor *sensor_;
#endif
};

}  // namespace esphome::wirebench_report
