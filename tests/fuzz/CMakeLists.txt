# libFuzzer comes with clang. The lint checks this too, though it links nothing.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tickwire-fuzz EXCLUDE_FROM_ALL ${sources})
tickwire_defaults(tickwire-fuzz)
target_include_directories(tickwire-fuzz PRIVATE .. ${PROJECT_SOURCE_DIR}/client/c/include
                                                ${PROJECT_SOURCE_DIR}/client/c/internal)
tickwire_open_modules(tickwire-fuzz schema replication recording server)
target_link_libraries(tickwire-fuzz PRIVATE -fsanitize=fuzzer test_support tickwire_c_objects)
