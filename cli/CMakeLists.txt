regait_find(CLI11 libcli11-dev 2.1)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(regait_cli ${sources})
set_target_properties(regait_cli PROPERTIES OUTPUT_NAME regait)
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(regait_cli PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(regait_cli PRIVATE regait::regait CLI11::CLI11 fmt::fmt)
if(REGAIT_WITH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  regait_find(MPI "libopenmpi-dev openmpi-bin")
  target_link_libraries(regait_cli PRIVATE MPI::MPI_CXX)
  set_source_files_properties(launcher.cpp PROPERTIES COMPILE_DEFINITIONS REGAIT_WITH_MPI)
endif()
