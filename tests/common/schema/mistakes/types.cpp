// Each branch is a type that a schema must refuse at compile time.
#include <tickwire/entity.hpp>
#include <tickwire/schema.hpp>

#if defined(UndescribedStruct)
struct Mistake {
  int x;
};
#elif defined(DescribedInTheWrongNamespace)
namespace foreign {
struct Point {
  float x, y;
};
}  // namespace foreign
BOOST_DESCRIBE_STRUCT(foreign::Point, (), (x, y))
struct Mistake {
  foreign::Point at;
};
BOOST_DESCRIBE_STRUCT(Mistake, (), (at))
#elif defined(UnlistedMember)
struct Mistake {
  std::optional<std::string> title;
  std::array<int, 3> slots;
  std::variant<int, std::string> forgotten;
};
BOOST_DESCRIBE_STRUCT(Mistake, (), (title, slots))
#elif defined(UnlistedMemberOfABase)
struct Base {
  int x, forgotten;
};
BOOST_DESCRIBE_STRUCT(Base, (), (x))
struct Mistake : Base {
  int y;
};
BOOST_DESCRIBE_STRUCT(Mistake, (Base), (y))
#elif defined(BuiltInArray)
struct Mistake {
  int slots[3];
};
BOOST_DESCRIBE_STRUCT(Mistake, (), (slots))
#elif defined(HandleAsAField)
struct Mistake {
  tickwire::Entity target;
};
BOOST_DESCRIBE_STRUCT(Mistake, (), (target))
#elif defined(MoveOnly)
struct Mistake {
  std::unique_ptr<int> body;
};
BOOST_DESCRIBE_STRUCT(Mistake, (), (body))
#endif

void declare(tickwire::Schema& schema) { schema.component<Mistake>("Mistake"); }
