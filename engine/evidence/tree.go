package evidence

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/linguist"
	"corbel/engine/store"
)

// Tree returns the hash of all in a snapshot that can change what a test does.
func Tree(s *index.Snapshot) string { return treeOf(s) }

var treeOf = index.PerSnapshot(func(s *index.Snapshot) string {
	sum := sha256.New()
	var entry []byte
	for _, id := range codeOf(s) {
		f := s.Files[id]
		entry = append(append(append(append(entry[:0], f.Path...), 0), f.Hash()...), 0)
		sum.Write(entry)
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
})

var codeOf = index.PerShape(func(s *index.Snapshot) (ids []index.ID) {
	for id, f := range s.Files {
		if IsCode(f) {
			ids = append(ids, index.ID(id))
		}
	}
	return ids
})

// leftovers are the folders that only hold what test runners and interpreters leave behind.
var leftovers = []string{"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".nyc_output", ".phpunit.cache", "htmlcov"}

// IsCode reports whether a file is part of the Tree.
func IsCode(f *index.File) bool {
	if store.InDir(f.Path) {
		return false
	}
	for folder := range strings.SplitSeq(path.Dir(f.Path), "/") {
		if slices.Contains(leftovers, folder) {
			return false
		}
	}
	// Plain text and pictures are as often a program's data, so they are docs only by their place or name.
	if f.Role == index.Asset || f.Role == index.Doc && f.Language == "Text" {
		return !linguist.IsDocumentation(f.Path) || strings.Contains(strings.ToLower(f.Path), "example")
	}
	return f.Role != index.Doc
}
