#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/interruption.h"

namespace tilecast {
namespace {

/// Repeats a system call that a harmless signal cuts short.
template <class Call>
auto completed(const std::string& complaint, Call call) {
  while (true) {
    const auto result = call();
    if (result >= 0) return result;
    if (errno != EINTR) throw_errno(complaint);
    unwind_if_interrupted();
  }
}

Descriptor open_file(const std::string& path, int flags, const std::string& complaint) {
  return Descriptor(
      completed(complaint, [&] { return open(path.c_str(), flags | O_CLOEXEC, 0666); }));
}

/// Some file systems report a failed write only on closing.
void write_and_close(Descriptor file, std::string_view bytes, const std::string& complaint) {
  write_all(file.get(), bytes, complaint);
  if (close(file.release()) != 0) throw_errno(complaint);
}

template <class Call, class Byte>
void transfer_all(Call call, int file, std::uint64_t offset, Byte* data, std::uint64_t bytes) {
  for (std::uint64_t done = 0; done < bytes;) {
    const ssize_t moved = call(file, data + done, bytes - done, static_cast<off_t>(offset + done));
    if (moved <= 0) throw_errno("cannot pass data between processes", moved != 0 ? errno : EIO);
    done += moved;
  }
}

}  // namespace

std::string read_file(const std::string& path) {
  const std::string complaint = "cannot read '" + path + "'";
  const Descriptor file = open_file(path, O_RDONLY, complaint);
  std::string bytes;
  std::string chunk(std::size_t{1} << 16, '\0');
  const auto read_chunk = [&] { return read(file.get(), chunk.data(), chunk.size()); };
  while (const ssize_t got = completed(complaint, read_chunk)) {
    bytes.append(chunk.data(), got);
    unwind_if_interrupted();
  }
  return bytes;
}

void write_file(const std::string& path, std::string_view bytes) {
  const std::string complaint = "cannot write '" + path + "'";
  write_and_close(open_file(path, O_WRONLY | O_CREAT | O_TRUNC, complaint), bytes, complaint);
}

void append_to_file(const std::string& path, std::string_view bytes) {
  const std::string complaint = "cannot write to " + path;
  Descriptor file = open_file(path, O_WRONLY | O_CREAT | O_APPEND, complaint);
  flock(file.get(), LOCK_EX);  // Some file systems have no locks.
  write_and_close(std::move(file), bytes, complaint);
}

void write_all(int file, std::string_view bytes, const std::string& complaint) {
  while (!bytes.empty()) {
    unwind_if_interrupted();
    bytes.remove_prefix(
        completed(complaint, [&] { return write(file, bytes.data(), bytes.size()); }));
  }
}

Descriptor memory_file() {
  Descriptor file(memfd_create("tilecast", MFD_CLOEXEC));
  if (!file.is_open()) throw_errno("cannot make a file in memory");
  return file;
}

std::uint64_t size_of_file(int file) {
  struct stat status = {};
  if (fstat(file, &status) != 0) throw_errno("cannot find a file's size");
  return status.st_size;
}

void resize_file(int file, std::uint64_t bytes) {
  if (ftruncate(file, static_cast<off_t>(bytes)) != 0) throw_errno("cannot resize a file");
}

void read_at(int file, std::uint64_t offset, void* data, std::uint64_t bytes) {
  transfer_all(pread, file, offset, static_cast<char*>(data), bytes);
}

void write_at(int file, std::uint64_t offset, const void* data, std::uint64_t bytes) {
  transfer_all(pwrite, file, offset, static_cast<const char*>(data), bytes);
}

std::string content_of(int file) {
  std::string bytes(size_of_file(file), '\0');
  read_at(file, 0, bytes.data(), bytes.size());
  return bytes;
}

void set_content(int file, std::string_view bytes) {
  resize_file(file, bytes.size());
  write_at(file, 0, bytes.data(), bytes.size());
}

}  // namespace tilecast
