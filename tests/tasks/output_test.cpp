#include "regait/tasks/output.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "regait/formats/files.hpp"
#include "support/expect.hpp"

namespace regait {
namespace {

namespace fs = std::filesystem;

class OutputDirectory : public ::testing::Test {
 protected:
  void TearDown() override { fs::remove_all(directory_); }

  [[nodiscard]] std::string read_file(const char* file) const {
    return read_text_file(directory_ / file, 100);
  }

  fs::path directory_ = fs::temp_directory_path() / ("regait-output-" + std::to_string(getpid()));
};

TEST_F(OutputDirectory, changes_take_effect_only_at_the_commit) {
  write_file(directory_ / "kept", "old", false);
  write_file(directory_ / "data/stale", "old", false);
  const DirectoryLock lock(directory_);
  for (const bool commits : {false, true}) {
    {
      OutputFolder output(lock);
      EXPECT_EQ(output.save("kept", "new"), directory_ / "kept");
      output.remove("data/stale");
      output.remove("absent");
      EXPECT_EQ(read_file("kept"), "old");
      if (commits) output.commit();
    }
    EXPECT_EQ(read_file("kept"), commits ? "new" : "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(directory_), {}), commits ? 1 : 2);
  }
}

TEST_F(OutputDirectory, a_file_that_appears_during_the_run_is_not_replaced) {
  OutputFolder output({directory_}, "run", {"first", "second"});
  output.save("first", "new");
  output.save("second", "new");
  write_file(directory_ / "second", "the user's", false);
  EXPECT_THROW(output.commit(), RunError);
  EXPECT_EQ(read_file("second"), "the user's");
  EXPECT_FALSE(fs::exists(directory_ / "first"));
}

TEST_F(OutputDirectory, the_lock_excludes_a_second_run_in_the_same_process) {
  {
    const DirectoryLock lock(directory_);
    EXPECT_THAT([&] { const DirectoryLock second(directory_); }, testing::refuses_with("in use"));
  }
  EXPECT_FALSE(fs::exists(directory_));
  EXPECT_NO_THROW(const DirectoryLock second(directory_));
}

}  // namespace
}  // namespace regait
