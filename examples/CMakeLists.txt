# Builds inside regait's tree, or on its own against an installed regait.
cmake_minimum_required(VERSION 4.4)
project(regait_examples LANGUAGES CXX)
if(NOT TARGET regait::regait)
  find_package(regait REQUIRED)
endif()

foreach(name adapt_to_damage wrap_a_controller)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE regait::regait)
  add_test(NAME example.${name} COMMAND ${name})
endforeach()
