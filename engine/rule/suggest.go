package rule

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lazy"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/slash"
)

const (
	// maxOfKind is the most suggestions of one kind.
	maxOfKind = 3
	// fewestImports is how many imports must agree with a rule before it seems to be meant.
	fewestImports = 5
	// maxAcyclic is the most folders in the rule against cycles.
	maxAcyclic = 8
	// maxEntries is the most patterns in a rule that a person can still take in.
	maxEntries = 40
)

// Suggest returns operations that create a few enforced rules which the code already keeps, and the plan lacks.
func Suggest(s *index.Snapshot) (ops []plan.Op) {
	g := suggester{scene: sceneOf(s), product: make(fileSet, len(s.Files))}
	for _, n := range graph.Derived(s).Nodes() {
		peripheral := slices.ContainsFunc(n.Trail(), func(n *graph.Node) bool { return n.Peripheral })
		for _, id := range n.Files {
			g.product[id] = !peripheral && isCode(s.Files[id]) && s.Files[id].Role == index.Source
		}
	}
	for _, candidates := range [][]*plan.Rule{g.layering(), g.acyclic(), g.testsApart(), g.confined()} {
		taken := 0
		for _, r := range candidates {
			if taken == maxOfKind {
				break
			}
			r.Kind, r.Severity, r.Enforcement = plan.Policy, plan.Error, "enforced"
			j := g.judge(r)
			if j.State != Kept || j.problems != nil {
				continue
			}
			if taken++; !g.declared(r) && !slices.ContainsFunc(ops, func(op plan.Op) bool { return op.ID == r.ID }) {
				fields, _ := json.Marshal(r) // it holds only text
				why := fmt.Sprintf("The code keeps it: %d files with %d imports.", j.Judged, j.Imports)
				ops = append(ops, plan.Op{Op: "create", Type: "rule", ID: r.ID, Title: &r.Title, Text: &r.Text, Fields: fields, Why: why})
			}
		}
	}
	return ops
}

type suggester struct {
	scene
	// product has the project's own code, without tests, tooling and examples.
	product fileSet
}

// declared reports whether a rule of the plan has a candidate's id, or makes its check of the same files.
func (g suggester) declared(r *plan.Rule) bool {
	mine := g.judged(r)
	return slices.ContainsFunc(slices.Concat(g.plan.Rules.Sound, g.plan.Rules.Broken), func(other *plan.Rule) bool {
		if other.ID == r.ID || other.Check != r.Check || !slices.Equal(other.To, r.To) || !slices.Equal(other.Imports, r.Imports) {
			return other.ID == r.ID
		}
		theirs := g.judged(other)
		for id := range mine {
			if g.product[id] && mine[id] != theirs[id] {
				return false
			}
		}
		return true
	})
}

var notInID = lazy.Regexp(`[^a-z0-9]+`)

func candidate(id, title, text string, r plan.Rule) *plan.Rule {
	id = strings.Trim(notInID().ReplaceAllString(strings.ToLower(id), "-"), "-")
	r.Header = plan.Header{ID: id[:min(len(id), 100)], Title: title, Text: text}
	return &r
}

// folder is one that holds code of the product at any depth.
type folder struct {
	// top is the highest folder below the root with no other code than dir has, such as a Maven module.
	dir, top string
	files    []index.ID
}

func (f folder) name() string {
	if f.dir == "." {
		return "the project"
	}
	return f.top
}

func everything(dir string) plan.Pattern { return plan.Pattern(strings.TrimPrefix(dir+"/**", "./")) }

// folders returns them with the largest first, and without those whose code is all in one below.
func (g suggester) folders() (all []folder) {
	files := map[string][]index.ID{}
	for id, in := range g.product {
		for dir := g.Files[id].Path; in && dir != "."; {
			dir = path.Dir(dir)
			files[dir] = append(files[dir], index.ID(id))
		}
	}
	wrappers := map[string]bool{}
	for dir, ids := range files {
		if parent := path.Dir(dir); dir != "." && len(files[parent]) == len(ids) {
			wrappers[parent] = true
		}
	}
	for dir, ids := range files {
		if !wrappers[dir] {
			top := dir
			for path.Dir(top) != "." && wrappers[path.Dir(top)] {
				top = path.Dir(top)
			}
			all = append(all, folder{dir, top, ids})
		}
	}
	slices.SortFunc(all, func(a, b folder) int { return cmp.Or(len(b.files)-len(a.files), cmp.Compare(a.dir, b.dir)) })
	return all
}

// leniencies are tried in order, so that a rule exempts no more than it has to.
var leniencies = [][]string{{exemptTests}, {exemptTests, exemptTypeOnly}, {exemptTests, exemptTypeOnly, exemptDynamic}}

// acyclic offers one rule for the largest folders that have no cycle. Go's compiler refuses those itself.
func (g suggester) acyclic() []*plan.Rule {
	var best *plan.Rule
	most, folders := 0, g.folders()
	for _, exempt := range leniencies {
		r, covered := plan.Rule{Check: "no-cycles", Exempt: exempt}, 0
		var dirs []string
		for _, f := range folders {
			if len(f.files) < fewestImports || len(dirs) == maxAcyclic {
				break
			}
			if slices.ContainsFunc(dirs, func(dir string) bool { return slash.Within(f.dir, dir) }) || g.Files[f.files[0]].Language == "Go" {
				continue
			}
			trial := r
			trial.From = append(slices.Clone(r.From), everything(f.top))
			inner := make([]string, len(g.Files))
			for _, id := range f.files {
				inner[id] = g.Files[id].Path
			}
			if len(slices.Concat(g.network(inner, exempt).arcs...)) >= fewestImports && g.judge(&trial).State == Kept {
				r, dirs, covered = trial, append(dirs, f.dir), covered+len(f.files)
			}
		}
		if 2*covered > 3*most && 10*covered >= len(folders[0].files) {
			slices.Sort(r.From)
			best, most = candidate("no-cycles", "Files do not import each other in a circle",
				"Files on a cycle load in an order that is hard to foresee, and cannot be used apart. Move what both need into a third.", r), covered
		}
	}
	if best == nil {
		return nil
	}
	return []*plan.Rule{best}
}

// testsApart keeps the product from importing tests and their helpers.
func (g suggester) testsApart() []*plan.Rule {
	var tests []plan.Pattern
	for _, p := range []plan.Pattern{"**/test/**", "**/tests/**", "**/__tests__/**", "**/__mocks__/**", "**/spec/**", "**/testing/**", "*.test.*", "*.spec.*"} {
		files := g.files(p)
		importable := func(id index.ID) bool {
			return isCode(g.Files[id]) && g.Files[id].Role == index.Test && !strings.HasSuffix(g.Files[id].Path, "_test.go")
		}
		used := func(id index.ID) bool {
			return g.product[id] || slices.ContainsFunc(g.Importers(id), func(other index.ID) bool { return !g.Files[other].Role.ServesTests() && isCode(g.Files[other]) })
		}
		if slices.ContainsFunc(files, importable) && !slices.ContainsFunc(files, used) {
			tests = append(tests, p)
		}
	}
	return []*plan.Rule{candidate("no-imports-of-tests", "Only tests import tests",
		"What is written for tests is not shipped. Move the code out of the tests if the product needs it.",
		plan.Rule{Check: "forbidden-dependency", To: tests, Exempt: []string{exemptTests}})}
}

// confined finds outside packages that several files import, all in one small part of the product.
func (g suggester) confined() (rules []*plan.Rule) {
	users := map[string][]index.ID{}
	for id := range g.Files {
		for imp, to := range g.imports(index.ID(id), leniencies[0]) {
			if known := users[to.Target]; to.Status == lang.External && imp.Flags&lang.Implicit == 0 && (known == nil || known[len(known)-1] != index.ID(id)) {
				users[to.Target] = append(known, index.ID(id))
			}
		}
	}
	folders, packages, weights := g.folders(), map[string][]string{}, map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(users)) {
		for _, f := range slices.Backward(folders) {
			if ids := users[name]; len(ids) < 3 || 4*len(f.files) > len(folders[0].files) {
				break
			} else if 5*len(ids) >= len(f.files) && !slices.ContainsFunc(ids, func(id index.ID) bool { return !slash.Within(g.Files[id].Path, f.dir) }) {
				packages[f.top], weights[f.top] = append(packages[f.top], name), weights[f.top]+len(ids)
				break
			}
		}
	}
	for _, dir := range slices.SortedFunc(maps.Keys(packages), func(a, b string) int { return cmp.Or(weights[b]-weights[a], cmp.Compare(a, b)) }) {
		rules = append(rules, candidate("outside-packages-of "+dir, "Only "+dir+" imports "+phrase.Some(packages[dir], 1),
			"A package that one folder keeps to itself can be replaced there. Go through that folder.",
			plan.Rule{Check: "forbidden-import", Except: []plan.Pattern{everything(dir)}, Imports: packages[dir], Exempt: []string{exemptTests}}))
	}
	return rules
}
