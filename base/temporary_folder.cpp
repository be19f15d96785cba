#include "base/temporary_folder.h"

#include <cstdlib>

#include "base/posix.h"

namespace tilecast {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::absolute(fs::temp_directory_path() / "tilecast-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) throw_errno("cannot create '" + name + "'");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TemporaryFolder::file(const std::string& name) {
  return path_ / (std::to_string(files_++) + "-" + name);
}

}  // namespace tilecast
