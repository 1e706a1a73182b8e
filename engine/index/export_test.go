package index

import (
	"time"

	"corbel/engine/store"
)

// ClockStep is how long after a write the tests' indexes trust a file's stamp. It is
// short, so that they come to rely on stamps, yet longer than a tick of the kernel's clock.
const ClockStep = 50 * time.Millisecond

func init() { clockStep = ClockStep }

// MarkCached changes the cached documentation of a file's content, to show where the cache is used.
func MarkCached(cache *store.Cache, f *File, doc string) {
	content, facts := f.Content, *f.Facts
	content.Facts, facts.Doc = &facts, doc
	fileCache{Cache: cache}.keep(f.origin, content)
}
