package index

import (
	"strings"

	"corbel/engine/lang"
	"corbel/engine/store"
)

// The cache's keys are contentPrefix HASH EXT, shared by all worktrees, and
// originPrefix ROOT NUL PATH.
const (
	contentPrefix = "content/"
	originPrefix  = "origin/"
)

const (
	// sweepSize is the size in bytes below which the cache is not worth sweeping.
	sweepSize = 64 << 20
	// sweepSlack is how many unused entries the cache may hold beyond as many as are in use.
	sweepSlack = 2000
)

// fileCache is one checkout's use of the repository's cache.
type fileCache struct {
	*store.Cache
	root string
}

func (o origin) key() string { return o.hash + o.ext }

func (c fileCache) content(o origin) (Content, bool) {
	if o.binary {
		return Content{Facts: &lang.Facts{}}, true
	}
	data, ok := c.Get(contentPrefix + o.key())
	if !ok {
		return Content{}, false
	}
	return decode(data, codeContent)
}

// keep stores content, and returns a copy that does not hold on to the source text.
func (c fileCache) keep(o origin, content Content) Content {
	data := encode(&content, codeContent)
	c.Set(contentPrefix+o.key(), data)
	content, _ = decode(string(data), codeContent)
	return content
}

func (c fileCache) originKey(path string) string { return originPrefix + c.root + "\x00" + path }

func (c fileCache) remember(path string, o origin) { c.Set(c.originKey(path), encode(&o, codeOrigin)) }

func (c fileCache) forget(path string) { c.Delete(c.originKey(path)) }

// origins returns what was remembered of this checkout's files, by path.
func (c fileCache) origins() map[string]origin {
	origins := map[string]origin{}
	for path, data := range c.Scan(c.originKey(""), false) {
		if o, ok := decode(data, codeOrigin); ok {
			origins[path] = o
		}
	}
	return origins
}

// sweep bounds the cache. Once most of its contents belong to no file of an
// existing checkout, they are dropped; until then they serve a switch of branches.
func (c fileCache) sweep(exists func(root string) bool) {
	origins, contents := c.Scan(originPrefix, false), c.Scan(contentPrefix, true)
	roots := map[string]bool{}
	used := 0
	for key, data := range origins {
		root, _, _ := strings.Cut(key, "\x00")
		if _, seen := roots[root]; !seen {
			roots[root] = exists(root)
		}
		if o, ok := decode(data, codeOrigin); ok && roots[root] {
			delete(contents, o.key())
			used++
		} else {
			c.Delete(originPrefix + key)
		}
	}
	if len(contents) > used+sweepSlack {
		for key := range contents {
			c.Delete(contentPrefix + key)
		}
	}
}
