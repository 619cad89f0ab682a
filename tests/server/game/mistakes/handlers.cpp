// Each branch is a mistake with a handler, which the compiler must name.
#include <tickwire/harness.hpp>
#ifdef StepOutsideASystem
#include <tickwire/input.hpp>
#endif

using tickwire::Player;
struct Move {};

void set_up(tickwire::Room& room, tickwire::Client& client) {
#if defined(CommandWithoutAPlayer)
  room.on_command([](const Move&) {});
#elif defined(CommandWithARoom)
  room.on_command([](tickwire::Room&, Player, const Move&) {});
#elif defined(GenericCommand)
  room.on_command([](auto, const Move&) {});
#elif defined(JoinThatAnswers)
  room.on_join([](Player) { return false; });
#elif defined(EventWithoutAValue)
  client.on_event([] {});
#elif defined(ParallelRoom)
  room.systems().add_parallel("wrong", [](int&, tickwire::Room&) {});
#elif defined(SystemWithAPlayer)
  room.systems().add("greet", [](const Player&) {});
#elif defined(InputWithoutItsHeader)
  tickwire::Schema("game").command<int>("Stick").each_tick();
#elif defined(StepOutsideASystem)
  room.registry().each([](const tickwire::Step&) {});
#else
  room.on_join([](auto) {}).on_command([](Player, Move) noexcept {});
  client.on_event(std::function<void(const Move&)>());
#endif
}
