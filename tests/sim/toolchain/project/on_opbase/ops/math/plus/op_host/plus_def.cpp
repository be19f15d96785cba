#include "plus_name.h"
#include "register/op_def_registry.h"

class Plus : public ops::OpDef {
 public:
  explicit Plus(const char* name) : OpDef(name) {
    for (const char* input : {"x", "y"})
      Input(input).DataType({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Output(kOutputName).Follow("x");
    ops::OpAICoreConfig config;
    config.ExtendCfgInfo("opFile.value", "plus_apt");
    AICore().AddConfig("ascend950", config);
  }
};

OP_ADD(Plus);
