# pagmo looks for Boost itself; this has it take Boost's own config file.
set(CMAKE_POLICY_DEFAULT_CMP0167 NEW)
regait_find(Pagmo "libpagmo-dev libboost-serialization-dev")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "(call_task|elite_map).cpp$")
add_executable(regait_bench ${sources})
target_link_libraries(regait_bench PRIVATE regait_support Pagmo::pagmo hwy::hwy fmt::fmt)
# pagmo includes <ciso646>, which answers with a #warning.
target_compile_options(regait_bench PRIVATE -Wno-cpp)

add_executable(regait_call_task call_task.cpp)
target_link_libraries(regait_call_task PRIVATE regait::regait fmt::fmt nlohmann_json::nlohmann_json)

if(REGAIT_WITH_PHYSICS)
  add_executable(regait_elite_map elite_map.cpp)
  target_include_directories(regait_elite_map PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(regait_elite_map PRIVATE EIGEN_DONT_VECTORIZE EIGEN_NO_CPUID)
  target_link_libraries(regait_elite_map PRIVATE regait::regait fmt::fmt Eigen3::Eigen mujoco::mujoco)
endif()
