#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>

#include "import/source_file.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/formats/files.hpp"

namespace regait {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxExpandedBytes = std::size_t{32} << 20U;

/// xacro asks ROS where "$(find package)" is. This stands in for ROS, and looks in the folders
/// around the file. It comes after any real ROS on the path.
constexpr std::string_view kPackageFinder = R"py(import os
from pathlib import Path


class PackageNotFoundError(KeyError):
    pass


def get_package_share_directory(name):
    start = Path(os.environ["REGAIT_XACRO_FOLDER"])
    for folder in (start, *start.parents):
        if (folder / name).is_dir():
            return str(folder / name)
    # A download is often renamed, so the nearest package is taken to be the one meant.
    packages = (folder for folder in (start, *start.parents) if (folder / "package.xml").is_file())
    return str(next(packages, start.parent if start.name in ("urdf", "xacro", "robots") else start))
)py";

class ScratchFolder {
 public:
  ScratchFolder() : path_(fs::temp_directory_path() / "regait-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr)
      throw RunError(
          fmt::format("{}: cannot be made ({}); set TMPDIR", path_, std::strerror(errno)));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  fs::path operator/(const char* name) const { return fs::path(path_) / name; }

 private:
  std::string path_;
};

/// Runs a program without a shell, with all that it prints going to `log`. Returns its status.
int run(std::vector<std::string> words, const fs::path& log) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&streams, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0)
    throw RunError(fmt::format("{} cannot be run ({})", words[0], std::strerror(error)));
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

std::string expand_xacro(const fs::path& path, const fs::path& xacro_folder) {
  constexpr int kNotFound = 127;
  const ScratchFolder scratch;
  write_file(scratch / "python/ament_index_python/packages.py", kPackageFinder, false);
  const fs::path whole = fs::absolute(path).lexically_normal();
  const std::string python_path = variable("PYTHONPATH");
  const int status = run({"env",
                          "PATH=" + variable("PATH") + ":" +
                              (xacro_folder.empty() ? REGAIT_XACRO_FOLDER : xacro_folder.string()),
                          "PYTHONPATH=" + python_path + (python_path.empty() ? "" : ":") +
                              (scratch / "python").string(),
                          "REGAIT_XACRO_FOLDER=" + whole.parent_path().string(), "xacro", "-o",
                          scratch / "robot.urdf", whole},
                         scratch / "log");
  if (status == kNotFound)
    throw InputError(fmt::format(
        "{}: has macros, and the xacro program is missing; run: pip install xacro", path.string()));
  if (status != 0) {
    std::string complaint = read_text_file(scratch / "log", kMaxExpandedBytes).substr(0, 1000);
    std::ranges::replace(complaint, '\n', ' ');
    throw InputError(
        fmt::format("{}: xacro cannot expand it ({}); mend that, or add the file that it names",
                    path.string(), trimmed(complaint)));
  }
  return read_text_file(scratch / "robot.urdf", kMaxExpandedBytes);
}

}  // namespace regait
