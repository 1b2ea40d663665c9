regait_find(GTest "libgtest-dev libgmock-dev")
regait_find(rapidcheck librapidcheck-dev)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
if(NOT REGAIT_WITH_PHYSICS)
  list(FILTER sources EXCLUDE REGEX "/tasks/")
endif()
add_executable(regait_tests ${sources})
regait_unite_by_folder(regait_tests ${sources})
# The work is done in the library; optimising the assertions only slows the build.
target_compile_options(regait_tests PRIVATE $<$<CONFIG:Release>:-O0>)
target_compile_definitions(regait_tests PRIVATE FIXTURES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_include_directories(regait_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(regait_tests PRIVATE
  regait_support cereal::cereal GTest::gmock GTest::gtest_main rapidcheck hwy::hwy fmt::fmt)
gtest_discover_tests(regait_tests PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
