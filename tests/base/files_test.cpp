#include "base/files.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "base/cache.h"
#include "base/cache_trim.h"
#include "base/temporary_folder.h"

namespace tilecast {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, KeepEveryByte) {
  TemporaryFolder folder;
  const std::string path = folder.file("a");
  const std::string bytes = std::string(200000, '\0') + "\r\n\xff";
  write_file(path, bytes + bytes);
  write_file(path, bytes);
  append_to_file(path, "end");
  EXPECT_EQ(read_file(path), bytes + "end");
}

TEST(Files, ErrorsNameThePath) {
  EXPECT_THAT([] { read_file("/"); },
              ThrowsMessage<std::system_error>(HasSubstr("cannot read '/'")));
  EXPECT_THAT([] { write_file("/dev/full", "a"); },
              ThrowsMessage<std::system_error>(HasSubstr("cannot write '/dev/full'")));
}

TEST(TemporaryFolders, GoWithTheirContent) {
  fs::path path;
  {
    TemporaryFolder folder;
    path = folder.path();
    EXPECT_NE(folder.file("a"), folder.file("a"));
    fs::create_directories(path / "b/c");
  }
  EXPECT_FALSE(fs::exists(path));
}

TEST(BuildCache, DigestsTellWordsApart) {
  EXPECT_EQ(digest_of({}), "6c62272e07bb014262b821756295c58d");  // FNV's offset basis.
  EXPECT_NE(digest_of({"ab", "c"}), digest_of({"a", "bc"}));
}

TEST(BuildCache, TrimsOnlyIdleEntries) {
  const TemporaryFolder root;
  const fs::path idle = cached_folder(root.path(), {"a/b.h", "one"});
  const fs::path busy = cached_folder(root.path(), {"a/b.h", "two"});
  EXPECT_EQ(cached_folder(root.path(), {"a/b.h", "one"}), idle);
  fs::last_write_time(idle / "lock", fs::file_time_type::clock::now() - std::chrono::hours(2));
  setenv("TILECAST_CACHE_MIB", "0", 1);
  trim_cache(root.path());
  unsetenv("TILECAST_CACHE_MIB");
  EXPECT_FALSE(fs::exists(idle));
  EXPECT_EQ(read_file(busy / "a/b.h"), "two");
}

}  // namespace
}  // namespace tilecast
