file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(NOT REGAIT_WITH_PHYSICS)
  list(FILTER sources EXCLUDE REGEX "/src/((body|physics|import|recovery|reflex)/[^/]*|tasks/(gait_search|import|in_physics|learn_reflexes|physics_search|preflight|reflex_preparation|recover|recovery_[a-z]+|trial_runners).cpp)$")
endif()
# The player is C that is also C++, so the build needs no second compiler.
set(firmware ${PROJECT_SOURCE_DIR}/firmware)
set(player ${firmware}/regait_player.c ${firmware}/regait_senses.c)
set_source_files_properties(${player} PROPERTIES LANGUAGE CXX)
add_library(regait STATIC ${sources} ${player})
add_library(regait::regait ALIAS regait)
regait_unite_by_folder(regait ${sources})
# Highway includes these files again for each instruction set.
set_source_files_properties(kinematic/kernel.cpp hybrid/imagination.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# oneTBB's library is not instrumented, so its templates must not be; the file annotates its orderings.
set_source_files_properties(core/parallel.cpp PROPERTIES
  COMPILE_OPTIONS -fno-sanitize=thread SKIP_UNITY_BUILD_INCLUSION ON)
# The integrator starts a step's trigonometry early, and GCC would move it back to where it is used.
set_source_files_properties(biped/swing.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-sink>)
set_target_properties(regait PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(regait PUBLIC cxx_std_23)
target_compile_options(regait PRIVATE -fno-semantic-interposition)
target_include_directories(regait
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE . ${firmware})
target_include_directories(regait SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(regait PRIVATE
  fmt::fmt hwy::hwy TBB::tbb tomlplusplus::tomlplusplus
  ${CSV_LIBRARY} ${SERIALPORT_LIBRARY}
  $<BUILD_INTERFACE:cereal::cereal> $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(REGAIT_WITH_PHYSICS)
  target_link_libraries(regait PRIVATE mujoco::mujoco pugixml::pugixml assimp::assimp)
  set_source_files_properties(tasks/without_physics.cpp PROPERTIES
    COMPILE_DEFINITIONS REGAIT_WITH_PHYSICS)
  set_source_files_properties(import/xacro.cpp PROPERTIES
    COMPILE_DEFINITIONS REGAIT_XACRO_FOLDER="${REGAIT_XACRO_FOLDER}")
endif()
# Eigen sums in an order that depends on the instruction set and on the sizes of the caches.
target_compile_definitions(regait PRIVATE EIGEN_DONT_VECTORIZE EIGEN_NO_CPUID)
set_source_files_properties(core/version.cpp PROPERTIES
  COMPILE_DEFINITIONS REGAIT_VERSION="${PROJECT_VERSION}")

# Compiled in under their own names, for core/embedded.hpp.
file(GLOB embedded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/robots/*.toml report/web/* ${firmware}/*
  emit/*.py)
list(APPEND embedded ${THREE_DIR}/three.min.js ${CHART_JS_DIR}/chart.min.js)
foreach(script controls/OrbitControls math/ConvexHull geometries/ConvexGeometry renderers/Projector
               renderers/SVGRenderer)
  list(APPEND embedded ${THREE_DIR}/examples/js/${script}.js)
endforeach()
add_custom_command(OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded.cpp "-DFILES=${embedded}"
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake VERBATIM)
target_sources(regait PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES
  COMPILE_OPTIONS -Wno-overlength-strings)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.hpp ${PROJECT_SOURCE_DIR}/include/*.hpp)
add_custom_command(OUTPUT embedded_digest.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded_digest.cpp "-DFILES=${sources};${headers};${player}"
          -P ${PROJECT_SOURCE_DIR}/cmake/digest.cmake
  DEPENDS ${sources} ${headers} ${player} VERBATIM)
target_sources(regait PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_digest.cpp)
