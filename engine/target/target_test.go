package target

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"corbel/engine/git"
	"corbel/engine/index"
)

// On Windows no path leads from one drive to another. A root that is not absolute stands in for that.
func TestAPathOnAnotherDriveIsOutsideTheCheckout(t *testing.T) {
	f := finder{Snapshot: &index.Snapshot{Repo: git.Repo{Root: "shop"}}}
	if err := f.unknown(filepath.Join(t.TempDir(), "cart.go")); !errors.Is(err, ErrUnknown) || !strings.Contains(err.Error(), "is outside the checkout") {
		t.Error(err)
	}
}
