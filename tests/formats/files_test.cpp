#include "regait/formats/files.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "support/expect.hpp"

namespace regait {
namespace {

namespace fs = std::filesystem;

TEST(Files, a_refused_write_leaves_the_old_file_and_nothing_else) {
  const fs::path folder = fs::temp_directory_path() / ("regait-test-" + std::to_string(getpid()));
  const fs::path file = folder / "gait.json";
  write_file(file, "first", false);
  EXPECT_THROW(write_file(file, "second", false), RunError);
  EXPECT_EQ(read_text_file(file, 100), "first");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
  write_file(file, "third", true);
  EXPECT_EQ(read_text_file(file, 100), "third");
  fs::remove_all(folder);
}

TEST(Files, an_endless_or_oversized_file_is_refused) {
  EXPECT_THAT([] { read_text_file("/dev/zero", SIZE_MAX); }, testing::refuses_with("not UTF-8"));
  // This one gives no size beforehand.
  EXPECT_THAT([] { read_text_file("/proc/self/smaps", 4096); },
              testing::refuses_with("limit of 4 KiB"));
}

}  // namespace
}  // namespace regait
