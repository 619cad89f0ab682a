// Keeps a tree in line with a pool, when it is asked something.
#include <cmath>
#include <mutex>
#include <optional>

#include "query/matcher.hpp"
#include "space/kd_tree.hpp"
#include "space/nearest_list.hpp"
#include "storage/pool_follower.hpp"
#include "tickwire/nearby.hpp"

namespace tickwire::detail {
namespace {

class BoundFilter {
 public:
  BoundFilter(Storage& storage, const NearbyFilter& filter) : storage_(storage), filter_(filter) {
    if (filter.query != nullptr) matcher_ = std::make_unique<Matcher>(storage, *filter.query);
  }

  bool accepts(std::uint32_t index) const {
    if (matcher_) return matcher_->matches(index);
    return !filter_.accepts || filter_.accepts({storage_, storage_.id_at(index)});
  }

 private:
  Storage& storage_;
  const NearbyFilter& filter_;
  std::unique_ptr<Matcher> matcher_;
};

struct FilteredNearest : NearestList {
  void offer(double squared_distance, std::uint32_t index) {
    storage.fetch_id(index);
    if (filter.accepts(index)) add({squared_distance, index});
  }

  const Storage& storage;
  BoundFilter filter;
};

template <std::size_t Dimensions>
class FollowingIndex final : public SpatialIndex<Dimensions> {
 public:
  using typename SpatialIndex<Dimensions>::Point;
  using typename SpatialIndex<Dimensions>::Locate;

  FollowingIndex(Storage& storage, const ComponentType& type, Locate locate)
      : storage_(storage), locate_(std::move(locate)) {
    storage.require_writable();
    marks_.pool = &storage.typed_pool(type);
    storage.follow(*marks_.pool, marks_, true);
  }
  FollowingIndex(const FollowingIndex&) = delete;
  FollowingIndex& operator=(const FollowingIndex&) = delete;
  ~FollowingIndex() override {
    if (marks_.pool != nullptr) storage_.follow(*marks_.pool, marks_, false);
  }

  std::vector<Neighbor> nearest(const Point& centre, std::size_t count, double radius,
                                const NearbyFilter& filter) override {
    if (!is_finite(centre)) throw Error("Nearby was given a centre that is not finite");
    if (!(radius >= 0)) throw Error("Nearby was given a radius that is not 0 or more");
    catch_up();
    if (count == 0) return {};
    FilteredNearest best{{count, radius}, storage_, {storage_, filter}};
    tree_.search(centre, best);
    const std::span<const NearestList::Hit> hits = best.finish();
    std::vector<Neighbor> found(hits.size());
    std::ranges::transform(hits, found.begin(), [&storage = storage_](const NearestList::Hit& hit) {
      return Neighbor{{storage, storage.id_at(hit.number)}, std::sqrt(hit.squared_distance)};
    });
    return found;
  }

  std::vector<ConstEntity> in_box(const Point& corner, const Point& opposite,
                                  const NearbyFilter& filter) override {
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      if (std::isnan(corner[axis]) || std::isnan(opposite[axis])) {
        throw Error("Nearby was given a corner that is not a number");
      }
    }
    catch_up();
    Box<Dimensions> box{corner, corner};
    box.add({opposite, opposite});
    const BoundFilter bound(storage_, filter);
    std::vector<ConstEntity> found;
    tree_.each_in(box, [&](std::uint32_t index) {
      if (bound.accepts(index)) found.emplace_back(storage_, storage_.id_at(index));
    });
    std::ranges::sort(found, {}, [](const ConstEntity& entity) { return entity.id().index(); });
    return found;
  }

 private:
  static bool is_finite(const Point& point) {
    return std::ranges::all_of(point, [](double each) { return std::isfinite(each); });
  }

  // A pass marks its rows before it writes them, and some way ahead. So while one is writing, the
  // marks are read once, and are kept for when it is over.
  void catch_up() {
    if (!marks_.behind.load(std::memory_order_acquire)) return;
    if (marks_.pool == nullptr) throw Error("the registry of this Nearby is gone");
    const std::scoped_lock lock(storage_.followers_mutex());
    if (!marks_.behind.load(std::memory_order_relaxed)) return;
    Pool& pool = *marks_.pool;
    const bool is_being_written = pool.use().writers > 0;
    const bool reads_moves = !is_being_written || read_in_round_ != pool.use().writing_round;
    if (reads_moves && !storage_.frozen()) pool.hand_over_marks(WriteMarks::Writes::may_follow);
    if (marks_.turnover.all) {
      read_afresh(pool);
    } else {
      read_some(pool, marks_.turnover.indices);
      if (reads_moves)
        marks_.written.all ? read_all(pool) : read_some(pool, marks_.written.indices);
      tree_.tidy();
    }
    marks_.turnover.clear();
    read_in_round_ = pool.use().writing_round;
    if (is_being_written) return;
    marks_.written.clear();
    marks_.behind.store(false, std::memory_order_release);
  }

  void read(std::uint32_t index, const void* component, bool fits) {
    const Point at = component != nullptr ? locate_(component) : Point();
    component != nullptr&& is_finite(at) ? tree_.put({at, index}, fits) : tree_.erase(index);
  }

  void read_some(const Pool& pool, std::span<const std::uint32_t> indices) {
    for (const std::uint32_t index : indices) read(index, pool.find(index), true);
  }

  void read_all(const Pool& pool) {
    constexpr std::uint32_t ahead = 8;
    const std::span<const std::uint32_t> indices = pool.entities();
    for (std::uint32_t position = 0; position < indices.size(); ++position) {
      if (position + ahead < indices.size()) tree_.expect(indices[position + ahead]);
      if (indices[position] != Pool::none) read(indices[position], pool.at(position), false);
    }
    tree_.fit();
  }

  void read_afresh(const Pool& pool) {
    std::vector<typename KdTree<Dimensions>::Item> items;
    items.reserve(pool.size());
    const std::span<const std::uint32_t> indices = pool.entities();
    for (std::uint32_t position = 0; position < indices.size(); ++position) {
      if (indices[position] == Pool::none) continue;
      const Point at = locate_(pool.at(position));
      if (is_finite(at)) items.push_back({at, indices[position]});
    }
    tree_.assign(std::move(items));
  }

  Storage& storage_;
  Locate locate_;
  PoolFollower marks_;
  std::uint64_t read_in_round_ = 0;
  KdTree<Dimensions> tree_;
};

}  // namespace

template <std::size_t Dimensions>
std::shared_ptr<SpatialIndex<Dimensions>> SpatialIndex<Dimensions>::make(const Registry& registry,
                                                                         const ComponentType& type,
                                                                         Locate locate) {
  return std::make_shared<FollowingIndex<Dimensions>>(Storage::of(Access::core(registry)), type,
                                                      std::move(locate));
}

template class SpatialIndex<2>;
template class SpatialIndex<3>;

}  // namespace tickwire::detail
