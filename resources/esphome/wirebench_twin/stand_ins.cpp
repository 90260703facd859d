#include "stand_ins.h"
#include <cmath>
#include "esphome/core/log.h"

namespace esphome::wirebench_twin {

void skip(const char *action) { ESP_LOGI("twin", "%s needs the real driver, so it was left out", action); }

void Driver::add_reading(const char *endpoint, const char *initial, std::function<void(JsonVariant)> publish) {
  Reading *reading = this->readings_.emplace_back(new Reading{JsonDocument(), publish}).get();
  deserializeJson(reading->value, initial);
  on_input(endpoint, [this, reading](JsonVariant value) {
    reading->value.set(value);
    // At once, so that nobody waits a minute for the next poll. A driver that is read on demand waits to be asked.
    if (this->started_ && this->get_update_interval() != SCHEDULER_DONT_RUN) reading->publish(value);
  });
}

// A board has mostly read its sensors by the time that it has joined a network, and a twin joins at once.
void Driver::setup() {
  this->started_ = true;
  if (this->get_update_interval() != SCHEDULER_DONT_RUN) this->defer([this] { this->update(); });
}

void Driver::update() {
  for (auto &reading : this->readings_) reading->publish(reading->value);
}

void Radio::loop() {
  if (this->is_connected() == this->was_connected_) return;
  this->was_connected_ = !this->was_connected_;
  (this->was_connected_ ? this->on_connect_ : this->on_disconnect_).trigger();
}

#ifdef USE_SENSOR
void Sensor::read_from(Driver *driver, const char *endpoint, const char *initial) {
  driver->add_reading(endpoint, initial, [this](JsonVariant value) { this->publish_state(value | NAN); });
}

void PulseCounter::count_into(sensor::Sensor *total, const char *endpoint) {
  this->total_sensor_ = total;
  // A board counts from zero after each start, so only a later setting holds.
  on_input(endpoint, [this](JsonVariant value) {
    if (this->started_) this->set_total_pulses(value);
  });
}

void PulseCounter::set_total_pulses(uint32_t pulses) {
  this->total_ = pulses;
  this->counted_until_ = millis();
  if (this->total_sensor_ != nullptr) this->total_sensor_->publish_state(pulses);
}

void PulseCounter::update() {
  Sensor::update();
  this->total_ += (this->readings_[0]->value | 0.0) * (millis() - this->counted_until_) / 60000;
  this->counted_until_ = millis();
  if (this->total_sensor_ != nullptr) this->total_sensor_->publish_state(std::floor(this->total_));
}
#endif

#ifdef USE_BINARY_SENSOR
void BinarySensor::read_from(Driver *driver, const char *endpoint, const char *initial) {
  driver->add_reading(endpoint, initial, [this](JsonVariant value) { this->publish_state(value); });
}
#endif

#ifdef USE_TEXT_SENSOR
void TextSensor::read_from(Driver *driver, const char *endpoint, const char *initial) {
  driver->add_reading(endpoint, initial, [this](JsonVariant value) { this->publish_state(value.as<std::string>()); });
}
#endif

#ifdef USE_UPDATE
void UpdateEntity::read_from(Driver *driver, const char *endpoint, const char *initial) {
  this->update_info_.current_version = "twin";
  driver->add_reading(endpoint, initial, [this](JsonVariant value) {
    const auto offered = value.as<std::string>();
    this->update_info_.latest_version = offered.empty() ? this->update_info_.current_version : offered;
    this->check();
  });
}

void UpdateEntity::perform(bool force) {
  this->update_info_.current_version = this->update_info_.latest_version;
  this->check();
}

void UpdateEntity::check() {
  const bool is_new = this->update_info_.latest_version != this->update_info_.current_version;
  this->state_ = is_new ? update::UPDATE_STATE_AVAILABLE : update::UPDATE_STATE_NO_UPDATE;
  this->publish_state();
}
#endif

#ifdef USE_MEDIA_PLAYER
media_player::MediaPlayerTraits MediaPlayer::get_traits() {
  media_player::MediaPlayerTraits traits;
  traits.set_supports_pause(true);
  return traits;
}

void MediaPlayer::control(const media_player::MediaPlayerCall &call) {
  using namespace media_player;
  this->volume = call.get_volume().value_or(this->volume);
  if (call.get_media_url() || call.get_command() == MEDIA_PLAYER_COMMAND_PLAY) this->state = MEDIA_PLAYER_STATE_PLAYING;
  if (call.get_command() == MEDIA_PLAYER_COMMAND_PAUSE) this->state = MEDIA_PLAYER_STATE_PAUSED;
  if (call.get_command() == MEDIA_PLAYER_COMMAND_STOP) this->state = MEDIA_PLAYER_STATE_IDLE;
  this->publish_state();
}
#endif

#ifdef USE_TIME
void Clock::setup() {
  // A time that was set before this start has run on since.
  this->set_seconds_ago_ = at_start()["clockSetSecondsAgo"] | 0;
  on_input("clock", [this](JsonVariant value) {
    this->ahead_ = 0;
    int hour, minute, second = 0;
    if (sscanf(value | "", "%d:%d:%d", &hour, &minute, &second) < 2) return;
    const ESPTime then = ESPTime::from_epoch_local(::time(nullptr) - this->set_seconds_ago_);
    this->ahead_ = ((hour - then.hour) * 60 + minute - then.minute) * 60 + second - then.second;
  });
  this->set_seconds_ago_ = 0;
  this->defer([this] { this->time_sync_callback_.call(); });
}
#endif

#ifdef TWIN_STRIP
void Strip::clear_effect_data() {
  for (Led &led : this->leds_) led.effect = 0;
}

light::LightTraits Strip::get_traits() {
  light::LightTraits traits;
  traits.set_supported_color_modes({this->has_white_ ? light::ColorMode::RGB_WHITE : light::ColorMode::RGB});
  return traits;
}

light::ESPColorView Strip::get_view_internal(int32_t index) const {
  Led &led = this->leds_[index];
  return {&led.red, &led.green, &led.blue, this->has_white_ ? &led.white : nullptr, &led.effect, &this->correction_};
}

void Strip::write_state(light::LightState *) {
  const size_t SHOWN = 32;
  this->mark_shown_();
  const JsonArray colours = output(this->endpoint_).to<JsonArray>();
  for (size_t index = 0; index < std::min(SHOWN, this->leds_.size()); index++) {
    const Led &led = this->leds_[index];
    char colour[8];
    snprintf(colour, sizeof(colour), "#%02x%02x%02x", led.red, led.green, led.blue);
    colours.add(colour);
  }
}
#endif

#ifdef TWIN_SERIAL_PORT
void SerialPort::write_array(const uint8_t *data, size_t length) {
  const size_t SHOWN = 64;
  for (size_t index = 0; index < length; index++) {
    char digits[4];
    snprintf(digits, sizeof(digits), " %02X", data[index]);
    this->written_ += digits;
  }
  if (this->written_.size() > 3 * SHOWN) this->written_.erase(0, this->written_.size() - 3 * SHOWN);
  if (length > 0) output(this->endpoint_) = this->written_.substr(1);
}
#endif

#ifdef TWIN_IR_CLIMATE
using namespace climate;
IrClimate::IrClimate()
    : ClimateIR(0, 100, 1, true, true, {CLIMATE_FAN_LOW, CLIMATE_FAN_MEDIUM, CLIMATE_FAN_HIGH, CLIMATE_FAN_AUTO},
                {CLIMATE_SWING_OFF, CLIMATE_SWING_HORIZONTAL, CLIMATE_SWING_VERTICAL, CLIMATE_SWING_BOTH}) {}
#endif

#ifdef TWIN_TAG_READER
static void announce(std::list<TagReader::TagTrigger> &triggers, const std::string &id) {
  if (id.empty()) return;
  nfc::NfcTagUid bytes;
  for (size_t at = 0; at < id.size(); at += 3) bytes.push_back(strtoul(id.c_str() + at, nullptr, 16));
  for (auto &trigger : triggers) trigger.trigger(id, nfc::NfcTag(bytes));
}

TagReader::TagReader(const char *endpoint) {
  this->add_reading(endpoint, "\"\"", [this](JsonVariant value) {
    if (value == this->tag_) return;
    announce(this->on_tag_removed_, this->tag_);
    announce(this->on_tag_, this->tag_ = value.as<std::string>());
  });
}
#endif

}  // namespace esphome::wirebench_twin
