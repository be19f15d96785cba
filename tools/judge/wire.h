// How cases and observations cross between processes. Both ends come from one build.
#pragma once

#include <unistd.h>

#include "base/files.h"
#include "base/serialise.h"
#include "tools/judge/project.h"

namespace tilecast::judge {

struct MessageFields {
  static auto of(Tensor& t) { return std::tie(t.type, t.shape, t.bytes, t.name); }
  static auto of(Case& c) {
    return std::tie(c.inputs, c.outputs, c.attributes, c.chip, c.cores, c.wants_profiles, c.watched,
                    c.detail);
  }
  static auto of(tilecast_sim::SourceLine& s) { return std::tie(s.file, s.line); }
  static auto of(tilecast_sim::Finding& f) {
    return std::tie(f.check, f.severity, f.source, f.message, f.notes, f.kernel, f.block);
  }
  static auto of(Writer& w) { return std::tie(w.core, w.source); }
  static auto of(HostWork& h) { return std::tie(h.message, h.source); }
  /// Profiles have a file format of their own.
  static auto of(Observations& o) {
    return std::tie(o.findings, o.changed_inputs, o.launches, o.host_result, o.host_read, o.writer);
  }
  static auto of(Failure& f) { return std::tie(f.kind, f.message); }
  static auto of(CaseResult& r) { return std::tie(r.failure, r.seen); }
  static auto of(Interface& i) {
    return std::tie(i.inputs, i.outputs, i.attributes, i.attribute_names, i.project.type,
                    i.project.includes, i.project.macros);
  }
  static auto of(Definition& d) { return std::tie(d.columns, d.mismatch, d.sources, d.chip); }
};

template <class Message>
void store_message(int file, const Message& message) {
  std::string bytes;
  serialise<MessageFields>(bytes, message);
  set_content(file, bytes);
}

template <class Message>
Message load_message(int file) {
  const std::string bytes = content_of(file);
  return Deserialiser<MessageFields>(bytes, "a message about a case is cut short").next<Message>();
}

/// What the host program had found when it was cut short.
inline std::vector<tilecast_sim::Finding> findings_so_far(const std::string& file) {
  if (access(file.c_str(), F_OK) != 0) return {};
  const std::string bytes = read_file(file);
  return Deserialiser<MessageFields>(bytes, "the list of findings is cut short")
      .next<std::vector<tilecast_sim::Finding>>();
}

}  // namespace tilecast::judge
