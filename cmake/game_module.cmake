# Leaves a shared library no names but those of the C library, so that the C++ inside it cannot
# clash with its host's.
function(tickwire_export_only_c target)
  if(APPLE)
    target_link_options(${target} PRIVATE "LINKER:-exported_symbol,_tw_*")
  elseif(NOT WIN32)
    target_link_options(${target} PRIVATE
                        "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
  endif()
endfunction()

# tickwire_game_module(NAME HEADER file SIMULATION expression [SOURCES file...] [LIBRARIES target...])
#
# Builds NAME.so, which Python's tickwire.Game steps in its own process. The expression gives the
# game's tickwire::Simulation, from what the header declares.
function(tickwire_game_module name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "HEADER;SIMULATION" "SOURCES;LIBRARIES")
  if(NOT ARG_HEADER OR NOT ARG_SIMULATION OR ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: tickwire_game_module(NAME HEADER file SIMULATION expression "
                        "[SOURCES file...] [LIBRARIES target...])")
  endif()
  if(NOT TARGET tickwire::game_objects)
    message(FATAL_ERROR "A game module needs a Tickwire that was built with its server.")
  endif()
  get_filename_component(header ${ARG_HEADER} ABSOLUTE)
  set(entry ${CMAKE_CURRENT_BINARY_DIR}/${name}.module.cpp)
  file(CONFIGURE OUTPUT ${entry} @ONLY CONTENT [[
#include <tickwire/simulation.hpp>

#include "@header@"

tickwire::Simulation tickwire_module_simulation() { return @ARG_SIMULATION@; }
]])
  add_library(${name} MODULE ${entry} ${ARG_SOURCES})
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_link_libraries(${name} PRIVATE tickwire::c_objects tickwire::game_objects
                                        tickwire::harness ${ARG_LIBRARIES})
  tickwire_export_only_c(${name})
  # Without this, a function that the game lacks would be found out only as Python loads it.
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_DEBUG}" MATCHES "-fsanitize")
    target_link_options(${name} PRIVATE LINKER:--no-undefined)
  endif()
  foreach(library ${ARG_LIBRARIES})
    if(TARGET ${library})
      get_target_property(original ${library} ALIASED_TARGET)
      if(original)
        set(library ${original})
      endif()
      set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
  endforeach()
endfunction()
