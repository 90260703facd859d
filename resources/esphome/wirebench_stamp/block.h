// The values that were stamped into this image. src/shared/firmware/stamp/block.ts writes them.
#pragma once
#include <cstring>
#include <string>
#include "esphome/core/progmem.h"

namespace esphome::wirebench_stamp {

/// Null if the stamp has no such key.
const char *value_of(const char *key, size_t length);
inline const char *value_of(const std::string &key) { return value_of(key.data(), key.size()); }

const char *name();

/// A literal with its placeholders filled in. Like the literal, it is there for ever.
const char *filled(const char *literal);

}  // namespace esphome::wirebench_stamp
