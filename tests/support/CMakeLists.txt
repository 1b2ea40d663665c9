# Oracles and robots that the tests and the benchmarks share.
add_library(regait_support STATIC optimum.cpp plain_model.cpp)
target_include_directories(regait_support PUBLIC ..)
target_link_libraries(regait_support PUBLIC regait::regait)
