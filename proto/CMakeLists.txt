# A Protobuf that was built for another system has no compiler, so this machine's own is used.
if(NOT TARGET protobuf::protoc)
  find_program(TICKWIRE_PROTOC protoc REQUIRED)
  add_executable(protobuf::protoc IMPORTED GLOBAL)
  set_target_properties(protobuf::protoc PROPERTIES IMPORTED_LOCATION ${TICKWIRE_PROTOC})
endif()

file(GLOB protos CONFIGURE_DEPENDS tickwire/v1/*.proto)
foreach(proto ${protos})
  get_filename_component(name ${proto} NAME_WE)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/tickwire/v1/${name}.pb)
  list(APPEND generated ${stem}.cc ${stem}.h)
endforeach()
add_custom_command(OUTPUT ${generated}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out ${CMAKE_CURRENT_BINARY_DIR}
          ${protos}
  DEPENDS ${protos}
  COMMENT "Generating protobuf sources")
add_custom_target(tickwire_proto_sources DEPENDS ${generated})

add_library(tickwire_proto STATIC ${generated})
add_dependencies(tickwire_proto tickwire_proto_sources)
target_compile_features(tickwire_proto PUBLIC cxx_std_20)
set_target_properties(tickwire_proto PROPERTIES
  EXPORT_NAME proto POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(tickwire_proto SYSTEM PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(tickwire_proto PUBLIC protobuf::libprotobuf)
if(MSVC)
  target_compile_options(tickwire_proto PRIVATE /bigobj /utf-8)
endif()
add_library(tickwire_proto_internal ALIAS tickwire_proto)
install(TARGETS tickwire_proto EXPORT tickwire)
install(DIRECTORY tickwire DESTINATION ${CMAKE_INSTALL_DATADIR}/tickwire/proto)
