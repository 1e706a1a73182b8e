package graph

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"
)

// maxID leaves room for an extension in a file name on every file system.
const maxID = 120

// folderID spells a path with dots.
func folderID(dir string) string {
	parts := meaningfulParts(dir)
	for i := range parts {
		parts[i] = slug(parts[i])
	}
	return cmp.Or(strings.Join(parts, "."), RootID)
}

// groupID cannot be a folder's id, as no slug has two dashes in a row.
func groupID(dir, label string) string { return folderID(dir) + "--" + slug(label) }

// slug keeps the ASCII letters, digits and underscores of a name. A name with
// other letters gets a hash, so that it cannot be taken for another.
func slug(name string) string {
	text := strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !isAlphanumeric(r)
	}), "-")
	if text == "" || strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return withHash(text, name)
	}
	return text
}

func withHash(id, of string) string {
	id = strings.TrimRight(id[:min(len(id), maxID-7)], ".-")
	return strings.TrimPrefix(fmt.Sprintf("%s-%06x", id, xxh3.HashString(of)&0xffffff), "-")
}

// settleIDs makes the ids unique and short enough. Where two paths give one id,
// as a-b and A.b do, it stays with the path that the id spells.
func (m *Map) settleIDs() {
	nodes := slices.Clone(m.nodes)
	rank := func(n *Node) int {
		if n == m.Root || n.Kind == Group || n.ID == strings.ReplaceAll(n.Dir, "/", ".") {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(nodes, func(x, y *Node) int {
		return cmp.Or(rank(x)-rank(y), len(x.Dir)-len(y.Dir), strings.Compare(x.Dir, y.Dir))
	})
	for _, n := range nodes {
		for len(n.ID) > maxID || m.byID[n.ID] != nil {
			n.ID = withHash(n.ID, path.Join(n.Dir, n.ID))
		}
		m.byID[n.ID] = n
	}
}
