package slash

import (
	"path"
	"slices"
	"strings"
	"testing"
)

func TestWithin(t *testing.T) {
	for dir, want := range map[string]bool{".": true, "src": true, "src/app": true, "src/ap": false, "src/app/x": false, "": false} {
		if got := Within("src/app", dir); got != want {
			t.Errorf("src/app within %q: got %v", dir, got)
		}
	}
}

func TestDirIsThatOfPath(t *testing.T) {
	for _, name := range []string{"a/b/c.go", "a/b", "a", ".", "..", "../a", "/", "/a", "/a/b"} {
		if got, want := Dir(name), path.Dir(name); got != want {
			t.Errorf("the folder of %s: got %q, want %q", name, got, want)
		}
	}
}

func TestAboveEndsAtTheRoot(t *testing.T) {
	for file, want := range map[string]string{"a/b/c.go": "a/b a .", "c.go": ".", "/a/c.go": "/a /", "../c.go": ".. ."} {
		if got := strings.Join(slices.Collect(Above(file)), " "); got != want {
			t.Errorf("above %s: got %q, want %q", file, got, want)
		}
	}
}
