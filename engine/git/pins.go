package git

import (
	"context"
	"strings"
)

// pinRefs holds the refs that keep trees from being collected. They name trees, so no log shows them.
const pinRefs = "refs/corbel/"

// Pin keeps a tree under a name, which may have slashes.
func (r Repo) Pin(ctx context.Context, name, tree string) error {
	_, err := r.runWith(ctx, plainly, nil, "", "update-ref", pinRefs+name, tree)
	return err
}

// Unpin drops the pins whose names start with a prefix that ends with a slash.
func (r Repo) Unpin(ctx context.Context, prefix string) error {
	commands, err := r.Run(ctx, "", "for-each-ref", "--format=delete %(refname)", pinRefs+prefix)
	if commands != "" {
		_, err = r.runWith(ctx, plainly, nil, commands, "update-ref", "--stdin")
	}
	return err
}

// Pins returns the tree of each pin, by its name.
func (r Repo) Pins(ctx context.Context) (map[string]string, error) {
	out, err := r.Run(ctx, "", "for-each-ref", "--format=%(refname) %(objectname)", pinRefs)
	pins := map[string]string{}
	for line := range strings.Lines(out) {
		name, tree, _ := strings.Cut(strings.TrimSpace(line), " ")
		pins[strings.TrimPrefix(name, pinRefs)] = tree
	}
	return pins, err
}

// Pack returns a pack of the objects of some trees, apart from those in the tree of a commit, which may be "".
func (r Repo) Pack(ctx context.Context, trees []string, commit string) (string, error) {
	wanted := strings.Join(trees, "\n") + "\n"
	if commit != "" {
		wanted += "^" + commit + "^{tree}\n"
	}
	return r.Run(ctx, wanted, "pack-objects", "--revs", "--stdout", "--quiet", "--missing=allow-promisor")
}

// Unpack stores the objects of a pack.
func (r Repo) Unpack(ctx context.Context, pack string) error {
	_, err := r.Run(ctx, pack, "unpack-objects", "-q")
	return err
}

// Whole reports whether the clone has a tree and all that is in it. A pin of any other would break git's upkeep.
func (r Repo) Whole(ctx context.Context, tree string) bool {
	_, err := r.Run(ctx, "", "rev-list", "--objects", "--quiet", "--missing=allow-promisor", "--end-of-options", tree+"^{tree}", "--")
	return err == nil
}
