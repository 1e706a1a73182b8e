// Parses a file and copies its tree into one array, all in a single call from
// Go. Through the Go binding, each step from node to node is a call of its own.

#include "flatten.h"

#include <stdbool.h>
#include <stdlib.h>

// The runtime is linked in by github.com/tree-sitter/go-tree-sitter, whose
// headers another package cannot include. These mirror its api.h at v0.25.
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;

void ts_set_allocator(void *, void *, void *, void *);
void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void ts_parser_set_timeout_micros(void *, uint64_t);
void *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
void ts_tree_delete(void *);
TSNode ts_tree_root_node(const void *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
TSPoint ts_node_start_point(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_missing(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

// The binding routes every allocation through a callback into Go.
void corbel_use_c_allocator(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }

static corbel_tree flatten(TSNode root, uint32_t max_depth) {
  uint32_t capacity = ts_node_descendant_count(root) + 1;
  corbel_tree out = {malloc(capacity * sizeof(corbel_node)), 1, CORBEL_OK, ts_node_has_error(root)};
  if (out.nodes == NULL) abort();
  out.nodes[0] = (corbel_node){0};

  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t parent = 0, previous = 0, depth = 0;
  do {
    if (out.count == capacity) { // the count can fall short where the parser recovered from an error
      capacity *= 2;
      out.nodes = realloc(out.nodes, capacity * sizeof(corbel_node));
      if (out.nodes == NULL) abort();
    }
    TSNode node = ts_tree_cursor_current_node(&cursor);
    uint32_t index = out.count++;
    out.nodes[index] = (corbel_node){
        .start = ts_node_start_byte(node),
        .end = ts_node_end_byte(node),
        .row = ts_node_start_point(node).row,
        .after = index + 1,
        .parent = parent,
        .previous = previous,
        .kind = ts_node_symbol(node),
        .field = (uint8_t)ts_tree_cursor_current_field_id(&cursor),
        .missing = out.has_error && ts_node_is_missing(node),
    };
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      if (depth < max_depth) {
        parent = index, previous = 0, depth++;
        continue;
      }
      ts_tree_cursor_goto_parent(&cursor);
      out.status = CORBEL_TOO_DEEP;
    }
    previous = index;
    while (parent != 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      ts_tree_cursor_goto_parent(&cursor);
      out.nodes[parent].after = out.count;
      previous = parent, parent = out.nodes[parent].parent, depth--;
    }
  } while (parent != 0);
  ts_tree_cursor_delete(&cursor);
  return out;
}

corbel_tree corbel_parse(const void *language, const char *src, uint32_t length,
                         uint64_t timeout_micros, uint32_t max_depth) {
  corbel_tree out = {.status = CORBEL_BAD_GRAMMAR};
  void *parser = ts_parser_new();
  if (ts_parser_set_language(parser, language)) {
    ts_parser_set_timeout_micros(parser, timeout_micros);
    void *tree = ts_parser_parse_string(parser, NULL, length ? src : "", length);
    out.status = CORBEL_TIMEOUT;
    if (tree != NULL) {
      out = flatten(ts_tree_root_node(tree), max_depth);
      ts_tree_delete(tree);
    }
  }
  ts_parser_delete(parser);
  return out;
}
