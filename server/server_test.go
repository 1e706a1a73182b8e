package server_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"corbel/engine/git/gittest"
	"corbel/server"
	"corbel/server/client"
)

// contains fails unless got has each of some texts, and none of those that start with "!".
func contains(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if absent, ok := strings.CutPrefix(text, "!"); ok == strings.Contains(got, absent) {
			t.Errorf("%q fails for:\n%s", text, got)
		}
	}
}

func TestOutsideRepository(t *testing.T) {
	dir := t.TempDir()
	s := connect(t, dir)
	contains(t, s.call("status", ""), "error: ", "not inside a git repository", "checkout")
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("%v was written", entries)
	}
	elsewhere := gittest.New(t, "-- a.go --\npackage a\n")
	contains(t, s.call("status", `{"checkout": "`+elsewhere.Root+`"}`), "1 file,", "checkout: "+elsewhere.Root)

	elsewhere.Git("init", "--quiet", dir)
	contains(t, s.call("status", ""), "0 files,")
}

func TestAnErrorIsShortAndPlain(t *testing.T) {
	s := connect(t, gittest.New(t, "-- a.go --\npackage a\n").Root)
	long := strings.Repeat("é/", 30_000)
	for arguments, end := range map[string]string{
		`{"node": "` + long + `"}`:     "to see the top level",
		`{"checkout": "` + long + `"}`: "is not a folder",
		`{"checkout": "\u001b[2J"}`:    "\ufffd[2J is not a folder",
	} {
		if got := strings.TrimSpace(s.call("map", arguments)); len(got) > 4100 || !strings.HasSuffix(got, end) {
			t.Errorf("got %d bytes, which should end in %q: %.200q", len(got), end, got)
		}
	}
}

func TestCheckout(t *testing.T) {
	repo, other := gittest.New(t, "-- a.go --\npackage a\n"), gittest.New(t, "")
	repo.Commit("Start")
	repo.Git("worktree", "add", "--quiet", "trees/fix")
	repo.Write("trees/fix/sub/b.go", "package b\n")
	s := connect(t, repo.Root)
	contains(t, s.call("status", `{"checkout": "trees/fix/sub"}`), "Go 2", "Branch: fix", "checkout: "+repo.Path("trees/fix"))
	contains(t, s.call("status", ""), "Go 1", "Branch: main")
	contains(t, s.call("status", `{"checkout": "`+other.Root+`"}`), "error: ", "belongs to another repository")
	contains(t, s.call("status", `{"checkout": "nowhere"}`), "error: ", "nowhere is not a folder")
	contains(t, s.call("status", `{"checkout": 1}`), `error: the argument "checkout" must be a string`)

	// A session outlives the worktree that it started in, and is still bound to the repository.
	s = connect(t, repo.Path("trees/fix"))
	contains(t, s.call("status", ""), "Branch: fix")
	repo.Git("worktree", "remove", "--force", "trees/fix")
	contains(t, s.call("status", ""), "error: ", "is not a folder")
	contains(t, s.call("status", `{"checkout": "`+repo.Root+`"}`), "Branch: main")
	contains(t, s.call("status", `{"checkout": "`+other.Root+`"}`), "belongs to another repository")
}

// TestFirstIndex holds up indexing with a pipe in the place of a file that git's listing reads.
func TestFirstIndex(t *testing.T) {
	_, repo := load(t, "testdata/tools/resources.txtar")
	pipe := filepath.Join(t.TempDir(), "index")
	check(t, os.Rename(repo.Path(".git/index"), pipe))
	check(t, syscall.Mkfifo(repo.Path(".git/index"), 0o600))

	direct := client.New(client.Options{Dir: repo.Root, NoDaemon: true})
	t.Cleanup(func() { check(t, direct.Close()) })
	progress, relist := make(chan string, 100), make(chan struct{}, 100)
	s := session{dial(t, server.New(direct, server.Patience{Call: 2 * time.Second, List: time.Millisecond}), &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params.Message },
		ResourceListChangedHandler:  func(context.Context, *mcp.ResourceListChangedRequest) { relist <- struct{}{} },
	}), direct, t}

	if got := s.resources(); !slices.Equal(got, []string{"corbel://node/root"}) {
		t.Errorf("the resources during a first index are %v", got)
	}
	params := &mcp.CallToolParams{Name: "status"}
	params.SetProgressToken("token")
	result, err := s.CallTool(t.Context(), params)
	check(t, err)
	contains(t, result.Content[0].(*mcp.TextContent).Text, "still indexing", "listing the files", "ask again")
	contains(t, <-progress, "indexing: listing the files")

	held, err := os.OpenFile(repo.Path(".git/index"), os.O_RDWR, 0)
	check(t, err)
	check(t, os.Rename(pipe, repo.Path(".git/index")))
	check(t, held.Close())
	for strings.HasPrefix(s.call("status", ""), "error: ") {
		t.Log("asking again")
	}
	<-relist
}

func (s session) resources() (uris []string) {
	list, err := s.ListResources(s.t.Context(), nil)
	check(s.t, err)
	for _, resource := range list.Resources {
		uris = append(uris, resource.URI)
	}
	return uris
}

func TestResources(t *testing.T) {
	_, repo := load(t, "testdata/tools/resources.txtar")
	s := connect(t, repo.Root)
	uris := s.resources()
	if want := []string{"corbel://node/root", "corbel://node/billing", "corbel://node/cart", "corbel://node/tooling"}; !slices.Equal(uris, want) {
		t.Errorf("the resources are %v, want %v", uris, want)
	}
	for _, uri := range uris {
		if got, want := s.read(uri), s.call("inspect", `{"target": "node:`+filepath.Base(uri)+`"}`); got != want {
			t.Errorf("%s gives:\n%s\nand inspect gives:\n%s", uri, got, want)
		}
	}
	for typed, want := range map[string][]string{"Bi": {"billing"}, "r": {"root", "cart"}, "zebra": {}} {
		if got := s.completions("node", typed); !slices.Equal(got, want) {
			t.Errorf("%q completes to %v, want %v", typed, got, want)
		}
	}
}
