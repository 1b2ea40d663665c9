# Defines mujoco::mujoco, from an unpacked PyPI wheel if REGAIT_MUJOCO_WHEEL names its "mujoco"
# folder, and otherwise from any install that find_package finds.
set(REGAIT_MUJOCO_WHEEL "" CACHE PATH "The mujoco folder of MuJoCo's Python wheel")
if(SKBUILD)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  execute_process(COMMAND ${Python_EXECUTABLE} -c
    "import importlib.util as u; print(u.find_spec('mujoco').submodule_search_locations[0], end='')"
    OUTPUT_VARIABLE REGAIT_MUJOCO_WHEEL COMMAND_ERROR_IS_FATAL ANY)
endif()
if(REGAIT_MUJOCO_WHEEL)
  file(GLOB wheel_library ${REGAIT_MUJOCO_WHEEL}/libmujoco.so.*)
endif()
if(wheel_library)
  add_library(mujoco::mujoco SHARED IMPORTED)
  set_target_properties(mujoco::mujoco PROPERTIES
    IMPORTED_LOCATION ${wheel_library}
    INTERFACE_INCLUDE_DIRECTORIES ${REGAIT_MUJOCO_WHEEL}/include)
else()
  find_package(mujoco 4.2 QUIET)
endif()

if(TARGET mujoco::mujoco)
  set(found ON)
else()
  set(found OFF)
endif()
option(REGAIT_WITH_PHYSICS "Build import and the physics model, on MuJoCo" ${found})
if(NOT REGAIT_WITH_PHYSICS)
  return()
endif()
if(NOT found)
  message(FATAL_ERROR "regait's physics needs MuJoCo 4.2: pip install mujoco-core, then set "
                      "REGAIT_MUJOCO_WHEEL to its site-packages/mujoco folder")
endif()
regait_find(pugixml libpugixml-dev)
regait_find(assimp "libassimp-dev zlib1g-dev")
# xacro is looked for on the PATH when it is needed, and then here.
set(REGAIT_XACRO_FOLDER /usr/bin CACHE PATH "A folder that holds the xacro program")
