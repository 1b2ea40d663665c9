# Finds a library, or stops with the line that installs it.
macro(regait_find package debian_package)
  find_package(${package} QUIET ${ARGN})
  if(NOT ${package}_FOUND)
    message(FATAL_ERROR "regait needs ${package}: sudo apt-get install ${debian_package}")
  endif()
endmacro()

regait_find(fmt libfmt-dev 9)
regait_find(hwy libhwy-dev 1.0)
regait_find(TBB libtbb-dev 2021)
regait_find(tomlplusplus libtomlplusplus-dev 3.3)
regait_find(nlohmann_json nlohmann-json3-dev 3.11)

regait_find(cereal libcereal-dev)
regait_find(Eigen3 libeigen3-dev 3.4)

find_library(CSV_LIBRARY csv)
if(NOT CSV_LIBRARY)
  message(FATAL_ERROR "regait needs libcsv: sudo apt-get install libcsv-dev")
endif()

find_path(RANDOM123_INCLUDE_DIR Random123/philox.h)
if(NOT RANDOM123_INCLUDE_DIR)
  message(FATAL_ERROR "regait needs Random123: sudo apt-get install librandom123-dev")
endif()

find_path(THREE_DIR examples/js/controls/OrbitControls.js PATHS /usr/share/javascript/three)
if(NOT THREE_DIR)
  message(FATAL_ERROR "regait needs three.js r111: sudo apt-get install libjs-three")
endif()

find_path(CHART_JS_DIR chart.min.js PATHS /usr/share/javascript/chart.js)
if(NOT CHART_JS_DIR)
  message(FATAL_ERROR "regait needs Chart.js 3: sudo apt-get install libjs-chart.js")
endif()

find_library(SERIALPORT_LIBRARY serialport)
if(NOT SERIALPORT_LIBRARY)
  message(FATAL_ERROR "regait needs libserialport: sudo apt-get install libserialport-dev")
endif()
