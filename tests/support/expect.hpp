#pragma once

#include <gmock/gmock.h>

#include "regait/core/error.hpp"

namespace regait::testing {

/// Matches a callable that throws InputError with each of `parts` in its message.
template <class... Parts>
auto refuses_with(const Parts&... parts) {
  return ::testing::ThrowsMessage<InputError>(::testing::AllOf(::testing::HasSubstr(parts)...));
}

}  // namespace regait::testing
