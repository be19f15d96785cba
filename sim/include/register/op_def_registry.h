#pragma once

#include "register/op_def.h"

namespace tilecast_sim {
namespace host {

bool add_definition(const char* type, ops::OpDef* (*make)(const char*));
bool add_config(const char* type, const char* chip, ops::OpAICoreConfig (*make)());

}  // namespace host
}  // namespace tilecast_sim

#define OP_ADD(type, ...)                                          \
  static const bool TILECAST_UNIQUE_NAME __attribute__((unused)) = \
      ::tilecast_sim::host::add_definition(                        \
          #type, [](const char* name) -> ::ops::OpDef* { return new type(name); })

#define REGISTER_OP_AICORE_CONFIG(type, chip, ...)                 \
  static const bool TILECAST_UNIQUE_NAME __attribute__((unused)) = \
      ::tilecast_sim::host::add_config(#type, #chip, __VA_ARGS__)
