#include <stdint.h>

// One node of a syntax tree. Nodes are stored in preorder, so a node's first
// child follows it and its descendants end before the node at index `after`.
typedef struct {
  uint32_t start, end;
  uint32_t row;
  uint32_t after;
  uint32_t parent, previous;
  uint16_t kind;
  uint8_t field;
  uint8_t missing;
} corbel_node;

enum { CORBEL_OK, CORBEL_TIMEOUT, CORBEL_TOO_DEEP, CORBEL_BAD_GRAMMAR };

typedef struct {
  corbel_node *nodes; // from malloc; index 0 stands for "no node", and the root is 1
  uint32_t count;
  int status;
  int has_error;
} corbel_tree;

void corbel_use_c_allocator(void);
corbel_tree corbel_parse(const void *language, const char *src, uint32_t length,
                         uint64_t timeout_micros, uint32_t max_depth);
