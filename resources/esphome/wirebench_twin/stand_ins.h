// What stands in for drivers. Each derives from ESPHome's own class, so filters, automations and MQTT stay real.
#pragma once
#include "esphome/core/automation.h"
#include "esphome/core/defines.h"
#include "pin.h"
#include "world.h"

#ifdef USE_SENSOR
#include "esphome/components/sensor/sensor.h"
#endif
#ifdef USE_BINARY_SENSOR
#include "esphome/components/binary_sensor/binary_sensor.h"
#endif
#ifdef USE_TEXT_SENSOR
#include "esphome/components/text_sensor/text_sensor.h"
#endif
#ifdef USE_SWITCH
#include "esphome/components/switch/switch.h"
#endif
#ifdef USE_NUMBER
#include "esphome/components/number/number.h"
#endif
#ifdef USE_SELECT
#include "esphome/components/select/select.h"
#endif
#ifdef USE_BUTTON
#include "esphome/components/button/button.h"
#endif
#ifdef USE_UPDATE
#include "esphome/components/update/update_entity.h"
#endif
#ifdef USE_MEDIA_PLAYER
#include "esphome/components/media_player/media_player.h"
#endif
#ifdef USE_OUTPUT
#include "esphome/components/output/float_output.h"
#endif
#ifdef USE_TIME
#include "esphome/components/time/real_time_clock.h"
#endif
#ifdef TWIN_STRIP
#include "esphome/components/light/addressable_light.h"
#endif
#ifdef TWIN_SERIAL_PORT
#include "esphome/components/uart/uart_component.h"
#endif
#ifdef TWIN_TRANSMITTER
#include "esphome/components/remote_base/remote_base.h"
#endif
#ifdef TWIN_IR_CLIMATE
#include "esphome/components/climate_ir/climate_ir.h"
#endif
#ifdef TWIN_TAG_READER
#include <list>
#include "esphome/components/nfc/nfc_tag.h"
#endif
#ifdef TWIN_DISPLAY
#include "esphome/components/display/display.h"
#endif

namespace esphome::wirebench_twin {

inline Pin *keep_awake_pin;

// Takes the place of an action that only the real driver has.
void skip(const char *action);

// A chip, a bus or a service. It polls its readings at the interval of the driver that it stands in for.
class Driver : public PollingComponent {
 public:
  Driver() : PollingComponent(60000) {}
  void add_reading(const char *endpoint, const char *initial, std::function<void(JsonVariant)> publish);
  void setup() override;
  void update() override;

 protected:
  struct Reading {
    JsonDocument value;
    std::function<void(JsonVariant)> publish;
  };
  std::vector<std::unique_ptr<Reading>> readings_;
  bool started_{false};
};

// Wi-Fi or Ethernet.
class Radio : public Driver {
 public:
  void loop() override;
  bool is_connected() const { return has_network() && !this->disabled_; }
  bool is_disabled() const { return this->disabled_; }
  void enable() { this->disabled_ = false; }
  void disable() { this->disabled_ = true; }
  Trigger<> *on_connect() { return &this->on_connect_; }
  Trigger<> *on_disconnect() { return &this->on_disconnect_; }

 protected:
  Trigger<> on_connect_, on_disconnect_;
  bool disabled_{false}, was_connected_{false};
};

#ifdef USE_SENSOR
class Sensor : public sensor::Sensor, public Driver {
 public:
  void read_from(Driver *driver, const char *endpoint, const char *initial);
};

// Its reading is the rate, in pulses a minute, by which the total grows.
class PulseCounter : public Sensor {
 public:
  void count_into(sensor::Sensor *total, const char *endpoint);
  void set_total_pulses(uint32_t pulses);
  void update() override;

 protected:
  sensor::Sensor *total_sensor_{nullptr};
  double total_{0};
  uint32_t counted_until_{0};
};
#endif

#ifdef USE_BINARY_SENSOR
class BinarySensor : public binary_sensor::BinarySensor, public Driver {
 public:
  void read_from(Driver *driver, const char *endpoint, const char *initial);
};
#endif

#ifdef USE_TEXT_SENSOR
class TextSensor : public text_sensor::TextSensor, public Driver {
 public:
  void read_from(Driver *driver, const char *endpoint, const char *initial);
};
#endif

#ifdef USE_SWITCH
class Switch : public switch_::Switch, public Driver {
  void setup() override {
    this->get_initial_state_with_restore_mode().value_or(false) ? this->turn_on() : this->turn_off();
  }
  void write_state(bool state) override { this->publish_state(state); }
};
#endif

#ifdef USE_UPDATE
// Its input is the version that the server offers. Installing takes that version's name, and nothing else.
class UpdateEntity : public update::UpdateEntity, public Driver {
 public:
  void read_from(Driver *driver, const char *endpoint, const char *initial);
  void perform(bool force) override;
  void check() override;
};
#endif

#ifdef USE_MEDIA_PLAYER
// Plays nothing, and keeps the state and the volume that it is told.
class MediaPlayer : public media_player::MediaPlayer, public Driver {
  void setup() override { this->state = media_player::MEDIA_PLAYER_STATE_IDLE; }
  media_player::MediaPlayerTraits get_traits() override;
  void control(const media_player::MediaPlayerCall &call) override;
};
#endif

#ifdef USE_NUMBER
class Number : public number::Number, public Driver {
  void control(float value) override { this->publish_state(value); }
};
#endif

#ifdef USE_SELECT
class Select : public select::Select, public Driver {
  void control(size_t index) override { this->publish_state(index); }
};
#endif

#ifdef USE_BUTTON
class Button : public button::Button, public Driver {
  void press_action() override {}
};
#endif

#ifdef USE_OUTPUT
class Output : public output::FloatOutput, public Driver {
 public:
  explicit Output(const char *endpoint) : endpoint_(endpoint) {}
  void setup() override { this->turn_off(); }
  float get_setup_priority() const override { return setup_priority::HARDWARE; }

 protected:
  void write_state(float level) override { wirebench_twin::output(this->endpoint_) = level; }
  const char *endpoint_;
};
#endif

#ifdef USE_TIME
// This computer's clock, or the time of day that the input gives.
class Clock : public time::RealTimeClock {
 public:
  void setup() override;
  void update() override {}
  time_t timestamp_now() override { return ::time(nullptr) + this->ahead_; }

 protected:
  time_t ahead_{0};
  int set_seconds_ago_{0};
};
#endif

#ifdef TWIN_STRIP
class Strip : public light::AddressableLight {
 public:
  Strip(const char *endpoint, int leds, bool has_white) : endpoint_(endpoint), leds_(leds), has_white_(has_white) {}
  int32_t size() const override { return this->leds_.size(); }
  void clear_effect_data() override;
  light::LightTraits get_traits() override;
  void write_state(light::LightState *) override;
  float get_setup_priority() const override { return setup_priority::HARDWARE; }

 protected:
  struct Led {
    uint8_t red, green, blue, white, effect;
  };
  light::ESPColorView get_view_internal(int32_t index) const override;
  const char *endpoint_;
  mutable std::vector<Led> leds_;
  bool has_white_;
};
#endif

#ifdef TWIN_SERIAL_PORT
// Shows what is written to it. Nothing ever answers.
class SerialPort : public uart::UARTComponent, public Component {
 public:
  explicit SerialPort(const char *endpoint) : endpoint_(endpoint) {}
  void write_array(const uint8_t *data, size_t length) override;
  bool peek_byte(uint8_t *) override { return false; }
  bool read_array(uint8_t *, size_t) override { return false; }
  size_t available() override { return 0; }
  uart::UARTFlushResult flush() override { return uart::UARTFlushResult::UART_FLUSH_RESULT_SUCCESS; }

 protected:
  void check_logger_conflict() override {}
  const char *endpoint_;
  std::string written_;
};
#endif

#ifdef TWIN_TRANSMITTER
class Transmitter : public remote_base::RemoteTransmitterBase, public Component {
 public:
  explicit Transmitter(const char *endpoint) : RemoteTransmitterBase(nullptr), endpoint_(endpoint) {}

 protected:
  void send_internal(uint32_t, uint32_t) override { output(this->endpoint_) = ++this->sent_; }
  const char *endpoint_;
  unsigned sent_{0};
};
#endif

#ifdef TWIN_IR_CLIMATE
// With the modes of `heatpumpir`, whose codes come from a library that would be downloaded.
class IrClimate : public climate_ir::ClimateIR {
 public:
  IrClimate();

 protected:
  void transmit_state() override { this->transmitter_->transmit().perform(); }
};
#endif

#ifdef TWIN_TAG_READER
class TagReader : public Driver {
 public:
  using TagTrigger = Trigger<std::string, const nfc::NfcTag &>;
  explicit TagReader(const char *endpoint);
  TagTrigger *on_tag() { return &this->on_tag_.emplace_back(); }
  TagTrigger *on_tag_removed() { return &this->on_tag_removed_.emplace_back(); }

 protected:
  std::list<TagTrigger> on_tag_, on_tag_removed_;
  std::string tag_;
};
#endif

#ifdef TWIN_DISPLAY
// Runs the lambdas that draw, and keeps nothing of the picture.
class Display : public display::Display {
 public:
  Display(int width, int height) : width_(width), height_(height) {}
  void update() override { this->do_update_(); }
  void fill(Color) override {}
  void draw_pixel_at(int, int, Color) override {}
  display::DisplayType get_display_type() override { return display::DISPLAY_TYPE_COLOR; }

 protected:
  int get_width_internal() override { return this->width_; }
  int get_height_internal() override { return this->height_; }
  int width_, height_;
};
#endif

}  // namespace esphome::wirebench_twin
