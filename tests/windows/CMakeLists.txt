# The tests of a Windows build. They run under Wine, against the Linux build's programs.
find_package(GTest REQUIRED)
find_program(TICKWIRE_PYTHON python3 HINTS /usr/bin REQUIRED)
set(TICKWIRE_LINUX_PROGRAMS ${PROJECT_SOURCE_DIR}/build/release/bin
    CACHE PATH "The folder of tickwire-server and tickwire-client for Linux")
include(../test_code.cmake)

# With `wine` before it, a command has a Windows of its own, in the build folder.
set(wine_variables WINEPREFIX=${PROJECT_BINARY_DIR}/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe= DISPLAY=)
# Its services would keep the output of whichever test started them open.
add_test(NAME Wine.Starts COMMAND sh -c "mkdir -p \"$WINEPREFIX\" && exec >/dev/null 2>&1 &&
                                         { wineserver -k; wineserver -w; wineserver -p600; } && wineboot")
add_test(NAME Wine.Stops COMMAND wineserver -k)
set_tests_properties(Wine.Starts PROPERTIES FIXTURES_SETUP wine ENVIRONMENT "${wine_variables}")
set_tests_properties(Wine.Stops PROPERTIES FIXTURES_CLEANUP wine ENVIRONMENT "${wine_variables}")

function(tickwire_wine_test name)
  add_test(NAME Windows.${name} COMMAND ${ARGN})
  set(variables ${wine_variables} PYTHONDONTWRITEBYTECODE=1 LINUX_PROGRAMS=${TICKWIRE_LINUX_PROGRAMS}
      WINDOWS_PROGRAMS=${PROJECT_BINARY_DIR}/bin OBJDUMP=${CMAKE_OBJDUMP})
  set_tests_properties(Windows.${name} PROPERTIES FIXTURES_REQUIRED wine TIMEOUT 600
                       ENVIRONMENT "${variables}")
endfunction()

function(tickwire_windows_program target)
  add_executable(${target} ${ARGN})
  tickwire_test_code(${target})
  tickwire_open_modules(${target} schema replication recording client)
  target_link_libraries(${target} PRIVATE GTest::gmock_main PkgConfig::tickwire_zstd)
  target_compile_definitions(${target} PRIVATE TICKWIRE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                             TICKWIRE_DATA_DIR="${PROJECT_SOURCE_DIR}/tests/data")
endfunction()

# The tests of tests/common that need no server, no shell and no QUIC, as they are.
add_library(ecs_plugin SHARED ../common/ecs/plugin/plugin.cpp)
tickwire_test_code(ecs_plugin)
target_link_libraries(ecs_plugin PRIVATE tickwire::ecs)
foreach(folder ecs platform schema replication recording cli)
  file(GLOB sources CONFIGURE_DEPENDS ../common/${folder}/*.cpp)
  list(APPEND ${folder}_sources ${sources})
endforeach()
list(FILTER schema_sources EXCLUDE REGEX "/stock_protobuf_understands\\.cpp$")
tickwire_windows_program(ecs_tests ${ecs_sources} ../support/registry_cases.cpp)
target_link_libraries(ecs_tests PRIVATE ecs_plugin)
tickwire_windows_program(codec_tests ${schema_sources} ${replication_sources}
  ../support/registry_cases.cpp ../client/session/wrong_streams_are_noticed.cpp)
tickwire_windows_program(system_tests ${platform_sources} ${recording_sources} ${cli_sources}
  ../common/net/addresses.cpp ../support/scratch_folder.cpp
  library/files_are_locked_and_named_in_any_script.cpp library/released_files_open.cpp)
# The released game's header has its rules too, which nothing here calls.
target_include_directories(system_tests PRIVATE ${PROJECT_SOURCE_DIR}/server/include)
foreach(program ecs_tests codec_tests system_tests)
  tickwire_wine_test(${program} wine $<TARGET_FILE:${program}> --gtest_brief=1)
endforeach()

# the_libraries_reach_a_linux_server.py runs it.
tickwire_windows_program(live_tests library/clients_play_on_a_linux_server.cpp)
target_include_directories(live_tests PRIVATE ${PROJECT_SOURCE_DIR}/examples/arena)

# It runs this too.
enable_language(C)
add_executable(plays_arena ../client/c/plays_arena.c)
set_target_properties(plays_arena PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_options(plays_arena PRIVATE -Wall -Wextra -Wpedantic
                       $<$<BOOL:${TICKWIRE_WERROR}>:-Werror>)
target_link_libraries(plays_arena PRIVATE tickwire::c)

# Every public header must compile after windows.h.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/client/include/tickwire/*.hpp
     ${PROJECT_SOURCE_DIR}/common/*/include/tickwire/*.hpp
     ${PROJECT_SOURCE_DIR}/client/c/include/tickwire/*.h)
list(JOIN headers "\"\n#include \"" includes)
file(CONFIGURE OUTPUT public_headers.hpp CONTENT "#include \"${includes}\"\n")
add_library(headers_follow_windows_h OBJECT library/headers_follow_windows_h.cpp)
target_include_directories(headers_follow_windows_h PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(headers_follow_windows_h PRIVATE tickwire::client tickwire::recording)

file(GLOB suites CONFIGURE_DEPENDS program/*.py)
list(FILTER suites EXCLUDE REGEX "/programs\\.py$")
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME_WE)
  tickwire_wine_test(${name} ${TICKWIRE_PYTHON} ${suite} --verbose)
endforeach()
