package index_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"corbel/engine/git/gittest"
	"corbel/engine/index"
)

func TestBadInputCostsOneFile(t *testing.T) {
	bothWays(t, shop+"-- pipe.go --\n", func(t *testing.T, repo gittest.Repo, x *index.Index) {
		want := map[string]string{}
		nested := func(depth int) string { return strings.Repeat("(\n", depth) + "1" + strings.Repeat(")", depth) + "\n" }
		for name, file := range map[string]struct{ text, reason string }{
			"binary.go":     {"package main\x00", index.SkippedBinary},
			"large.go":      {strings.Repeat("\n", index.MaxFileSize+1), index.SkippedTooLarge},
			".env":          {"TOKEN=1", index.SkippedWithheld},
			"new\nline.go":  {"package main", index.SkippedName},
			"deep.go":       {"package main\nvar x = " + nested(110_000), "nest"},
			"deep.py":       {"x = " + nested(2000), "nested"},
			"deep.ts":       {"let x = " + nested(2000), "nested"},
			"broken.go":     {"package main\nfunc (", "syntax error at line 2"},
			"broken.py":     {"def (:\n", "syntax error at line 1"},
			"broken.ts":     {"class {{ =\n", "syntax error at line 1"},
			"bundle.js":     {strings.Repeat("f();", 6000), "minified"},
			"latin.py":      {"# caf\xe9\n", "not valid UTF-8"},
			"both.go":       {"package main\n// caf\xe9\nfunc (", "syntax error at line 3; not valid UTF-8"},
			"tsconfig.json": {"{]", "line 1"},
		} {
			repo.Write(name, file.text)
			want[name] = file.reason
		}
		repo.Write("small.min.js", "function (") // it is not parsed, so it has no syntax error
		repo.Write("alias.ts", `import "@/broken"`)
		if os.WriteFile(repo.Path("caf\xe9.go"), nil, 0o644) == nil { // macOS refuses the name
			want["caf\xe9.go"] = index.SkippedName
		}
		if os.Getuid() != 0 {
			check(t, os.WriteFile(repo.Path("locked.go"), nil, 0))
			want["locked.go"] = "unreadable: permission denied"
		}
		outside := gittest.New(t, "-- secret.go --\npackage secret\n")
		outside.Commit("Start")
		for name, target := range map[string]string{"out.go": outside.Path("secret.go"), "out": outside.Root, "in.go": "main.go", "loop.go": "loop.go"} {
			check(t, os.Symlink(target, repo.Path(name)))
			want[name] = index.SkippedLink
		}
		repo.Remove("pipe.go")
		check(t, syscall.Mkfifo(repo.Path("pipe.go"), 0o600))
		repo.Git("clone", "--quiet", outside.Root, "clone")
		repo.Git("worktree", "add", "--quiet", "--detach", "trees/fix")
		repo.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", outside.Root, "module")
		want["pipe.go"], want["clone"], want["trees/fix"], want["module"] = index.SkippedLink, index.SkippedCheckout, index.SkippedCheckout, index.SkippedCheckout

		s := snapshot(t, x)
		for _, gap := range slices.Concat(s.Gaps().Skipped, s.Gaps().Partial) {
			if reason, ok := want[gap.Path]; !ok || !strings.Contains(gap.Reason, reason) {
				t.Errorf("%q: the reason is %q, want %q", gap.Path, gap.Reason, reason)
			}
			delete(want, gap.Path)
		}
		if len(want) > 0 {
			t.Errorf("no reason is given for %q", want)
		}
		for _, f := range s.Files {
			if _, err := s.Source(f); (err == nil) != (f.Skipped == "") || strings.HasSuffix(f.Path, "secret.go") {
				t.Errorf("%q, skipped as %q: reading gives %v", f.Path, f.Skipped, err)
			}
		}
		if id, _ := s.ID("cart/cart.go"); len(s.Importers(id)) != 1 {
			t.Errorf("the rest must still answer, yet the importers of cart are %v", s.Importers(id))
		}
	})
}

func TestOddNamesAreIndexed(t *testing.T) {
	bothWays(t, "", func(t *testing.T, repo gittest.Repo, x *index.Index) {
		for _, name := range []string{"a b.py", "--help.py", ":(top)a.py", ":x/a.py", "*.py", "[id]/a.py", `back\slash.py`, `"quoted".py`, "日本語/é.py", "#a.py", "!a.py", " a.py", "..a/a.py"} {
			check(t, os.MkdirAll(filepath.Dir(repo.Path(name)), 0o755))
			snapshot(t, x)
			repo.Write(name, "def f(): pass\n")
			if f := snapshot(t, x).File(name); f == nil || len(f.Facts.Symbols) != 1 {
				t.Errorf("%q is indexed as %+v", name, f)
			}
		}
		expectFresh(t, snapshot(t, x))
	})
}

func TestEncodingsMakeNoDifference(t *testing.T) {
	t.Parallel()
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(text))
			check(t, err)
			return encoded
		}
	}
	for _, sample := range samples(t) {
		repo := gittest.New(t, "")
		x := open(t, repo.Repo, nil, false)
		saved := func(encode func(string) string) (lines []string) {
			for _, name := range sample.names {
				repo.Write(name, encode(sample.versions[name][0]))
			}
			s := snapshot(t, x)
			lines = describe(s)
			for _, f := range s.Files {
				source, err := s.Source(f)
				check(t, err)
				for i := range lines {
					lines[i] = strings.Replace(lines[i], f.Hash(), "", 1)
				}
				lines = append(lines, source)
			}
			return lines
		}
		want := saved(strings.Clone)
		for name, encode := range map[string]func(string) string{
			"a byte order mark": func(text string) string { return "\ufeff" + text },
			"CRLF":              crlf,
			"UTF-16LE":          utf16(unicode.LittleEndian),
			"UTF-16BE":          utf16(unicode.BigEndian),
		} {
			if diff := cmp.Diff(want, saved(encode)); diff != "" {
				t.Errorf("%s with %s:\n%s", sample.name, name, diff)
			}
		}
	}
}

func TestInvalidBytesAreReplaced(t *testing.T) {
	repo := gittest.New(t, "")
	repo.Write("a.go", "package a\n\n// Caf\xe9 is open.\nfunc Cafe() {}\n")
	if symbols := indexOnce(t, repo.Repo, nil).File("a.go").Facts.Symbols; len(symbols) != 1 || symbols[0].Doc != "Caf\uFFFD is open." || symbols[0].Line != 4 {
		t.Errorf("the symbols are %+v", symbols)
	}
}
