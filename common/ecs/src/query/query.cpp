#include "tickwire/query.hpp"

#include <algorithm>

#include "query/query_node.hpp"
#include "tickwire/error.hpp"

namespace tickwire {

using detail::QueryNode;
using detail::Terms;

namespace {

Query combine_queries(QueryNode::Kind kind, std::span<const Query> queries) {
  return Terms::wrap({.kind = kind, .children = {queries.begin(), queries.end()}});
}

}  // namespace

Query Terms::wrap(QueryNode node) {
  for (const Query& child : node.children) {
    if (child.node_) node.height = std::max(node.height, child.node_->height + 1);
  }
  // Matching recurses, so this bounds the stack.
  if (node.height > 100) throw Error("a query can be nested 100 levels deep at most");
  Query query;
  query.node_ = std::make_shared<const QueryNode>(std::move(node));
  return query;
}

Query Terms::component(const ComponentType& type, const Key& name) {
  return wrap({.kind = QueryNode::Kind::component, .type = &type, .key = name});
}

Query Terms::edge(const ComponentType* type, const Key& key, const OtherEnd& end, bool reversed) {
  QueryNode node{
      .kind = reversed ? QueryNode::Kind::from : QueryNode::Kind::to, .type = type, .key = key};
  if (end.is_entity_) node.entity = end.entity_;
  if (end.query_.node_) node.children.push_back(end.query_);
  return wrap(std::move(node));
}

Query has_tag(const Key& tag) { return Terms::wrap({.kind = QueryNode::Kind::tag, .key = tag}); }

Query related_to(const Key& tag, const OtherEnd& target) {
  return Terms::edge(nullptr, tag, target, false);
}

Query related_from(const Key& tag, const OtherEnd& origin) {
  return Terms::edge(nullptr, tag, origin, true);
}

Query Query::all_of(std::span<const Query> queries) const {
  std::vector<Query> terms;
  const auto add = [&](const Query& query) {
    if (!query.node_) return;
    if (query.node_->kind != QueryNode::Kind::all) return terms.push_back(query);
    terms.insert(terms.end(), query.node_->children.begin(), query.node_->children.end());
  };
  add(*this);
  for (const Query& query : queries) add(query);
  return terms.size() == 1 ? terms.front() : combine_queries(QueryNode::Kind::all, terms);
}

Query Query::any_of(std::span<const Query> queries) const {
  return all_of(combine_queries(QueryNode::Kind::any, queries));
}

Query Query::none_of(std::span<const Query> queries) const {
  return all_of(combine_queries(QueryNode::Kind::none, queries));
}

Query Query::own() const { return traverse({}, 0); }

Query Query::traverse(std::initializer_list<Key> relations, std::size_t depth) const {
  return Terms::wrap({.kind = QueryNode::Kind::scope,
                      .children = {*this},
                      .relations = relations,
                      .depth = depth});
}

}  // namespace tickwire
