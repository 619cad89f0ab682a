#include "tickwire/parallel.hpp"

struct Body {
  float x;
};

void play(tickwire::Systems& systems, tickwire::Entity entity, const tickwire::Registry& mirror) {
  systems.add("right", [](Body& body) { ++body.x; });
  mirror.each([](tickwire::ConstEntity, const Body&) {});
  entity.set_named("hp", 5);
  systems.add_parallel("shared", [](Body&, tickwire::EntityRandom, tickwire::Deferred) {});
  systems.add_parallel("alone", [](std::unique_ptr<int>&) {});
#if defined(ComponentByValue)
  systems.add("wrong", [](Body body) { ++body.x; });
#elif defined(GenericLambda)
  systems.add("wrong", [](auto& body) { ++body.x; });
#elif defined(WritingToAConstRegistry)
  mirror.each([](Body& body) { ++body.x; });
#elif defined(NameAsAComponent)
  entity.set("hp", 5);
#elif defined(ParallelEntity)
  systems.add_parallel("wrong", [](tickwire::Entity) {});
#elif defined(ParallelRegistry)
  systems.add_parallel("wrong", [](Body&, tickwire::Registry&) {});
#elif defined(ParallelVariable)
  systems.add_parallel("wrong", [](Body&, tickwire::Variable<int>) {});
#elif defined(ParallelMutable)
  systems.add_parallel("wrong", [count = 0](Body&) mutable { ++count; });
#elif defined(ParallelUncopyable)
  systems.add_parallel("wrong", [](tickwire::ConstEntity, std::unique_ptr<int>&) {});
#elif defined(ParallelRandomByReference)
  systems.add_parallel("wrong", [](Body&, tickwire::EntityRandom&) {});
#elif defined(DeferredInAnOrdinarySystem)
  systems.add("wrong", [](Body&, tickwire::Deferred) {});
#endif
}
