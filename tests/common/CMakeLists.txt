# With hidden symbols the library has its own copy of every type's description.
add_library(ecs_plugin SHARED EXCLUDE_FROM_ALL ecs/plugin/plugin.cpp)
tickwire_test_code(ecs_plugin)
set_target_properties(ecs_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(ecs_plugin PRIVATE tickwire::ecs)

set(folders ecs platform schema replication recording net cli)
if(TICKWIRE_TBB)
  list(APPEND folders threads)
endif()
set(left_out "")
if(NOT TICKWIRE_QUIC)
  list(APPEND left_out repair_rebuilds_the_stream real_quic_repairs_in_time)
endif()
tickwire_tests(common
  FOLDERS ${folders}
  EXCLUDE ${left_out}
  LIBRARIES ecs_plugin
  OPEN schema replication recording)

add_executable(fused-draws ecs/fused/draws.cpp)
tickwire_defaults(fused-draws)
target_link_libraries(fused-draws PRIVATE tickwire::ecs)
set_source_files_properties(ecs/fused/draws.cpp PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast")
add_test(NAME Random.DrawsAreTheSameWhereTheCompilerFuses COMMAND fused-draws)
set_tests_properties(Random.DrawsAreTheSameWhereTheCompilerFuses PROPERTIES
                     LABELS common/ecs SKIP_RETURN_CODE 77)

tickwire_compile_test(SystemMistake.NoMistakeCompiles ecs/mistakes/systems.cpp ecs)
tickwire_mistakes(SystemMistake ecs/mistakes/systems.cpp ecs
  ComponentByValue "take a component as"
  GenericLambda "a system must be a function"
  WritingToAConstRegistry "this registry is read-only"
  NameAsAComponent "a string literal is not a component"
  ParallelEntity "a parallel system cannot take an Entity"
  ParallelRegistry "a parallel system cannot take a Registry"
  ParallelVariable "a parallel system cannot write a Variable"
  ParallelMutable "a parallel system cannot be mutable"
  ParallelUncopyable "a parallel system that captures"
  ParallelRandomByReference "take a component as"
  DeferredInAnOrdinarySystem "only a system of add_parallel")

tickwire_mistakes(SchemaMistake schema/mistakes/types.cpp schema
  UndescribedStruct "this type is not described"
  DescribedInTheWrongNamespace "this type is not described"
  UnlistedMember "BOOST_DESCRIBE_STRUCT leaves out"
  UnlistedMemberOfABase "BOOST_DESCRIBE_STRUCT leaves out"
  BuiltInArray "a field cannot be a C array"
  MoveOnly "a type in the schema must be"
  HandleAsAField "a field cannot be an Entity")
