#pragma once
#include "esphome/core/hal.h"

namespace esphome::wirebench_twin {

// A GPIO whose level Wirebench sets or shows. Pins of one number share their level and their interrupt.
class Pin : public InternalGPIOPin {
 public:
  Pin(uint8_t number, const char *name, bool inverted, gpio::Flags flags);
  // The input is on while this pin is low if `inverted`, else while it is high.
  void follow(const char *endpoint, bool inverted);

  void setup() override {}
  void pin_mode(gpio::Flags flags) override { this->flags_ = flags; }
  bool digital_read() override;
  void digital_write(bool value) override;
  size_t dump_summary(char *buffer, size_t length) const override;
  void detach_interrupt() const override;
  ISRInternalGPIOPin to_isr() const override { return ISRInternalGPIOPin(const_cast<Pin *>(this)); }
  uint8_t get_pin() const override { return this->number_; }
  gpio::Flags get_flags() const override { return this->flags_; }
  bool is_inverted() const override { return this->inverted_; }

 protected:
  void attach_interrupt(void (*handler)(void *), void *argument, gpio::InterruptType type) const override;

  uint8_t number_;
  const char *name_;
  bool inverted_;
  gpio::Flags flags_;
};

}  // namespace esphome::wirebench_twin
