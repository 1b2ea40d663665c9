#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace regait {

/// The processes that run one task together, as under MPI. Each calls the task with the same
/// options. The first one leads: only it writes files, and only its report is whole.
class Ranks {
 public:
  /// Waits for every rank, and gives each of them all of their messages in order: an all-gather.
  /// It is called only on the thread that called the task.
  using Exchange = std::function<std::vector<std::string>(const std::string&)>;

  /// `on_this_machine` ranks, with this one, share its cores.
  Ranks(int index, int count, int on_this_machine, Exchange exchange);
  ~Ranks() { leave(); }
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  [[nodiscard]] int index() const { return index_; }
  [[nodiscard]] int on_this_machine() const { return on_this_machine_; }
  [[nodiscard]] int count() const { return count_; }

  /// False if this rank is alone, or any has left.
  [[nodiscard]] bool together() const { return together_; }

  /// Every rank's message. Throws RunError, with its reason, if one has left instead.
  std::vector<std::string> share(const std::string& mine);

  /// Tells the others, so that none of them waits for this one for ever.
  void leave(std::string_view reason = "it has ended");

 private:
  int index_;
  int count_;
  int on_this_machine_;
  Exchange exchange_;
  bool together_;
};

}  // namespace regait
