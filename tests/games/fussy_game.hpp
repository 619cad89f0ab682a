// A game whose adapter throws for some values, and not always a std::exception.
#pragma once

#include <boost/describe/class.hpp>
#include <stdexcept>
#include <string>
#include <tickwire/schema.hpp>

namespace fussy {

class Grade {
 public:
  Grade() = default;
  explicit Grade(int number) : number_(number) {}
  int number() const { return number_; }

 private:
  int number_ = 0;
};

inline constexpr int out_of_range_when_read = 1;
inline constexpr int text_when_read = 2;
inline constexpr int number_when_read = 3;
inline constexpr int text_when_written = 4;

}  // namespace fussy

template <>
struct tickwire::Adapter<fussy::Grade> {
  static int to(const fussy::Grade& grade) {
    if (grade.number() == fussy::text_when_written) throw "an unwritable grade";
    return grade.number();
  }
  static fussy::Grade from(int number) {
    if (number == fussy::out_of_range_when_read) throw std::out_of_range("no such grade");
    if (number == fussy::text_when_read) throw "an unreadable grade";
    if (number == fussy::number_when_read) throw 3;
    return fussy::Grade(number);
  }
};

namespace fussy {

struct Report {
  Grade grade;
};
BOOST_DESCRIBE_STRUCT(Report, (), (grade))

/// A Report is a component, an event, a command and join data.
inline tickwire::Schema schema() {
  tickwire::Schema s{"fussy"};
  s.component<Report>("Report");
  s.event<Report>("Report");
  s.command<Report>("Report");
  s.join<Report>("Report");
  return s;
}

}  // namespace fussy
