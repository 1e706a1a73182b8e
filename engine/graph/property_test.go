package graph

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/git/gittest"
	"corbel/engine/index"
	"corbel/engine/index/indextest"
)

// project makes up a Python project with tests, docs and imports.
type project struct {
	*rand.Rand
	dirs, code []string
	files      map[string]string
}

var vocabulary = strings.Fields(`account audit basket billing cache catalog client config coupon event export format gateway
	history invoice ledger locale mail order parser payment price queue refund report review route schema search session stock tax user`)

func newProject(seed uint64, size int) *project {
	p := &project{Rand: rand.New(rand.NewPCG(seed, 0)), dirs: []string{"shop"}, files: map[string]string{"README.md": "# Shop\n"}}
	for len(p.files) < size {
		p.grow()
	}
	return p
}

// pick prefers the first items, so that some folders are wide and some modules much used.
func (p *project) pick(items []string) string { return items[p.IntN(p.IntN(len(items))+1)] }

func (p *project) name() string {
	if p.IntN(3) == 0 {
		return p.pick(vocabulary)
	}
	return p.pick(vocabulary) + "_" + p.pick(vocabulary)
}

func (p *project) imports(dir string) (text string) {
	for range min(len(p.code), p.IntN(5)) {
		module := p.pick(p.code)
		for tries := 0; tries < 20 && path.Dir(module) != dir; tries++ {
			module = p.code[p.IntN(len(p.code))]
		}
		text += "import " + strings.ReplaceAll(strings.TrimSuffix(module, ".py"), "/", ".") + "\n"
	}
	return text
}

// grow adds one file, and returns its path.
func (p *project) grow() (name string) {
	dir, text := p.pick(p.dirs[:p.IntN(len(p.dirs))+1]), ""
	switch roll := p.IntN(20); {
	case roll < 2:
		p.dirs = append(p.dirs, dir+"/"+p.name())
		name = p.dirs[len(p.dirs)-1] + "/__init__.py"
	case roll < 3:
		name = "docs/" + p.name() + ".md"
	case roll < 7 && len(p.code) > 0:
		subject := p.code[p.IntN(len(p.code))]
		name, text = "tests"+strings.TrimPrefix(path.Dir(subject), "shop")+"/test_"+path.Base(subject), p.imports(path.Dir(subject))
	default:
		name, text = dir+"/"+p.name()+".py", p.imports(dir)
		p.code = append(p.code, name)
	}
	p.files[name] = text
	return name
}

// change adds a file, removes one, or replaces one's imports.
func (p *project) change(repo gittest.Repo) string {
	switch name := p.code[p.IntN(len(p.code))]; p.IntN(3) {
	case 0:
		repo.Remove(name)
		return "removing " + name
	case 1:
		repo.Write(name, p.imports(path.Dir(name)))
		return "editing " + name
	}
	name := p.grow()
	repo.Write(name, p.files[name])
	return "adding " + name
}

func (p *project) save(t testing.TB) gittest.Repo {
	repo := gittest.New(t, "")
	for name, text := range p.files {
		repo.Write(name, text)
	}
	return repo
}

// follow returns a function that gives a checkout's snapshot as it is by then.
func follow(t testing.TB, repo gittest.Repo) func() *index.Snapshot {
	x, err := index.Open(repo.Repo, nil, false)
	check(t, err)
	t.Cleanup(func() { check(t, x.Close()) })
	return func() *index.Snapshot {
		s, err := x.Snapshot(t.Context())
		check(t, err)
		return s
	}
}

func forSeeds(t *testing.T, test func(*testing.T, *project)) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, newProject(seed, 20<<seed)) })
	}
}

func checkInvariants(t *testing.T, s *index.Snapshot) {
	t.Helper()
	m, owners, idForm := Of(s), make([]int, len(s.Files)), regexp.MustCompile(`^[a-z0-9_][a-z0-9_.-]{0,119}$`)
	for _, n := range m.Nodes() {
		for _, id := range slices.Concat(n.Files, n.Tests) {
			if owners[id]++; m.Owner(id) != n {
				t.Errorf("%s lists %s, whose owner is %s", n.ID, s.Files[id].Path, m.Owner(id).ID)
			}
		}
		if m.Node(n.ID) != n || !idForm.MatchString(n.ID) {
			t.Errorf("the id %q is malformed or shared", n.ID)
		}
		if files, tests := n.Covered(); len(files) != n.Size.Files || len(tests) != n.Size.Tests+n.Size.Fixtures || n.Size == (Size{}) {
			t.Errorf("%s covers %d files and %d tests, but has the size %+v", n.ID, len(files), len(tests), n.Size)
		}
		names := map[string]bool{}
		for _, child := range n.Children {
			names[child.Name] = true
		}
		if len(names) != len(n.Children) || len(names) > maxLevel+slack {
			t.Errorf("%s has %d children, with the names %v", n.ID, len(n.Children), slices.Sorted(maps.Keys(names)))
		}
	}
	for id, count := range owners {
		if count != 1 {
			t.Errorf("%s has %d owners", s.Files[id].Path, count)
		}
	}
}

func TestSameTreeGivesSameMap(t *testing.T) {
	forSeeds(t, func(t *testing.T, p *project) {
		here, elsewhere := indextest.Snapshot(t, p.save(t).Repo), p.save(t)
		elsewhere.Commit("Start")
		there := indextest.Snapshot(t, elsewhere.Repo)
		for range 3 { // Go's maps have another order each time
			if diff := cmp.Diff(render(here, Of(here)), render(there, build(there))); diff != "" {
				t.Fatalf("the maps differ:\n%s", diff)
			}
		}
	})
}

func TestSmallChangesKeepOneOwnerAndRenameNoNode(t *testing.T) {
	forSeeds(t, func(t *testing.T, p *project) {
		repo := p.save(t)
		snapshot := follow(t, repo)
		before := outlineOf(snapshot())
		for range 25 {
			change, s := p.change(repo), snapshot()
			checkInvariants(t, s)
			after := outlineOf(s)
			if renamed := before.renames(after); len(renamed) > 0 {
				t.Errorf("%s renames %v", change, renamed)
			}
			before = after
		}
	})
}

func TestRenamesAreNoticed(t *testing.T) {
	repo := gittest.New(t, "-- api/a.py --\n-- web/b.py --\n")
	before := outlineOf(indextest.Snapshot(t, repo.Repo))
	after := maps.Clone(before)
	delete(after, "api")
	after["rest"], after["web"] = before["api"], outlined{&Node{Name: "site"}, nil}
	if diff := cmp.Diff([]string{"api to rest", `"web" to "site"`}, before.renames(after)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// outline is a map apart from its snapshot.
type outline map[string]outlined

type outlined struct {
	*Node
	paths map[string]bool
}

func outlineOf(s *index.Snapshot) outline {
	o := outline{}
	for _, n := range Of(s).Nodes() {
		o[n.ID] = outlined{n, map[string]bool{}}
		files, _ := n.Covered()
		for _, id := range files {
			o[n.ID].paths[s.Files[id].Path] = true
		}
	}
	return o
}

// renames lists the nodes that have another name, and those that gave way to a
// new node with most of the same files.
func (o outline) renames(next outline) (found []string) {
	added := slices.DeleteFunc(slices.Sorted(maps.Keys(next)), func(id string) bool { return o[id].Node != nil })
	for _, id := range slices.Sorted(maps.Keys(o)) {
		if now, kept := next[id]; kept {
			if now.Name != o[id].Name {
				found = append(found, fmt.Sprintf("%q to %q", o[id].Name, now.Name))
			}
		} else if i := slices.IndexFunc(added, func(other string) bool { return mostlySame(o[id].paths, next[other].paths) }); i >= 0 {
			found = append(found, id+" to "+added[i])
		}
	}
	return found
}

// mostlySame reports whether two sets share over half of all that they hold.
func mostlySame(a, b map[string]bool) bool {
	shared := 0
	for name := range a {
		if b[name] {
			shared++
		}
	}
	return 2*shared > len(a)+len(b)-shared
}
