#pragma once
#include <string>
#include "esphome/core/component.h"
#include "esphome/core/defines.h"
#ifdef USE_WIREBENCH_SENSORS
#include "esphome/components/text_sensor/text_sensor.h"
#endif

namespace esphome::wirebench_report {

class Report : public Component {
 public:
  // Both are empty where the configuration tells them itself.
  Report(const char *version, const char *build) : version_(version), build_(build) {}
  void setup() override;
  void loop() override;

#ifdef USE_WIREBENCH_SENSORS
  void set_sensors(text_sensor::TextSensor *firmware, text_sensor::TextSensor *health) {
    this->firmware_sensor_ = firmware;
    this->health_sensor_ = health;
  }
#endif

 protected:
  void tell_health_();

  std::string version_, build_;
  bool is_told_{false};
#ifdef USE_WIREBENCH_SENSORS
  text_sensor::TextSensor *firmware_sensor_, *health_sensor_;
#endif
};

}  // namespace esphome::wirebench_report
