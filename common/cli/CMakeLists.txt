tickwire_leave_out(unused WIN32 src/interrupt_windows.cpp src/interrupt_posix.cpp)
if(NOT has_command_line)
  tickwire_library(cli PUBLIC tickwire_ecs spdlog::spdlog EXCLUDE ${unused} src/command_line.cpp)
  return()
endif()

tickwire_library(cli PUBLIC tickwire_ecs spdlog::spdlog PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>
                 INTERNAL platform EXCLUDE ${unused})
target_compile_definitions(tickwire_cli PRIVATE TICKWIRE_VERSION="${PROJECT_VERSION}")
# A program that wants only the log must not be linked with the rest.
set_source_files_properties(src/command_line.cpp src/interrupt_windows.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  # Nothing here is on the way of a tick, and CLI11 is slow to optimize.
  target_compile_options(tickwire_cli PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
