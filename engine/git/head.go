package git

import (
	"context"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
)

// Head returns the current branch and commit. The branch is empty when HEAD is
// detached, and the commit before the first one is made.
func (r Repo) Head(ctx context.Context) (branch, commit string, err error) {
	// Hooks ask at every edit, so git is started only where its plain files do not tell.
	ref := refIn(r.GitDir, "HEAD")
	if IsObjectID(ref) {
		return "", ref, nil
	}
	ref, plain := strings.CutPrefix(ref, "ref: ")
	if !plain || strings.HasSuffix(ref, "/.invalid") { // a reftable
		if ref, err = r.lookUp(ctx, "", "symbolic-ref", "--quiet", "HEAD"); err != nil {
			return "", "", err
		}
	} else {
		commit = refIn(r.CommonDir, ref)
	}
	if !IsObjectID(commit) {
		commit, err = r.lookUp(ctx, "", "rev-parse", "--quiet", "--verify", "HEAD")
	}
	return strings.TrimPrefix(ref, "refs/heads/"), commit, err
}

// refIn returns what the file of a ref says, or "".
func refIn(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return strings.TrimSpace(string(data))
}

// IsObjectID reports whether a text is the whole id of a commit, a tree or a blob.
func IsObjectID(text string) bool {
	id, err := hex.DecodeString(text)
	return err == nil && (len(id) == 20 || len(id) == 32)
}
