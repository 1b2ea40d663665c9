#include "regait/core/ranks.hpp"

#include <fmt/core.h>

#include <utility>

#include "regait/core/error.hpp"

namespace regait {
namespace {

// The last byte of a message.
constexpr char kStaying = 's';
constexpr char kLeaving = 'l';

}  // namespace

Ranks::Ranks(int index, int count, int on_this_machine, Exchange exchange)
    : index_(index),
      count_(count),
      on_this_machine_(on_this_machine),
      exchange_(std::move(exchange)),
      together_(count > 1) {
  require_within("the rank", index, 0, count - 1);
  require_within("the ranks on this machine", on_this_machine, 1, count);
}

std::vector<std::string> Ranks::share(const std::string& mine) {
  std::vector<std::string> messages = exchange_(mine + kStaying);
  for (std::size_t rank = 0; rank < messages.size(); ++rank) {
    together_ = messages[rank].back() == kStaying;
    messages[rank].pop_back();
    if (!together_) throw RunError(fmt::format("rank {} stopped: {}", rank, messages[rank]));
  }
  return messages;
}

void Ranks::leave(std::string_view reason) {
  if (std::exchange(together_, false)) exchange_(std::string(reason) + kLeaving);
}

}  // namespace regait
