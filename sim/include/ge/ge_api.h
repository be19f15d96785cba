// Running graphs.
#pragma once

// Programs written for CANN count on getting these from here.
#include <cstdio>
#include <ctime>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ge/ge_api_error_codes.h"
#include "ge/ge_api_types.h"
#include "graph/graph.h"
#include "graph/tensor.h"

#pragma GCC visibility push(default)

namespace ge {

Status GEInitialize(const std::map<AscendString, AscendString>& options);
Status GEFinalize();

/// What this thread's calls have reported since it last asked.
AscendString GEGetErrorMsgV2();
AscendString GEGetWarningMsgV2();

inline std::string GEGetErrorMsg() { return GEGetErrorMsgV2().GetString(); }
inline std::string GEGetWarningMsg() { return GEGetWarningMsgV2().GetString(); }

class Session {
 public:
  explicit Session(const std::map<AscendString, AscendString>& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Checks the graph and keeps a copy of it.
  Status AddGraph(uint32_t id, const Graph& graph);
  Status AddGraph(uint32_t id, const Graph& graph,
                  const std::map<AscendString, AscendString>& options);
  Status RemoveGraph(uint32_t id);

  /// Replaces `outputs`, unless it fails.
  Status RunGraph(uint32_t id, const std::vector<Tensor>& inputs, std::vector<Tensor>& outputs);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ge

#pragma GCC visibility pop
