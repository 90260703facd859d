#include "pin.h"
#include "world.h"

namespace esphome {
namespace wirebench_twin {

static struct Wire {
  bool is_high, calls_on_high, calls_on_low;
  void (*handler)(void *);
  void *argument;
} wires[256];

Pin::Pin(uint8_t number, const char *name, bool inverted, gpio::Flags flags)
    : number_(number), name_(name), inverted_(inverted), flags_(flags) {}

void Pin::follow(const char *endpoint, bool inverted) {
  Wire *wire = &wires[this->number_];
  wire->is_high = inverted;
  on_input(endpoint, [wire, inverted](JsonVariant value) {
    const bool is_high = value.as<bool>() != inverted;
    if (is_high == wire->is_high) return;
    wire->is_high = is_high;
    if (wire->handler != nullptr && (is_high ? wire->calls_on_high : wire->calls_on_low)) wire->handler(wire->argument);
  });
}

bool Pin::digital_read() { return wires[this->number_].is_high != this->inverted_; }

void Pin::digital_write(bool value) {
  output(std::string("pin/") + this->name_) = wires[this->number_].is_high = value != this->inverted_;
}

size_t Pin::dump_summary(char *buffer, size_t length) const { return snprintf(buffer, length, "%s", this->name_); }

void Pin::attach_interrupt(void (*handler)(void *), void *argument, gpio::InterruptType type) const {
  const bool on_true = type != gpio::INTERRUPT_FALLING_EDGE && type != gpio::INTERRUPT_LOW_LEVEL;
  const bool on_false = type != gpio::INTERRUPT_RISING_EDGE && type != gpio::INTERRUPT_HIGH_LEVEL;
  Wire &wire = wires[this->number_];
  wire = {wire.is_high, this->inverted_ ? on_false : on_true, this->inverted_ ? on_true : on_false, handler, argument};
}

void Pin::detach_interrupt() const { wires[this->number_].handler = nullptr; }

}  // namespace wirebench_twin

bool ISRInternalGPIOPin::digital_read() { return static_cast<wirebench_twin::Pin *>(this->arg_)->digital_read(); }
void ISRInternalGPIOPin::digital_write(bool value) {
  static_cast<wirebench_twin::Pin *>(this->arg_)->digital_write(value);
}
void ISRInternalGPIOPin::clear_interrupt() {}
void ISRInternalGPIOPin::pin_mode(gpio::Flags) {}

}  // namespace esphome
