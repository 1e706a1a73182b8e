package wiring_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"corbel/engine/git/gittest"
	"corbel/engine/index"
	"corbel/engine/index/indextest"
	"corbel/engine/wiring"
)

// live is a repository with an index that follows its edits.
type live struct {
	gittest.Repo
	index *index.Index
}

func open(t testing.TB, files []txtar.File) live {
	repo := gittest.New(t, "")
	for _, file := range files {
		repo.Write(file.Name, string(file.Data))
	}
	x, err := index.Open(repo.Repo, nil, false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = x.Close() })
	return live{repo, x}
}

func (l live) snapshot(t testing.TB) *index.Snapshot {
	s, err := l.index.Snapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// After each edit, what is remembered of the other files must give what a first reading gives.
func TestEditsEqualAFreshReading(t *testing.T) {
	all := archives(t)
	for seed, name := range slices.Sorted(maps.Keys(all)) {
		random, files := rand.New(rand.NewPCG(1, uint64(seed))), sources(all[name])
		repo := open(t, files)
		first, changed := render(repo.snapshot(t)), false
		for step := range 12 {
			file := files[random.IntN(len(files))]
			lines := strings.SplitAfter(strings.ReplaceAll(string(file.Data), `'/`, fmt.Sprintf(`'/s%d/`, step)), "\n")
			cut := random.IntN(len(lines))
			if repo.Write(file.Name, "\n"+strings.Join(slices.Delete(lines, cut, cut+1), "")); step%4 == 3 {
				repo.Remove(file.Name)
			}
			got := render(repo.snapshot(t))
			changed = changed || got != first
			// Under other paths, nothing that was remembered applies.
			moved := gittest.New(t, "")
			s, dir := repo.snapshot(t), fmt.Sprintf("moved%d/", step)
			for _, f := range s.Files {
				source, _ := s.Source(f)
				moved.Write(dir+f.Path, source)
			}
			if diff := cmp.Diff(strings.ReplaceAll(render(indextest.Snapshot(t, moved.Repo)), dir, ""), got); diff != "" {
				t.Fatalf("%s, seed %d, step %d (-fresh +edited):\n%s", name, seed, step, diff)
			}
		}
		if !changed {
			t.Errorf("%s: no edit changed the result", name)
		}
	}
}

func TestRunawayCodeEnds(t *testing.T) {
	repeat := func(n int, format string) (text string) {
		for i := range n {
			text += fmt.Sprintf(format, i, i+1) + "\n"
		}
		return text
	}
	for name, code := range map[string]string{
		"a router on itself":   "const b = express.Router(); b.use('/b', app); app.use('/a', b); app.use('/', app)",
		"recursion":            "function f(r) { f(r); g(r) } function g(r) { f(r); g(r) } f(app)",
		"calls that fan out":   repeat(12, "function f%[1]d(r) {"+strings.Repeat(" f%[2]d(r);", 30)+"}") + "f0(app)",
		"mounts that fan out":  "const r0 = app\n" + repeat(60, "const r%[2]d = express.Router(); r%[1]d.use('/a', r%[2]d); r%[1]d.use('/b', r%[2]d)") + "r60.get('/deep', f)",
		"a doubling string":    "let s = '/a'\n" + strings.Repeat("s = s + s\n", 200) + "app.get(s, f)",
		"a doubling list":      "let l = ['/a']\n" + strings.Repeat("l = [l, l]\n", 200) + "app.get(l, f)",
		"nested loops":         "const l = ['/a', '/b', '/c', '/d']\n" + strings.Repeat("for (const p of l) ", 40) + "app.get(p, f)",
		"a class of itself":    "class A extends A {} class B extends C {} class C extends B {} app.get(new A().x, new B().y)",
		"a long chain of uses": "const v0 = require('./other')\n" + repeat(20000, "const v%[2]d = v%[1]d.x") + "app.get(v20000, f)",
		"deep brackets":        "app.get(" + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + ", f)",
	} {
		t.Run(name, func(t *testing.T) {
			repo := gittest.New(t, "-- other.js --\n")
			repo.Write("app.js", "const express = require('express'); const app = express(); app.get('/plain', f)\n"+code)
			if got := render(indextest.Snapshot(t, repo.Repo)); !strings.Contains(got, "/plain  Express app.js:1") {
				t.Errorf("the plain route is lost:\n%.500s", got)
			}
		})
	}
}

// fuzz mutates the fixtures of one language, each among the others of its archive.
func fuzz(f *testing.F, exts ...string) {
	var names []string
	var files []txtar.File
	all := archives(f)
	for _, archive := range slices.Sorted(maps.Keys(all)) {
		for _, file := range sources(all[archive]) {
			if slices.Contains(exts, path.Ext(file.Name)) {
				f.Add(uint8(len(names)), string(file.Data))
				names = append(names, file.Name)
			} else if !slices.Contains([]string{".mod", ".json", ".toml"}, path.Ext(file.Name)) {
				continue
			}
			files = append(files, file)
		}
	}
	repo := open(f, files)
	f.Fuzz(func(t *testing.T, which uint8, source string) {
		name := names[int(which)%len(names)]
		save := func(data []byte) {
			if err := os.WriteFile(repo.Path(name), data, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		save([]byte(source))
		defer save(files[slices.IndexFunc(files, func(f txtar.File) bool { return f.Name == name })].Data)
		checkSound(t, repo.snapshot(t))
	})
}

func checkSound(t *testing.T, s *index.Snapshot) {
	inside := func(at wiring.Site) bool { return at.Line >= 1 && at.Line <= s.Files[at.File].Lines+1 }
	for _, r := range wiring.Routes(s).Routes {
		if !inside(r.Site) || !inside(r.Handler.Site) || !strings.HasPrefix(strings.TrimPrefix(r.Path, wiring.Unknown), "/") {
			t.Errorf("bad route %+v", r)
		}
	}
	for _, l := range wiring.Links(s, func(index.ID) bool { return true }) {
		if !inside(l.From.Site) || !inside(l.To.Site) {
			t.Errorf("bad link %+v", l)
		}
	}
}

var copies = flag.Int("copies", 15, "how many damaged copies of each fixture to read")

// Code is read while it is half written. One snapshot holds many damaged copies, which is far quicker than fuzzing each.
func TestDamagedCode(t *testing.T) {
	token := regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'|\w+|\s+|.`)
	for name, archive := range archives(t) {
		random, repo := rand.New(rand.NewPCG(2, uint64(*copies))), gittest.New(t, "")
		for i := range *copies {
			for _, file := range sources(archive) {
				tokens := token.FindAllString(string(file.Data), -1)
				for n := random.IntN(4); n > 0 && len(tokens) > 20; n-- {
					at := random.IntN(len(tokens) - 5)
					tokens = slices.Replace(tokens, at, at+random.IntN(5), []string{"", "", "()", `""`, tokens[random.IntN(len(tokens))]}[random.IntN(5)])
				}
				repo.Write(fmt.Sprintf("c%d/%s", i, file.Name), strings.Join(tokens, ""))
			}
		}
		t.Run(path.Base(name), func(t *testing.T) { checkSound(t, indextest.Snapshot(t, repo.Repo)) })
	}
}

func FuzzGo(f *testing.F)     { fuzz(f, ".go") }
func FuzzScript(f *testing.F) { fuzz(f, ".js", ".ts", ".tsx", ".vue") }
func FuzzPython(f *testing.F) { fuzz(f, ".py") }
func FuzzJVM(f *testing.F)    { fuzz(f, ".java", ".kt", ".yml") }
func FuzzTauri(f *testing.F)  { fuzz(f, ".rs") }

func FuzzMatch(f *testing.F) {
	routes := wiring.Routes(open(f, sources(archives(f)["testdata/python.txtar"])).snapshot(f)).Routes
	for _, r := range routes {
		f.Add(r.String())
	}
	f.Fuzz(func(t *testing.T, name string) {
		method, url, ok := wiring.SplitRoute(name)
		found := wiring.Match(routes, method, url)
		if i := slices.IndexFunc(routes, func(r wiring.Route) bool { return r.String() == name }); i >= 0 && (!ok || !slices.Contains(found, i)) {
			t.Errorf("%q does not find its own route", name)
		}
	})
}

// BenchmarkAfterAnEdit links 2,000 routes to their callers, with every file but one read before.
func BenchmarkAfterAnEdit(b *testing.B) {
	var files []txtar.File
	for i := range 200 {
		server, client := "const app = require('express')()\n", ""
		for j := range 10 {
			server += fmt.Sprintf("app.get('/part%d/item%d/:id', (req, res) => res.send(load(req.params.id)))\n", i, j)
			client += fmt.Sprintf("export const get%[2]d = (id) => fetch(`/part%[1]d/item%[2]d/${id}`)\n", i, j)
		}
		files = append(files, txtar.File{Name: fmt.Sprintf("server/%d.js", i), Data: []byte(server)}, txtar.File{Name: fmt.Sprintf("web/%d.js", i), Data: []byte(client)})
	}
	repo := open(b, files)
	wiring.Callers(repo.snapshot(b))
	for i := 0; b.Loop(); i++ {
		b.StopTimer()
		repo.Write("web/edited.js", fmt.Sprintf("fetch('/part1/item1/%d')", i))
		s := repo.snapshot(b)
		b.StartTimer()
		if links := wiring.Links(s, func(index.ID) bool { return true }); len(links) != 2001 {
			b.Fatalf("%d links", len(links))
		}
	}
}
