# Embeds web pages. The build and the installed package both read this file.

# Gives `target` the header <name>.hpp, which declares `tickwire::Page <name>()`, and a source file
# that something else has to generate. Sets `source_variable` to that file's path.
function(tickwire_declare_page target name source_variable)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_pages")
  file(CONFIGURE OUTPUT "${folder}/${name}.hpp" CONTENT
       "#pragma once\n\n#include <tickwire/page.hpp>\n\ntickwire::Page ${name}();\n")
  set(source "${folder}/${name}.embedded.cpp")
  target_include_directories(${target} PRIVATE "${folder}")
  target_sources(${target} PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set(${source_variable} "${source}" PARENT_SCOPE)
endfunction()

# Compiles the files of `folder` into `target`, as `tickwire::Page <name>()` of <name>.hpp. Call it
# in the folder that defines the target.
function(tickwire_embed_page target name folder)
  get_filename_component(folder "${folder}" ABSOLUTE)
  if(NOT IS_DIRECTORY "${folder}")
    message(FATAL_ERROR "tickwire_embed_page: ${folder} is not a folder")
  endif()
  tickwire_declare_page(${target} ${name} source)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*")
  # This changes when a file is removed, which no remaining file's time would show.
  file(GENERATE OUTPUT "${source}.files" CONTENT "${files}")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_page.cmake")
  add_custom_command(OUTPUT "${source}"
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DFOLDER=${folder}" "-DSOURCE=${source}" -P "${script}"
    DEPENDS ${files} "${source}.files" "${script}"
    COMMENT "Embedding ${name}" VERBATIM)
endfunction()
