// Only a definition: the tiling is another operator's.
#include "register/op_def_registry.h"

class Sum : public ops::OpDef {
 public:
  explicit Sum(const char* name) : OpDef(name) {
    for (const char* input : {"x", "y"})
      Input(input).DataType({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Input("w").ParamType(ops::OPTIONAL).DataType({ge::DT_COMPLEX64}).FormatList({ge::FORMAT_ND});
    Output("z").Follow("x");
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(Sum);
