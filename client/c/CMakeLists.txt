include(${PROJECT_SOURCE_DIR}/cmake/game_module.cmake)

# Settings for an object library that has functions of the C interface. They are object libraries
# because each game module has its own copy of them all, whether or not it calls them.
function(tickwire_c_objects target)
  tickwire_defaults(${target})
  string(REPLACE tickwire_ "" name ${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  target_compile_definitions(${target} PRIVATE TW_BUILDING)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include
                                               ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/internal)
  install(TARGETS ${target} EXPORT tickwire OBJECTS DESTINATION ${CMAKE_INSTALL_LIBDIR}/tickwire)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(tickwire_c_objects OBJECT ${sources})
add_library(tickwire::c_objects ALIAS tickwire_c_objects)
tickwire_c_objects(tickwire_c_objects)
target_compile_definitions(tickwire_c_objects PRIVATE TICKWIRE_VERSION="${PROJECT_VERSION}")
target_include_directories(tickwire_c_objects PRIVATE src)
target_link_libraries(tickwire_c_objects PRIVATE $<BUILD_INTERFACE:tickwire_client_internal>)

add_library(tickwire_c SHARED $<TARGET_OBJECTS:tickwire_c_objects>)
add_library(tickwire::c ALIAS tickwire_c)
set_target_properties(tickwire_c PROPERTIES
  EXPORT_NAME c OUTPUT_NAME tickwire SOVERSION 1 LINKER_LANGUAGE CXX
  INSTALL_RPATH_USE_LINK_PATH ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(WIN32)
  set_target_properties(tickwire_c PROPERTIES PREFIX "")
endif()
target_include_directories(tickwire_c INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(tickwire_c PRIVATE tickwire_client)
tickwire_export_only_c(tickwire_c)
install(TARGETS tickwire_c EXPORT tickwire
        LIBRARY COMPONENT library NAMELINK_COMPONENT development RUNTIME COMPONENT library)
install(DIRECTORY include/ TYPE INCLUDE)

# It names its folders from where it lies, so that an installation can be moved.
set(pc_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_prefix ${pc_folder} ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH pc_include_folder ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(tickwire.pc.in tickwire.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tickwire.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
