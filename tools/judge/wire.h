// How cases and observations cross between processes. Both ends come from one build.
#pragma once

#include <sys/stat.h>

#include <cstring>
#include <stdexcept>
#include <string_view>
#include <type_traits>

#include "base/posix.h"
#include "tools/judge/project.h"

namespace tilecast::judge {

inline void resize_file(int file, std::uint64_t bytes) {
  if (ftruncate(file, static_cast<off_t>(bytes)) != 0) throw_errno("cannot size a case");
}

template <class Call, class Byte>
void transfer_all(Call call, int file, std::uint64_t offset, Byte* data, std::uint64_t bytes) {
  for (std::uint64_t done = 0; done < bytes;) {
    const ssize_t moved = call(file, data + done, bytes - done, static_cast<off_t>(offset + done));
    if (moved <= 0) throw_errno("cannot pass a case between processes", moved ? errno : EIO);
    done += moved;
  }
}

inline void write_at(int file, std::uint64_t offset, const void* data, std::uint64_t bytes) {
  transfer_all(pwrite, file, offset, static_cast<const char*>(data), bytes);
}

inline void read_at(int file, std::uint64_t offset, void* data, std::uint64_t bytes) {
  transfer_all(pread, file, offset, static_cast<char*>(data), bytes);
}

/// Writes or reads values, so that each type lists its fields once.
class Wire {
 public:
  Wire() = default;
  explicit Wire(std::string_view message) : unread_(message), reads_(true) {}

  const std::string& written() const { return written_; }

  template <class... Values>
  void operator()(Values&... values) {
    (pass(values), ...);
  }

 private:
  void pass(Tensor& t) { (*this)(t.type, t.shape, t.bytes, t.name); }
  void pass(Case& c) {
    (*this)(c.inputs, c.outputs, c.attributes, c.chip, c.cores, c.wants_profiles, c.watched);
  }
  void pass(tilecast_sim::SourceLine& s) { (*this)(s.file, s.line); }
  void pass(tilecast_sim::Finding& f) {
    (*this)(f.check, f.severity, f.source, f.message, f.notes, f.kernel, f.block);
  }
  void pass(Writer& w) { (*this)(w.core, w.source); }
  /// Profiles have a file format of their own.
  void pass(Observations& o) { (*this)(o.findings, o.changed_inputs, o.launches, o.writer); }
  void pass(Failure& f) { (*this)(f.kind, f.message); }
  void pass(CaseResult& r) { (*this)(r.failure, r.seen); }
  void pass(Interface& i) {
    (*this)(i.inputs, i.outputs, i.attributes, i.attribute_names, i.project.type,
            i.project.includes, i.project.macros);
  }
  void pass(Definition& d) { (*this)(d.columns, d.mismatch); }
  void pass(std::string& text) { pass_each(text); }

  template <class T>
  void pass(std::vector<T>& values) {
    pass_each(values);
  }

  template <class T>
  void pass(std::optional<T>& value) {
    bool is_set = value.has_value();
    pass(is_set);
    if (is_set) pass(value ? *value : value.emplace());
  }

  template <class T>
  void pass(T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (!reads_) {
      written_.append(reinterpret_cast<const char*>(&value), sizeof value);
      return;
    }
    need(sizeof value);
    std::memcpy(&value, unread_.data(), sizeof value);
    unread_.remove_prefix(sizeof value);
  }

  template <class Sequence>
  void pass_each(Sequence& values) {
    std::size_t size = values.size();
    pass(size);
    if (reads_) need(size);
    values.resize(size);
    for (auto& value : values) pass(value);
  }

  void need(std::size_t bytes) const {
    if (unread_.size() < bytes) throw std::runtime_error("a message about a case is cut short");
  }

  std::string written_;
  std::string_view unread_;
  bool reads_ = false;
};

template <class Message>
void store_message(int file, Message message) {
  Wire wire;
  wire(message);
  resize_file(file, wire.written().size());
  write_at(file, 0, wire.written().data(), wire.written().size());
}

template <class Message>
Message load_message(int file) {
  struct stat status {};
  fstat(file, &status);
  std::string bytes(status.st_size, '\0');
  read_at(file, 0, bytes.data(), bytes.size());
  Message message;
  Wire wire(bytes);
  wire(message);
  return message;
}

}  // namespace tilecast::judge
