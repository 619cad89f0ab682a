#include "query/matcher.hpp"

#include <algorithm>
#include <bit>

#include "tickwire/matches.hpp"

namespace tickwire::detail {
namespace {

using TermKind = QueryNode::Kind;

bool is_leaf_term(TermKind kind) { return kind >= TermKind::component; }

void sort_indices(std::vector<std::uint32_t>& indices, std::uint32_t index_count) {
  if (indices.size() <= index_count / 256) {
    std::sort(indices.begin(), indices.end());
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
    return;
  }
  std::vector<std::uint64_t> words(index_count / 64 + 1);
  for (const std::uint32_t index : indices) words[index / 64] |= std::uint64_t{1} << (index % 64);
  indices.clear();
  for (std::uint32_t i = 0; i < words.size(); ++i) {
    for (std::uint64_t word = words[i]; word != 0; word &= word - 1) {
      indices.push_back(i * 64 + std::countr_zero(word));
    }
  }
}

}  // namespace

Matcher::Matcher(const Storage& storage, Query query)
    : storage_(storage), query_(std::move(query)), root_(build(query_, nullptr)) {
  refresh();
}

Matcher::Term Matcher::build(const Query& query, const QueryNode* scope) {
  const QueryNode* node = Terms::node(query);
  if (node == nullptr) return {};
  if (node->kind == TermKind::scope) return build(node->children.front(), node);
  Term term{.kind = node->kind, .node = node, .scope = scope};
  term.children.reserve(node->children.size());
  for (const Query& child : node->children) {
    term.children.push_back(build(child, is_leaf_term(node->kind) ? nullptr : scope));
  }
  return term;
}

void Matcher::bind(Term& term) const {
  for (Term& child : term.children) bind(child);
  if (!is_leaf_term(term.kind)) return;
  const QueryNode& node = *term.node;
  const Edges& edges = storage_.edges();
  if (term.kind == TermKind::component) {
    if (term.pool == nullptr) term.pool = storage_.find_pool(*node.type, node.key);
  } else if (term.label == nullptr) {
    const EdgeKind kind = node.type != nullptr ? EdgeKind::link : EdgeKind::relation;
    term.label =
        edges.find_label(term.kind == TermKind::tag ? EdgeKind::tag : kind, node.type, node.key);
  }
  if (!term.ends.empty()) term.ends = {};
  term.reach.reset();
  term.paths.clear();
  term.depth = term.scope == nullptr ? everything : term.scope->depth;
  const auto add_path = [&](const EdgeLabel* label) {
    if (term.depth > 0 && label != nullptr && label->edge_count > 0) term.paths.push_back(label);
  };
  if (term.scope == nullptr) return add_path(&edges.inheritance());
  for (const Key& relation : term.scope->relations) {
    add_path(edges.find_label(EdgeKind::relation, nullptr, relation));
  }
}

bool Matcher::matches(Term& term, std::uint32_t index) {
  if (is_leaf_term(term.kind)) {
    return holds(term, index) || (!term.paths.empty() && reaches(term, index));
  }
  const bool decisive = term.kind != TermKind::all;
  for (Term& child : term.children) {
    if (matches(child, index) == decisive) return term.kind == TermKind::any;
  }
  return term.kind != TermKind::any;
}

bool Matcher::holds(Term& term, std::uint32_t index) {
  if (term.pool != nullptr) return term.pool->position(index) != Pool::none;
  if (term.label == nullptr) return false;
  const EdgeLabel& label = *term.label;
  const bool reversed = term.kind == TermKind::from;
  if (const std::optional<EntityId>& end = term.node->entity) {
    if (!storage_.alive(*end)) return false;
    return (reversed ? storage_.edges().find(label, end->index(), index)
                     : storage_.edges().find(label, index, end->index())) != nullptr;
  }
  if (term.children.empty()) return (reversed ? label.targets : label.origins).contains(index);
  return storage_.edges().any_end(label, index, reversed, [&](std::uint32_t other) {
    const auto [known, added] = term.ends.try_emplace(other, false);
    if (added) known->second = matches(term.children.front(), other);
    return known->second;
  });
}

// Walks up from the entity, breadth first. Long walks from every entity would take quadratic time,
// so the first one turns to a single walk down from the holders.
bool Matcher::reaches(Term& term, std::uint32_t index) {
  if (term.reach) return term.reach->contains(index);
  const Edges& edges = storage_.edges();
  std::array<std::uint32_t, 32> seen;
  seen[0] = index;
  std::size_t count = 1;
  bool found = false;
  const auto step = [&](std::uint32_t other) {
    if (other == no_entity || std::count(seen.data(), seen.data() + count, other) > 0) return false;
    seen[count++] = other;
    found = holds(term, other);
    return found || count == seen.size();
  };
  for (std::size_t next = 0, depth = 0; next < count && depth < term.depth; ++depth) {
    for (const std::size_t level_end = count; next < level_end; ++next) {
      for (const EdgeLabel* path : term.paths) {
        const bool stopped = path == &edges.inheritance()
                                 ? step(edges.parent(seen[next]))
                                 : edges.any_end(*path, seen[next], false, step);
        if (stopped) return found || reach(term).contains(index);
      }
    }
  }
  return false;
}

const Matcher::IndexSet& Matcher::reach(Term& term) {
  if (term.reach) return *term.reach;
  std::vector<std::uint32_t> level;
  append_holders(term, level);
  std::erase_if(level, [&](std::uint32_t index) { return !holds(term, index); });
  IndexSet found;
  for (std::size_t depth = 0; !level.empty(); ++depth) {
    std::vector<std::uint32_t> below;
    for (const std::uint32_t index : level) {
      if (!found.insert(index).second || depth == term.depth) continue;
      for (const EdgeLabel* path : term.paths) {
        storage_.edges().append_ends(*path, index, true, below);
      }
    }
    level = std::move(below);
  }
  return term.reach.emplace(std::move(found));
}

std::size_t Matcher::estimate_holders(const Term& term) const {
  if (term.pool != nullptr) return term.pool->size();
  if (term.label == nullptr) return 0;
  const bool reversed = term.kind == TermKind::from;
  if (const std::optional<EntityId>& end = term.node->entity) {
    const auto& counts = reversed ? term.label->origins : term.label->targets;
    const auto found = counts.find(end->index());
    return storage_.alive(*end) && found != counts.end() ? found->second : 0;
  }
  const std::size_t holders = (reversed ? term.label->targets : term.label->origins).size();
  return term.children.empty() ? holders : std::min(holders, estimate(term.children.front()));
}

std::size_t Matcher::estimate(const Term& term) const {
  if (is_leaf_term(term.kind)) {
    std::size_t count = estimate_holders(term);
    // One prefab can pass a component or a tag on to every instance there is.
    if (count > 0 && (term.kind == TermKind::component || term.kind == TermKind::tag)) {
      for (const EdgeLabel* path : term.paths) count += path->origins.size();
    }
    return count;
  }
  if (term.kind == TermKind::none) return everything;
  std::size_t count = term.kind == TermKind::all ? everything : 0;
  for (const Term& child : term.children) {
    const std::size_t part = estimate(child);
    if (term.kind == TermKind::any && part == everything) return everything;
    count = term.kind == TermKind::all ? std::min(count, part) : count + part;
  }
  return count;
}

void Matcher::append_holders(Term& term, std::vector<std::uint32_t>& out) {
  if (term.pool != nullptr) {
    for (const std::uint32_t index : term.pool->entities()) {
      if (index != Pool::none) out.push_back(index);
    }
  }
  if (term.label == nullptr) return;
  const bool reversed = term.kind == TermKind::from;
  const auto& holders = reversed ? term.label->targets : term.label->origins;
  std::vector<std::uint32_t> ends;
  if (const std::optional<EntityId>& end = term.node->entity) {
    if (storage_.alive(*end)) ends.push_back(end->index());
  } else if (!term.children.empty() && estimate(term.children.front()) < holders.size()) {
    Term& other = term.children.front();
    append_candidates(other, ends);
    sort_indices(ends, storage_.index_count());
    std::erase_if(ends, [&](std::uint32_t index) { return !matches(other, index); });
  } else {
    for (const auto& [index, count] : holders) out.push_back(index);
  }
  for (const std::uint32_t end : ends)
    storage_.edges().append_ends(*term.label, end, !reversed, out);
}

void Matcher::append_candidates(Term& term, std::vector<std::uint32_t>& out) {
  if (is_leaf_term(term.kind)) {
    const auto first = static_cast<std::ptrdiff_t>(out.size());
    append_holders(term, out);
    const bool passed_on = std::any_of(term.paths.begin(), term.paths.end(), [&](auto* path) {
      return std::any_of(out.begin() + first, out.end(),
                         [&](std::uint32_t index) { return path->targets.contains(index); });
    });
    if (passed_on) {
      const IndexSet& all = reach(term);
      out.insert(out.end(), all.begin(), all.end());
    }
  } else if (estimate(term) == everything) {
    storage_.append_living(out);
  } else if (term.kind == TermKind::any) {
    for (Term& child : term.children) append_candidates(child, out);
  } else {
    const auto narrower = [&](const Term& a, const Term& b) { return estimate(a) < estimate(b); };
    append_candidates(*std::min_element(term.children.begin(), term.children.end(), narrower), out);
  }
}

std::vector<std::uint32_t> Matcher::candidates() {
  std::vector<std::uint32_t> indices;
  append_candidates(root_, indices);
  sort_indices(indices, storage_.index_count());
  return indices;
}

std::vector<EntityId> select(const Core& core, const Query& query, std::size_t limit) {
  Matcher matcher(Storage::of(core), query);
  const bool skips_global = matcher.estimate() == Matcher::everything;
  std::vector<EntityId> ids;
  for (const std::uint32_t index : matcher.candidates()) {
    if (ids.size() == limit) break;
    if ((index != 0 || !skips_global) && matcher.matches(index)) ids.push_back(core.id_at(index));
  }
  return ids;
}

bool selects(const Core& core, const Query& query, EntityId id) {
  if (!core.alive(id)) return false;
  Matcher matcher(Storage::of(core), query);
  if (id.index() == 0 && matcher.estimate() == Matcher::everything) return false;
  return matcher.matches(id.index());
}

}  // namespace tickwire::detail
