# Builds client/web into the folder web of the build tree, and embeds it in `target`.
function(tickwire_embed_viewer target)
  set(web ${PROJECT_SOURCE_DIR}/client/web)
  set(missing "")
  set(inputs "")
  if(NOT TICKWIRE_VIEWER OR NOT TICKWIRE_HTTP)
    set(missing "The CMake option TICKWIRE_VIEWER was off.")
  else()
    find_program(TICKWIRE_NODE NAMES node nodejs)
    find_program(TICKWIRE_NPM npm)
    if(NOT TICKWIRE_NODE OR NOT TICKWIRE_NPM)
      set(missing "Node.js or npm was not found. Install both, and run CMake again.")
      message(STATUS "The viewer is left out. ${missing}")
    endif()
    file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${web}/src/* ${web}/viewer/* ${web}/tools/*
         ${PROJECT_SOURCE_DIR}/proto/*.proto)
    file(GLOB manifests CONFIGURE_DEPENDS ${web}/package*.json)
    list(APPEND inputs ${manifests})
  endif()

  tickwire_declare_page(${target} tickwire_viewer_page source)
  file(GENERATE OUTPUT ${source}.files CONTENT "${missing};${inputs}")
  set(scripts ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  add_custom_command(OUTPUT ${source}.done BYPRODUCTS ${source}
    COMMAND ${CMAKE_COMMAND} -DNAME=tickwire_viewer_page -DFOLDER=${PROJECT_BINARY_DIR}/web
            -DSOURCE=${source} -DWEB=${web} -DNODE=${TICKWIRE_NODE} "-DMISSING=${missing}"
            -DPROTOC=$<TARGET_FILE:protobuf::protoc> -P ${scripts}/build_viewer.cmake
    DEPENDS ${inputs} ${source}.files ${scripts}/build_viewer.cmake ${scripts}/embed_page.cmake
    COMMENT "Building the viewer" VERBATIM)
  add_custom_target(tickwire_viewer DEPENDS ${source}.done)
  add_dependencies(${target} tickwire_viewer)
endfunction()
